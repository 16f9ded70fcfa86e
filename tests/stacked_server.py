"""The `casino` command, with a shoe that tests can stack."""

import os
from pathlib import Path
from unittest import mock

import django

from casino.cli import main
from tests.stacking import SHOE_USERS, Stack

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "casino.settings"
    django.setup()
    stack = Stack(Path(os.environ["CASINO_DATA_DIR"]) / "stack")
    for user in SHOE_USERS:
        mock.patch(user, stack.shoe).start()
    main()
