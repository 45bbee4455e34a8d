"""The names of the topics that have no subject, in each language."""

from collections.abc import Iterable

from gistmap.io.tables import name_key

_KINDS = ("nothing", "overall", "other")
_NAMES = {
    "en": ("Nothing to add", "Overall", "Other"),
    "cs": ("Bez připomínek", "Celkově", "Ostatní"),
    "da": ("Intet at tilføje", "Generelt", "Andet"),
    "de": ("Keine Anmerkungen", "Gesamteindruck", "Sonstiges"),
    "es": ("Nada que añadir", "En general", "Otros"),
    "fi": ("Ei lisättävää", "Yleisesti", "Muut"),
    "fr": ("Rien à ajouter", "Impression générale", "Autres"),
    "it": ("Niente da aggiungere", "In generale", "Altro"),
    "ja": ("特になし", "全体", "その他"),
    "ko": ("의견 없음", "전반", "기타"),
    "nl": ("Niets toe te voegen", "Algemeen", "Overig"),
    "no": ("Ingenting å tilføye", "Generelt", "Annet"),
    "pl": ("Brak uwag", "Ogólnie", "Inne"),
    "pt": ("Nada a acrescentar", "Em geral", "Outros"),
    "ru": ("Нечего добавить", "В целом", "Другое"),
    "sv": ("Inget att tillägga", "Helhetsintryck", "Övrigt"),
    "tr": ("Eklenecek bir şey yok", "Genel", "Diğer"),
    "uk": ("Нічого додати", "Загалом", "Інше"),
    "zh": ("没有意见", "总体", "其他"),
}
_IN_GENERAL = {"de": "allgemein", "fr": "en général", "sv": "allmänt"}
"""Where the name for `overall` is a noun, which cannot qualify another."""


def general_name(kind: str, language: str, taken: Iterable[str]) -> str:
    """`kind` is `nothing`, `overall` or `other`. The name differs from those `taken`."""
    name = _NAMES.get(language.partition("+")[0], _NAMES["en"])[_KINDS.index(kind)]
    keys = set(map(name_key, taken))
    while name_key(name) in keys:
        name += " *"
    return name


def in_general(topic: str, language: str) -> str:
    """The name of a subtopic that speaks of its topic and of nothing more."""
    word = _IN_GENERAL.get(language.partition("+")[0]) or general_name("overall", language, ())
    return f"{topic} ({word.lower()})"
