import time


def wait_until(condition):
    """For another thread. The limit is only there to end a test that has gone wrong."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
