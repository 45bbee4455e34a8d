import random

import numpy as np
import pytest

from gistmap.text import scan
from gistmap.text.corpus import Corpus, tokenise


def tokens_of(corpus: Corpus, row: int = 0) -> list[str]:
    start, end = corpus.offsets[row : row + 2]
    return [corpus.forms[token] for token in corpus.tokens[start:end]]


def test_tokens_keep_case_punctuation_and_line_breaks():
    corpus = tokenise(["Printers jam... The printer\n\njams!", "", "42"])
    assert tokens_of(corpus) == [
        "Printers",
        "jam",
        "...",
        "The",
        "printer",
        "\n",
        "\n",
        "jams",
        "!",
    ]
    assert corpus.stems == ["printer", "jam"]
    assert corpus.stem_counts.toarray().tolist() == [[2, 2], [0, 0], [0, 0]]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "C++, C# or .NET? mp3 in Node.js", "c++ c# .net mp3 node.js"),
        ("en", "an e-mail on U.S. x-rays, e.g. the 2nd", "e-mail u.s x-rays"),
        ("en", "Don’t lose the children’s 'toys', it's", "lose children toys"),
        ("en", "Hi, please reply. Thanks!", "reply"),
        (
            "en",
            "ﬁle ＵＳＢ co\xadoperate Acme™ cafe\u0301 👍\ufe0f",
            "file usb cooperate acme café",
        ),
        ("fr", "L’électricité qu'il n'a pas aujourd'hui", "électricité"),
        ("it", "dell'ordine e l'indirizzo", "ordine indirizzo"),
        ("de", "Die Größe der Straße", "größe straße"),
        ("tr", "İstanbul'da IŞIK yok", "istanbul ışık"),
        ("ru", "Мой заказ ещё не пришёл", "заказ пришёл"),
        ("hi", "मेरा ऑर्डर नहीं मिला।", "ऑर्डर मिला"),
        ("ar", "لم يصل الطَّلَب إلى المنـزل", "يصل الطلب المنزل"),
        ("zh", "我的订单还没有退款", "订单 退款"),
        ("ja", "東京でiPhoneの配送が遅れています", "東京 iphone 配送 遅れ"),
        ("th", "ราคาสำหรับสินค้า", "ราคา สินค้า"),
        ("en", "the 银行账户 page", "银行 账户 page"),
    ],
)
def test_content_words(language, text, words):
    assert tokenise([text], language).words == words.split()


def test_a_users_stop_words_cover_case_inflections_and_phrases():
    corpus = tokenise(["ACME Ltd's tickets from Acme Ltd. broke"], "en", ["Ticket", "acme ltd."])
    assert corpus.words == ["broke"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("My Tax Returns and tax-return forms", "forms"),
        ("The tax on a return", "tax return"),
        ("I paid tax. Return it", "paid tax return"),
        ("银行账户 银行", "银行"),
    ],
)
def test_a_stop_phrase_removes_only_that_phrase(text, words):
    corpus = tokenise([text], "en", ["tax return", "银行账户", "a very much longer phrase", "!"])
    assert corpus.words == words.split()
    assert corpus.counts.sum(axis=0).all()


def test_a_stop_phrase_does_not_run_into_the_next_text():
    assert tokenise(["tax", "return"], "en", ["tax return"]).words == ["tax", "return"]


def test_no_texts_and_odd_characters():
    assert tokenise([]).counts.shape == (0, 0)
    corpus = tokenise(["one\0word", "\ud800 broken", "'", "x" * 50])
    assert corpus.words == ["word", "broken"]
    assert np.diff(corpus.offsets).tolist() == [2, 1, 1, 1]


def test_tokens_depend_neither_on_other_texts_nor_on_batches(monkeypatch):
    rng = random.Random(0)
    pieces = [*"ab .'+#-\nC1é", "net", "银行", "配送", "ราคา", "l'", "\0"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(30))) for _ in range(200)]
    alone = [tokens_of(tokenise([text], "fr")) for text in texts]
    for size in (scan._BLOCK_SIZE, 40):
        monkeypatch.setattr(scan, "_BLOCK_SIZE", size)
        corpus = tokenise(texts, "fr")
        assert [tokens_of(corpus, row) for row in range(len(texts))] == alone
        assert len(set(corpus.forms)) == len(corpus.forms)


def test_plain_words_agree_with_splitting_at_spaces():
    rng = random.Random(1)
    words = ["".join(rng.choices("abcé1", k=rng.randint(1, 9))) for _ in range(20_000)]
    assert tokens_of(tokenise([" ".join(words)])) == words
