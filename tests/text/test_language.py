import random
import sys
from importlib.resources import files

import pytest

from gistmap.errors import GistmapError
from gistmap.text.corpus import tokenise
from gistmap.text.detection import detect
from gistmap.text.language import check_language, language_name, stem, stop_words

COMPLAINTS = {
    "de": "Mein Paket ist nicht angekommen|Die Rechnung ist falsch|Ich kann mich nicht anmelden",
    "fr": "Mon colis n'est pas arrivé|La facture est fausse|Je ne peux pas me connecter",
    "es": "Mi paquete no ha llegado|La factura está mal|No puedo iniciar sesión en mi cuenta",
    "it": "Il pacco non è arrivato|La fattura è sbagliata|Non riesco ad accedere",
    "pt": "A minha encomenda não chegou|A fatura está errada|Não consigo entrar na conta",
    "nl": "Mijn pakket is niet aangekomen|De factuur klopt niet|Ik kan niet inloggen",
    "sv": "Mitt paket har inte kommit|Fakturan är fel|Jag kan inte logga in",
    "pl": "Moja paczka nie dotarła|Faktura jest błędna|Nie mogę się zalogować",
    "tr": "Kargom hâlâ gelmedi|Fatura yanlış kesilmiş|Hesabıma giriş yapamıyorum",
    "id": "Paket saya belum sampai|Tagihan ini salah|Saya tidak bisa masuk ke akun",
    "sw": "Mzigo wangu haujafika|Bili hii ina makosa|Siwezi kuingia kwenye akaunti yangu",
    "ru": "Моя посылка не пришла|В счёте ошибка|Не могу войти в личный кабинет",
    "ar": "لم يصل طلبي حتى الآن|الفاتورة غير صحيحة|لا أستطيع تسجيل الدخول",
    "hi": "मेरा पार्सल नहीं आया|बिल गलत है|मैं लॉग इन नहीं कर पा रहा हूँ",
    "zh": "我的包裹还没有到|账单金额不对|无法登录我的账户",
    "ja": "荷物がまだ届きません|請求書が間違っています|ログインできません",
    "ko": "택배가 아직 안 왔어요|청구서가 잘못됐습니다|로그인이 안 됩니다",
    "th": "พัสดุยังมาไม่ถึง|ใบแจ้งหนี้ไม่ถูกต้อง|เข้าสู่ระบบไม่ได้",
}


def complaints(code: str, copies: int = 1) -> list[str]:
    return [f"{text} {n}" for text in COMPLAINTS[code].split("|") for n in range(copies)]


@pytest.mark.parametrize("code", COMPLAINTS)
def test_three_short_texts_tell_the_language(code):
    assert detect(complaints(code)).code == code


@pytest.mark.parametrize(
    "texts",
    [
        "apple|banana|car|dog|piano|tennis|pasta|hotel|taxi|radio",
        "alpha|beta|gamma|delta|omega",
        "Drupal ajax node|Bash: grep regex|Oracle SQL index|Scala vs Haskell|Qt signal slot",
        "obama visit atlanta|salmon gear|oscar nomination|super bowl commercial",
        "in vitro insulin|renal carcinoma|escherichia coli|rat liver enzyme|blood pressure",
        "café latte|price|staff|menu|wifi",
        "test",
        "|  |123|?",
    ],
)
def test_terse_english_is_english(texts):
    assert detect(texts.split("|")).code == "en"


def test_terse_german_is_german():
    texts = "Rechnung falsch|Lieferung fehlt|Passwort vergessen|Drucker defekt|Konto gesperrt"
    assert detect(texts.split("|")).code == "de"


def test_plain_english_loads_no_model(messages, monkeypatch):
    monkeypatch.setitem(sys.modules, "py3langid", None)
    assert detect(messages).shares == {"en": 1.0}


def test_a_mixed_corpus_in_any_order(messages):
    texts = messages + complaints("de", 50) + complaints("zh", 20)
    found = detect(texts)
    assert (found.code, found.main) == ("en+de+zh", "en")
    assert found.shares["de"] == pytest.approx(150 / len(texts), abs=0.07)
    assert detect(texts[::-1]) == found


def test_a_few_foreign_texts_and_many_copies_make_no_mixture(messages):
    assert detect(messages + complaints("fr", 3) + complaints("de") * 500).code == "en"


@pytest.mark.parametrize(
    "codes",
    [
        "LHR JFK AMS CDG FRA DXB SIN LAX MAD DEL LAS DEN",
        "Quercus robur Salmo trutta Turdus merula Betula pendula Rosa canina",
        "José Søren Jürgen Aino Kwame García Müller Virtanen Kowalski Nguyen",
        "qzx vlk mtt xjw ghz kjq wyf zbr dgh txq",
    ],
)
def test_codes_and_names_make_no_second_language(messages, codes):
    rng = random.Random(0)
    rows = [" ".join(rng.sample(codes.split(), 3)) for _ in range(300)]
    assert detect(messages[:150] + rows).code == "en"


@pytest.mark.parametrize("code", sorted(COMPLAINTS.keys() - {"sw"}))
def test_sentences_do_make_a_second_language(messages, code):
    assert detect(messages[:150] + complaints(code, 15)).code == f"en+{code}"


@pytest.mark.parametrize(
    ("typed", "code"),
    [("DE", "de"), ("pt_BR", "pt"), ("zh-Hans", "zh"), ("French", "fr"), ("en, de+en", "en+de")],
)
def test_language_codes_as_people_type_them(typed, code):
    assert check_language(typed) == code


@pytest.mark.parametrize("typed", ["xx", "", "en+", "../en"])
def test_unknown_languages_are_refused(typed):
    with pytest.raises(GistmapError, match="ISO 639"):
        check_language(typed)


@pytest.mark.parametrize(
    ("typed", "code"), [("ltg", "ltg"), ("mi", "mi"), ("deu", "de"), ("ger", "de"), ("nob", "no")]
)
def test_any_iso_code_can_be_named(typed, code):
    assert check_language(typed) == code


def test_a_language_without_lists_keeps_its_words_as_written():
    assert sorted(tokenise(["Latgolys volūdys"], check_language("ltg")).words) == [
        "latgolys",
        "volūdys",
    ]


def test_language_names():
    assert language_name("de") == "German"
    assert language_name("en+de+zh") == "English, German and Chinese"


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de", "rechnung rechnungen"),
        ("ru", "заказ заказы заказов"),
        ("ko", "배송 배송이 배송을 배송에서는"),
        ("en+de", "rechnung rechnungen"),
        ("de+en", "order orders ordering"),
        ("zh+en", "order orders"),
    ],
)
def test_inflections_share_a_stem(language, forms):
    assert len(set(stem(forms.split(), language))) == 1


def test_a_language_without_lists_keeps_its_words():
    assert tokenise(["Mzigo wangu"], "sw").stems == ["mzigo", "wangu"]


def test_every_listed_stop_word_is_stopped():
    for path in (files("gistmap.text") / "stopwords").iterdir():
        code = check_language(path.name.removesuffix(".txt"))
        # The segmenter may cut a listed word of an unspaced script into other words.
        if code not in ("zh", "ja", "th"):
            assert tokenise(sorted(stop_words(code)), code).words == [], code
    assert stop_words("en+de") == stop_words("en") | stop_words("de")
