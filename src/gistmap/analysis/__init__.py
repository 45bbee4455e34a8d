"""Questions to a result: trends, groups, searches and explanations."""
