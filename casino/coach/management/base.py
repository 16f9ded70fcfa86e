"""What `edge`, `advise` and `simulate` share. None touches the database or the data folder."""

import json
from argparse import ArgumentTypeError

from django.core.management.base import BaseCommand, CommandParser

from casino.coach.advice import Coach
from casino.rules.options import Rules


class CoachCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--rules",
            type=_read_rules,
            default=Rules(),
            metavar="R",
            help="a JSON object of options, such as '{\"decks\": 6}'; the rest have their defaults",
        )
        parser.add_argument("--json", action="store_true", help="print JSON, unrounded")


def analysed(rules: Rules) -> Coach:
    # Imported only now, so that `--help` and a mistyped argument are answered at once.
    from casino.coach.analyser.analysis import analyse

    return analyse(rules)


def _read_rules(text: str) -> Rules:
    try:
        options = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise ArgumentTypeError(f"write JSON, such as '{{\"decks\": 6}}' ({error})") from None
    try:
        return Rules.from_dict(options)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
