"""Players' names: any script, but no two that a reader could take for each other."""

import secrets
import unicodedata

LONGEST = 24

# Spanish, so that a guest's name reads the same in every language of the room.
_ANIMALS = [
    "Lince",
    "Toro",
    "Zorro",
    "Lobo",
    "Halcón",
    "Gato",
    "Búho",
    "Oso",
    "Ciervo",
    "Delfín",
    "Gallo",
    "Cisne",
    "León",
    "Potro",
    "Tejón",
    "Erizo",
]
_MANNERS = [
    "Alegre",
    "Audaz",
    "Dorado",
    "Veloz",
    "Sereno",
    "Astuto",
    "Noble",
    "Bravo",
    "Gentil",
    "Feliz",
    "Sabio",
    "Rojo",
    "Azul",
    "Leal",
    "Pícaro",
]


def friendly_name(digits: int = 2) -> str:
    number = 10 ** (digits - 1) + secrets.randbelow(9 * 10 ** (digits - 1))
    return f"{secrets.choice(_ANIMALS)} {secrets.choice(_MANNERS)} {number}"


def name_key(name: str) -> str:
    """What is left of a name without its case, spacing and invisible characters."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return "".join(c for c in folded if unicodedata.category(c)[0] not in "CZ")
