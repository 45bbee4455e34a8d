"""Text formats that hold many records: references, news articles, captions, chats and tweets."""
