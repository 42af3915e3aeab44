"""Many rolls at once in numpy, for expressions whose exact odds are out of reach."""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from typing import TypeAlias

from dicehall.chance.faces import uniform_step
from dicehall.chance.planners.recipe import Recipe
from dicehall.chance.sample_size import FEWEST_ROLLS
from dicehall.chance.weights import Weights
from dicehall.dice.core.extent import measure
from dicehall.dice.core.nodes import Call, Dice, Negate, Node, Number, Product, Sum, walk
from dicehall.dice.core.points import FaceSet
from dicehall.dice.core.ranges import OPERATIONS
from dicehall.dice.core.steps import Bound, Count, Explode, Keep, Reroll
from dicehall.dice.core.term_summary import summary_of
from dicehall.packages import naming_what_is_lacking

with naming_what_is_lacking():
    import numpy as np
    from numpy.typing import NDArray

# Dice drawn and operations done.
_WORK_PER_BATCH = 1_000_000
_BEYOND_ANY_VALUE = 2**62

Ints: TypeAlias = NDArray[np.int64]


def can_sample(tree: Node) -> bool:
    """Whether every term of a plain tree is one that can be rolled here in bulk."""
    known = (Reroll, Bound, Explode, Keep, Count)
    return all(
        sum(node.weights) < 2**30
        and all(step.is_cosmetic or type(step) in known for step in node.steps)
        for node in walk(tree)
        if isinstance(node, Dice)
    )


def sample(tree: Node, wanted: Callable[[int, int], int]) -> Weights:
    """How often each total came up. `wanted` is as in SampleSize."""
    work = int(measure(tree).expected_dice) + sum(1 for _ in walk(tree))
    batch, sampler = max(FEWEST_ROLLS, _WORK_PER_BATCH // work), _Sampler()
    totals, made = Counter[int](), 0
    while size := min(batch, wanted(made, len(totals))):
        values, counts = np.unique(sampler.roll(tree, size), return_counts=True)
        totals.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
        made += size
    return Weights.of(totals)


class _Sampler:
    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)
        self._pools: dict[Dice, _PoolSampler] = {}

    def roll(self, node: Node, size: int) -> Ints:
        match node:
            case Number():
                return np.full(size, node.value, np.int64)
            case Negate():
                return -self.roll(node.operand, size)
            case Sum():
                return reduce(np.add, (self.roll(term, size) for term in node.terms))
            case Product():
                total = self.roll(node.factors[0], size)
                for operator, factor in node.later():
                    total = OPERATIONS[operator](total, self.roll(factor, size))  # type: ignore[arg-type, assignment]
                return total
            case Call(function="abs"):
                return np.abs(self.roll(node.arguments[0], size))
            case Call():
                pick = np.minimum if node.function == "min" else np.maximum
                return reduce(pick, (self.roll(argument, size) for argument in node.arguments))
            case Dice():
                if node not in self._pools:
                    self._pools[node] = _PoolSampler(node, self._rng)
                return self._pools[node].roll(self.roll(node.quantity, size))
        raise AssertionError(node)


