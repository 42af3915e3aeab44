import gc
import re
import sys
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import HealthCheck, settings

# d20's parser imports these by names that Python 3.15 has dropped.
sys.modules.setdefault("sre_parse", re._parser)
sys.modules.setdefault("sre_constants", re._constants)

# Screens choose their glyphs by these streams, which Windows gives a code page when they are piped.
for stream in (sys.__stdout__, sys.__stderr__):
    stream.reconfigure(encoding="utf-8", errors=stream.errors)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_configure():
    # By default a tenth of a worker's time goes on collecting garbage.
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def new_home(tmp_path_factory):
    """`mktemp` lists its folder each time, which is slow once that has a home for every test."""
    homes = tmp_path_factory.mktemp("homes")
    return lambda: Path(mkdtemp(dir=homes))


@pytest.fixture(autouse=True, scope="session")
def private_home_for_shared_fixtures(new_home):
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield move_home(new_home(), monkeypatch)


@pytest.fixture(autouse=True)
def private_home(new_home, monkeypatch):
    return move_home(new_home(), monkeypatch)


def move_home(home, monkeypatch):
    """Keep every test, and every process it starts, away from the real data folder."""
    # The last is the only way to move a folder that platformdirs asks Windows for.
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    for name in ("DICE_SEED", "DICE_WEBHOOK", "NO_COLOR", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
    return home
