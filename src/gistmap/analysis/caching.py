"""Keeping what was derived from an immutable object for as long as that object lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])


def cached_per_object(function: Function) -> Function:
    """Like `functools.cache`, without keeping the first argument alive."""
    known: WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]] = WeakKeyDictionary()

    @wraps(function)
    def cached(owner: Any, *arguments: Any) -> Any:
        own = known.setdefault(owner, {})
        if arguments not in own:
            own[arguments] = function(owner, *arguments)
        return own[arguments]

    return cast(Function, cached)
