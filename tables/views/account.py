"""A player's own account. It is here, not with the players, because changes reach their seats."""

from collections.abc import Callable
from functools import wraps
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from casino.base import throttle
from casino.base.resends import once
from casino.coach.models import Learner
from casino.players import accounts, forms
from casino.players.models import Player
from tables.live import changes, hub
from tables.play import notices

View = Callable[[HttpRequest], HttpResponse]
_LONGEST_NEXT = 2000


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
@once
def account(request: HttpRequest) -> HttpResponse:
    player = request.user if isinstance(request.user, Player) else None
    asked = request.POST.get("change")
    # A guest's two buttons share a form, and Enter presses the first.
    if asked == "name" and player and player.is_guest and request.POST.get("new_password"):
        asked = "keep"
    offered = {
        name: form(player, request.POST if name == asked else None)
        for name, form in _offered(player).items()
    }
    if asked in offered and offered[asked].is_valid():
        try:
            return _CHANGES[asked](request, offered[asked])
        except IntegrityError:
            offered[asked].add_error("username", forms.NAME_TAKEN)
        except ValidationError as error:
            offered[asked].add_error("username", error)
        if player:
            player.refresh_from_db()
    elif asked and asked not in offered:
        stale = _("Nothing was changed, because that page was out of date. This one is current.")
        messages.warning(request, stale)
    context = {"forms": offered, "asked": asked, "onward": _onward(request)}
    return render(request, "account/account.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@_hashing_limited
@once
def sign_in(request: HttpRequest) -> HttpResponse:
    form = forms.SignInForm(request, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "account/sign_in.html", {"form": form, "onward": _onward(request)})
    before = request.user
    if isinstance(before, Player) and before.is_guest:
        changes.leave_all(before.pk)  # No one can come back to them.
    left_id = before.pk
    accounts.sign_in(request, form.get_user())
    if left_id:
        hub.reconnect(left_id)
    return HttpResponseRedirect(_next(request) or reverse("lobby"))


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


def _next(request: HttpRequest) -> str:
    """The page of this site that the player came from, or ""."""
    address = iri_to_uri((request.POST.get("next") or request.GET.get("next", "")).strip())
    if len(address) > _LONGEST_NEXT or not url_has_allowed_host_and_scheme(
        address, {request.get_host()}, request.is_secure()
    ):
        return ""
    path = urlsplit(address).path
    return address if path.startswith("/") and not path.startswith(reverse("sign_in")) else ""


def _onward(request: HttpRequest) -> str:
    """The query by which the account's pages pass `next` on to each other."""
    return f"?{urlencode({'next': address})}" if (address := _next(request)) else ""


def _offered(player: Player | None) -> dict[str, type[forms.PlayerForm]]:
    if player is None:
        return {"keep": forms.KeepForm}
    if player.is_guest:
        return {"name": forms.NameForm, "keep": forms.KeepForm, "delete": forms.DeleteGuestForm}
    own: dict[str, type[forms.PlayerForm]] = {"password": forms.PasswordForm}
    # The staff log knows its authors by name.
    if player.is_staff:
        return own
    return own | {"name": forms.NameForm, "delete": forms.DeleteAccountForm}


def _signed_in(request: HttpRequest) -> Player:
    assert isinstance(request.user, Player), "only a player is offered this form"
    return request.user


def _rename(request: HttpRequest, form: forms.PlayerForm) -> HttpResponse:
    _save_name(_signed_in(request), form)
    changes.refresh_seats(_signed_in(request).pk)
    messages.success(request, _("Your name is changed."))
    return HttpResponseRedirect(reverse("account") + _onward(request))


def _keep(request: HttpRequest, form: forms.PlayerForm) -> HttpResponse:
    hashed = make_password(form.cleaned_data["new_password"])  # Slow, so before any lock.
    if guest := form.player:
        guest.password = hashed
        _save_name(guest, form, "password")
        _stay_signed_in(request, guest)
        changes.refresh_seats(guest.pk)
    else:
        with transaction.atomic():
            player = Player.objects.create_user(form.clean_username())
            player.password = hashed
            player.save(update_fields=["password"])
        accounts.sign_in(request, player)
    messages.success(request, _("Your account is ready. Sign in with it on any device."))
    return HttpResponseRedirect(_next(request) or reverse("account"))


def _save_name(player: Player, form: forms.PlayerForm, *also: str) -> None:
    """Checked again under the lock: staff, or another player, may have come first."""
    with notices.locked(player.pk) as stored:
        form.player = stored
        player.username = form.clean_username()
        player.save(update_fields=["username", *also])


def _change_password(request: HttpRequest, form: Form) -> HttpResponse:
    player = _signed_in(request)
    player.set_password(form.cleaned_data["new_password"])
    with transaction.atomic():
        player.save(update_fields=["password"])
    _stay_signed_in(request, player)
    messages.success(request, _("Your password is changed, and other devices are signed out."))
    return HttpResponseRedirect(reverse("account") + _onward(request))


def _stay_signed_in(request: HttpRequest, player: Player) -> None:
    auth.update_session_auth_hash(request, player)
    hub.reconnect(player.pk)


def _delete(request: HttpRequest, form: Form) -> HttpResponse:
    player = _signed_in(request)
    accounts.erase(player)
    changes.leave_all(player.pk)
    player.memberships.update(name="", name_key="")  # Events now show the account's number.
    Learner.objects.filter(pk=player.pk).delete()
    response = sign_out(request)
    messages.success(request, _("Your account is deleted."))
    return response


_CHANGES = {"name": _rename, "keep": _keep, "password": _change_password, "delete": _delete}
