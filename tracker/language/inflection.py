"""The English plurals of item names, and the forms of verbs."""

import re

from tracker.domain.normalization import normalize_name

# One of each of these is spelt with a final s.
_PAIRS = frozenset(
    """
    bagpipes bellows binoculars boots bracers breeches chopsticks clothes dice gauntlets glasses
    gloves goggles greaves leggings manacles mittens moccasins pants pincers pipes pliers remains
    robes saddlebags sandals scales scissors shackles shears shoes skis slippers snowshoes socks
    spectacles spurs stockings supplies tongs tools trousers tweezers utensils vestments lockpicks
    """.split()
)
# One and several of these are spelt alike.
_INVARIANT_NOUNS = frozenset(
    """
    ammo ammunition cash copper cp deer electrum ep fish gold gp money platinum pp salmon sheep shot
    silver sp trout
    """.split()
)
_IRREGULAR_SINGULARS = {
    "axes": "axe", "cookies": "cookie", "halves": "half", "hooves": "hoof", "knives": "knife",
    "leaves": "leaf", "loaves": "loaf", "pies": "pie", "scarves": "scarf", "sheaves": "sheaf",
    "staves": "staff", "ties": "tie", "potatoes": "potato", "tomatoes": "tomato",
}  # fmt: skip
_IRREGULAR_VERB_FORMS = {
    "be": "is are was were", "break": "broke broken", "burn": "burnt", "buy": "bought",
    "catch": "caught", "come": "came", "dig": "dug", "dive": "dove", "draw": "drew",
    "drink": "drank", "drive": "drove", "eat": "ate", "fall": "fell", "feed": "fed",
    "find": "found", "fling": "flung", "get": "got", "give": "gave given", "go": "went",
    "hang": "hung", "have": "has had", "hide": "hid", "hold": "held", "keep": "kept", "lay": "laid",
    "leap": "leapt", "leave": "left", "lend": "lent", "light": "lit", "lose": "lost",
    "make": "made", "pay": "paid", "ride": "rode", "sell": "sold", "shoot": "shot", "sink": "sank",
    "slide": "slid", "sling": "slung", "spend": "spent", "steal": "stole stolen", "stick": "stuck",
    "sweep": "swept", "swim": "swam", "take": "took", "throw": "threw", "wear": "wore",
}  # fmt: skip


def get_singular(name: str) -> str:
    """Return 'ruby' for 'rubies' and 'flask of oil' for 'flasks of oil'. 'boots' stays."""
    head, separator, complement = name.partition(" of ")
    prefix, space, noun = head.rpartition(" ")
    return f"{prefix}{space}{_get_singular_noun(noun)}{separator}{complement}"


def _get_singular_noun(noun: str) -> str:
    key = noun.lower()
    if key in _PAIRS or (
        not re.fullmatch(r"[\w-]{2,}[^\Wsui\d]s", key) and key not in _IRREGULAR_SINGULARS
    ):
        return noun
    for plural, singular in _IRREGULAR_SINGULARS.items():
        if key == plural or (key.endswith(plural) and plural in ("axes", "knives", "staves")):
            return noun[: len(noun) - len(plural) + 1] + singular[1:]
    if key.endswith("ies"):
        return noun[:-3] + "y"
    return noun[:-2] if key.endswith(("sses", "ches", "shes", "xes")) else noun[:-1]


def is_plural(name: str) -> bool:
    return get_singular(name) != name


def is_number_ambiguous(name: str) -> bool:
    """Return whether `name` could mean one item or several: 'gp', 'gold', 'boots'."""
    noun = normalize_name(name).partition(" of ")[0].rpartition(" ")[2]
    return noun in _INVARIANT_NOUNS or noun in _PAIRS


def list_verb_forms(verb: str) -> list[str]:
    """Return the forms of `verb`. Regular ones are over-generated, which is harmless for lookup."""
    if re.search(r"[^aeiou]y$", verb):
        forms = [f"{verb[:-1]}ies", f"{verb[:-1]}ied", f"{verb}ing"]
    else:
        stems = [verb.removesuffix("e"), verb + verb[-1]]
        third_person = f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "o")) else f"{verb}s"
        forms = [third_person, *(stem + suffix for stem in stems for suffix in ("ed", "ing"))]
    return [verb, *forms, *_IRREGULAR_VERB_FORMS.get(verb, "").split()]
