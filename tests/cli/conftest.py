import io
import sys
from typing import NamedTuple

import pytest

from dicehall.cli.main import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch):
    def run_command(*words, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        try:
            code = main(list(words))
        except SystemExit as leaving:
            code = leaving.code
        return Outcome(code, *capsys.readouterr())

    return run_command
