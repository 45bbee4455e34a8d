"""Benchmarks: gistmap beside its peers and beside the papers' published figures."""