class _PoolSampler:
    """Holds the dice of all samples in one array, beside the sample that owns each."""

    def __init__(self, term: Dice, rng: np.random.Generator) -> None:
        self._summary, self._rng = summary_of(term), rng
        faces = dict(sorted(Recipe(term).faces.items()))
        self._values = np.array(list(faces), np.int64)
        self._cumulative = None if uniform_step(faces) else np.cumsum(list(faces.values()))

    def roll(self, quantities: Ints) -> Ints:
        explode, keep, count = self._summary.explode, self._summary.keep, self._summary.count
        owners = np.repeat(np.arange(len(quantities)), quantities)
        values = self._draw(len(owners))
        if explode and explode.wild:
            owners, values = self._go_wild(explode, owners, values, quantities)
        elif explode and explode.depth:
            owners, values = self._chain(explode, owners, values)
        elif explode:
            owners, values = self._share_a_budget(explode, owners, values, quantities)
        if keep:
            owners, values = self._keep(keep, owners, values, len(quantities))
        if count:
            values = _among(values, count.faces[0]) - _among(values, count.faces[1])
        totals = np.zeros(len(quantities), np.int64)
        np.add.at(totals, owners, values)
        return totals

    def _draw(self, size: int) -> Ints:
        if self._cumulative is None:
            return self._values[self._rng.integers(len(self._values), size=size)]
        tickets = self._rng.integers(self._cumulative[-1], size=size)
        return self._values[np.searchsorted(self._cumulative, tickets, side="right")]

    def _booms(self, values: Ints) -> NDArray[np.bool_]:
        return _among(values, self._summary.explodes).astype(bool)

    def _share_a_budget(
        self, explode: Explode, owners: Ints, values: Ints, quantities: Ints
    ) -> tuple[Ints, Ints]:
        allowance: Ints = explode.most_extra(quantities)  # type: ignore[arg-type, assignment]
        batches = [(owners, values)]
        while len(owners):
            exploding, wanted = np.unique(owners[self._booms(values)], return_counts=True)
            granted = np.minimum(wanted, allowance[exploding])
            allowance[exploding] -= granted
            owners = np.repeat(exploding, granted)
            values = self._draw(len(owners))
            batches.append((owners, values))
        return _joined(batches)

    def _chain(self, explode: Explode, owners: Ints, values: Ints) -> tuple[Ints, Ints]:
        batches = [(owners, values)]
        roots = np.flatnonzero(self._booms(values))
        for _ in range(explode.depth):
            extra = self._draw(len(roots))
            if explode.merges:
                values[roots] += extra
            else:
                batches.append((owners[roots], extra - explode.penalty))
            roots = roots[self._booms(extra)]
            if not len(roots):
                break
        return _joined(batches)

    def _go_wild(
        self, explode: Explode, owners: Ints, values: Ints, quantities: Ints
    ) -> tuple[Ints, Ints]:
        batches = [(owners, values)]
        rolling = np.flatnonzero(quantities)
        sizes = quantities[rolling]
        for _ in range(explode.depth):
            rolling = rolling[self._booms(values[np.cumsum(sizes) - sizes])]
            if not len(rolling):
                break
            sizes = quantities[rolling] if explode.wild == "pool" else np.ones_like(rolling)
            owners = np.repeat(rolling, sizes)
            values = self._draw(len(owners))
            batches.append((owners, values))
        return _joined(batches)

    def _keep(self, keep: Keep, owners: Ints, values: Ints, samples: int) -> tuple[Ints, Ints]:
        if not len(values):
            return owners, values
        low = int(values.min())
        width = int(values.max()) - low + 1
        if width * samples < _BEYOND_ANY_VALUE:
            # Sorting one key is several times as fast as sorting by two.
            owners, values = np.divmod(np.sort(owners * width + (values - low)), width)
            values += low
        else:
            order = np.lexsort((values, owners))
            owners, values = owners[order], values[order]
        sizes = np.bincount(owners, minlength=samples)
        distinct, which = np.unique(sizes, return_inverse=True)
        windows = np.array([keep.ranks(size) for size in distinct.tolist()])
        starts, stops = (windows[which] + (np.cumsum(sizes) - sizes)[:, None]).T
        places = np.arange(len(values))
        kept = (places >= starts[owners]) & (places < stops[owners])
        return owners[kept], values[kept]


def _among(values: Ints, faces: FaceSet) -> Ints:
    edges = [max(-_BEYOND_ANY_VALUE, min(edge, _BEYOND_ANY_VALUE)) for edge in faces.edges]
    return np.searchsorted(np.array(edges, np.int64), values, side="right") & 1


def _joined(batches: list[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    owners, values = zip(*batches, strict=True)
    return np.concatenate(owners), np.concatenate(values)
