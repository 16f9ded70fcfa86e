from django.db import models
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from casino.rules.options import CHOICES, Rules, Tie

HOUSE = gettext_noop("House rules")
CASINO = gettext_noop("Casino rules")
REDOUBLING = gettext_noop("Casino rules, redoubling")
DEFAULT = gettext_noop("Default rules")  # In an upgraded room whose house rules were changed.
_DEFAULT = Rules()


class RuleSet(models.Model):
    name = models.CharField(_("name"), max_length=40, unique=True)
    decks = models.PositiveSmallIntegerField(
        _("decks"), choices=[(n, str(n)) for n in CHOICES["decks"]], default=_DEFAULT.decks
    )
    dealer_hits_soft_17 = models.BooleanField(
        _("dealer hits soft 17"), default=_DEFAULT.dealer_hits_soft_17
    )
    tie_at_21 = models.CharField(
        _("21 against 21"),
        max_length=12,
        choices=[
            (Tie.BONUS_WINS.value, _("A bonus 21 wins; a plain 21 pushes")),
            (Tie.PUSH.value, _("Every 21 pushes")),
            (Tie.PLAYER_WINS.value, _("The player's 21 always wins")),
        ],
        default=_DEFAULT.tie_at_21.value,
    )
    double_any_cards = models.BooleanField(
        _("double on any number of cards"), default=_DEFAULT.double_any_cards
    )
    max_hands = models.PositiveSmallIntegerField(
        _("most hands after splitting"),
        choices=[(n, str(n)) for n in CHOICES["max_hands"]],
        default=_DEFAULT.max_hands,
    )
    draw_to_split_aces = models.BooleanField(
        _("draw to split aces"), default=_DEFAULT.draw_to_split_aces
    )
    surrender = models.BooleanField(_("surrender as a first move"), default=_DEFAULT.surrender)
    rescue = models.BooleanField(_("surrender after a double"), default=_DEFAULT.rescue)
    max_doubles = models.PositiveSmallIntegerField(
        _("most doubles on a hand"),
        choices=[(n, str(n)) for n in CHOICES["max_doubles"]],
        default=_DEFAULT.max_doubles,
    )

    class Meta:
        ordering = ["pk"]
        verbose_name = _("rule set")
        verbose_name_plural = _("rule sets")

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        """The room's own names are translated; those that staff give stay as typed."""
        return (
            gettext(self.name) if self.name in (HOUSE, CASINO, REDOUBLING, DEFAULT) else self.name
        )

    @property
    def rules(self) -> Rules:
        return Rules(**{key: getattr(self, key) for key in CHOICES})
