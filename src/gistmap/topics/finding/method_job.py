"""Handing some of a run's texts to a method."""

from pathlib import Path

from gistmap.methods.recipe import Job
from gistmap.text.corpus import Corpus
from gistmap.topics.assigning.features import Features
from gistmap.topics.assigning.reader import Reader


def job_for(reader: Reader, corpus: Corpus, features: Features, k: int, seed: int) -> Job:
    wordnet, wikipedia = (Path(p) if p else None for p in (reader.wordnet, reader.wikipedia))
    return Job(corpus, k, seed, features.unit_vectors, wordnet, wikipedia)
