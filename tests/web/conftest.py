import asyncio
import inspect

import pytest

from dicehall.web.connection import RateLimit
from tests.cli.conftest import run  # noqa: F401
from tests.web.hosts import guests, hosted


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """A test here may be `async`, and is then given `connect`."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None

    async def with_guests():
        async with guests() as connect:
            given = pyfuncitem.funcargs | {"connect": connect}
            await test(**{name: given[name] for name in inspect.signature(test).parameters})

    asyncio.run(with_guests())
    return True


@pytest.fixture
def connect():
    """It needs the test's own event loop, so the hook above supplies it."""


@pytest.fixture
def table():
    with hosted() as server:
        yield server


@pytest.fixture
def unhurried(monkeypatch):
    monkeypatch.setattr(RateLimit, "count", lambda _: None)
