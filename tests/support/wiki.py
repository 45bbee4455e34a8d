"""A small invented wiki on three subjects, and texts on the same subjects."""

import random
from xml.sax.saxutils import escape, quoteattr

ARTICLES = {
    "Swimming": """'''Swimming''' is a [[sport]] in which a swimmer races through the water of a
        pool. Each stroke (butterfly, backstroke or breaststroke) has its own races. Swimmers dive
        from blocks, keep to a lane, wear goggles and turn at the pool wall.
        [[Category:Water sports]]""",
    "Tennis": """'''Tennis''' is a [[sport]] played with a racket and a ball on a court. A player
        serves over the net, and wins points with a volley, a forehand or a backhand. An umpire
        counts the games and sets of each match at a tournament. [[Category:Racket sports]]""",
    "Sport": """A '''sport''' is a contest of athletes under rules. A coach trains the team, a
        referee judges the match, and the champion of a league or tournament wins a medal or a
        trophy before fans in a stadium. See [[lawn tennis]], [[swimming]]. [[Category:Sports]]""",
    "Planet": """A '''planet''' follows an orbit around a [[star]]. Rocky planets have craters,
        while gas giants have rings and many moons. Gravity makes each planet round and holds its
        atmosphere, which a probe or a [[telescope]] can study. [[Category:Astronomy]]""",
    "Star": """A '''star''' shines by the fusion of hydrogen into helium. Stars form in a nebula,
        gather in a galaxy, and may hold [[planet]]s. A massive star ends as a supernova, and a
        [[telescope]] shows its brightness, colour and constellation. [[Category:Astronomy]]""",
    "Telescope": """A '''telescope''' gathers light with a lens or a mirror. Astronomers at an
        observatory point its aperture at a [[star]] or at distant [[planet|worlds]], and look
        through the eyepiece, whose focus sets the magnification. [[Category:Astronomy]]""",
    "Bread": """{{Infobox food|name={{lang|fr|painword}}|served=[[Soup|broth]]}}
        '''Bread''' is baked from a dough of flour, water, salt and yeast.<ref>refword</ref>
        The baker kneads the dough, lets the loaf rise, and bakes it in a hot oven until the crust
        browns. [[File:Loaf.jpg|thumb|captionword]] Wheat and rye make toast.<!-- hiddenword -->
        [[Category:Food]] [[Category:Checked pages]] [[Category:Old drafts]] [[de:Brotword]]""",
    "Soup": """'''Soup''' is made by boiling vegetables in stock. The cook chops an onion, a carrot
        and some celery, simmers the broth in a pot, seasons it with pepper and garlic, and ladles
        it into a bowl, with [[bread]] and [[butter]]. [[Category:Food]]
        [[Category:Articles with unsourced statements]]""",
    "Cheese": """'''Cheese''' is made from the milk of cows, goats or sheep. Rennet parts the curd
        from the whey, and the dairy presses and ripens it in a cellar until a rind forms. Cheddar
        melts well on [[bread]], with [[butter]] or in [[soup]]. [[Category:Food]]""",
}
FILLER = " ".join(f"filler{first}{second}" for first in "abcdef" for second in "ghijk")
LEFT_OUT = {
    "Main Page": FILLER,
    "Mercury": f"{FILLER} {{{{disambig}}}}",
    "Ring": f"{FILLER} {{{{Many meanings}}}}",
    "Crust": f"{FILLER} {{{{mm}}}}",
    "Stock (disambiguation)": FILLER,
    "List of breads": FILLER,
    "1999": "\n".join(f"* {word} happened" for word in FILLER.split()),
    "Crumb": "A crumb is a small piece of [[bread]].",
    "Scone": f"{FILLER} {{{{food-stub}}}}",
    "Talk:Bread": FILLER,
}
OTHERS = {
    "Lawn tennis": "#REDIRECT [[Real_tennis]]",
    "Real tennis": "#redirect [[tennis#History]]",
    "Loop": "#REDIRECT [[Loop]]",
    "Template:Many meanings": "It has many meanings. <includeonly>__DISAMBIG__</includeonly>",
    "Template:Mm": "#REDIRECT [[Template:Many meanings]]",
    "Template:Upkeep": "__HIDDENCAT__",
    "Template:Infobox food": "{{#if:{{{ambiguous|}}}|__DISAMBIG__}}",
    "Category:Checked pages": "__HIDDENCAT__",
    "Category:Old drafts": "{{Upkeep}}",
    "Category:Water sports": "[[Category:Sports by type]]",
    "Category:Racket sports": "[[Category:Sports by type]]",
    "Category:Sports by type": "[[Category:Sports]]",
    "Category:Sports": "[[Category:Everything]] [[Category:Sports by type]]",
    "Category:Astronomy": "[[Category:Everything]] [[Category:Astronomy]]",
    "Category:Food": "[[Category:Everything]]",
}
PAGES = ARTICLES | LEFT_OUT | OTHERS
NAMESPACES = {1: "Talk", 6: "File", 10: "Template", 14: "Category"}

SUBJECTS = [
    "tennis racket court volley umpire match tournament player sport coach champion referee",
    "planet orbit star telescope galaxy nebula gravity moon supernova astronomer lens crater",
    "bread dough flour oven soup broth onion cheese milk butter baker garlic",
]


def export(
    pages: dict[str, str] = PAGES,
    *,
    old: bool = False,
    name: str = "tinywiki",
    language: str = "en",
    namespaces: dict[int, str] = NAMESPACES,
) -> bytes:
    """Schema 0.11, or 0.3, which marks neither namespaces nor redirects."""
    listed = "".join(f'<namespace key="{key}">{it}</namespace>' for key, it in namespaces.items())
    xml = [
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.{3 if old else 11}/" '
        f'xml:lang="{language}"><siteinfo><sitename>{name}</sitename>'
        "<base>https://wiki.example/wiki/Main_Page</base><case>first-letter</case>"
        f'<namespaces><namespace key="0" />{listed}</namespaces></siteinfo>'
    ]
    for title, text in pages.items():
        keys = [key for key, prefix in namespaces.items() if title.startswith(f"{prefix}:")]
        marks = f"<ns>{keys[0] if keys else 0}</ns>"
        if text.startswith("#"):
            marks += f"<redirect title={quoteattr(text.partition('[[')[2].rstrip(']'))} />"
        xml.append(
            f"<page><title>{escape(title)}</title>{'' if old else marks}"
            f"<revision><text>{escape(text)}</text></revision></page>"
        )
    return "\n".join([*xml, "</mediawiki>\n"]).encode()


def texts_on_subjects(each: int = 20) -> tuple[list[str], list[int]]:
    """Distinct texts, and the subject of each."""
    draw = random.Random(0)
    subjects = [subject for subject in range(len(SUBJECTS)) for _ in range(each)]
    sentences = [[draw.sample(SUBJECTS[it].split(), 4) for _ in range(3)] for it in subjects]
    texts = [" ".join("The {} and {} of a {} {}.".format(*it) for it in text) for text in sentences]
    return texts, subjects
