"""Names and keywords for groupings whose right names are plain."""

import random
import zlib

import numpy as np
import pytest

from gistmap.arrays import unit_rows
from gistmap.text.corpus import tokenise
from gistmap.topics.naming import Description, Namer
from gistmap.topics.naming.subject_lists import listed

TICKETS = (
    "Why was {}?|Hello, {} again.|I think {}, please help|{}!|Today {} at the shop|So {}, why?"
)
FRAMES = "What about {}?|I asked about {} before.|Tell me about {}, please|More on {}.|Why {} now?"


def fill(*fillers, frames=FRAMES):
    return [frame.format(filler) for filler in fillers for frame in frames.split("|")]


def namer_of(groups, language="en", **options):
    texts = [text for group in groups for text in group]
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return Namer(tokenise(texts, language), **options), labels


def describe(*groups, language="en", taken=(), **options):
    namer, labels = namer_of(groups, language, **options)
    return namer.topics(labels, taken)


def names(*groups, **options):
    return [description.name for description in describe(*groups, **options)]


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


def test_two_subjects_in_one_topic_are_both_named():
    assert names(fill("Drupal", "Joomla"), fill("Excel")) == ["Drupal and Joomla", "Excel"]


def broad(words, seed):
    chance = random.Random(seed)
    return [", ".join(chance.sample(words.split(), 3)) for _ in range(60)]


SPORT = "team season player coach champion match win game referee stadium fans trophy score"
POLITICS = "government party election minister parliament vote president reform senate bill policy"


def test_a_broad_topic_gets_a_broad_name():
    assert names(broad(SPORT, 0), broad(POLITICS, 1)) == ["Sports", "Politics"]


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


def test_keywords_join_word_forms_and_synonyms():
    office = fill("printers", "the printer", "a car", "an automobile", "Iran", "Iranian visas")
    keywords = describe(office, fill("Excel"))[0].keywords
    for forms in (("printer", "printers"), ("car", "automobile"), ("Iran", "Iranian")):
        assert sum(word in forms for it in keywords for word in it.split()) == 1
    assert not {"the", "about", "please"} & set(keywords)


def test_senses_cover_the_keywords():
    assert "metallic element" in describe(fill("zinc", "copper", "tin"), fill("Excel"))[0].senses


def test_subtopics_say_what_sets_them_apart():
    parts = ["Excel macros", "Excel charts", "Oracle backups", "Oracle triggers"]
    namer, labels = namer_of([fill(part) for part in parts])
    described = namer.subtopics(labels, np.array([0, 0, 1, 1]), ["Excel", "Oracle backups"])
    assert [it.name.split()[-1].lower() for it in described] == [it.split()[1] for it in parts]
    assert described[2].name != "Oracle backups"


def test_parents_cover_their_children():
    subjects = ["Excel macros", "Excel charts", "Scala", "Haskell", "zinc", "copper", "nickel"]
    namer, labels = namer_of([fill(it) for it in [*subjects, "cobalt", "parking"]])
    topics = [*namer.topics(labels)[:-1], Description("My own name", ())]
    parents = namer.parents(labels, np.array([0, 0, 1, 1, 2, 2, 2, 2, 3]), topics)
    assert parents == ["Excel", "Haskell and Scala", "Metallic element", "My own name"]


def test_german_nouns_keep_their_capitals():
    frames = "Wir reden über {}.|Was ist mit {} los?|Es geht um {} hier|Nun auch {} dabei"
    groups = [fill(it, frames=frames) for it in ("die künstliche Intelligenz", "Flüchtlinge")]
    assert names(*groups, language="de") == ["Künstliche Intelligenz", "Flüchtlinge"]


