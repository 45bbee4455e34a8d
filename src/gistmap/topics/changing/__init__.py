"""Edits, updates and their undoing."""
