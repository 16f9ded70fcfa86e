"""What an action costs through the API, beside the same through the page."""

import asyncio
import json
from statistics import mean

from tests.benchmarks.move import SETTLE
from tests.benchmarks.stage import Player, cpu_seconds, report, room, run, stranger

ACTIONS = 600


async def call(browser, path, body, token=""):
    text = json.dumps(body)
    head = f"POST /api/v1/{path} HTTP/1.1\r\nContent-Length: {len(text)}\r\n"
    head += f"Authorization: Bearer {token}\r\n" if token else ""
    return json.loads((await browser.ask(head, text)).html)


def next_of(intents):
    return next(each for each in ("bet", "decline", "stand") if each in intents)


async def main():
    """Each plays alone, by turns. With no dealer's pause, an action's step runs on to the next."""
    with room(2, CASINO_DEALER_PAUSE="0", CASINO_CALLS_PER_MINUTE="100000") as server:
        person, browser = await Player(server.port, "t0").sit(), stranger(server.port)
        browser.cookies, browser.statuses = {}, {200, 201}
        token = (await call(browser, "bots/", {"name": "Ada"}))["token"]
        table = await call(browser, "tables/t1/act/", {"intent": "sit"}, token)
        costs = {"page": [], "api": []}
        for _ in range(ACTIONS):
            start = cpu_seconds(server.process)
            await person.press(intent=next_of(person.page.intents), stake=5)
            await asyncio.sleep(SETTLE)
            between, me = cpu_seconds(server.process), table["me"]
            action = {"round": table["round"], "decision": me["decision"], "stake": 500}
            action["intent"] = next_of(me["open"])
            table = await call(browser, "tables/t1/act/", action, token)
            await asyncio.sleep(SETTLE)
            costs["page"].append(between - start)
            costs["api"].append(cpu_seconds(server.process) - between)
    page, api = (mean(each[ACTIONS // 10 :]) * 1000 for each in costs.values())
    figure = f"{api:.2f} ms beside {page:.2f} ms through the page: {api / page:.2f}x"
    report("Server CPU for an action through the API", figure, "no more", api <= page)


if __name__ == "__main__":
    run(main)
