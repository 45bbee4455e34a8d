"""Putting the labels of a rating scale, such as "Very satisfied", in their order."""

import functools
import re
import unicodedata
from collections.abc import Collection

# A row for each of English, German, French, Spanish, Portuguese, Italian and Dutch, then Chinese
# and Japanese. Words are written without accents, and "_" stands for a space.
_VERDICTS = {
    3.0: """excellent outstanding exceptional always critical urgent essential
        ausgezeichnet hervorragend immer
        excellente toujours
        excelente siempre
        otimo otima sempre
        ottimo ottima eccellente
        uitstekend altijd""",
    2.0: "great usually",
    1.0: """satisfied satisfactory agree good likely easy important helpful useful happy positive
        high better often effective confident clear promoter yes true
        zufrieden stimme_zu trifft_zu gut wahrscheinlich einfach leicht wichtig hilfreich positiv
        hoch oft haufig ja
        satisfaite? satisfaisante? accord bon bonne bien probable facile importante utile positif
        souvent oui
        satisfech[oa] acuerdo buen[oa] facil util positiv[oa] alt[oa] menudo si
        satisfeit[oa] concordo bom boa provavel frequentemente sim
        soddisfatt[oa] buon[oa] probabile spesso
        tevreden eens goed waarschijnlijk makkelijk belangrijk positief vaak
        满意 滿意 同意 好 満足 良い そう思う""",
    0.0: """neutral neither undecided average fair ok okay so_so acceptable medium normal moderate
        mixed sometimes same passive maybe
        weder teils mittel mittelmaßig unentschieden befriedigend manchmal
        ni neutre moyen moyenne parfois
        neutr[oa] regular indiferente veces
        nem razoavel vezes
        ne neutrale indifferente sufficiente volte
        noch neutraal gemiddeld redelijk soms
        一般 中立 普通 どちらともいえない どちらでもない""",
    -1.0: """dissatisfied unsatisfied unsatisfactory disagree bad poor unlikely difficult hard
        unimportant unhelpful unhappy negative low worse rarely seldom ineffective unclear
        detractor no false
        unzufrieden schlecht unwahrscheinlich schwierig schwer unwichtig negativ niedrig selten nein
        insatisfaite? mecontente? desaccord mauvaise? improbable difficile negatif rarement non
        insatisfech[oa] desacuerdo mal[oa]? dificil negativ[oa] baj[oa] rara_vez
        insatisfeit[oa] discordo ruim mau improvavel raramente nao
        insoddisfatt[oa] disaccordo scars[oa] cattiv[oa] improbabile
        ontevreden oneens slecht onwaarschijnlijk moeilijk onbelangrijk negatief zelden nee
        差 不満 悪い そう思わない""",
    -3.0: "terrible awful never nie jamais nunca pesim[oa] pessim[oa] mai nooit",
}
_DEGREES = {
    3.0: """extremely completely totally entirely
        außerst voll vollig
        extremement tout_a_fait totalement
        extremadamente totalmente completamente
        extremamente
        estremamente
        helemaal volledig uiterst""",
    2.0: """very strongly highly much definitely at_all
        sehr uberhaupt gar
        tres du_tout
        muy
        muito
        molto affatto
        zeer heel erg
        非常 很 とても 大変""",
    0.75: "fairly quite moderately mostly ziemlich assez bastante abbastanza tamelijk 比较 比較",
    0.5: "somewhat rather tend_to partly eher plutot algo parcialmente piuttosto enigszins やや",
    0.25: "slightly a_little etwas un_peu un_poco un_pouco un_po 太 あまり",
}
_NEGATIONS = "not nicht pas niet 不"
_AT_ALL, _HARDLY = "nada per_niente per_nulla", "wenig weniger peu poco pouco so"
_FILLERS = "i am nor or of the about ich und ganz d de en in a as mee"
_NON_ANSWERS = """n_?a n_?d nan null unknown unsure not_sure dk other not_applicable
    does_not_apply (i_)?(don_?t|do_not)_know no_(answer|opinion|response|rating) refused skipped
    not_(rated|answered) unrated prefer_not_to_(say|answer)
    k_?a keine_angabe weiß_(ich_)?nicht
    nsp (je_)?ne_sai[st]_pas sans_(avis|opinion) non_concernee?
    ns_?nc no_(lo_)?(se|sabe|contesta|aplica)
    nao_(sei|sabe|se_aplica)
    non_(so|sa|risponde)
    n_?v_?t weet_(ik_)?niet geen_mening
    不知道 不清楚 わからない"""
