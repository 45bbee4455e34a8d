"""Corpora too large to learn from whole, on one machine or on Dask."""
