"""Made-up reviews of a gym, and the real encoder with a memory."""

import random
from functools import cache

import numpy as np

from gistmap.views.encoder import load_encoder

# For each subject of a gym's reviews, its praise and its complaints.
REMARKS = {
    "trainers": (
        ["The trainers are great", "Encouraging trainers", "My trainer is excellent"],
        ["The trainers are rude", "Careless trainers", "My trainer is terrible"],
    ),
    "showers": (
        ["The showers are great", "Spotless showers", "The shower is excellent"],
        ["The showers are filthy", "Mouldy showers", "The shower is terrible"],
    ),
    "price": (
        ["The price is great", "Affordable prices", "The price is excellent"],
        ["The price is outrageous", "Ridiculous prices", "The price is terrible"],
    ),
    "music": (
        ["The music is great", "Lovely music", "The music playlist is excellent"],
        ["The music is annoying", "Awful music", "The music playlist is terrible"],
    ),
}
VERDICTS = (["Highly recommended", "Loved it"], ["Very disappointing", "Awful"])


def reviews(count):
    """Texts, and the subject and tone of each of their sentences in one row."""
    draw, texts, subjects, tones = random.Random(0), [], [], []
    for _ in range(count):
        mood, sentences = draw.random() < 0.4, []
        for subject in [*draw.sample(list(REMARKS), 2), ""]:
            complains = mood != (draw.random() < 0.1)
            sentences.append(draw.choice(REMARKS.get(subject, VERDICTS)[complains]) + ".")
            subjects.append(subject)
            tones.append(-1 if complains else 1)
        texts.append(" ".join(sentences))
    return texts, np.array(subjects), np.array(tones)


@cache
def remembering(language):
    """The real encoder as a user's own: it gives lists, at any scale, and has no other method."""
    encoder, known = load_encoder("auto", language), {}

    def encode(texts):
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, (3 * encoder.encode(new)).tolist(), strict=True))
        return [known[text] for text in texts]

    return encode
