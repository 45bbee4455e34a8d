"""Imports point one way: down the layers, and without a loop between any two modules."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import gistmap

ROOT = Path(gistmap.__file__).parent
LAYERS = [
    {"__init__", "__main__"},
    {"cli", "estimator"},
    {"editing", "app"},
    {"run"},
    {"report", "evaluation"},
    {"analysis"},
    {"fit"},
    {"edit"},
    {"naming"},
    {"model"},
    {"features"},
    {"mentions"},
    {"methods", "seeds"},
    {"views", "cluster"},
    {"knowledge"},
    {"text"},
    {"io"},
    {"arrays", "errors", "lazy", "parallel", "progress"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
MODULES = {path.relative_to(ROOT).with_suffix("").parts: path for path in ROOT.rglob("*.py")}


def imported_modules(path):
    """Also those imported inside functions, or only for their types."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for top, *words in (f"{start}{alias.name}".split(".") for alias in node.names):
                if top == "gistmap" and words != ["__version__"]:
                    options = (words, [*words, "__init__"], words[:-1], [*words[:-1], "__init__"])
                    yield next(tuple(it) for it in options if tuple(it) in MODULES)


IMPORTS = {(module, it) for module, path in MODULES.items() for it in imported_modules(path)}


def test_imports_point_down_the_layers():
    between = {(source[0], target[0]) for source, target in IMPORTS if source[0] != target[0]}
    assert ("fit", "methods") in between
    assert not {(a, b) for a, b in between if DEPTH[a] >= DEPTH[b]}
    assert not {("cluster", "text"), ("cluster", "knowledge")} & between


def test_no_modules_or_subpackages_import_each_other_in_a_loop():
    for depth in (2, 3):
        graph = TopologicalSorter()
        for source, target in IMPORTS:
            # A package's own constants and lazy names are no dependency of its modules.
            is_own_package = target[-1] == "__init__" and source[: len(target) - 1] == target[:-1]
            if source[:depth] != target[:depth] and not is_own_package:
                graph.add(source[:depth], target[:depth])
        assert len(list(graph.static_order())) > 100
