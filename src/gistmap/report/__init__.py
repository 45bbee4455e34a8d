"""Showing a result: one offline page, the same page in a notebook, and a static figure."""
