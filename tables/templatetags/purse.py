from typing import Any

from django import template
from django.middleware.csrf import get_token
from django.utils.safestring import SafeString

from casino.players.models import Player
from tables.felt.frames import render_notices, with_token
from tables.felt.from_table import purse_of

register = template.Library()


@register.simple_tag(takes_context=True)
def notices(context: Any) -> SafeString:
    player = context.get("user")
    if isinstance(player, Player) and player.notices:
        return with_token(render_notices(purse_of(player)), get_token(context["request"]))
    return render_notices(None)
