"""From documents to a first result."""
