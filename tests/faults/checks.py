"""What must hold once the faults are over. Each function adds to the diary's problems."""

import asyncio
import json
import random
from collections import Counter, defaultdict

from tests.faults.browser import Browser
from tests.faults.players import TIMER_SECONDS, Tab

WELCOME = 100_000
PATIENCE_SECONDS = 90


async def clear_and_play(port, slug, browsers, diary):
    """No table is stuck: everyone can leave it, and a newcomer can play a whole round."""
    chance = random.Random(slug)
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            for browser in browsers:
                await (tab := Tab(browser, slug, diary)).load()
                if "leave" in tab.page.intents:
                    await tab.insist(tab.form("leave", chance))
                browser.close()
            tab = Tab(Browser(port, diary.problems.append), slug, diary)
            while not any(player is tab.browser for _, player in diary.bets_taken):
                await _press(tab, ("sit", "bet"), chance)
            played = next(round_id for round_id, who in diary.bets_taken if who is tab.browser)
            while tab.page.hook("round") == played:
                await _press(tab, ("decline", "stand"), chance)
            await tab.insist(tab.form("leave", chance))
            return tab.browser
    except TimeoutError:
        diary.problems.append(f"{slug} is stuck")
        return None


async def _press(tab, intents, chance):
    await tab.load()
    if open_ones := [intent for intent in intents if intent in tab.page.intents]:
        await tab.insist(tab.form(open_ones[0], chance))
    await asyncio.sleep(0.1)


async def watchers_are_current(browser, watchers, diary):
    for tab in watchers:
        for _ in range(PATIENCE_SECONDS // 3):
            final = await browser.insist(f"/tables/{tab.slug}/")
            if tab.page.version == final.version > 0:
                break
            await asyncio.sleep(0.5)
        else:
            diary.problems.append(
                f"a watcher of {tab.slug} shows version {tab.page.version}, not {final.version}"
            )


async def fetch_records(browser, diary):
    """Every round that was seen is finished, but for the one now open at each table."""
    records, unfinished = {}, Counter()
    for round_id, slug in list(diary.rounds.items()):
        answer = await browser.insist(f"/rounds/{round_id}.json")
        if answer.status == 200:
            records[round_id] = json.loads(answer.html)
        else:
            unfinished[slug] += 1
    diary.problems += [f"{slug} has {n} open rounds" for slug, n in unfinished.items() if n != 1]
    numbers = defaultdict(list)
    for round_id, record in records.items():
        numbers[diary.rounds[round_id]].append(record["number"])
    for slug, found in numbers.items():
        if sorted(found) != list(range(1, len(found) + 1)):
            diary.problems.append(f"the rounds of {slug} are not numbered 1 to {len(found)}")
    return records


def records_match(records, diary):
    """Whatever was acknowledged is recorded once, and whatever is recorded was sent."""
    seeds, moves = defaultdict(list), {}
    for round_id, record in records.items():
        for bet in record["bets"]:
            player, stake = diary.stakes.get(bet["seed"], (None, None))
            if stake != (bet["stake"], bet.get("match", 0)):
                diary.problems.append(f"round {round_id} has a bet that no one made: {bet}")
            seeds[round_id, player].append(bet["seed"])
            theirs = [move for move in record["moves"] if move["seat"] == bet["seat"]]
            for decision, move in enumerate(theirs):
                if not move.get("auto"):
                    moves[round_id, player, decision] = move["move"]
                diary.counts["moves by the timer" if move.get("auto") else "moves by players"] += 1
    _moves_match(moves, diary)
    _bets_match(seeds, diary)
    _no_one_left_out(seeds, diary)


def count_kinds(records, diary):
    for record in records.values():
        stakes = {bet["seat"]: bet["stake"] for bet in record["bets"]}
        diary.counts["rounds in lanes"] += "dealing" in record
        for seat in record["result"]["seats"]:
            diary.counts["side bets"] += "match" in seat
            redoubled = (hand["stake"] > 2 * stakes[seat["seat"]] for hand in seat["hands"])
            diary.counts["redoubled hands"] += sum(redoubled)


def _moves_match(moves, diary):
    for key, move in moves.items():
        if move not in diary.moves_sent.get(key, ()):
            diary.problems.append(f"round {key[0]} has a {move} that was not sent as that decision")
    for key, taken in diary.moves_taken.items():
        if taken != [moves.get(key)]:
            diary.problems.append(f"round {key[0]} acknowledged {taken} and has {moves.get(key)}")


def _bets_match(seeds, diary):
    for key in {*seeds, *diary.bets_taken}:
        lost = Counter(diary.bets_taken.get(key, ())) - Counter(seeds[key])
        # Only leaving before the deal takes a bet back.
        if len(seeds[key]) > 1 or lost.total() > diary.leaves[key]:
            diary.problems.append(f"round {key[0]} lost or repeated an acknowledged bet")


def _no_one_left_out(seeds, diary):
    """Bets may close on a seated player only once the whole countdown has run."""
    for round_id, player, heard_at in diary.too_late:
        if not seeds.get((round_id, player)):
            diary.counts["bet too late"] += 1
            if (waited := heard_at - diary.first_bets[round_id]) < TIMER_SECONDS:
                diary.problems.append(f"round {round_id} left a player out after {waited:.2f} s")


async def balances_match(browsers, slug, records, diary):
    """By the players' own sums, whatever the audit says."""
    nets = Counter()
    for record in records.values():
        seeds = {bet["seat"]: bet["seed"] for bet in record["bets"]}
        for seat in record["result"]["seats"]:
            nets[diary.stakes.get(seeds[seat["seat"]], [None])[0]] += seat["net"]
    for browser in browsers:
        balance = (await browser.insist(f"/tables/{slug}/")).hook("balance")
        if int(balance or WELCOME) != WELCOME + nets[browser]:
            diary.problems.append(f"a player has {balance}, not {WELCOME + nets[browser]}")
        browser.close()
