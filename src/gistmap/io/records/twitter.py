"""The posts in an archive from Twitter or X: JSON after a line of JavaScript."""

import html
import json
import re
from collections.abc import Iterator

from gistmap.io.records.rows import Row

START = re.compile(r"\s*window\.YTD\.\w*tweets?\.part\d+\s*=")


def parse(text: str) -> Iterator[Row]:
    for item in json.loads(text.partition("=")[2].strip().removesuffix(";"), strict=False):
        tweet = item.get("tweet", item)  # Archives before 2020 have no wrapper.
        tweet["full_text"] = html.unescape(tweet.get("full_text", ""))
        yield {"id": tweet.get("id_str"), "date": tweet.get("created_at"), "tweet": tweet}
