"""Names, keywords and examples for topics, subtopics and parents."""
