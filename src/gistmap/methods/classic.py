"""Recipes."""

from gistmap.methods.recipe import Method

METHODS: tuple[Method, ...] = ()
