"""What can be checked here of other systems."""

import subprocess
import sys

_IMPORT_EVERYTHING = """
import importlib, pkgutil, sys
import asyncio, subprocess, getpass
for name in ("termios", "fcntl", "tty", "pty", "resource", "pwd", "grp", "readline"):
    sys.modules[name] = None
import dicehall
for module in pkgutil.walk_packages(dicehall.__path__, "dicehall."):
    try:
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    except ImportError:
        print(module.name)
"""


def test_only_the_drivers_need_one_systems_modules():
    done = subprocess.run(
        [sys.executable, "-c", _IMPORT_EVERYTHING], capture_output=True, text=True
    )
    foreign = ("unix",) if sys.platform == "win32" else ("unix", "windows")
    assert (done.stdout.split(), done.stderr) == (
        [f"dicehall.tui.driver.{each}" for each in foreign],
        "",
    )
