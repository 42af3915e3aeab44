"""Changing the dice of a roll, as a critical or advantage does, through the names that it uses."""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice import DiceError, Parsed
from dicehall.dice.core.constructs import (
    Computed,
    Define,
    Identifier,
    Labelled,
    Let,
    Scoped,
    Several,
    Staked,
)
from dicehall.dice.core.limits import MAX_NODES, TOO_MANY_NODES
from dicehall.dice.core.nodes import ARITHMETIC, ONE, Call, Dice, Node, Number, Sum, summands
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.core.steps import Bound, Keep, Reroll
from dicehall.dice.syntax import build
from dicehall.dice.syntax.printer import notation
from dicehall.dice.syntax.sheets import GAMES_ONLY, Scope

_KEEPS_ONE = {Keep(((rule, 1),)): sign for rule, sign in (("kh", 1), ("kl", -1))}


def has_rolled_target(tree: Node) -> bool:
    while isinstance(tree, Let | Define):
        tree = tree.operands[-1]
    return isinstance(tree, Staked)


def before_target(tree: Node, change: Callable[[Node], Node]) -> Node:
    """Change what a roll with a rolled target stakes, and leave the target alone."""
    if isinstance(tree, Staked):
        return tree.over((change(tree.operands[0]), tree.operands[1]))
    *names, body = tree.children()
    return tree.over((*names, before_target(body, change)))


def doubled(parsed: Parsed) -> Node:
    return _Doubler().rewritten(parsed)


def advantaged(parsed: Parsed, extra: int) -> Node:
    rewriter = _Advantager(extra)
    tree = rewriter.rewritten(parsed)
    if not rewriter.is_done:
        raise DiceError(f"{parsed.text} has no single d20 of its own to roll with advantage")
    return tree


class _Rewriter:
    """A name without parameters is written out if its dice change. The rest stays as it is."""

    def __init__(self) -> None:
        # A name that is met again is not searched again: a sheet may use each one many times.
        self._bodies: dict[tuple[str, Scope], Node | None] = {}

    def rewritten(self, parsed: Parsed) -> Node:
        with deep_stack():
            return self.visit(parsed.tree, parsed.scope or GAMES_ONLY, frozenset())

    def visit(self, node: Node, scope: Scope, local: frozenset[str]) -> Node:
        if isinstance(node, Several):
            raise DiceError("this is several rolls; change them one at a time")
        if isinstance(node, Scoped):
            assert isinstance(node.scope, Scope)
            scope, local = node.scope, frozenset()
        if isinstance(node, Identifier) and (body := self._written_out(node, scope, local)):
            return Scoped((body,), scope) if local else body
        if isinstance(node, Define):
            local |= {node.definition.name}
        children = list(node.children())
        for place, child in enumerate(children[:1] if isinstance(node, Staked) else children):
            inner = local | {node.name} if isinstance(node, Let) and place else local
            children[place] = self.visit(child, scope, inner)
        if all(new is old for new, old in zip(children, node.children(), strict=True)):
            return node
        if not isinstance(node, Sum):
            return node.over(children)
        if sum(len(summands(child)) for child in children) > MAX_NODES:
            raise DiceError(TOO_MANY_NODES)
        return build.add(children)

    def _written_out(self, name: Identifier, scope: Scope, local: frozenset[str]) -> Node | None:
        if name.name in local or not (body := _body_of(name, scope)):
            return None
        if (key := (name.name, scope)) not in self._bodies:
            self._bodies[key] = None
            changed = self.visit(body, scope, frozenset())
            self._bodies[key] = None if changed is body else changed
        return self._bodies[key]


class _Doubler(_Rewriter):
    def visit(self, node: Node, scope: Scope, local: frozenset[str]) -> Node:
        if isinstance(node, Computed):
            return Sum((node, node))
        if isinstance(node, Dice) and not node.words:
            return build.repeat(2, node)
        if isinstance(node, (Number, *ARITHMETIC, Labelled, Scoped, Staked, Several)) or (
            isinstance(node, Identifier) and _body_of(node, scope)
        ):
            return super().visit(node, scope, local)
        rule = Parsed(node, scope=scope).rule
        if (rule.tree if rule else node).rolls_dice():
            raise DiceError(f"cannot tell which dice of {notation(node)} to double; use a rule")
        return node


class _Advantager(_Rewriter):
    is_done = False

    def __init__(self, extra: int) -> None:
        super().__init__()
        self._extra = extra

    def visit(self, node: Node, scope: Scope, local: frozenset[str]) -> Node:
        if self.is_done:
            return node
        if not isinstance(node, Dice) or node.faces != range(1, 21):
            return super().visit(node, scope, local)
        keep, extra = node.step(Keep), self._extra
        if keep in _KEEPS_ONE and keep is node.steps[-1] and isinstance(node.quantity, Number):
            had = _KEEPS_ONE[keep] * (node.quantity.value - 1)
            # As at the table: it does not stack, and any disadvantage cancels it.
            extra = 0 if had * extra < 0 else max(had, extra, key=abs)
            node = node.without(Keep).but(quantity=ONE)
        if node.quantity != ONE:
            return node
        self.is_done = True
        return _best_of(node, extra) if extra else node


def _best_of(die: Dice, extra: int) -> Node:
    pool = die.but(quantity=Number(1 + abs(extra)))
    if all(isinstance(step, Reroll | Bound) for step in die.steps):
        return pool.but(steps=(*die.steps, Keep((("kh" if extra > 0 else "kl", 1),))))
    # Keeping one die would split an explosion from its die. Parsed refuses too many of them.
    Parsed(pool)
    return Call("max" if extra > 0 else "min", (die,) * (1 + abs(extra)))


def _body_of(name: Identifier, scope: Scope) -> Node | None:
    found = None if name.operands else scope.find(name.name)
    return found[0].body if found and found[2] is scope and not found[0].parameters else None
