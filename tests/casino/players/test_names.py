import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from casino.players.models import Player
from casino.players.names import clean_name, friendly_name, looks_like, name_key, passes_for_staff


@pytest.mark.parametrize(
    "name", ["Søren Æbelø", "李小龍", "Дарья", "می\u200cنو", "अनीता", "=1+1", "<b>"]
)
def test_names_in_any_script_stay_as_typed(name):
    assert clean_name(f"  {name}\t") == name
    assert not passes_for_staff(name)


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("Carla", "CarIa"),
        ("Carla", "Car1a"),
        ("Carla", "C\u0430rla"),
        ("Carla", "c\u0430rl\u0430"),
        ("Lola", "L0la"),
        ("Ian", "lan"),
        ("Emma", "Ernma"),
        ("José", "J\u043es\u0435\u0301"),
        ("\u0412\u0435\u0440\u0430", "Bepa"),
        ("\u0639\u0644\u064a", "\u0639\u0644\u06cc"),
    ],
)
def test_look_alikes_are_told(name, twin):
    assert looks_like(twin, ["Bo", name])
    assert looks_like(name, [twin])


def test_real_names_that_are_merely_near_each_other_are_not_look_alikes():
    names = (
        "Ian Lan Lone Ione Lara Iara Ali All Åse Ase Søren Soren José Jose Şule Sule Nguyễn Nguyên "
        "Анна Алла Инна Нина Мария Марія Νίκος Νίκη محمد محمود حسن حسين דוד דור अनीता अनिता "
        "민준 민주 은아 으나 李明 李朋 さくら サクラ สมชาย สมชัย Արամ Արա ნინო ნანა"
    )
    assert [a for a in names.split() if looks_like(a, set(names.split()) - {a})] == []


@pytest.mark.parametrize(
    "name",
    ["Admin", "ADMlN", "\u0410dmin", "a.d.m.i.n", "Supp0rt 2", "TheDealer", "Staff_Bo", "Huset"],
)
def test_names_that_pass_for_staff(name):
    assert passes_for_staff(name)


@pytest.mark.parametrize("name", ["Staffan", "Badminton", "Admir", "Falstaff", "Casino Carl"])
def test_names_that_do_not(name):
    assert not passes_for_staff(name)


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
        ("De\u0430ler", "reserved"),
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
