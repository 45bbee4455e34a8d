"""Every method by name, and the one way to run them."""

import difflib
import importlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from gistmap.arrays import Array, renumber
from gistmap.errors import GistmapError
from gistmap.methods.recipe import Job, Method
from gistmap.methods.topic_count import choose_k

_MODULES = ("default", "classic", "wordnet", "ensembles", "wikipedia", "kumar")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def all_methods() -> Iterator[Method]:
    """Lazily, so that the default method does not wait for the others' imports."""
    for module in _MODULES:
        yield from importlib.import_module(f"gistmap.methods.{module}").METHODS


def find_method(name: str) -> Method:
    for method in all_methods():
        if method.name == str(name).strip().lower().replace("_", "-"):
            return method
    near = difflib.get_close_matches(str(name), [method.name for method in all_methods()], 1)
    hint = f"Did you mean {near[0]}? " if near else ""
    raise GistmapError(f"There is no method {name!r}. {hint}`gistmap methods` lists them.")


def parameter_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def parameters_for(method: Method, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given parameters, each in the type of its default. The command gives them as text."""
    defaults, parameters = method.parameters, {}
    for typed, value in given.items():
        name = parameter_name(typed)
        if name not in defaults:
            known = f"Its parameters: {', '.join(defaults)}." if defaults else "It has none."
            raise GistmapError(f"The method {method.name} has no parameter {typed!r}. {known}")
        kind, text = type(defaults[name]), str(value).strip()
        try:
            parameters[name] = _TRUTH[text.lower()] if kind is bool else kind(text)
        except (KeyError, ValueError):
            raise GistmapError(
                f"The parameter {name} takes a value like {defaults[name]}, not {value!r}."
            ) from None
    return parameters


def run_method(method: Method, job: Job, parameters: Mapping[str, Any]) -> Array:
    """Labels 0, 1, ... without gaps, and exactly `job.k` of them if it is given."""
    count = len(job.corpus)
    k = job.k or (0 if method.finds_k else choose_k(job))
    if k == 1 or count == 1:
        return np.zeros(count, int)
    labels = renumber(method.recipe(job if k == job.k else replace(job, k=k), **parameters))
    while labels.max() + 1 < max(job.k, 1):
        labels = _with_one_more(labels, job)
    return labels


def _with_one_more(labels: Array, job: Job) -> Array:
    """A method can leave clusters empty; halve its largest along the line of most spread."""
    rows = np.flatnonzero(labels == np.bincount(labels + 1).argmax() - 1)
    if len(rows) < 2:
        rows = np.flatnonzero(labels < 0)
    points = job.space.points[rows] - job.space.points[rows].mean(axis=0)
    along = points @ np.linalg.eigh(points.T @ points)[1][:, -1]
    labels = labels.copy()
    labels[rows[np.argsort(along, kind="stable")[len(rows) // 2 :]]] = labels.max() + 1
    return labels