@pytest.mark.parametrize(
    ("language", "frames", "subjects"),
    [
        ("zh", "关于{}的|{}，是吗|我们的{}|{}和你", ["数码相机", "股票基金"]),
        ("ja", "{}について|{}は、これ|この{}が|{}です", ["電気自動車", "株式市場"]),
        ("fr", "Et le {} ?|Voici le {}.|Pour le {}, oui|Le {} est là", ["taux de change", "vélo"]),
    ],
)
def test_other_languages_keep_their_own_spacing_and_links(language, frames, subjects):
    groups = [fill(subject, frames=frames) for subject in subjects]
    assert names(*groups, language=language) == [it.capitalize() for it in subjects]


def test_a_group_of_another_language_is_named_for_it():
    spanish = ["por qué no es para los que", "es una de las que por", "para una de los es qué las"]
    assert names(spanish, fill("Excel"))[0] == "Spanish texts"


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


def test_a_word_that_mostly_follows_for_keeps_it():
    assert names(
        fill("for sale", frames="Sofa {}|{}, cheap|It is {}|Bed {}|{}!"), fill("Excel")
    ) == ["For sale", "Excel"]


def test_a_clause_names_messages_but_not_articles():
    def name(padding):
        subjects = ["the Mars mission", "the Mars mission was delayed", "a Mars mission is delayed"]
        return names(fill(*(it + padding for it in subjects)), fill("Excel" + padding))[0]

    assert [name(""), name(", and so on" * 12)] == ["Mars mission delayed", "Mars mission"]


def test_the_users_stop_words_stay_out_of_general_subjects():
    texts = [*broad(SPORT, 0), "sports", *broad(POLITICS, 1)]
    topics = Namer(tokenise(texts, "en", ["sports"])).topics(np.repeat([0, 1], [61, 60]))
    assert topics[0].name != "Sports"
    assert topics[1].name == "Politics"


def test_short_messages_are_named_for_what_happened():
    app = ["The app crashes on my tablet", "It crashes whenever I open the app", "Your app is slow"]
    app += ["Is the app down?", "Crashes again, this app of yours", "I cannot start the app"]
    stock = ["It is out of stock", "Is the sofa in stock?", "Out of stock again", "Any more stock?"]
    assert names(app, stock, fill("Excel"))[:2] == ["App crashes", "Out of stock"]


def test_a_topic_of_two_unrelated_subjects_is_named_for_both():
    subjects = ["sports", "politics"]

    def encode(phrases):
        return np.array(
            [[it.startswith(f"{each}:") for each in subjects] + [0, 0.01] for it in phrases]
        )

    def name(*vectors):
        rows = np.repeat([*vectors, [0, 0, 1, 0]], [60, 60, 120], axis=0).astype(float)
        groups = broad(SPORT, 0) + broad(POLITICS, 1), fill("Excel") * 24
        return names(*groups, vectors=unit_rows(rows), encode=encode)[0].lower()

    assert sorted(name([1, 0, 0, 0], [0, 1, 0, 0]).split(" and ")) == sorted(subjects)
    assert name([1, 0.5, 0, 0], [1, 0.5, 0, 0]) == "sports"


def test_an_amount_does_not_start_a_name():
    assert names(fill("3 billion francs", "70 billion francs"), fill("Excel"))[0] == "Francs"


@pytest.mark.parametrize(
    ("language", "words", "subject"),
    [
        ("de", "Forscher Studie Experiment Entdeckung Labor Universität Befund", "Wissenschaft"),
        ("zh", "学校 学生 大学 考试 老师 招生 课程", "教育"),
    ],
)
def test_general_subjects_in_other_languages_need_no_encoder(language, words, subject):
    assert names(broad(words, 0), ["Excel"] * 60, language=language)[0] == subject


def test_one_word_in_common_does_not_make_a_subject():
    assert names(fill("the stock", "more stock", "stock"), fill("Excel"))[0] == "Stock"


def test_complaints_of_one_thing_in_different_words_are_its_problems():
    def name(*endings):
        return names([f"My voucher {it}" for it in endings], fill("Excel"))[0]

    troubles = "failed|is wrong|is stuck|can't be read|never came|is broken|was refused|is missing"
    assert name(*troubles.split("|")) == "Voucher problems"
    assert name("is here", "came", "is for you", "again", "is this one") == "Voucher"


