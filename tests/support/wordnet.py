"""English texts on three subjects that share no noun but the filler."""

import random

SUBJECTS = (
    "river trout salmon fisherman boat lake bait rod stream angler net pike",
    "loan money mortgage credit debt investor payment account lender cash fund tax",
    "guitar drum concert singer melody piano orchestra song violin chord choir album",
)
FILLER = "week people place thing idea problem friend question"


def texts_on_subjects(each: int = 20) -> tuple[list[str], list[int]]:
    draw = random.Random(0).sample
    subjects = list(range(len(SUBJECTS))) * each
    nouns = (draw(SUBJECTS[at].split(), 6) + draw(FILLER.split(), 2) for at in subjects)
    sentence = "The {} and the {} were with a {}, so we had no {} or {} for this {}, {} or {}."
    return [sentence.format(*words) for words in nouns], subjects
