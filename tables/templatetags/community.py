from typing import Any

from django import template

from casino.players import community

register = template.Library()


@register.simple_tag(takes_context=True)
def this_room(context: Any) -> community.Settings:
    """A page that is drawn with no request is for an outage, and must ask the database nothing."""
    return community.current() if context.get("request") else community.Settings()
