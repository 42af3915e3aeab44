"""Watching a process from outside, through Linux's /proc and a pseudo-terminal."""

import time
from pathlib import Path


def cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def megabytes(pid, field="VmRSS"):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) / 1024


def until(terminal, wanted):
    """Seconds until these bytes are next written."""
    began, start = time.perf_counter(), len(terminal.output)
    terminal.wait_for(lambda: terminal.output.find(wanted, start) >= 0)
    return time.perf_counter() - began


def drain(terminal, seconds):
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        terminal.read(min(left, 0.05))
