import ast
from pathlib import Path

import gistmap

ROOT = Path(gistmap.__file__).parent
LAYERS = [
    {"__init__", "__main__"},
    {"cli", "estimator"},
    {"editing", "pipelines"},
    {"runs"},
    {"report", "evaluation"},
    {"topics"},
    {"methods"},
    {"views", "cluster"},
    {"knowledge"},
    {"text"},
    {"io"},
    {"arrays", "errors", "lazy", "parallel", "progress"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for words in (f"{start}{alias.name}".split(".") for alias in node.names):
                if words[0] == "gistmap" and words[1:] != ["__version__"]:
                    yield words[1]


def test_imports_point_down_the_layers():
    imports = {
        (path.relative_to(ROOT).parts[0].removesuffix(".py"), target)
        for path in ROOT.rglob("*.py")
        for target in imported_parts(path)
    }
    assert ("topics", "methods") in imports
    assert not {(a, b) for a, b in imports if a != b and DEPTH[a] >= DEPTH[b]}
    assert not {("cluster", "text"), ("cluster", "knowledge")} & imports
