"""Questions to a result: trends, groups, scores, findings, searches and explanations."""
