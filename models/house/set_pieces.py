"""Brickwork, doors, lamps and wares that the yard and the artifact share. What hangs on a wall faces +Z."""

import math
from collections.abc import Callable, Sequence

from mathutils import Vector

from clay import BONE, OCHRE, SOOT, UMBER, WOOD
from house.handwork import DICE, FACING, ORIGIN, Lamp, Stage, Work, about, circle, dim, mix, spread
from studio import Point

BRICKS = ((0.5, 0.17, 0.08), (0.58, 0.23, 0.11), (0.4, 0.13, 0.08), (0.62, 0.3, 0.16))
PLANKS = ((0.42, 0.25, 0.12), (0.36, 0.2, 0.1), (0.48, 0.3, 0.15))
CHALK, BRASS, IRON, STRAW = (0.9, 0.85, 0.7), (0.8, 0.5, 0.1), (0.04, 0.045, 0.06), (0.8, 0.56, 0.16)
TEAL, COBALT, RUST = (0.04, 0.3, 0.32), (0.03, 0.09, 0.48), (0.6, 0.17, 0.07)
CANDLE, MOONLIGHT = "#ffb868", "#8fb2ff"
# Each is a radius and a height, for a pot one metre high, up its outside and down into its mouth.
SHAPES = {
    "jar": ((0.24, 0), (0.42, 0.3), (0.44, 0.58), (0.25, 0.86), (0.3, 1), (0.22, 0.97), (0, 0.6)),
    "bottle": ((0.2, 0), (0.33, 0.22), (0.28, 0.48), (0.09, 0.7), (0.12, 1), (0, 0.93)),
    "bowl": ((0.22, 0), (0.48, 0.2), (0.58, 0.52), (0.52, 0.52), (0.38, 0.22), (0, 0.12)),
    "jug": ((0.22, 0), (0.34, 0.3), (0.3, 0.55), (0.18, 0.8), (0.25, 1), (0, 0.75)),
    "planter": ((0.33, 0), (0.46, 0.76), (0.54, 0.78), (0.55, 1), (0.44, 0.99), (0, 0.8)),
}
Spans = Callable[[float], Sequence[Point]]


def ware(
    lump: Work, shape: str, at: Point, height: float, colour: Point, band: Point | None = None, sides: int = 9
) -> None:
    """Adds a hollow pot, with a band of another colour on its shoulder."""
    profile = SHAPES[shape]

    def tint(point: Vector) -> Point:
        if point.xz.length < 1e-4:
            return dim(colour, 0.2)
        return band if band and abs(point.y - profile[2][1]) < 1e-4 else colour

    with lump.at(at, (about(2), about(35), about(2)), height):
        lump.turn(profile, ORIGIN, tint, sides)
        if shape == "jug":
            lump.cord([(0.18, 0.84, 0), (0.48, 0.74, 0), (0.3, 0.36, 0)], 0.045, colour, 4)


def plate(lump: Work, at: Point, radius: float, colour: Point, pattern: Point) -> None:
    """Adds a dish on edge, with a painted rim and a flower."""
    sides = 12 if radius < 0.5 else 20
    with lump.at(at, (0, 0, about(30)), radius):
        lump.turn(((0.9, 0), (1, 0.14), (0.84, 0.13)), ORIGIN, pattern, sides, FACING)
        lump.turn(((0.84, 0.13), (0.6, 0.04), (0, 0.04)), ORIGIN, colour, sides, FACING)
        lump.star((0.5, 0.2), DICE.choice((5, 6, 8)), (0, 0, 0.06), pattern)


def courses(lump: Work, spans: Spans, up: Point, brick: Point, colours: Sequence[Point], joint: float = 0.45) -> None:
    """Lays bricks in a running bond between two heights, over the stretches of X that `spans` gives for each."""
    rows = max(round((up[1] - up[0]) / brick[1]), 1)
    high = (up[1] - up[0]) / rows
    for row in range(rows):
        y, bond = up[0] + (row + 0.5) * high, row % 2 / 2 + about(0.12)
        for left, right in spans(y):
            joints = [(i + bond) * brick[0] for i in range(-60, 60)]
            edges = [left, *(x for x in joints if left + brick[0] * 0.25 < x < right - brick[0] * 0.25), right]
            for start, end in zip(edges, edges[1:], strict=False):
                lump.pad((end - start, high, brick[2]), ((start + end) / 2, y, 0), DICE.choice(colours), joint=joint)


def pierced(half: float, arches: Sequence[Point] = ()) -> Spans:
    """Returns the spans of a wall with round arches in it, each an X, a radius, a sill and a springing height."""

    def spans(y: float) -> list[Point]:
        edges = [-half]
        for x, radius, sill, spring in arches:
            if sill < y < spring + radius:
                reach = math.sqrt(radius**2 - max(y - spring, 0) ** 2)
                edges += [x - reach, x + reach]
        return list(zip(edges[::2], [*edges[1::2], half], strict=True))

    return spans


