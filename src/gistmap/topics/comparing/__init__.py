"""Topics against the user's dates and groups."""
