"""What the trainer remembers. It all travels signed in the page and a cookie: no user is made."""

from dataclasses import astuple, dataclass, field

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from casino.coach.situations import Situation
from casino.rules.options import Rules

COOKIE = "trainer"
MOST_MISSED = 30
_OWED_FOR_A_MISS = 2  # Right answers that it takes to work one off.
_MOST_OWED = 6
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

    def missed(self, rules: Rules) -> dict[Situation, int]:
        return {_read_hand(hand, rules): count for hand, count in self.owed.items()}

    def last(self, rules: Rules) -> Situation | None:
        return _read_hand(self.last_hand, rules) if self.last_hand else None

    def count(self, question: str, situation: Situation, right: bool) -> None:
        """An answer that is sent twice counts once."""
        mark = question[-12:]
        if mark == self.last_question:
            return
        hand = _write_hand(situation)
        self.last_question, self.last_hand = mark, hand
        self.answered += 1
        self.right += right
        self.streak = self.streak + 1 if right else 0
        owed = self.owed.pop(hand, 0) + (-1 if right else _OWED_FOR_A_MISS)
        if owed > 0:
            self.owed[hand] = min(owed, _MOST_OWED)
        self.owed = dict(list(self.owed.items())[-MOST_MISSED:])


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
    return Situation(rules, tuple(cards), upcard, state[0] == "1", state[1] == "1", int(state[2]))