_NEGATED = ("not", "at all", "hardly")


def is_non_answer(label: str) -> bool:
    """Whether a label says that there is no score, as "n/a" and "Don't know" do."""
    parts = [_plain(label)], [_plain(part) for part in label.split("/")]
    return any(all(not it or _non_answer().fullmatch(it) for it in some) for some in parts)


def strength(label: str) -> float | None:
    """How far a label is above or below neutral; None unless every word of it is known."""
    # "Satisfait(e)" and "Satisfecho/a" name both genders, and German parts its verbs.
    text = _plain(re.sub(r"\(\w\)|/\w\b", "", label))
    text = re.sub(r"^(stimme|trifft) (.+) zu$", r"\2 \1 zu", text)
    text = re.sub(r"^(no|non|nao) (?=\w)", "not ", text)
    is_softened = re.search(r"\b(not very|nicht sehr|pas tres|not molto)\b", text)
    pattern, meanings = _vocabulary()
    found = []
    while word := pattern.match(text):
        found.append(meanings[(word.lastindex or 1) - 1])
        text = text[word.end() :].lstrip()
    if text:
        return None
    verdicts = [value for kind, value in found if kind == "verdict"]
    if 0 in verdicts or len(verdicts) != 1:
        return 0.0 if 0 in verdicts else None
    degree = max((value for kind, value in found if kind == "degree"), default=1.0)
    negation = next((kind for kind, _ in reversed(found) if kind in _NEGATED), None)
    if negation is None:
        return verdicts[0] * degree
    if negation == "hardly" or is_softened:
        degree = 0.5
    return -verdicts[0] * (2.0 if negation == "at all" else degree)


def number_labels(strengths: Collection[float]) -> dict[float, int]:
    """The number of each strength: from 1 upwards, or 0 and 1 where there are only two.

    One step that nobody chose keeps its place, if its opposite shows that the scale has it.
    """
    steps = set(strengths)
    unchosen = {-it for it in steps} - steps
    if len(steps) > 2 and len(unchosen) == 1 and (0 in steps or len(steps) == 3):
        steps |= {it for it in unchosen if abs(it) == 2}
    return {step: number for number, step in enumerate(sorted(steps), int(len(steps) > 2))}


def _plain(label: str) -> str:
    """In lower case, without accents on Latin letters, and with single spaces between words."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", label.lower()))
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", letters)))


@functools.cache
def _non_answer() -> re.Pattern[str]:
    return re.compile("|".join(_NON_ANSWERS.split()).replace("_", " "))


@functools.cache
def _vocabulary() -> tuple[re.Pattern[str], list[tuple[str, float]]]:
    """A pattern with a group for each word, longest first, and what each group means."""
    lists = [
        *((words, "verdict", value) for value, words in _VERDICTS.items()),
        *((words, "degree", value) for value, words in _DEGREES.items()),
        *zip((_NEGATIONS, _AT_ALL, _HARDLY), _NEGATED, (0.0,) * 3, strict=True),
        (_FILLERS, "filler", 0.0),
    ]
    meanings = {word: (kind, value) for words, kind, value in lists for word in words.split()}
    words = sorted(meanings, key=len, reverse=True)
    groups = "|".join(f"({word})" for word in words).replace("_", " ")
    return re.compile(f"(?:{groups})(?![a-zß])"), [meanings[it] for it in words]
