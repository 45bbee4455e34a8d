"""Public names that import their module on first use, which keeps start-up short."""

import importlib
from collections.abc import Callable
from typing import Any


def exports(package: str, **module_of_name: str) -> Callable[[str], Any]:
    """Make a package's `__getattr__`."""

    def find(name: str) -> Any:
        if name not in module_of_name:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}.{module_of_name[name]}"), name)

    return find
