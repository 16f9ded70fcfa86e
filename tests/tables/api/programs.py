"""A program, which knows only what the API tells it."""

from django.test import Client

from tables.api import schemas

API = "/api/v1/"


class Program:
    def __init__(self, name="Ada", place="tables/rapido", **more):
        self.client, self.place, self.token = Client(enforce_csrf_checks=True), place, None
        self.made = self.post("bots/", name=name, **more)
        self.token = self.made.json().get("token")

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def get(self, path):
        return self.client.get(API + path, headers=self.headers)

    def post(self, path, **body):
        return self.client.post(API + path, body, "application/json", headers=self.headers)

    @property
    def table(self):
        table = self.get(f"{self.place}/").json()
        assert schemas.Table.model_validate(table).model_dump(mode="json") == table
        return table

    def tries(self, intent, **fields):
        """Returns the refusal's name, or "" if the table took it."""
        table = self.get(f"{self.place}/").json()
        named = {"round": table.get("round"), "decision": table.get("me", {}).get("decision")}
        self.answer = self.post(f"{self.place}/act/", intent=intent, **named | fields)
        return self.answer.json().get("refusal", "")

    def do(self, *intents, **fields):
        for intent in intents:
            assert self.tries(intent, **fields) == ""
        return self

    def bet(self, stake=1000, **fields):
        return self.do("bet", stake=stake, **fields)
