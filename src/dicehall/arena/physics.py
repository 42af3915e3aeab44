"""Simulates a whole throw ahead of time: releases the dice, and sees each one lie flat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dicehall.arena.motion import (
    LIFT_FRAMES,
    LONG_AGO,
    STEPS_PER_SECOND,
    WAVE_PAUSE,
    Contact,
    Lying,
    Motion,
    Surface,
)
from dicehall.arena.pieces import Piece
from dicehall.arena.stage import CORNER_RADIUS, NEAR_MARGIN, Tray
from dicehall.arena.vectors import Array, matrices, turned_back, unit
from dicehall.arena.world import FELT, WALL, World

_APPROACH = 7
"""Frames for which a die is seen flying in before the engine takes it over."""
_QUIET_FRAMES = 4
_SLIP_FRAMES = 9
_LEVEL = np.cos(np.radians(2))
_PATIENCE = 6 * STEPS_PER_SECOND
"""Frames after which a die that still has not settled is set down on free felt."""


@dataclass(frozen=True)
class Release:
    """Where the dice come from, in tray units, and when."""

    source: Array
    spread: float
    """How far to either side of the source a die may start."""
    delay: float
    power: float

    @classmethod
    def by_hand(cls, tray: Tray, power: float) -> "Release":
        return cls(np.array([-tray.half_width - 0.3, 0, 0.6]), 0.65, 0.0, power)


class Simulation:
    """Works in die radii, at which the engine's tolerances suit a pool of any size."""

    def __init__(
        self,
        pieces: Sequence[Piece],
        tray: Tray,
        size: float,
        lying: Lying,
        release: Release,
        rng: np.random.Generator,
    ) -> None:
        self.pieces, self.tray, self.size = pieces, tray, size
        self.release, self.rng = release, rng
        self.high = np.array([tray.half_width, 1.0]) / self.size
        self.low = np.array([-tray.half_width, NEAR_MARGIN - 1]) / self.size
        self.world = World(self._walls(), gravity=30 / self.size**0.6)
        count = len(pieces)
        self.frame = 0
        self.now = np.zeros((count, 7))
        self.history: list[Array] = []
        self.contacts: list[Contact] = []
        self.waiting = [index for index in range(count) if index not in lying]
        self.moving: list[int] = []
        self.approaches: dict[int, Array] = {}
        self.entered = np.full(count, -1)
        self.rests = np.full(count, -1)
        self.quiet = np.zeros(count, int)
        self.slipping: dict[int, int] = {}
        """The frame at which each cocked die was last let slip."""
        self.lifts: dict[int, int] = {}
        self.present = np.zeros(count, bool)
        self.waves = np.array([piece.wave for piece in pieces], int)
        self.crowds, self.reaches = np.ones(count), np.zeros(count)
        """Each die is aimed at its own slice of the tray, so that a large wave spreads out."""
        for wave in sorted(set(self.waves[self.waiting])):
            members = [index for index in self.waiting if self.waves[index] == wave]
            self.crowds[members] = len(members)
            self.reaches[members] = rng.permutation(len(members)) + rng.random(len(members))
        self.lying = np.isin(np.arange(count), list(lying))
        for index, pose in lying.items():
            self.now[index] = [*pose[:3] / size, *pose[3:]]
            self.world.add_die(index, pieces[index].solid, self.now[index], *np.zeros((2, 3)))
            self.world.lock(index)
            self.entered[index] = self.rests[index] = 0
            self.present[index] = True

    def run(self, each_step: Callable[[], None]) -> Motion:
        first = _APPROACH + round(self.release.delay * STEPS_PER_SECOND)
        while self.waiting or self.moving:
            each_step()
            if self.frame >= first:
                self._let_in()
            self.history.append(self.now.astype(np.float32))
            self._step()
        poses = np.array([*self.history, self.now], np.float32)
        for index, approach in self.approaches.items():
            entered = self.entered[index]
            poses[:entered, index] = approach[0]
            poses[entered - _APPROACH : entered, index] = approach
            poses[self.rests[index] :, index] = self.now[index]
        poses[..., :3] *= self.size
        last = int(self.rests.max(initial=0))
        appears, rests = np.where(self.lying, LONG_AGO, [self.entered - _APPROACH, self.rests])
        return Motion(poses[: last + 1], appears, rests, tuple(self.contacts), self.lifts)

    def _walls(self) -> list[tuple[Array, Array]]:
        sides = [(self.low, (1, 0)), (self.low, (0, 1)), (self.high, (-1, 0)), (self.high, (0, -1))]
        cut = 0.5 * CORNER_RADIUS / self.size
        for x in (self.low[0], self.high[0]):
            for y in (self.low[1], self.high[1]):
                inward = -np.sign([x, y])
                sides.append((np.array([x, y]) + cut * inward * 0.7, tuple(inward)))
        return [(np.append(point, 0), unit([*inward, 0])) for point, inward in sides]

    def _let_in(self) -> None:
        if not self.waiting:
            return
        read = (self.rests >= 0) & (self.rests <= self.frame - _APPROACH - WAVE_PAUSE)
        wave = self.waves[~(read | self.lying)].min()
        self._pick_up(wave)
        if self.lifts and self.frame - _APPROACH < max(self.lifts.values()) + LIFT_FRAMES:
            return
        ready = [i for i in self.waiting if self.waves[i] <= wave and self._is_due(i)]
        for index in ready[:5]:
            start, velocity = self._drop() if self.pieces[index].after else self._toss(index)
            seconds = np.arange(_APPROACH + 1)[:, None] / STEPS_PER_SECOND
            pull = np.array([0, 0, -self.world.gravity])
            path = start + velocity * seconds + pull * seconds**2 / 2
            # Whatever it lacks to be well inside the walls by now, it had at the start.
            short = np.clip(path[-1, :2], self.low + 1.5, self.high - 1.5) - path[-1, :2]
            path[:, :2] += short * (1 - (1 - seconds / seconds[-1]) ** 2)
            # The dice fan out only once they are clear of the cup.
            path[:, 1:2] = start[1] + (path[-1, 1] - start[1]) * (seconds / seconds[-1]) ** 2
            others = self.now[self.present, :3]
            if np.linalg.norm(others - path[-1], axis=1).min(initial=9) < 2.1:
                continue  # Another die is in the way; try again in the next frame.
            turn = unit(self.rng.normal(size=4))
            spin = unit(self.rng.normal(size=3)) * (9 + 9 * self.release.power)
            spin[1] += 0.15 * velocity[0]
            self.now[index] = [*path[-1], *turn]
            earlier = turned_back(turn, spin, seconds[:0:-1, 0])
            self.approaches[index] = np.hstack([path[:-1], earlier])
            solid = self.pieces[index].solid
            self.world.add_die(index, solid, self.now[index], velocity + pull * seconds[-1], spin)
            self.entered[index], self.present[index] = self.frame, True
            self.waiting.remove(index)
            self.moving.append(index)

    def _pick_up(self, wave: int) -> None:
        for index, piece in enumerate(self.pieces):
            if 0 < piece.discarded <= wave and self.present[index]:
                self.lifts[index], self.present[index] = self.frame, False
                self.world.remove_die(index)

    def _is_due(self, index: int) -> bool:
        # The approach is shown before the die enters, and must not begin before its cause rests.
        causes = self.pieces[index].after
        return all(0 <= self.rests[cause] <= self.frame - _APPROACH - 6 for cause in causes)

    def _toss(self, index: int) -> tuple[Array, Array]:
        release, rng = self.release, self.rng
        # The cup has gone by the time of a later wave.
        origin = release if self.pieces[index].in_hand else Release.by_hand(self.tray, 0.0)
        start, crowd = origin.source / self.size, self.crowds[index]
        start[1] += rng.uniform(-1, 1) * origin.spread / self.size
        start[2] = max(start[2], 2.2) + rng.uniform(-1, 1) * 0.08 / self.size
        few = 1 / (1 + crowd / 5)
        reach = 0.45 * few + (1 - 0.8 * few) * self.reaches[index] / crowd
        # A few dice take the throw's full force. A crowd would only heap up at the far wall.
        force = 0.72 + few * (1.9 * release.power - 0.75) + 0.05 * release.power
        length = self.high[0] - self.low[0]
        speed = np.sqrt(self.world.gravity * length * (0.002 + reach**1.9 * force))
        velocity = np.array([speed, 0, rng.uniform(0, 6)])
        velocity[1] = rng.uniform(-1, 1) * self.high[1] * (1.5 + 1.4 * (1 - few)) - 0.5 * start[1]
        return start, velocity

    def _drop(self) -> tuple[Array, Array]:
        spot = self._free_spot(self.rng.uniform(self.low, self.high))
        velocity = np.array([*self.rng.uniform(-2, 2, 2), -12])
        return np.array([*spot, 4.5 + 0.9 / self.size]), velocity

    def _free_spot(self, near: Array, ignoring: int = -1) -> Array:
        """A roomy place on the felt; of those roomy enough, the nearest."""
        spots = self.rng.uniform(self.low + 1.8, self.high - 1.8, (200, 2))
        present = self.present & (np.arange(len(self.pieces)) != ignoring)
        room = np.linalg.norm(spots[:, None] - self.now[present, :2], axis=2).min(1, initial=9)
        best: Array = spots[
            (np.minimum(room, 2.8) - np.linalg.norm(spots - near, axis=1) / 14).argmax()
        ]
        return best

    def _step(self) -> None:
        for share, die, other, impulse in self.world.step():
            surface = {FELT: Surface.FELT, WALL: Surface.WOOD}.get(other, Surface.DIE)
            self.contacts.append(
                Contact(
                    (self.frame + share) / STEPS_PER_SECOND,
                    surface,
                    impulse * self.size,
                    self.size * self.pieces[die].solid.inradius ** 0.5,
                    float(self.now[die, 0] / self.high[0]),
                )
            )
        self.frame += 1
        if not self.moving:
            return
        moving = np.array(self.moving)
        poses = np.array([self.world.pose(index) for index in self.moving])
        still = np.abs(poses - self.now[moving]).max(1) < 0.003
        self.now[moving] = poses
        self.quiet[moving] = (self.quiet[moving] + 1) * still
        for index, since in self.slipping.items():
            if since + _SLIP_FRAMES == self.frame:
                self.world.set_slippery(index, False)
        late = self.frame - self.entered[moving] > _PATIENCE
        for index in moving[(self.quiet[moving] >= _QUIET_FRAMES) | late].tolist():
            self._judge(index)

    def _judge(self, index: int) -> None:
        solid, pose = self.pieces[index].solid, self.now[index]
        level = solid.uppermost(matrices(pose[3:]))[1] > _LEVEL
        if level and pose[2] < solid.inradius + 0.08 and self.quiet[index] >= _QUIET_FRAMES:
            # While others are still flying, a die that can be knocked on looks more natural.
            if self.frame - self.entered[index] > 0.9 * STEPS_PER_SECOND:
                self._settle(index, self.frame - int(self.quiet[index]))
        elif self.frame - self.entered[index] > _PATIENCE:
            self._set_down(index)
        elif pose[2] < solid.radius and self.frame - self.slipping.get(index, -99) > 40:
            # A die leaning on something usually drops flat once the felt lets go of it.
            self.world.set_slippery(index, True)
            self.slipping[index], self.quiet[index] = self.frame, 0
        else:
            self._nudge(index)

    def _settle(self, index: int, frame: int) -> None:
        self.world.lock(index)
        self.rests[index] = frame
        self.moving.remove(index)

    def _nudge(self, index: int) -> None:
        """Hop a cocked or stacked die toward free felt."""
        here = self.now[index, :2]
        way = self._free_spot(here, index) - here
        rise = np.sqrt(2 * self.world.gravity * min(0.45 * np.linalg.norm(way), 1.8))
        along = way * 0.8 * self.world.gravity / (2 * max(rise, 3.0))
        spin = np.array([-along[1], along[0], 0]) * 0.6 + self.rng.normal(size=3)
        self.world.launch(index, np.append(along, rise), spin)
        self.quiet[index] = 0

    def _set_down(self, index: int) -> None:
        solid = self.pieces[index].solid
        _, upright = solid.lying_flat()
        self.now[index] = [*self._free_spot(self.now[index, :2], index), solid.inradius, *upright]
        self._settle(index, self.frame)
        self.world.place(index, self.now[index])
