import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from casino.players.models import Player
from casino.players.names import clean_name, friendly_name, name_key


@pytest.mark.parametrize(
    "name", ["Søren Æbelø", "李小龍", "Дарья", "می\u200cنو", "अनीता", "=1+1", "<b>"]
)
def test_names_in_any_script_stay_as_typed(name):
    assert clean_name(f"  {name}\t") == name


@pytest.mark.parametrize(
    "twin",
    ["ÅSE LI", "åseli", "A\u030ase\xa0 Li", "Å\u200dse Li\u3164", "Åse Lı", "Åｓｅ Li\ufe0f"],  # noqa: RUF001
)
def test_case_spacing_and_unseen_characters_make_no_new_name(twin):
    assert name_key(twin) == name_key("Åse Li")


def test_accents_do_make_a_new_name():
    assert name_key("Åse") != name_key("Ase")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("x" * 25, "at most 24"),
        ("\u3164", "at least one letter"),
        ("---", "at least one letter"),
        ("Ann\u202e", "invisible or control"),
        ("A\0n", "invisible or control"),
        ("DEA LER", "reserved"),
        ("#12", "reserved"),
    ],
)
def test_what_cannot_be_a_name(name, cause):
    with pytest.raises(ValidationError, match=cause):
        clean_name(name)


def test_friendly_names_are_valid_names():
    assert all(clean_name(name) == name for name in (friendly_name(8) for _ in range(200)))


@pytest.mark.django_db
def test_a_superuser_is_named_by_the_same_rules():
    call_command("createsuperuser", interactive=False, username=" Åse  Li ")

    assert Player.objects.get(is_superuser=True).username == "Åse Li"
    for name, cause in [("Dealer", "reserved"), ("ÅSELI", "taken")]:
        with pytest.raises(CommandError, match=cause):
            call_command("createsuperuser", interactive=False, username=name)
