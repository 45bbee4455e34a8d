from tests.support.naming import FRAMES, SPORT, describe, fill


def test_keywords_join_word_forms_and_synonyms():
    office = fill("printers", "the printer", "a car", "an automobile", "Iran", "Iranian visas")
    keywords = describe(office, fill("Excel"))[0].keywords
    for forms in (("printer", "printers"), ("car", "automobile"), ("Iran", "Iranian")):
        assert sum(word in forms for it in keywords for word in it.split()) == 1
    assert not {"the", "about", "please"} & set(keywords)


def test_senses_cover_the_keywords():
    assert "metallic element" in describe(fill("zinc", "copper", "tin"), fill("Excel"))[0].senses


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
