import json
from typing import Any

from casino.coach.management.base import CoachCommand, analysed


class Command(CoachCommand):
    help = "Calculate the house edge of a rule set."

    def handle(self, *args: Any, **options: Any) -> str:
        edge = analysed(options["rules"]).house_edge
        if options["json"]:
            return json.dumps({"house_edge": edge})
        return f"House edge: {edge:.3%} of the first stake, with best play and no insurance."
