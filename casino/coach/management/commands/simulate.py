import json
import re
import secrets
from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from casino.coach.management.base import CoachCommand, analysed
from casino.coach.simulation import estimate, play_rounds

_MOST_ROUNDS = 10**12


class Command(CoachCommand):
    help = "Play the best moves through the real rules, and compare the result with the exact edge."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--rounds", type=_read_rounds, required=True, metavar="N", help="how many to play"
        )
        parser.add_argument(
            "--seed", metavar="S", help="the same seed deals the same cards; random unless given"
        )
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> str:
        rounds = options["rounds"]
        seed = secrets.token_hex(4) if options["seed"] is None else str(options["seed"]).strip()
        coach = analysed(options["rules"])
        nets = play_rounds(coach, rounds, seed)
        try:
            # With `disable=None`, tqdm draws only on a terminal.
            edge, error = estimate(
                tqdm(nets, total=rounds, unit=" rounds", delay=1, leave=False, disable=None)
            )
        except KeyboardInterrupt:
            raise CommandError("interrupted", returncode=130) from None
        if options["json"]:
            figures = {"house_edge": edge, "standard_error": error}
            more = {"exact_house_edge": coach.house_edge, "rounds": rounds, "seed": seed}
            return json.dumps(figures | more)
        lines = [
            f"Rounds:               {rounds:,}, from seed {seed!r}",
            f"Simulated house edge: {edge:.3%}",
            f"Exact house edge:     {coach.house_edge:.3%}",
        ]
        if error:
            apart = abs(edge - coach.house_edge) / error
            lines.append(
                f"Standard error:       {error:.3%} (the edges differ by {apart:.1f} times this)"
            )
        return "\n".join(lines)


def _read_rounds(text: str) -> int:
    digits = text.strip()
    if re.fullmatch(r"\d{1,13}|[1-9]\d{0,2}([,._ ])\d{3}(\1\d{3}){0,3}", digits):
        rounds = int(re.sub(r"\D", "", digits))
        if 1 <= rounds <= _MOST_ROUNDS:
            return rounds
    raise ArgumentTypeError(f"write a whole number from 1 to {_MOST_ROUNDS:,}, not {text!r}")
