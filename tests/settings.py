"""The real settings, on a throw-away data folder and with no waiting for the dealer."""

import atexit
import os
import shutil
import tempfile

os.environ["CASINO_DATA_DIR"] = tempfile.mkdtemp(prefix="casino-tests-")
atexit.register(shutil.rmtree, os.environ["CASINO_DATA_DIR"], ignore_errors=True)

# Services are used only when named for the tests, never because a shell has them set.
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"TEST_{name}", "")

from casino.settings import *  # noqa: E402, F403
from casino.settings import CHANNEL_LAYERS, DATA_DIR, DATABASE_URL, DATABASES, STORAGES  # noqa: E402

DEALER_PAUSE = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Static files are collected when serving starts; the browser tests cover them.
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
if DATABASE_URL:
    # Test processes share one Redis.
    REDIS_PREFIX = CHANNEL_LAYERS["default"]["CONFIG"]["prefix"] = f"tests:{os.getpid()}"
else:
    # A file, so that threads race as they do in the server. It need not outlast a power cut.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
