"""From documents to a result."""

from collections import Counter
from dataclasses import replace

from threadpoolctl import threadpool_limits

from gistmap.errors import GistmapError
from gistmap.io.documents import Documents
from gistmap.progress import log
from gistmap.text.language import language_name
from gistmap.text.noise import Cleaner
from gistmap.topics.features import Distinct
from gistmap.topics.groups import check_groups
from gistmap.topics.learn import learn, read_all
from gistmap.topics.prepare import Supplies, checked, make_reader
from gistmap.topics.reader import Reader, clean
from gistmap.topics.result import Result
from gistmap.topics.settings import Settings
from gistmap.topics.trends import check_dates


def fit(documents: Documents, settings: Settings, supplies: Supplies | None = None) -> Result:
    settings, supplies = checked(settings), supplies or Supplies()
    check_dates(documents, settings)
    check_groups(documents, settings)
    cleaner = Cleaner.learn(documents.texts)
    texts = Distinct.among(clean(cleaner, documents.texts), supplies.embeddings)
    _check_enough(documents, len(texts), settings.n_topics)
    reader = make_reader(cleaner, texts.texts, settings, supplies)
    # We spread fixed chunks over the cores ourselves. BLAS's own threads would compete with
    # ours, and could sum in an order that depends on their number.
    with threadpool_limits(1, "blas"):
        learned = learn(reader, texts, texts.copies, *read_all(reader, texts), settings)
    notes = (*_reading_notes(reader, settings), *learned.notes)
    for note in notes:
        log.warning("%s", note)
    return Result(
        replace(learned.model, text_columns=documents.text_columns),
        documents,
        texts.of_row,
        learned.features,
        learned.positions,
        notes,
        _set_aside(cleaner, documents, texts),
    ).counted()


def _check_enough(documents: Documents, distinct: int, k: int | None) -> None:
    if not distinct:
        unreadable = next(iter(documents.problems.values()), None)
        cure = (
            f"The first is unreadable: {unreadable}."
            if unreadable
            else "Name the column with --text."
        )
        raise GistmapError(f"None of the {len(documents):,} documents holds any words. {cure}")
    if k and k > distinct:
        raise GistmapError(
            f"Cannot make {k:,} topics from {distinct:,} different texts. "
            "Ask for fewer, or leave the number out."
        )


def _reading_notes(reader: Reader, settings: Settings) -> list[str]:
    if settings.method == "default" and reader.encoder is None and not reader.senses:
        name = language_name(reader.language)
        return [f"WordNet is English, so these {name} texts are grouped by their words alone."]
    return []


def _set_aside(
    cleaner: Cleaner, documents: Documents, texts: Distinct
) -> tuple[tuple[str, int], ...]:
    blank = (documents.texts[row].strip() for row in (texts.of_row < 0).nonzero()[0])
    stock = Counter(text.lower()[:60] for text in blank if text)
    common = sorted(stock.items(), key=lambda pair: (-pair[1], pair[0]))[:5]
    return (*((noise.what, noise.count) for noise in cleaner.set_aside), *common)
