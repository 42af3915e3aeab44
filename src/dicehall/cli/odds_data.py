"""Distributions as JSON and CSV. Scripts depend on these keys, so they are only ever added to."""

import json
from collections.abc import Sequence
from typing import Any

from dicehall.charts.curves import charts_of
from dicehall.charts.digest import Digest, Duel, share, share_interval
from dicehall.charts.joint import JointTable
from dicehall.cli.spreadsheet import as_text, csv_writer


def write_json(rolls: Sequence[Sequence[Digest]], compared: bool = False, **added: object) -> None:
    """A line for each roll, from the Digests of its fields."""
    for index, fields in enumerate(rolls):
        others = [*rolls[:index], *rolls[index + 1 :]] if compared else []
        whole: dict[str, Any] = {}
        for digest in fields:
            rivals = [
                d for other in others for d in other if d.field == digest.field and not d.words
            ]
            place = whole
            for name in filter(None, digest.field.split(".")):
                place |= _heading(digest)
                place = place.setdefault("fields", {}).setdefault(name, {})
            place |= _result(digest, rivals)
        print(json.dumps(whole | added))


def _heading(digest: Digest) -> dict[str, object]:
    heading = {"expression": digest.expression, "exact": digest.samples is None}
    return heading if digest.condition is None else heading | {"condition": digest.condition}


def _result(digest: Digest, rivals: list[Digest]) -> dict[str, object]:
    if digest.words or not digest.totals:
        fields = _heading(digest) | ({"samples": digest.samples} if digest.samples else {})
    else:
        fields = _figures(digest)
        if rivals:
            fields["against"] = [_duel(digest, rival) for rival in rivals]
    if digest.capped:
        fields["capped"] = True
    if digest.uncapped_mean is not None:
        fields["uncapped_mean"] = digest.uncapped_mean
    if digest.tail:
        fields["tail"] = digest.tail
    fields["distribution"] = [
        ({"result": digest.words[total]} if digest.words else {"total": total})
        | {"p": p}
        | ({"p_interval": digest.interval(p)} if digest.samples else {})
        for total, p in zip(digest.totals, digest.exactly, strict=True)
    ]
    return fields


def _figures(digest: Digest) -> dict[str, object]:
    fields = _heading(digest) | {
        "min": digest.low,
        "max": digest.high,
        "mean": digest.mean,
        "stdev": digest.stdev,
    }
    chance = digest.chance
    if chance is not None:
        fields["chance"] = chance
    if digest.samples is not None:
        mean, stdev = digest.mean_margin, digest.stdev_margin
        fields["samples"] = digest.samples
        fields["mean_interval"] = (digest.mean - mean, digest.mean + mean)
        fields["stdev_interval"] = (max(0, digest.stdev - stdev), digest.stdev + stdev)
        if chance is not None:
            fields["chance_interval"] = digest.interval(chance)
    return fields


def _duel(ours: Digest, theirs: Digest) -> dict[str, object]:
    duel = Duel.between(ours, theirs)
    fields: dict[str, object] = {"expression": theirs.expression, "exact": duel.samples is None}
    for name, probability in (("wins", duel.wins), ("ties", duel.ties), ("losses", duel.losses)):
        fields[name] = probability
        if duel.samples is not None:
            fields[f"{name}_interval"] = share_interval(probability, duel.samples)
    return fields


def write_csv(rolls: Sequence[Sequence[Digest]]) -> None:
    """Two more columns come last, where any roll has fields or words."""
    digests = [digest for fields in rolls for digest in fields]
    titles = ["expression", "total", "p", "at_least", "at_most", "exact", "p_low", "p_high"]
    titles += ["field", "result"] * any(digest.field or digest.words for digest in digests)
    writer = csv_writer()
    writer.writerow(titles)
    for digest in digests:
        name, exact = as_text(digest.expression), "true" if digest.samples is None else "false"
        for index, (total, p) in enumerate(zip(digest.totals, digest.exactly, strict=True)):
            interval = ("", "") if digest.samples is None else digest.interval(p)
            numbers = [total, p, digest.not_below[index], digest.below[index + 1]]
            result = as_text(digest.words[total]) if digest.words else total
            row = [name, *(["", p, "", ""] if digest.words else numbers), exact, *interval]
            writer.writerow([*row, as_text(digest.field), result][: len(titles)])


def write_summary_csv(rolls: Sequence[Sequence[Digest]]) -> None:
    """A row for each roll, or each of its fields, that gives numbers."""
    writer = csv_writer()
    figures = ["mean", "stdev", "min", "q1", "median", "q3", "max", "chance"]
    writer.writerow(["name", "field", *figures, "exact"])
    for fields in rolls:
        for chart in charts_of([fields], most_rows=10):
            if summary := (series := chart.series[0]).summary:
                names = map(as_text, (series.name, chart.field))
                writer.writerow([*names, *summary, json.dumps(series.samples is None)])


def write_joint_json(table: JointTable) -> None:
    odds, digest = table.odds, table.digest
    whole = _heading(digest) | {"joint": odds.fields}
    whole |= {key: n for key, n in (("samples", digest.samples), ("tail", digest.tail)) if n}
    whole["distribution"] = [
        {"results": pair, "p": (p := share(weight, odds.together.whole))}
        | ({"p_interval": digest.interval(p)} if digest.samples else {})
        for pair, weight in odds.results()
    ]
    print(json.dumps(whole))


def write_joint_csv(table: JointTable) -> None:
    odds, digest, writer = table.odds, table.digest, csv_writer()
    writer.writerow([*map(as_text, odds.fields), "p", "exact", "p_low", "p_high"])
    for pair, weight in odds.results():
        results = [as_text(result) if isinstance(result, str) else result for result in pair]
        p = share(weight, odds.together.whole)
        interval = ("", "") if digest.samples is None else digest.interval(p)
        writer.writerow([*results, p, json.dumps(digest.samples is None), *interval])
