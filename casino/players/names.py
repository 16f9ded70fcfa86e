"""Players' names: any script, but no two that differ only by case or spacing."""

import secrets
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

LONGEST = 24

# Spanish, so that a guest's name reads the same in every language of the room.
_ANIMALS = "Lince Toro Zorro Lobo Halcón Gato Búho Oso Ciervo Delfín Gallo Cisne León Potro Erizo"
_MANNERS = "Alegre Audaz Dorado Veloz Sereno Astuto Noble Bravo Gentil Feliz Sabio Rojo Azul Leal"
_RESERVED = {"dealer", "dealeren"}
# Persian and the Indic scripts are spelt with these two.
_JOINERS = "\u200c\u200d"
# Unicode files these under letters, marks and symbols, yet they draw nothing.
_BLANKS = frozenset(
    map(
        chr,
        (
            *(0x034F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x2800, 0x3164, 0xFFA0, 0x1D159),
            *range(0x180B, 0x1810),
            *range(0xFE00, 0xFE10),
            *range(0xE0100, 0xE01F0),
        ),
    )
)


def friendly_name(digits: int = 2) -> str:
    number = 10 ** (digits - 1) + secrets.randbelow(9 * 10 ** (digits - 1))
    return f"{secrets.choice(_ANIMALS.split())} {secrets.choice(_MANNERS.split())} {number}"


def name_key(name: str) -> str:
    """What is left of a name without its case, spacing and invisible characters."""
    seen = "".join(
        c
        for c in unicodedata.normalize("NFKC", name)
        if c not in _BLANKS and unicodedata.category(c)[0] not in "CZ"
    )
    # By way of upper case, so that the dotless i of Turkish meets the dotted one.
    return unicodedata.normalize("NFKC", seen.upper().casefold())


def clean_name(text: str) -> str:
    """The name as it will be shown, or a ValidationError that says why it cannot be one."""
    name = " ".join(unicodedata.normalize("NFKC", text).split())
    if len(name) > LONGEST:
        raise ValidationError(
            gettext("A name can have at most %(most)s characters."), params={"most": LONGEST}
        )
    # Unassigned ones pass: they may be letters newer than this Python.
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs") and c not in _JOINERS for c in name):
        raise ValidationError(gettext("A name cannot contain invisible or control characters."))
    key = name_key(name)
    if not any(c.isalnum() for c in key):
        raise ValidationError(gettext("A name needs at least one letter or digit."))
    # A deleted account is shown as # and its number.
    if key in _RESERVED or (key.startswith("#") and key[1:].isdecimal()):
        raise ValidationError(gettext("That name is reserved. Please choose another."))
    return name
