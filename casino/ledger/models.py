from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Wallet(models.Model):
    """Outlives its owner. The house has none: every table would queue on that one row."""

    balance = models.BigIntegerField(_("balance"), default=0, editable=False)

    class Meta:
        verbose_name = _("wallet")
        verbose_name_plural = _("wallets")
        default_permissions = ("view",)
        constraints = [
            models.CheckConstraint(condition=models.Q(balance__gte=0), name="wallet_not_negative")
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"


class Transfer(models.Model):
    """Chips from the house to a wallet, or back if negative. Never changed or deleted."""

    class Kind(models.TextChoices):
        WELCOME = "welcome", _("Welcome chips")
        EVENT = "event", _("Chips for an event")
        REFILL = "refill", _("Refill")
        STAKE = "stake", _("Stake")
        DOUBLE = "double", _("Stake for a double")
        SPLIT = "split", _("Stake for a split")
        INSURANCE = "insurance", _("Insurance")
        SIDE_BET = "side_bet", _("Side bet")
        PAYOUT = "payout", _("Payout")
        REFUND = "refund", _("Stake returned")
        ADJUSTMENT = "adjustment", _("Adjustment by staff")

    key = models.CharField(_("key"), max_length=100, unique=True)
    wallet = models.ForeignKey(
        Wallet, models.PROTECT, related_name="transfers", db_index=False, verbose_name=_("wallet")
    )
    kind = models.CharField(_("kind"), max_length=12, choices=Kind)
    amount = models.BigIntegerField(_("amount"))
    balance = models.BigIntegerField(_("balance after"))
    # What the chips moved for: a round's id, though the ledger does not know that.
    cause = models.UUIDField(_("round"), null=True, blank=True, db_index=True)
    at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("transfer")
        verbose_name_plural = _("transfers")
        default_permissions = ("view",)
        indexes = [models.Index(fields=["wallet", "id"], name="transfer_statement")]

    def __str__(self) -> str:
        return self.key
