"""Rigid bodies in a tray. The only module that knows rapier3d. Lengths are in die radii."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import rapier3d as rapier

from dicehall.arena.motion import STEPS_PER_SECOND
from dicehall.arena.solids import Solid
from dicehall.arena.vectors import Array

FELT, WALL = -1, -2
"""What a die can hit, besides another die's index."""

_SUBSTEPS = 2
_DIE_FRICTION = 0.3


class World:
    def __init__(self, walls: Sequence[tuple[Array, Array]], gravity: float) -> None:
        """Each wall is a point on it and its inward normal. Walls have no top, and no far side."""
        self.gravity = gravity
        self._world = rapier.PhysicsWorld(gravity=(0, 0, -gravity))
        # One worker: the result repeats, and a pool would spin for longer than it helps.
        self._world.set_num_threads(1)
        self._world.integration_parameters.dt = 1 / (STEPS_PER_SECOND * _SUBSTEPS)
        self._world.integration_parameters.num_solver_iterations = 2
        self._world.integration_parameters.normalized_max_corrective_velocity = 20
        self._events = rapier.ChannelEventCollector()
        self._world.event_handler = self._events  # type: ignore[assignment]
        self._bodies: dict[int, rapier.RigidBody] = {}
        self._handles: dict[int, rapier.RigidBodyHandle] = {}
        self._owners: dict[rapier.ColliderHandle, int] = {}
        self._add_plane(FELT, np.zeros(3), np.array([0, 0, 1.0]), friction=2.3, bounce=0.42)
        for point, inward in walls:
            self._add_plane(WALL, point, inward, friction=0.0, bounce=1.0)

    def add_die(self, index: int, solid: Solid, pose: Array, velocity: Array, spin: Array) -> None:
        """A pose is a position followed by an (x, y, z, w) quaternion."""
        hull = (
            rapier.Collider.new(_shape(solid))
            .mass(1.0)
            .friction(_DIE_FRICTION)
            .friction_combine_rule(rapier.CoefficientCombineRule.MULTIPLY)
            .restitution(0.55)
            .active_events(rapier.ActiveEvents.CONTACT_FORCE_EVENTS)
            .contact_force_event_threshold(2.5 * self.gravity)
        )
        x, y, z, w = pose[3:].tolist()
        builder = (
            rapier.RigidBody.dynamic()
            .position(rapier.Isometry3(_vector(pose), rapier.Rotation3(w, x, y, z)))
            .linear_damping(0.25)
            .angular_damping(0.35)
            .can_sleep(False)
        )
        self._handles[index] = self._world.add_body(builder, [hull])
        body = self._world.rigid_bodies[self._handles[index]]
        self._bodies[index] = body
        self._owners[body.colliders[0]] = index
        self.launch(index, velocity, spin)

    def remove_die(self, index: int) -> None:
        self._world.remove_body(self._handles.pop(index))

    def launch(self, index: int, velocity: Array, spin: Array) -> None:
        self._bodies[index].linvel = rapier.Vec3(*_vector(velocity))
        self._bodies[index].angvel = rapier.Vec3(*_vector(spin))

    def set_slippery(self, index: int, slippery: bool) -> None:
        collider = self._world.colliders[self._bodies[index].colliders[0]]
        collider.friction = 0.0 if slippery else _DIE_FRICTION

    def lock(self, index: int) -> None:
        """Fix a die where it lies, so that no later die can turn it."""
        self._bodies[index].body_type = rapier.RigidBodyType.FIXED

    def place(self, index: int, pose: Array) -> None:
        x, y, z, w = pose[3:].tolist()
        self._bodies[index].position = rapier.Isometry3(_vector(pose), rapier.Rotation3(w, x, y, z))

    def pose(self, index: int) -> tuple[float, ...]:
        body = self._bodies[index]
        turn = body.rotation
        return (*body.translation.to_tuple(), turn.i, turn.j, turn.k, turn.w)

    def step(self) -> Iterator[tuple[float, int, int, float]]:
        """Advance one frame. Yields each knock: when in the frame, die, what it hit, impulse."""
        for substep in range(_SUBSTEPS):
            self._world.step()
            for event in self._events.drain_contact_force_events():
                other, die = sorted((self._owners[event.collider1], self._owners[event.collider2]))
                impulse = event.total_force_magnitude / (STEPS_PER_SECOND * _SUBSTEPS)
                yield (substep + 1) / _SUBSTEPS, die, other, impulse

    def _add_plane(
        self, owner: int, point: Array, normal: Array, *, friction: float, bounce: float
    ) -> None:
        plane = rapier.Collider.halfspace(_vector(normal)).translation(_vector(point))
        self._owners[self._world.add_collider(plane.friction(friction).restitution(bounce))] = owner


@cache
def _shape(solid: Solid) -> rapier.SharedShape:
    hull = rapier.SharedShape.convex_hull(solid.vertices.astype(np.float32))
    if len(solid.outline) <= 4:
        return hull
    # The engine makes contacts from four corners of a face, so a pentagon rocks for ever. Copies
    # of the hull, turned onto itself, stand on the fifth corner too.
    turns = [
        rapier.Rotation3.from_axis_angle(_vector(solid.normals[0]), k * 0.8 * np.pi)
        for k in range(3)
    ]
    return rapier.SharedShape.compound([(rapier.Isometry3(rotation=turn), hull) for turn in turns])


def _vector(values: Array) -> tuple[float, float, float]:
    return float(values[0]), float(values[1]), float(values[2])
