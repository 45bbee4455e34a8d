import random
import zlib

import numpy as np
import pytest

from gistmap.arrays import unit_rows
from gistmap.naming.namer import Description, Namer
from gistmap.naming.parents import listed
from gistmap.text.corpus import tokenise
from tests.support.naming import (
    TICKETS,
    describe,
    fill,
    name_of_parts,
    namer_of,
    names,
)


def test_names_are_phrases_with_their_inner_function_words():
    assert names(
        fill("my card payment was declined", frames=TICKETS),
        fill("a lost or stolen passport"),
        fill("the exchange rates"),
        fill("the source of funds"),
        fill("my printer isn't working", frames=TICKETS),
    ) == [
        "Card payment declined",
        "Lost or stolen passport",
        "Exchange rates",
        "Source of funds",
        "Printer not working",
    ]


def test_capitals_and_hyphens_are_those_of_the_texts():
    subjects = ["the Middle East", "iPhone batteries", "NASA", "anti-virus software"]
    expected = ["Middle East", "iPhone batteries", "NASA", "Anti-virus software"]
    assert names(*map(fill, subjects)) == expected


@pytest.mark.parametrize("case", [str.upper, str.title, str.lower])
def test_a_corpus_in_one_case_gets_sentence_case(case):
    groups = [list(map(case, fill(it))) for it in ("exchange rates", "flights to egypt")]
    assert names(*groups) == ["Exchange rates", "Flights to Egypt"]


def test_a_counted_noun_is_plural_and_a_substance_is_not():
    cars = fill("a tractor", "that tractor", "tractors")
    assert names(cars, [*fill("oil", "some oil"), "No oils."]) == ["Tractors", "Oil"]


def test_the_encoder_decides_between_close_phrases_in_one_call():
    groups = [fill("the lease", "the lease, the rent"), fill("Excel")]
    groups[0] += fill("the rent", "the rent, the lease")
    calls = []

    def name_when_near(word):
        def encode(phrases):
            calls.append(phrases)
            return np.array([[phrase == word, 0, 0.3] for phrase in phrases], float)

        vectors = np.repeat(np.eye(3)[:2], [20, 5], axis=0)
        return names(*groups, vectors=vectors, encode=encode)[0]

    assert [name_when_near("lease"), name_when_near("rent")] == ["Lease", "Rent"]
    assert len(calls) == 2


def test_taken_names_are_avoided_in_any_case_order_or_inflection():
    group = fill("the exchange rates")
    [name, _] = names(group, fill("Excel"), taken=["RATE of exchange"])
    assert name in ("Exchange", "Exchanges", "Rates")


def test_unlabelled_texts_are_only_background():
    namer, labels = namer_of([fill("Excel"), fill("Oracle"), fill("Scala")])
    assert [it.name for it in namer.topics(np.where(labels == 1, 0, -1))] == ["Oracle"]
    assert namer.topics(np.full(len(labels), -1)) == []


def test_subtopics_say_what_sets_them_apart():
    parts = ["Excel macros", "Excel charts", "Oracle backups", "Oracle triggers"]
    namer, labels = namer_of([fill(part) for part in parts])
    described = namer.subtopics(labels, np.array([0, 0, 1, 1]), ["Excel", "Oracle backups"])
    assert [it.name.split()[-1].lower() for it in described[:2]] == ["macros", "charts"]
    assert described[2].name == "Oracle backups (overall)"


def test_a_subtopic_with_no_phrase_of_its_own_is_named_for_its_tone():
    said = ["polite|helpful|calm|gentle|quick|wise", "rude|awful|slow|lazy|useless|curt"]
    groups = [[f"The porters, so {it}" for it in words.split("|")] for words in said]
    namer, labels = namer_of([*groups, fill("porters' uniforms")], mentions=True)
    found = [it.name for it in namer.subtopics(labels, np.zeros(3, int), ["Porters"])]
    assert found[:2] == ["Porters (praise)", "Porters (complaints)"]
    assert "uniforms" in found[2].lower()


def test_a_parent_has_a_name_that_its_topics_share_or_else_lists_theirs():
    subjects = ["Excel macros", "Excel charts", "Scala", "Haskell", "zinc", "rope", "glue"]
    namer, labels = namer_of([fill(it) for it in [*subjects, "chalk", "parking"]])
    topics = [*namer.topics(labels)[:-1], Description("My own name", ())]
    parents = namer.parents(labels, np.array([0, 0, 1, 1, 2, 2, 2, 2, 3]), topics)
    assert parents == ["Excel", "Scala and Haskell", "Zinc, rope and glue", "My own name"]


def test_groups_without_content_words_have_names():
    assert names(["what is it"], ["What is it"], ["?!"]) == ["What is it", "What is it 2", "?!"]
    assert names(["printer"]) == ["Printer"]