def arch_line(arch: Point, steps: int = 9) -> list[Point]:
    """Returns an arch's outline, from its right foot over to its left."""
    x, radius, sill, spring = arch
    bow = [(x + radius * math.cos(turn), spring + radius * math.sin(turn)) for turn in spread(0, math.pi, steps)]
    return [(x + radius, sill), *bow, (x - radius, sill)]


def surround(lump: Work, arch: Point, width: float, colours: Sequence[Point]) -> None:
    """Rings an arch with stones."""
    x, radius, sill, spring = arch
    count = max(round(radius * math.pi / width / 1.1), 4) | 1
    for i in range(count):
        turn, reach = (i + 0.5) * math.pi / count, radius + width * 0.2
        size = (width * (1.3 if i == count // 2 else 1), (radius + width * 0.55) * math.pi / count, 0.05)
        middle = (x + reach * math.cos(turn), spring + reach * math.sin(turn), 0.05 + 0.004 * (i % 2))
        lump.pad(size, middle, colours[i % len(colours)], (0, 0, math.degrees(turn)))
    rows = max(round((spring - sill) / width / 1.3), 1)
    for row in range(rows):
        for side in (-1, 1):
            middle = (x + side * (radius + width * 0.2), sill + (row + 0.5) * (spring - sill) / rows, 0.05)
            lump.pad((width, (spring - sill) / rows, 0.05), middle, colours[row % len(colours)])


def alcove(lump: Work, arch: Point, depth: float, colour: Point) -> None:
    """Lines the hollow behind an arch."""
    x, radius, sill, spring = arch
    line = arch_line((x, radius + 0.06, sill, spring))
    lump.grid([[(a, b, z) for a, b in [*line, line[0]]] for z in (-0.01, -depth)], colour)
    lump.patch([(a - x, b - spring) for a, b in line], (x, spring, -depth), colour)


def door(stage: Stage, colour: Point, stones: Sequence[Point]) -> None:
    """Adds a shut, round-headed door of planks, with a lit spyhole."""
    clay = stage.clay
    for x in spread(-0.52, 0.52, 5):
        high = 1.76 + math.sqrt(0.68**2 - x * x)
        clay.pad((0.27, high, 0.025), (x, high / 2, 0.035), colour)
    with stage.at((0, 0, 0.03)):
        surround(clay, (0, 0.7, 0, 1.7), 0.28, stones)
    for y in (0.45, 1.4):
        clay.pad((0.85, 0.08, 0.02), (-0.18, y, 0.055), IRON)
        clay.star((0.09, 0.04), 3, (0.27, y, 0.045), IRON, rise=0.015)
    clay.hoop((0.07, 0.016), (0.42, 1, 0.06), BRASS, FACING, 10)
    clay.hoop((0.17, 0.03), (0, 1.85, 0.045), BRASS, FACING, 12)
    stage.glow.oval(
        (0.16, 0.16), (0, 1.85, 0.045), lambda point: mix((0.8, 0.5, 0.17), (0.6, 0.2, 0.04), point.length * 6)
    )


def lantern(stage: Stage, at: Point, lumens: float, drop: float = 0.2) -> None:
    """Hangs a lantern by a cord so long. Its glass is `glow`, which casts no shadow."""
    with stage.at(at):
        glass = ((0, -0.15), (0.075, -0.14), (0.125, -0.02), (0.1, 0.12))
        stage.glow.turn(glass, ORIGIN, lambda point: mix((1, 0.72, 0.3), (0.8, 0.3, 0.05), abs(point.y) * 7), 8)
        stage.fine.turn(((0, 0.11), (0.16, 0.1), (0.06, 0.2), (0, 0.26)), ORIGIN, IRON, 8)
        for cos, sin in circle(4, 0.8):
            rib = [(reach * cos, y, reach * sin) for reach, y in ((0.07, -0.16), (0.135, -0.02), (0.11, 0.12))]
            stage.fine.roll(rib, (0.009, 0.009), IRON, 2, 3)
        stage.fine.cord([(0, 0.24, 0), (0, 0.26 + drop, 0)], 0.01, SOOT)
        stage.lamps.append(Lamp((0, -0.03, 0), lumens, CANDLE, 0.08))


def candle(stage: Stage, at: Point, lumens: float) -> None:
    with stage.at(at):
        stage.fine.turn(((0.05, 0), (0.08, 0.03), (0.03, 0.03), (0.028, 0.17), (0, 0.17)), ORIGIN, CHALK, 7)
        stage.glow.turn(((0, 0.17), (0.02, 0.205), (0, 0.28)), ORIGIN, (1, 0.65, 0.22), 6)
        stage.lamps.append(Lamp((0, 0.27, 0.08), lumens, CANDLE, 0.04))


def sack(lump: Work, at: Point, height: float, colour: Point, filling: Point | None = None) -> None:
    """Adds a sack that is tied at the neck, or rolled open on a heap of something."""
    with lump.at(at, (about(5), about(180), about(5)), height):
        belly = ((0.3, 0), (0.43, 0.14), (0.42, 0.45))
        if filling:
            lump.turn((*belly, (0.35, 0.62), (0.43, 0.66), (0.41, 0.77), (0.32, 0.74)), ORIGIN, colour)
            lump.turn(((0.36, 0.75), (0.14, 1.02), (0, 1.08)), ORIGIN, filling)
        else:
            neck = ((0.28, 0.7), (0.08, 0.83), (0.2, 1), (0, 0.94))
            lump.turn((*belly, *neck), ORIGIN, lambda point: UMBER if 0.8 < point.y < 0.85 else colour)


def crate(lump: Work, size: Point, at: Point, yaw: float = 0, turns: Sequence[int] = (0, 90, 180, 270)) -> None:
    """Adds a slatted box that stands on a point, with the sides that face so many degrees round."""
    wide, high, deep = size
    with lump.at(at, (0, yaw, 0)):
        for turn in turns:
            across, out = (deep, wide) if turn % 180 else (wide, deep)
            with lump.at(ORIGIN, (0, turn, 0)):
                for row in range(3):
                    lump.pad(
                        (across - 0.04, high / 3, 0.02),
                        (0, (row + 0.5) * high / 3, out / 2 - 0.015),
                        DICE.choice(PLANKS),
                    )
                for side in (-1, 1):
                    lump.pad((0.12, high, 0.02), (side * (across / 2 - 0.06), high / 2, out / 2), dim(WOOD, 0.75))
        lump.pad((wide - 0.03, deep - 0.03, 0.02), (0, high, 0), PLANKS[2], (-90, 0, 0))


def handprint(lump: Work, at: Point, degrees: Point, colour: Point = CHALK, scale: float = 1) -> None:
    with lump.at(at, degrees, scale):
        lump.oval((0.048, 0.052), ORIGIN, colour, sides=8)
        for lean in (-65, -24, -4, 16, 38):
            turn = math.radians(lean)
            lump.oval((0.013, 0.036), (0.093 * math.sin(turn), 0.093 * math.cos(turn), 0), colour, (0, 0, -lean), 6)


def chevrons(lump: Work, at: Point, roll: float, scale: float = 1) -> None:
    """Chalks two arrowheads, which point up before they are rolled."""
    with lump.at(at, (0, 0, roll), scale):
        for y in (-0.09, 0.09):
            lump.grid(
                [[(-0.2, y + low - 0.13, 0), (0, y + low, 0), (0.2, y + low - 0.13, 0)] for low in (0, 0.085)], CHALK
            )


def whorl(lump: Work, at: Point, radius: float, colour: Point, coil: float = 0.03) -> None:
    """Adds the potter's mark, a spiral."""
    turns = spread(0.6, 5 * math.pi, 24)
    points = [
        (at[0] + radius * turn / 16 * math.cos(turn), at[1] + radius * turn / 16 * math.sin(turn), at[2])
        for turn in turns
    ]
    lump.cord(points, coil, colour, 34)


def bunting(stage: Stage, start: Point, end: Point, sag: float, count: int) -> None:
    """Strings flags and small lights between two points."""

    def along(share: float) -> Vector:
        return Vector(mix(start, end, share)) - Vector((0, sag * 4 * share * (1 - share), 0))

    stage.fine.roll([along(share) for share in spread(0, 1, 5)], (0.01, 0.01), SOOT, 8, 3)
    for i in range(1, count):
        middle = along(i / count)
        if i % 2:
            corners = [along((i - 0.6) / count), along((i + 0.6) / count)]
            tip = middle + Vector((about(0.03), -0.3, about(0.05)))
            for edge in (corners, corners[::-1]):
                stage.fine.grid([edge, [tip, tip]], (RUST, BONE, OCHRE, TEAL)[i // 2 % 4])
        else:
            stage.glow.blob((0.04, 0.055, 0.04), middle - Vector((0, 0.045, 0)), (1, 0.62, 0.22), 2)


def light_shaft(lump: Work, start: Point, end: Point, radii: Point, colour: Point) -> None:
    """Adds crossed sheets of light that fade to nothing at their edges and their ends."""
    way = (Vector(end) - Vector(start)).normalized()
    side = way.cross(Vector((0, 0, 1))).normalized()
    for across in (side, way.cross(side)):

        def bend(point: Vector, across: Vector = across) -> Point:
            return Vector(mix(start, end, point.y)) + across * point.x * (radii[0] + (radii[1] - radii[0]) * point.y)

        with lump.bent(bend):
            rows = [[(x, y, 0) for x in (-1, -0.45, 0.45, 1)] for y in (0, 0.1, 0.55, 1)]
            lump.grid(rows, lambda point: dim(colour, (abs(point.x) < 1) * (point.y > 0) * (1 - point.y)))
