"""What the trainer remembers. It all travels signed in the page and a cookie: no user is made."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from casino.coach.situations import Situation
from casino.rules.options import Rules

COOKIE = "trainer"
MOST_MISSED = 30
_MOST_PRACTISED = 60  # More than the tables hand over, so none of those is forgotten.
_OWED_FOR_A_MISS = 2  # Right answers that clear a hand, however often it was missed.
_QUESTION_SALT = "coach.question"
_PROGRESS_SALT = "coach.progress"


@dataclass
class Progress:
    answered: int = 0
    right: int = 0
    streak: int = 0
    owed: dict[str, int] = field(default_factory=dict)  # By hand, the longest unasked first.
    last_hand: str = ""
    last_question: str = ""
    # As `owed`, by the id of a mistake at a table. Making it again gives it a new id.
    practised: dict[str, int] = field(default_factory=dict)

    def missed(self, rules: Rules) -> dict[Situation, int]:
        return {_read_hand(hand, rules): count for hand, count in self.owed.items()}

    def last(self, rules: Rules) -> Situation | None:
        return _read_hand(self.last_hand, rules) if self.last_hand else None

    def unmended(self, mistakes: Mapping[Situation, int]) -> dict[Situation, int]:
        """Of these mistakes and their ids, those that still owe right answers, and how many."""
        owed = {s: self.practised.get(str(pk), _OWED_FOR_A_MISS) for s, pk in mistakes.items()}
        return {situation: count for situation, count in owed.items() if count}

    def count(self, question: str, situation: Situation, right: bool, mistake: int | None) -> None:
        """`mistake` is the hand's id, if it is one. An answer that is sent twice counts once."""
        mark = question[-12:]
        if mark == self.last_question:
            return
        hand = _write_hand(situation)
        self.last_question, self.last_hand = mark, hand
        self.answered += 1
        self.right += right
        self.streak = self.streak + 1 if right else 0
        if owed := _still_owed(self.owed.pop(hand, 0), right):
            self.owed[hand] = owed
        self.owed = dict(list(self.owed.items())[-MOST_MISSED:])
        if mistake is not None:
            before = self.practised.get(str(mistake), _OWED_FOR_A_MISS)
            self.practised[str(mistake)] = _still_owed(before, right)
            newest = sorted(self.practised, key=int)[-_MOST_PRACTISED:]
            self.practised = {pk: self.practised[pk] for pk in newest}


def _still_owed(before: int, right: bool) -> int:
    # A cookie from an earlier release may owe more than a miss does.
    return max(0, min(before, _OWED_FOR_A_MISS) - 1) if right else _OWED_FOR_A_MISS


def read_progress(request: HttpRequest) -> Progress:
    try:
        return Progress(*signing.loads(request.COOKIES.get(COOKIE, ""), salt=_PROGRESS_SALT))
    except signing.BadSignature:
        return Progress()


def keep_progress(response: HttpResponse, progress: Progress) -> None:
    response.set_cookie(
        COOKIE,
        signing.dumps(astuple(progress), salt=_PROGRESS_SALT, compress=True),
        max_age=settings.SESSION_COOKIE_AGE,
        path=reverse("trainer"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def write_question(situation: Situation, number: int) -> str:
    """Signed, or a visitor could have the server analyse any rules they liked."""
    contents = [astuple(situation.rules), _write_hand(situation), number]
    return signing.dumps(contents, salt=_QUESTION_SALT)


def read_question(question: str) -> Situation | None:
    try:
        options, hand, _ = signing.loads(question, salt=_QUESTION_SALT)
    except signing.BadSignature:
        return None
    return _read_hand(hand, Rules(*options))


def _write_hand(situation: Situation) -> str:
    _, cards, upcard, split, doubled, hands = situation
    return f"{split:d}{doubled:d}{hands} {upcard} {' '.join(cards)}"


def _read_hand(text: str, rules: Rules) -> Situation:
    state, upcard, *cards = text.split()
    split, doubled, hands = map(int, state)
    return Situation(rules, tuple(cards), upcard, bool(split), doubled, hands)
