"""Whether one name may be a short form or a nickname of another."""

from functools import lru_cache

from spacy_stwr.characters.vocabulary import make_key

_DIMINUTIVES = ("chen", "lein", "ken", "ing", "erl", "le", "el", "li", "l", "i", "y", "e", "a")
# Short forms that no ending explains.
_FULL_FORMS = {
    make_key(short): make_key(full)
    for full, shorts in {
        "Anton": "Toni Tony",
        "Dorothea": "Dortchen Dörte Dora Dorette",
        "Elisabeth": "Else Elsbeth Lisbeth Liese Lieschen Betty",
        "Friedrich": "Fritz Fritzchen Frieder",
        "Georg": "Jörg Schorsch",
        "Heinrich": "Heinz Heini Hein",
        "Johannes": "Hans Hannes Johann",
        "Josef": "Sepp",
        "Katharina": "Käthe Käthchen Kathi Kathrin",
        "Leonore": "Lenore Lore Lorchen Eleonore",
        "Margarete": "Grete Gretchen Gretel",
        "Nikolaus": "Niklas Klaus",
        "Ursula": "Ursel",
        "Wilhelm": "Willi Willy",
    }.items()
    for short in shorts.split()
}


@lru_cache(maxsize=2**12)
def find_stem(key: str) -> str:
    """The stem that a nickname shares with its full form: "ros" for "Röschen" and "Rosa"."""
    key = _FULL_FORMS.get(key, key).replace("ae", "a").replace("oe", "o").replace("ue", "u")
    ending = next((e for e in _DIMINUTIVES if key.endswith(e) and len(key) > len(e) + 1), "")
    return key.removesuffix(ending).rstrip("ie")


def are_variants(one: str, other: str) -> bool:
    short, long = sorted(map(find_stem, (one, other)), key=len)
    # "Lene" ends "Magdalene", but "Berta" is not the end of "Dagobert".
    is_end = (
        len(short) > 2
        and long.endswith(short)
        and all(find_stem(key) != key for key in (one, other))
    )
    is_part = is_end or (len(short) > 3 and long.startswith(short))
    return len(short) > 1 and (long == short or is_part)
