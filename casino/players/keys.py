"""Bots' tokens and recovery codes. Both are too long to guess, so a fast digest can store them."""

import hashlib
import re
import secrets

from django.db import transaction

from casino.base.rows import Select
from casino.players.models import Player

# Crockford's base 32, in which letters that look like digits are read as those.
_SIGNS, _MISREAD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", str.maketrans("OIL", "011")
_BY_TOKEN = Select(
    [Player], "FROM players_player WHERE players_player.token = %s AND players_player.is_active"
)


def new_token(program: Player) -> str:
    """In place of its last. It is hex, which the log hides wherever it turns up."""
    token = secrets.token_hex(32)
    _store(program, token=_digest(token))
    return token


def program_with(token: str) -> Player | None:
    return next((player for (player,) in _BY_TOKEN(_digest(token.strip()))), None)


def new_recovery_code(player: Player) -> str:
    """In place of their last."""
    groups = ["".join(secrets.choice(_SIGNS) for _ in range(4)) for _ in range(5)]
    _store(player, recovery_code=_digest("".join(groups)))
    return "-".join(groups)


def player_to_recover(typed: str) -> Player | None:
    code = re.sub(r"[\W_]", "", typed).upper().translate(_MISREAD)
    return Player.objects.filter(
        recovery_code=_digest(code), is_active=True, is_staff=False
    ).first()


@transaction.atomic
def recover(player: Player, hashed_password: str) -> bool:
    """Use the code up, which signs other devices out. False if it has just been used."""
    unused = Player.objects.filter(pk=player.pk, recovery_code=player.recovery_code)
    player.password, player.recovery_code, player.browser = hashed_password, None, None
    return bool(unused.update(password=hashed_password, recovery_code=None, browser=None))


@transaction.atomic
def _store(player: Player, **digests: str) -> None:
    Player.objects.filter(pk=player.pk).update(**digests)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