def test_a_name_near_to_a_few_texts_loses_to_one_near_to_all():
    groups = [fill("the lease, the rent", "the rent, the lease"), fill("Excel") * 2]
    # Both words lie equally near to the first group's mean, one of them through two texts alone.
    vectors = np.repeat([[1, 5, 0], [1, 0, 0], [0, 0, 1]], [2, 8, 10], axis=0).astype(float)

    def name(even, uneven):
        def encode(phrases):
            return np.array([[it == even, it == uneven, 0.01] for it in phrases], float)

        return names(*groups, vectors=vectors, encode=encode)[0]

    assert [name("lease", "rent"), name("rent", "lease")] == ["Lease", "Rent"]


def test_a_threads_subject_line_is_no_keyword_but_a_term_is():
    def keywords(frames):
        return describe(fill("acid batteries", frames=frames), fill("Excel"))[0].keywords

    assert "acid batteries" in keywords(FRAMES)
    assert "acid batteries" not in keywords("|".join(f"Re: {{}}\n{it}" for it in SPORT.split()))


def test_a_keyword_keeps_its_particle():
    group = fill("my top up", "a top up", "the top up", "this top up", "top ups")
    assert describe(group, fill("Excel"))[0].keywords[:1] == ("top up",)
    assert not {"top", "ups"} & set(describe(group, fill("Excel"))[0].keywords)


def test_a_keyword_has_no_capital_for_opening_sentences():
    group = ["Friendly people in Leeds.", "Friendly, as ever in Leeds."]
    assert {"friendly", "Leeds"} <= set(describe(group, fill("Excel"))[0].keywords)


GERMAN = "Was ist mit {} los?|Es geht um {} hier|Nun auch {} dabei|Und {} ist nicht da|Wo ist {}?"


@pytest.mark.parametrize(("language", "name"), [("de+en", "Aufzug"), ("en+de", "Lift")])
def test_a_topic_in_two_languages_is_named_in_the_main_one(language, name):
    mixed = fill("der Aufzug", frames=GERMAN) + fill("the lift")
    other = fill("Excel", frames=GERMAN) + fill("Excel")
    assert names(mixed, other, language=language)[0] == name


def test_a_topic_in_the_lesser_language_gets_a_subject_in_the_main_one():
    english = [f"It is about the {it}" for it in broad(POLITICS, 1)]
    assert names(english, fill("Excel", frames=GERMAN) * 20, language="de+en")[0] == "Politik"


def test_only_the_group_that_holds_a_language_is_named_for_it():
    german = [fill(it, frames=GERMAN) for it in ("Wien", "Graz")]
    assert names(german[0] + german[1], fill("Excel"), language="en+de")[0] == "German texts"
    assert names(*german, fill("Excel"), language="en+de") == ["Wien", "Graz", "Excel"]


@pytest.mark.parametrize("language", "de es fr it ja nl pt ru zh".split())  # noqa: SIM905
def test_every_translated_subject_is_found_by_its_cues(language):
    subjects = listed(language)
    assert set(subjects) <= set(listed("en"))
    groups = [broad(it.cues, 0) for it in (subjects["sports"], subjects["health"])]
    expected = [subjects[key].name.casefold() for key in ("sports", "health")]
    assert [name.casefold() for name in names(*groups, language=language)] == expected


def test_a_topic_whose_texts_share_nothing_is_miscellaneous():
    chance = random.Random(0)
    odd = ["".join(chance.choices("bdklmr", k=4)) + "o" for _ in range(90)]
    groups = [f"What about {it}?" for it in odd + odd[:9]], fill("Excel")
    vectors = unit_rows(np.random.default_rng(0).normal(size=(104, 64)))

    def encode(phrases):
        return np.ones((len(phrases), 64))

    assert names(*groups, vectors=vectors, encode=encode) == ["Miscellaneous", "Excel"]


