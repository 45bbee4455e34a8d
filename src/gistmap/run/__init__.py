"""A result with its history, and the folder that stores and exports it."""
