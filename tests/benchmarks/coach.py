"""The coach's speed, as the table in docs/coach.md. Run: python -m tests.benchmarks.coach"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from casino.coach.analyser.analysis import analyse
from casino.coach.simulation import estimate, play_rounds
from casino.rules.game import CHIP, Bet, Stage, deal
from casino.rules.moves import Move
from casino.rules.options import Rules
from casino.rules.shuffle import ShuffledShoe

MANAGE = Path(__file__).resolve().parents[2] / "manage.py"
RUNS = 3
ROUNDS = 50_000
RULES = Rules()


def command(*arguments):
    """Wall seconds, CPU seconds and peak megabytes of a fresh process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, MANAGE, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def medians(measure, *arguments):
    runs = [measure(*arguments) for _ in range(RUNS)]
    return [statistics.median(figures) for figures in zip(*runs, strict=True)]


def first_deals():
    for number in range(ROUNDS):
        yield deal(RULES, [Bet(1, CHIP)], ShuffledShoe(bytes(32), str(number), RULES.decks))


def stand_on_everything():
    for game in first_deals():
        while game.stage is not Stage.OVER:
            game = game.play(1, Move.STAND if game.stage is Stage.HANDS else Move.DECLINE)
        game.settlements()


def row(name, target, figures, show):
    print(f"| {name} | {target} | {' | '.join(map(show, figures))} |")


def main():
    print("| Measure | Target | Wall time | CPU time |\n|---|---|---|---|")
    for name, target, arguments in (
        ("`casino edge` from cold", "4 s, 500 MB", ["edge"]),
        ("Baseline: `casino edge --help`", "", ["edge", "--help"]),
    ):
        *times, peak = medians(command, *arguments)
        row(f"{name}, peak {peak:.0f} MB", target, times, lambda seconds: f"{seconds:.2f} s")

    coach = analyse(RULES)
    games = [game for game in first_deals() if game.waiting]
    for name, target, work in (
        ("Advice on one decision", "1,000 µs", lambda: [coach.values(g, 1) for g in games]),
        ("Baseline: listing its legal moves", "", lambda: [g.legal_moves(1) for g in games]),
    ):
        row(name, target, medians(timed, work), lambda took: f"{took / len(games) * 1e6:.0f} µs")

    for name, target, work in (
        ("Simulated rounds", "10,000/s", lambda: estimate(play_rounds(coach, ROUNDS, "1"))),
        ("Baseline: always standing, no coach", "", stand_on_everything),
    ):
        row(name, target, medians(timed, work), lambda took: f"{round(ROUNDS / took, -2):,.0f}/s")


if __name__ == "__main__":
    main()
