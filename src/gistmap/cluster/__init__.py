"""Matrices to labels. Nothing here knows about text."""
