import pytest

from tests.page.browsers import CHROMIUM, PHONE, Visitor, chromium
from tests.web.hosts import hosted


# Playwright keeps an event loop running, which another module's asyncio.run would trip over.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("the page's tests need Chromium on the PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def table():
    with hosted(name="Gwen") as server:
        yield server


@pytest.fixture
def device(browser):
    """Makes visitors. None of them may meet a script's error, or ask anything of a second host."""
    visitors = []

    def make(screen=PHONE, **options):
        visitors.append(Visitor(browser, screen, **options))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.context.close()
    for visitor in visitors:
        assert not visitor.faults
        assert len(visitor.hosts_asked) <= 1
