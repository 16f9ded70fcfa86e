"""Prints the public surface, one fact a line. It runs in `casino shell`, of this or any release."""

import dataclasses
import enum
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import BaseCommand, get_commands, load_command_class
from django.db import models
from django.test import Client, override_settings
from django.urls import URLResolver, get_resolver

COACH = (
    "store.coach_for",
    "store.wait_for",
    "advice.Coach.values",
    "advice.Coach.best",
    "verdicts.verdicts",
    "verdicts.Verdict",
)
BUTTONS = ("seat", "plan", "say", "hints", "refill", "back", "skip")
INTENTS = (
    "sit",
    "bet",
    "hit",
    "stand",
    "double",
    "split",
    "surrender",
    "insure",
    "decline",
    "leave",
)
HOOKS = r" (data-(?:card|round|commitment|version|balance|refusal))=|id=.(frame|refusal)\b"


def ours(module):
    return module.startswith(("casino", "tables"))


def parameters(name, function):
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        place = "*" if each.kind is each.KEYWORD_ONLY else place
        needed = each.default is each.empty and each.kind is not each.VAR_KEYWORD
        if each.name != "self":
            yield f"{name}({place}: {each.name}) {'required' if needed else 'optional'}"


def describe(name, value):
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from parameters(name, value)
        return
    yield name
    if not inspect.isclass(value) or not ours(value.__module__):
        return
    if issubclass(value, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value}" for member in value)
        return
    if issubclass(value, tuple) or dataclasses.is_dataclass(value) or "__init__" in vars(value):
        yield from parameters(name, value)
    for member, kind in vars(value).items():
        # Django adds many to a model, which follow from its fields.
        generated = type(kind).__module__.startswith(
            ("django.db.models.f", "django.db.models.q", "functools")
        )
        if not (
            member.startswith("_")
            or generated
            or member in ("DoesNotExist", "MultipleObjectsReturned")
        ):
            yield from describe(f"{name}.{member}", getattr(value, member))


def python_names():
    for package in map(import_module, ("casino.rules", "casino.ledger")):
        for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            module = import_module(found.name)
            source = inspect.getsource(module) if not found.ispkg else ""
            for name in re.findall(r"(?m)^(?:def |class )?([A-Za-z]\w*)(?:[(:]| =)", source):
                if hasattr(module, name):
                    yield from describe(f"{found.name}.{name}", getattr(module, name))
    for path in COACH:
        yield from describe(f"casino.coach.{path}", pkgutil.resolve_name(f"casino.coach.{path}"))


def model_names():
    for model in filter(lambda each: ours(each.__module__), apps.get_models()):
        name = f"{model.__module__}.{model.__name__}"
        yield f"{name} is stored in {model._meta.db_table}"
        yield from describe(name, model)
        for field in model._meta.concrete_fields:
            optional = field.null or field.blank or field.has_default()
            kind = "key" if isinstance(field, models.ForeignKey) else field.get_internal_type()
            yield f"{name}({field.name}: {kind}) {'optional' if optional else 'required'}"


def commands():
    djangos = BaseCommand().create_parser("casino", "")._option_string_actions
    for name, app in get_commands().items():
        if ours(app):
            yield f"casino {name}"
            for action in load_command_class(app, name).create_parser("casino", name)._actions:
                for flag in set(action.option_strings or [action.dest]) - djangos.keys():
                    yield f"casino {name}({flag}) {'required' if action.required else 'optional'}"


def routes(patterns, prefix="/"):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, f"{prefix}{each.pattern}")
        else:
            yield f"route {prefix}{each.pattern} {each.name or ''}".strip()


def server():
    source = Path(import_module("casino.settings").__file__).read_text()
    yield from (f"setting {name}" for name in re.findall(r'env\.\w+\("(\w+)"', source))
    yield from routes(get_resolver().url_patterns)
    yield from routes(
        import_module("casino.asgi").application.application_mapping["websocket"].routes
    )
    for meter in import_module("casino.base.metrics").meters():
        yield f"metric {meter._type} {meter._name} {' '.join(meter._labelnames)}".strip()


def fields(client, *addresses):
    for address in addresses:
        html = client.get(address).text
        for name in re.findall(r'<(?:input|select|button|textarea)[^>]* name="(\w+)"', html):
            yield f"field {address} {name}"


def pages():
    guest, other, staff, table = Client(), Client(), Client(), "/tables/sevilla/"

    def press(client, **form):
        return client.post(f"{table}act/", form, headers={"HX-Request": "true"})

    yield from fields(guest, "/", "/private/", "/account/", "/account/sign-in/", table)
    for form in [*({name: "hello"} for name in BUTTONS), *({"intent": each} for each in INTENTS)]:
        if press(guest, **form).get("X-Refusal") != "unknown_action":
            yield f"action {form.get('intent') or next(iter(form))}"
    press(other, intent="sit")
    round_id = re.search('data-round="(.*?)"', press(guest, intent="sit").text)[1]
    yield from fields(guest, "/account/", table)
    press(guest, intent="bet", stake=50, round=round_id)
    yield from fields(guest, table)
    dealt = press(other, intent="bet", stake=50, round=round_id).text
    yield from (f"hook {''.join(found)}" for found in re.findall(HOOKS, dealt))
    user = apps.get_model("players.Player").objects.create_superuser("Surveyor", "a password")
    staff.force_login(user, settings.AUTHENTICATION_BACKENDS[-1])
    yield from fields(staff, "/account/", "/admin/tables/room/1/change/")
    yield from fields(staff, "/admin/tables/table/add/", "/admin/tables/ruleset/add/")


def main():
    plain = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
    with override_settings(STORAGES=plain, ALLOWED_HOSTS=["*"], DEALER_PAUSE=30):
        facts = {*python_names(), *model_names(), *commands(), *server(), *pages()}
    print(*sorted(facts), sep="\n")


if __name__ == "__main__":
    main()
