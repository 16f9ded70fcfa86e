"""The system's Firefox, driven over WebDriver BiDi. Playwright drives only its own build."""

import json
import shutil
import signal
import socket
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.people import PATIENCE
from tests.services import Service, program

# Whatever it would fetch for itself goes to a closed port. Loopback is never proxied.
_PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.failover_direct": False,
    "network.dns.disablePrefetch": True,
    "network.connectivity-service.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.trr.mode": 5,
}


class Firefox(Service):
    """One tab. `errors` holds what its scripts threw."""

    def prepare(self):
        self.errors, self._numbers = [], count()
        self._closed = socket.socket()
        self._closed.bind(("127.0.0.1", 0))
        preferences = dict(_PREFERENCES)
        for kind in ("http", "ssl"):
            preferences[f"network.proxy.{kind}"] = "127.0.0.1"
            preferences[f"network.proxy.{kind}_port"] = self._closed.getsockname()[1]
        lines = (f'user_pref("{name}", {json.dumps(v)});\n' for name, v in preferences.items())
        (self.folder / "user.js").write_text("".join(lines))

    def command(self):
        firefox = shutil.which("firefox") or program("firefox-esr", "firefox-esr")
        options = f"--headless --no-remote --profile . --remote-debugging-port {self.port}"
        return ["env", f"HOME={self.folder}", firefox, *options.split()]

    def stop(self, how=signal.SIGTERM):
        """Under a shell's background job, it would ignore SIGINT."""
        super().stop(how)

    def answers(self):
        return "WebDriver BiDi listening" in (self.folder / "log").read_text()

    @contextmanager
    def tab(self):
        with (
            self._closed,
            connect(f"ws://127.0.0.1:{self.port}/session", proxy=None, max_size=None) as self._line,
        ):
            self._ask("session.new", capabilities={})
            self._ask("session.subscribe", events=["log.entryAdded"])
            self._tab = self._ask("browsingContext.create", type="tab")["context"]
            yield self

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def value(self, expression):
        target = {"context": self._tab}
        script = f"JSON.stringify({expression}) ?? 'null'"
        answer = self._ask("script.evaluate", expression=script, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def has(self, selector):
        return bool(self.boxes(selector))

    def boxes(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.map(each => each.getBoundingClientRect())")

    def click(self, box):
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self._ask("input.performActions", context=self._tab, actions=[mouse])

    def _ask(self, method, **params):
        number = next(self._numbers)
        self._line.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._line.recv(PATIENCE))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]
