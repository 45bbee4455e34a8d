"""Several topics a document: the topic, tone and code of each part of a text."""
