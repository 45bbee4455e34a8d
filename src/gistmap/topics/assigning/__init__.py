"""A text's features, and the one rule that puts it in a topic."""
