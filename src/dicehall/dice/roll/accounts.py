"""The whole account of a roll, from its trace."""

from __future__ import annotations

from collections.abc import Iterator

from dicehall.dice.core.constructs import Given, Let, Several, Staked, ValueRef
from dicehall.dice.core.forms import Retry
from dicehall.dice.core.kinds import NUMBER, TRUTH
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.roll.narration import Narrator
from dicehall.dice.roll.outline import multipliers_of
from dicehall.dice.roll.parsed import Parsed
from dicehall.dice.roll.provenance import Provenance
from dicehall.dice.roll.record import Account, Layout, Term, term_of
from dicehall.dice.roll.strikes import calls_strike, strike_phrases
from dicehall.dice.roll.term_roller import Log
from dicehall.dice.roll.trace import Trace, replayed

# Dice that several rolls share are shown with each, or past this many only with the first.
_MOST_RETOLD = 100_000


def completed(parsed: Parsed, log: Log, outlined: Account) -> Account:
    """The account of plain notation, with the label totals and waves that need a trace."""
    trace = replayed(parsed, log)
    with deep_stack():
        found = Provenance(trace, list(map(term_of, log)))
    terms = tuple(
        term._replace(multiplier=outline.multiplier, subtotal=outline.subtotal)
        for term, outline in zip(found.terms, outlined.terms, strict=True)
    )
    return outlined._replace(terms=terms, by_label=tuple(found.labels[trace].items()))


def rule_accounts(parsed: Parsed, log: Log) -> list[Account]:
    """The account of the whole, and then one for each of several rolls."""
    assert parsed.rule is not None
    trace, kinds = replayed(parsed, log), parsed.rule.kinds
    with deep_stack():
        found = Provenance(trace, list(map(term_of, log)))
        rolls = list(_rolls(trace, (), trace))
        may_retell = len(rolls) * sum(len(term.dice) + 1 for term in found.terms) <= _MOST_RETOLD
        accounts = [
            _account(roll, names, found.terms, kind in (NUMBER, TRUTH))._replace(
                by_label=tuple(found.labels[whole].items())
            )
            for (roll, _, whole), names, kind in zip(
                rolls, _told(rolls, may_retell), kinds, strict=True
            )
        ]
    if calls_strike(parsed.rule.functions):
        results = (result for result, _ in parsed.rule.outcomes(trace.value))
        accounts = [
            account._replace(phrases=strike_phrases(result, account.by_label))
            for account, result in zip(accounts, results, strict=True)
        ]
    if not parsed.rule.texts:
        return accounts
    return [Account(tuple(found.terms), 0, (), (), tuple(found.labels[trace].items())), *accounts]


# A roll's trace, the `let`s and conditions that lead to it, and the trace with its label totals.
_Roll = tuple[Trace, tuple[Trace, ...], Trace]


def _rolls(trace: Trace, lets: tuple[Trace, ...], whole: Trace) -> Iterator[_Roll]:
    while isinstance(trace.node, Let | Given | Retry):
        lets, trace = (*lets, trace), trace.children[-1]
    if not isinstance(trace.node, Several):
        yield trace, lets, whole
        return
    for child in trace.children:
        yield from _rolls(child, lets, child)


def _told(rolls: list[_Roll], may_retell: bool) -> Iterator[list[Trace]]:
    """The `let`s to show with each roll: those that it reads, and unread ones not yet shown."""
    told: set[Trace] = set()
    reads = [
        _read(roll, lets) if may_retell and len(rolls) > 1 else set() for roll, lets, _ in rolls
    ]
    read_at_all = set().union(*reads)
    for (_, lets, _), read in zip(rolls, reads, strict=True):
        names = [let for let in lets if let in read or not (let in read_at_all or let in told)]
        told.update(names)
        yield names


def _read(roll: Trace, lets: tuple[Trace, ...]) -> set[Trace]:
    def slots(trace: Trace) -> set[int]:
        return {each.node.slot for each in trace.walk() if isinstance(each.node, ValueRef)}

    wanted, read = slots(roll), set()
    for let in reversed(lets):
        if isinstance(let.node, Let) and let.node.slot in wanted:
            read.add(let)
            wanted |= slots(let.children[0])
    return read


def _account(roll: Trace, lets: list[Trace], terms: list[Term], is_number: bool) -> Account:
    narrator = Narrator(terms)
    for let in lets:
        if isinstance(let.node, Retry):
            narrator.retried("", let)
        else:
            narrator.name(let.node.name if isinstance(let.node, Let) else "given", let.children[0])
    is_staked = isinstance(roll.node, Staked)
    own = roll.children[0] if is_staked else roll
    layout = narrator.layout(own, is_number)
    is_contest = is_staked and roll.children[1].rolled
    target_layout = narrator.layout(roll.children[1], True) if is_contest else ()

    indices = sorted(narrator.reached)
    places = {index: place for place, index in enumerate(indices)}

    def renumbered(parts: Layout) -> Layout:
        return tuple(places[part] if isinstance(part, int) else part for part in parts)

    its_terms, modifier = [terms[index] for index in indices], 0
    multipliers = multipliers_of(own.node) if is_number else None
    if multipliers is not None and len(multipliers) == len(its_terms):
        its_terms = [
            term._replace(multiplier=multiplier, subtotal=term.subtotal * multiplier)
            for term, multiplier in zip(its_terms, multipliers, strict=True)
        ]
        modifier = own.value - sum(term.subtotal for term in its_terms)
    return Account(tuple(its_terms), modifier, renumbered(layout), renumbered(target_layout))