@pytest.mark.parametrize("seed", range(40))
def test_any_grouping_gets_the_same_unique_names_every_time(seed):
    chance = random.Random(seed)
    pool = "card cards the of and not top up - . 7 x Excel 相机 与 ß İ lost working é\n C# 😀"
    words = pool.split(" ")
    texts = [" ".join(chance.choices(words, k=chance.randint(0, 9))) for _ in range(40)]
    texts = texts[: chance.choice([1, 3, 40])]
    corpus = tokenise(texts, chance.choice(["en", "de", "zh", "fi", "en+fr", "sw"]))
    finer = np.array([chance.randrange(-1, 8) for _ in texts])
    labels = np.append(np.arange(8) // 2, -1)[finer]

    def encode(phrases):
        seeds = (zlib.crc32(phrase.encode()) for phrase in phrases)
        return unit_rows(np.array([np.random.default_rng(it).normal(size=4) for it in seeds]))

    def all_names():
        namer = Namer(corpus, **({"vectors": encode(texts), "encode": encode} if seed % 2 else {}))
        topics = namer.topics(labels)
        own = [topic.name for topic in topics]
        parents = namer.parents(labels, np.arange(len(topics)) // 2, topics)
        subtopics = namer.subtopics(finer, np.arange(2 * len(topics)) // 2, own)
        return own, parents, [subtopic.name for subtopic in subtopics]

    own, parents, subtopics = all_names()
    assert (own, parents, subtopics) == all_names()
    families = [[name, *subtopics[2 * row : 2 * row + 2]] for row, name in enumerate(own)]
    for level in (own, parents, *families):
        assert all(name.strip() for name in level)
        assert len({name.casefold() for name in level}) == len(level)


def test_an_amount_does_not_start_a_name():
    assert names(fill("3 billion francs", "70 billion francs"), fill("Excel"))[0] == "Francs"


def test_a_name_near_to_a_few_texts_loses_to_one_near_to_all():
    groups = [fill("the lease, the rent", "the rent, the lease"), fill("Excel") * 2]
    # Both words lie equally near to the first group's mean, one of them through two texts alone.
    vectors = np.repeat([[1, 5, 0], [1, 0, 0], [0, 0, 1]], [2, 8, 10], axis=0).astype(float)

    def name(even, uneven):
        def encode(phrases):
            return np.array([[it == even, it == uneven, 0.01] for it in phrases], float)

        return names(*groups, vectors=vectors, encode=encode)[0]

    assert [name("lease", "rent"), name("rent", "lease")] == ["Lease", "Rent"]


def test_a_word_that_few_texts_add_is_dropped_unless_it_lies_nearer():
    def name(*close):
        parts = ["a patent application", "a patent", "a patent, then"]
        return name_of_parts(parts, lambda it: [it in close] * 3)

    assert name("patent application", "patent") == "Patent"
    assert name("patent application") == "Patent application"


def test_short_messages_are_named_for_what_happened():
    app = ["The app crashes on my tablet", "Again the app crashes", "The app crashes at night"]
    app += ["Is the app down?", "Why these app crashes?", "I cannot start the app"]
    stock = ["It is out of stock", "Is the sofa in stock?", "Out of stock again", "Any more stock?"]
    assert names(app, stock, fill("Excel"))[:2] == ["App crashes", "Out of stock"]


def test_a_subject_is_named_without_what_is_said_of_it():
    said = [f"{it} breakfast" for it in ("a great", "a great", "a great", "a cold", "a late")]
    assert names(said, fill("Excel"), mentions=True)[0] == "Breakfast"


def test_what_the_texts_deny_is_no_name():
    content = ["No complaints at all", "I have no complaints", "No complaints from me", "Fine"]
    assert names(content, fill("Excel"))[0] == "No complaints"
    praise = ["No problems with the van", "Cannot fault the van", "Nothing wrong with the van"]
    assert names([*praise, "No problems, a fine van"], fill("Excel"))[0] == "Van"


def test_no_name_comes_from_one_text():
    group = ["handy", "so handy", "handy indeed", "a pocket miracle", "really handy"]
    assert names(group, fill("Excel"))[0] == "Handy"


def test_a_name_does_not_stop_inside_a_longer_term():
    group = fill("the North Sea oil rig safety", "the safety")
    assert names(group, fill("Excel"))[0] == "Safety"


def test_unrelated_parts_of_a_topic_are_listed():
    group = fill("Drupal", "Joomla") + [f"It is {n}" for n in range(8)]
    assert names(group, fill("Excel"))[0] == "Drupal and Joomla"


def test_the_description_lists_phrases_of_several_texts():
    group = [*fill("the parking fee", "the parking meter"), "A parking nightmare"]
    line = describe(group, fill("Excel"))[0].line
    assert sorted(line.lower().split(", ")) == ["parking fee", "parking meter"]


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([5, 60, 30, 5, 5, 5, 5], "Lights and coffee"),
        ([20, 30, 25, 10, 5, 5, 5], "Lights, coffee and doors"),
        ([10, 12, 11, 10, 10, 10, 10], "Lights, coffee, doors, …"),
    ],
)
def test_a_parent_lists_the_topics_that_hold_most_of_it(sizes, expected):
    names = ["Doors", "Lights and lamps", "Coffee", "Locks", "Heating", "Music", "Timers"]
    children = [Description(name, (name.lower(),)) for name in names]
    assert listed(children, sizes, "en") == expected
