"""An event's host, who opens it, starts it and ends it."""

import asyncio
import json

from tests.faults.browser import Browser
from tests.faults.players import EVENT_CHIPS, TIMER_SECONDS, open_tab


class Host:
    def __init__(self, port, diary):
        self.browser, self.diary = Browser(port, diary.problems.append), diary
        self.browser.statuses.add(302)

    async def open(self, database):
        """No form offers so quick a pace or so many rounds, so they are set in the database."""
        await self.browser.insist("/events/new/")
        form = {"name": "Soak", "rounds": 1, "chips": EVENT_CHIPS // 100, "max_stake": 50}
        await self.browser.post("/events/new/", form)
        [(slug, code)] = database.execute(
            "SELECT t.slug, e.code FROM tables_event e JOIN tables_table t ON t.id = e.table_id"
        ).fetchall()
        database.execute("UPDATE tables_event SET rounds = 30000")
        database.execute(
            f"UPDATE tables_table SET betting_seconds = {TIMER_SECONDS}, "
            f"decision_seconds = {TIMER_SECONDS} WHERE slug = '{slug}'"
        )
        self.diary.event, self.diary.crowds[slug] = slug, f"/events/{code}/"

    async def order(self, intent):
        """A start is refused until someone has joined."""
        tab = open_tab(self.browser, self.diary.event, self.diary)
        while not (await tab.insist({"intent": intent})).taken:
            await asyncio.sleep(0.2)

    async def end(self):
        """Returns the results."""
        await self.order("end")
        address = f"{self.diary.crowds[self.diary.event]}results.json"
        while not (results := json.loads((await self.browser.insist(address)).html))["over"]:
            await asyncio.sleep(0.2)
        self.browser.close()
        return results
