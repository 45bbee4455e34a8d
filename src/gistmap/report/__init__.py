"""Showing a result."""
