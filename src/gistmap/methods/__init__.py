"""Named recipes over views and clusterers."""
