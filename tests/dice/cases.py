"""Expressions with their true figures, computed with icepool 2.1.3."""

import csv
from pathlib import Path

import pytest

with Path(__file__).with_name("cases.tsv").open(encoding="utf-8") as table:
    CASES = list(csv.DictReader(table, delimiter="\t"))

each_case = pytest.mark.parametrize("case", CASES, ids=[case["expression"] for case in CASES])
