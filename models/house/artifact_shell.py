"""What the artifact's rooms have in common: their bounds, their closing walls, and ways to roof them.

Each room is modelled about the origin, and is then moved to its place along X.
"""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass

from mathutils import Vector

from clay import Lump, frame, node
from house.fittings import light, mark, spot
from house.handwork import LYING, Firing, Stage, Work, barrier
from house.set_pieces import Spans
from studio import Point

HEIGHT, FAR, NEAR, MIDDLE = 4.6, -4.5, 4.1, -0.2
# A roof springs from behind the closing walls, so far from the middle and so high. A wall is dressed out to SIDE.
SPAN, SPRING, SIDE = 3.85, 4.4, 4.35
Builder = Callable[[Stage], None]


@dataclass
class Design:
    """The floor and the wall are modelled facing +Z. The wall is used on both sides, and keeps behind a Z of 0."""

    floor: Builder
    wall: Builder
    rest: Builder
    rails: Point
    # This is the colour of the one real-time lamp, which lights the loose blocks and casts their shadows.
    lamp: str
    lamp_at: Point = (0, 3.6, 1.3)
    lumens: float = 1.3e5
    # This adds what moves, given the room's X.
    life: Callable[[float], None] | None = None
    ambient: Point = (0.03, 0.035, 0.06)


def far_end(stage: Stage) -> contextlib.AbstractContextManager[None]:
    return stage.at((0, 0, FAR))


def near_end(stage: Stage) -> contextlib.AbstractContextManager[None]:
    return stage.at((0, 0, NEAR), (0, 180, 0))


def vaulted(lump: Work, rise: float, point: float = 0) -> contextlib.AbstractContextManager[None]:
    """Bends a wall, from Y = -6 to 6, over the room into an arch whose crown is pointed by so many metres more."""

    def bend(at: Vector) -> Point:
        turn = at.y / 6 * math.pi / 2
        height = (rise - at.z) * math.cos(turn) + point * (1 - abs(math.sin(turn)))
        return ((SPAN - at.z) * math.sin(turn), SPRING + height, MIDDLE - at.x)

    return lump.bent(bend)


def tapered(spans: Spans, top: float, bulge: float = 2) -> Spans:
    """Trims a wall to a little more than the roof over it. A bulge of 1 is for a gable, and 2 for a round arch."""

    def trimmed(y: float) -> list[Point]:
        share = min(max(y - SPRING - 0.3, 0) / (top - SPRING), 1)
        half = SPAN * (1 - share**bulge) ** (1 / bulge) + 0.3
        return [(max(left, -half), min(right, half)) for left, right in spans(y) if left < half and right > -half]

    return trimmed


def round_hole(height: float, radius: float) -> Spans:
    def spans(y: float) -> list[Point]:
        if abs(y - height) >= radius:
            return [(-SPAN, SPAN)]
        reach = math.sqrt(radius**2 - (y - height) ** 2)
        return [(-SPAN, -reach), (reach, SPAN)]

    return spans


def squircle(turn: float, radii: Point, power: float) -> Point:
    """Returns the X and Z of a point on a ring that is round at a power of 2, and squarer at higher ones."""
    cos, sin = math.cos(turn), math.sin(turn)
    reach = (abs(cos) ** power + abs(sin) ** power) ** (-1 / power)
    return (radii[0] * reach * cos, radii[1] * reach * sin)


def side_walls(number: int, design: Design, firing: Firing, is_closing: bool) -> None:
    """Two rails give each wall its box, and its dressing rides on it."""
    rails, stage = Lump(), Stage()
    for y in (-2.16, 2.16):
        rails.slab((0.4, 0.22, 8.5), (0, y, 0), design.rails)
    design.wall(stage)
    rails_mesh = rails.mesh(f"rails {number}")
    meshes = {kind: lump.mesh(f"wall {number} {kind}") for kind, lump in stage.lumps().items() if lump.count}
    for side in (-1, 1):
        wall = firing.take(node(f"wall {number} {side}", rails_mesh, (20 * number + side * 3.7, HEIGHT / 2, MIDDLE)))
        mark(wall, Solid="Box")
        if is_closing:
            mark(wall, ClosingWall=f'room: "time {number}", travel: ({-side * 2.15}, 0, 0)')
        place = ((20 * number + side * 3.52, 0, MIDDLE), (0, -side * 90, 0))
        for kind, mesh in meshes.items():
            firing.sort(mark(node(f"wall {number} {side} {kind}", mesh, *place), wall), kind)
        firing.lamps += [lamp.moved(frame(*place)) for lamp in stage.lamps]


def shell(number: int, design: Design, firing: Firing, seconds: float) -> None:
    """Its side walls close in, unless it is given no time."""
    x, ground, stage = 20 * number, Stage(), Stage()
    floor = spot(f"floor {number}", (x, 0, MIDDLE))
    barrier(f"floor {number} solid", (7.4, 0.2, 8.6), (x, -0.1, MIDDLE), floor)
    barrier(f"ceiling {number}", (7.6, 0.3, 9), (x, HEIGHT + 0.15, MIDDLE))
    for z in (-4.65, 4.25):
        barrier(f"end {number} {z}", (7.6, HEIGHT, 0.3), (x, HEIGHT / 2, z))
    with ground.at((x, 0, MIDDLE), LYING):
        design.floor(ground)
    for part in firing.finish(ground, f"floor {number}", floor):
        firing.take(part, 1.4)
    with stage.at((x, 0, 0)):
        design.rest(stage)
    firing.finish(stage, f"room {number}")
    side_walls(number, design, firing, seconds > 0)
    if seconds:
        spot(f"time {number}", (x, 0, 0), ClosingRoom=f"seconds: {seconds}")
    if design.life:
        design.life(x)
    spot(
        f"lamp {number}",
        Vector(design.lamp_at) + Vector((x, 0, 0)),
        PointLight=light(design.lumens, 11, design.lamp, True),
    )
    spot(f"start {number}", (x, 0, 3.3))
