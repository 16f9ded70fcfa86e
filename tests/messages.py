"""Finds the text marked for translation. As a program, it updates and compiles the catalogues.

Django's own commands for this need GNU gettext, which neither users nor the tests may assume.
"""

import ast
import re
from io import BytesIO

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from django.utils.translation.template import templatize

from tests.servers import ROOT

DANISH = ROOT / "casino/locale/da/LC_MESSAGES/django.po"
TEMPLATES = sorted((ROOT / "templates").rglob("*.html"))
_KEYWORDS = (
    DEFAULT_KEYWORDS
    | {
        f"{name}_lazy": DEFAULT_KEYWORDS[name]
        for name in ("gettext", "ngettext", "pgettext", "npgettext")
    }
    | {"gettext_noop": None}
)
_STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_CALL = re.compile(rf"\b(n?p?gettext|_)\(((?:{_STRING},?\s*)+)")


def marked():
    catalog = Catalog()
    for path in sorted([*(ROOT / "casino").rglob("*.py"), *(ROOT / "tables").rglob("*.py")]):
        for _, message, _, context in extract_from_file("python", path, _KEYWORDS):
            catalog.add(message, locations=[(str(path.relative_to(ROOT)), None)], context=context)
    for path in TEMPLATES:
        for function, arguments in _CALL.findall(templatize(path.read_text())):
            texts = ast.literal_eval(f"[{arguments}]")
            context = texts.pop(0) if "p" in function else None
            message = tuple(texts) if len(texts) > 1 else texts[0]
            catalog.add(message, locations=[(str(path.relative_to(ROOT)), None)], context=context)
    return catalog


def read(path=DANISH):
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def forms(text):
    """A message's singular and plural, or its one form."""
    return text if isinstance(text, tuple | list) else (text,)


def translated(message):
    return message is not None and not message.fuzzy and all(forms(message.string))


def compiled(catalog):
    mofile.write_mo(buffer := BytesIO(), catalog)
    return buffer.getvalue()


if __name__ == "__main__":
    danish = read()
    danish.update(marked(), no_fuzzy_matching=True, update_creation_date=False)
    with DANISH.open("wb") as file:
        pofile.write_po(file, danish, width=100, ignore_obsolete=True, include_lineno=False)
    DANISH.with_suffix(".mo").write_bytes(compiled(read()))
    missing = [message for message in read() if message.id and not translated(message)]
    print(
        f"{len(missing)} of {len(danish)} messages need translating in {DANISH.relative_to(ROOT)}"
    )
