"""The examples in docs/deployment.md, so that tests try what the page really says."""

import re

from tests.servers import ROOT

PAGE = (ROOT / "docs" / "deployment.md").read_text()


def example(language):
    [text] = re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)
    return text


def documented_settings():
    settings = dict(line.split("=", 1) for line in example("dotenv").splitlines())
    del settings["CASINO_DATA_DIR"]
    return settings
