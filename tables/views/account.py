"""A player's own account. It is here, not with the players, because changes reach their seats."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib import auth, messages
from django.db import IntegrityError, transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from casino.base import throttle
from casino.players import accounts, forms
from casino.players.models import Player
from tables.live import changes, hub

View = Callable[[HttpRequest], HttpResponse]


def _hashing_limited(view: View) -> View:
    """Checking a password is slow on purpose, so one address may not keep the server at it."""

    @wraps(view)
    def limited(request: HttpRequest) -> HttpResponse:
        address = request.META["REMOTE_ADDR"]
        if request.method == "POST" and not throttle.allow(
            "passwords", address, settings.PASSWORDS_PER_MINUTE
        ):
            return render(request, "account/wait.html", {"minutes": 1}, status=429)
        return view(request)

    return limited


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@_hashing_limited
def account(request: HttpRequest) -> HttpResponse:
    player = request.user if isinstance(request.user, Player) else None
    asked = request.POST.get("change")
    offered = {
        name: form(player, request.POST if name == asked else None)
        for name, form in _offered(player).items()
    }
    if asked in offered and offered[asked].is_valid():
        try:
            return _CHANGES[asked](request, offered[asked])
        except IntegrityError:
            offered[asked].add_error("username", forms.NAME_TAKEN)
            if player:
                player.refresh_from_db()
    return render(request, "account/account.html", {"forms": offered, "asked": asked})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@_hashing_limited
def sign_in(request: HttpRequest) -> HttpResponse:
    form = forms.SignInForm(request, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "account/sign_in.html", {"form": form})
    before = request.user
    if isinstance(before, Player) and before.is_guest:
        changes.leave_all(before.pk)  # No one can come back to them.
    left_id = before.pk
    accounts.sign_in(request, form.get_user())
    if left_id:
        hub.reconnect(left_id)
    return redirect("lobby")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    player_id = request.user.pk
    auth.logout(request)
    if player_id:
        hub.reconnect(player_id)
    return redirect("lobby")


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    return render(request, "account/wait.html", {"minutes": minutes}, status=429)


def _offered(player: Player | None) -> dict[str, Callable[..., Form]]:
    if player is None:
        return {"keep": forms.KeepForm}
    if player.is_guest:
        return {"name": forms.NameForm, "keep": forms.KeepForm, "delete": forms.DeleteGuestForm}
    own: dict[str, Callable[..., Form]] = {"password": forms.PasswordForm}
    # The staff log knows its authors by name.
    if player.is_staff:
        return own
    return own | {"name": forms.NameForm, "delete": forms.DeleteAccountForm}


def _signed_in(request: HttpRequest) -> Player:
    assert isinstance(request.user, Player), "only a player is offered this form"
    return request.user


def _rename(request: HttpRequest, form: Form) -> HttpResponse:
    player = _signed_in(request)
    player.username = form.cleaned_data["username"]
    with transaction.atomic():
        player.save(update_fields=["username"])
    changes.refresh_seats(player.pk)
    messages.success(request, _("Your name is changed."))
    return redirect("account")


def _keep(request: HttpRequest, form: Form) -> HttpResponse:
    name, password = form.cleaned_data["username"], form.cleaned_data["new_password"]
    if request.user.is_authenticated:
        _signed_in(request).username = name
        _save_password(request, password, "username")
        changes.refresh_seats(_signed_in(request).pk)
    else:
        accounts.sign_in(request, Player.objects.create_user(name, password))
    messages.success(request, _("Your account is ready. Sign in with it on any device."))
    return redirect("account")


def _change_password(request: HttpRequest, form: Form) -> HttpResponse:
    _save_password(request, form.cleaned_data["new_password"])
    messages.success(request, _("Your password is changed, and other devices are signed out."))
    return redirect("account")


def _save_password(request: HttpRequest, password: str, *also: str) -> None:
    player = _signed_in(request)
    player.set_password(password)
    with transaction.atomic():
        player.save(update_fields=["password", *also])
    auth.update_session_auth_hash(request, player)
    hub.reconnect(player.pk)


def _delete(request: HttpRequest, form: Form) -> HttpResponse:
    player = _signed_in(request)
    accounts.erase(player)
    changes.leave_all(player.pk)
    response = sign_out(request)
    messages.success(request, _("Your account is deleted."))
    return response


_CHANGES = {"name": _rename, "keep": _keep, "password": _change_password, "delete": _delete}
