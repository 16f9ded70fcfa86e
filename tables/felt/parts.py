"""The small templates that a frame is made of."""

import re
from typing import Any

from django.template.loader import get_template
from django.utils.safestring import SafeString, mark_safe

_INDENT = re.compile(r"\n\s*")


def render_part(part: str, **context: Any) -> SafeString:
    return mark_safe(_INDENT.sub("", get_template(f"tables/frame/{part}.html").render(context)))


def render_with_blanks(part: str, *blanks: str, **context: Any) -> str:
    """To be cached, and filled in by `str.format`, which escapes nothing.

    Names, cards and times seldom repeat, but what surrounds them does. No user's text may be in
    the context, since its braces would be read as blanks.
    """
    return render_part(part, **{name: f"{{{name}}}" for name in blanks}, **context)