def test_words_that_scatter_over_a_field_give_its_name():
    faiths = "Quran mosque Allah Torah rabbi kosher Buddha dharma karma Vedas Krishna Shiva"
    assert names(broad(faiths, 0), fill("Excel"))[0] == "Religion"
    assert names(broad("Quran mosque Allah prophet hadith", 0), fill("Excel"))[0] == "Islam"


def test_every_field_is_a_subject():
    assert {it.field for it in listed("en").values()} <= {None, *listed("en")}


def test_a_subject_that_is_taken_is_told_apart_by_a_proper_name():
    second = broad(POLITICS, 2) + fill("Ottawa") * 2
    found = names(broad(POLITICS, 1), second, fill("Excel") * 60)
    assert found[:2] == ["Politics", "Politics (Ottawa)"]


def name_of_parts(parts, near, others=("Excel",) * 6):
    """Each part of the topic lies on its own axis, and `near` places a name on those axes."""
    axes = np.repeat(range(len(parts) + 1), [5] * len(parts) + [5 * len(others)])

    def encode(phrases):
        return np.array([[*near(it), 0, 0.5] for it in phrases], float)

    vectors = np.eye(len(parts) + 2)[axes]
    return names(fill(*parts), fill(*others), vectors=vectors, encode=encode)[0]


@pytest.mark.parametrize(
    ("first", "second", "shared", "name"),
    [
        ("my phone was stolen", "my phone was lost", "my phone", "Lost or stolen phone"),
        ("shop checkout", "shop installation", "shop", "Shop checkout and installation"),
        ("invoice files", "audio files", "files", "Audio and invoice files"),
    ],
)
def test_phrases_of_different_texts_are_joined_on_their_shared_word(first, second, shared, name):
    parts = [first, second, "it", "this"]

    def near(phrase):
        return [" " in phrase and set(phrase.split()) <= set(it.split()) for it in parts]

    assert name_of_parts(parts, near, [shared, "Excel"] * 2) == name


def test_a_word_that_few_texts_add_is_dropped_unless_it_lies_nearer():
    def name(*close):
        parts = ["a patent application", "a patent", "a patent, then"]
        return name_of_parts(parts, lambda it: [it in close] * 3)

    assert name("patent application", "patent") == "Patent"
    assert name("patent application") == "Patent application"


def test_a_phrase_of_few_texts_gives_way_to_a_subject_nearly_as_good():
    def name(closeness):
        parts = ["an aluminium plant", "copper, zinc", "steel, nickel"]
        return name_of_parts(parts, lambda it: [closeness if "metals:" in it else 0.3] * 3)

    assert [name(0.2), name(0)] == ["Metals", "Aluminium plant"]


def test_a_subject_gives_way_to_a_field_that_its_words_fit_better():
    def name(*parts):
        closeness = {"football": 0.5, "sports": 0.16}
        return name_of_parts(parts, lambda it: [closeness.get(it.partition(":")[0], 0)] * 3)

    assert name("goal, striker, club", "soccer, league, cup", "match, team, player") == "Football"
    assert name("goal, win, game", "season, league, cup", "match, team, player") == "Sports"


@pytest.mark.parametrize("term", ["Top up with Apple Pay", "United Arab Emirates central bank"])
def test_a_name_does_not_end_or_start_inside_a_term(term):
    assert names(fill(f"the {term.replace('Top', 'top')}"), fill("Excel", "to pay it"))[0] == term


def test_problems_are_those_of_the_whole_thing():
    troubles = "failed|is wrong|is stuck|can't be read|never came|is broken|was refused|is missing"
    group = [f"My Visa card {it}" for it in troubles.split("|")] + ["Why not Visa?"] * 2
    assert names(group, fill("Excel", "my card"))[0] == "Visa card problems"
