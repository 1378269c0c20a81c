"""The fabric of the house: plaster, bricks, boards, doors, windows and the moonlight through them.

What belongs on a wall is modelled with the wall at z = 0 and the room towards +Z.
"""

import math
from collections.abc import Callable, Sequence

from mathutils import Vector, noise

from clay import Lump
from house import lightmaps
from house.fittings import spot
from house.stage import BRASS, IRON, MOONLIGHT, OAK, WALNUT, Clay, Stage, chance, mixed, shaded, steps, varied
from studio import Point

BRICK, LIMEWASH, DAMP = (0.44, 0.17, 0.09), (0.68, 0.58, 0.44), (0.42, 0.32, 0.22)
FACING_UP, FACING_DOWN = (-90, 0, 0), (90, 0, 0)


def plaster(stage: Stage, width: float, height: float, holes: Sequence[Point] = (), colour: Point = LIMEWASH) -> None:
    """A lumpy, stained wall about x = 0. Each hole is its left, bottom, right and top."""

    def lines(first: float, last: float, edges: list[float]) -> list[float]:
        even = steps(first, last, round((last - first) / 0.42))
        return sorted({*edges, *(line for line in even if all(abs(line - edge) > 0.1 for edge in edges))})

    def surface(x: float, y: float) -> Point:
        return (x, y, -0.012 + 0.03 * noise.noise(stage.here((x, y, 0)) * 1.7))

    def stain(x: float, y: float) -> Point:
        return mixed(colour, DAMP, 0.15 + 0.8 * noise.noise(stage.here((x, y * 0.5, 0)) * 1.1))

    def is_hole(x: float, y: float) -> bool:
        return any(left < x < right and bottom < y < top for left, bottom, right, top in holes)

    columns = lines(-width / 2 - 0.05, width / 2 + 0.05, [edge for hole in holes for edge in hole[::2]])
    rows = lines(-0.05, height + 0.05, [edge for hole in holes for edge in hole[1::2]])
    stage.walls.sheet(columns, rows, surface, stain, is_hole)


def bricks(lump: Clay, width: float, height: float, at: Point, is_patch: bool = False, length: float = 0.27) -> None:
    """Courses of brick, with the middle of their foot at a point. A patch is ragged, as where plaster has fallen."""
    courses, count = round(height / (length * 0.45)), max(round(width / length), 1)
    for course in range(courses):
        ends = steps(-width / 2, width / 2, count)
        if course % 2:
            ends = [ends[0], *(end + width / count / 2 for end in ends[:-1]), ends[-1]]
        y = (course + 0.5) * height / courses
        for left, right in zip(ends, ends[1:], strict=False):
            x = (left + right) / 2
            if is_patch and math.hypot(x / width, y / height - 0.5) > chance.uniform(0.3, 0.52):
                continue
            colour = varied(mixed(BRICK, DAMP, chance.random() ** 2), 0.3)
            lump.pat((right - left, height / courses, 0.022), (at[0] + x, at[1] + y, at[2]), colour)


def boards(lump: Clay, width: float, length: float, colour: Point, wide: float = 0.28, run: float = 2.6) -> None:
    """Boards that run along Y and face +Z, about the origin, with their joints staggered."""
    count = round(width / wide)
    for i in range(count):
        start = -length / 2
        while start < length / 2:
            end = start + run * chance.uniform(0.5, 1.3)
            if end > length / 2 - 0.4:
                end = length / 2
            middle = ((i + 0.5) * width / count - width / 2, (start + end) / 2, -0.014)
            lump.pat((width / count + 0.002, end - start + 0.002, 0.014), middle, varied(colour, 0.28))
            start = end


def timber(lump: Clay, start: Point, end: Point, radius: float, colour: Point = WALNUT) -> None:
    """A hewn beam, which is never quite straight."""
    points = [Vector(start).lerp(Vector(end), share) for share in steps(0, 1, 4)]
    for point in points[1:-1]:
        point += Vector([chance.uniform(-0.2, 0.2) * radius for _ in range(3)])
    radii = [radius * chance.uniform(0.92, 1.1) for _ in points]
    lump.roll(points, radii, varied(colour), min(max(round((points[0] - points[-1]).length * 1.2), 2), 8), 6)


def door_leaf(lump: Clay, colour: Point, width: float = 1, height: float = 2.07) -> None:
    """A boarded door that hangs from x = 0, with strap hinges, a brace and a knob."""
    count = round(width / 0.2)
    for i in range(count):
        lump.plank(
            (width / count + 0.004, height, 0.06), ((i + 0.5) * width / count, height / 2 + 0.01, 0), varied(colour)
        )
    for y in (0.17 * height, 0.83 * height):
        lump.plank((width - 0.06, 0.15, 0.1), (width / 2, y, 0), shaded(colour, 0.7))
        lump.pat((width * 0.6, 0.055, 0.012), (width * 0.31, y, 0.048), IRON)
        lump.ball((0.05, 0.05, 0.012), (width * 0.62, y, 0.052), IRON, detail=4)
    lean = math.degrees(math.atan2(width - 0.25, height * 0.6))
    lump.plank((0.12, height * 0.69, 0.085), (width / 2, height / 2, 0), shaded(colour, 0.75), (0, 0, -lean))
    lump.pat((0.08, 0.2, 0.012), (width - 0.13, 0.97, 0.028), IRON)
    lump.ball((0.042, 0.042, 0.1), (width - 0.13, 1, 0), BRASS, detail=6)


def door_frame(stage: Stage, width: float = 1, height: float = 2.07) -> None:
    for side in (-1, 1):
        stage.clay.plank((0.14, height + 0.04, 0.3), (side * (width / 2 + 0.075), height / 2, -0.08), WALNUT)
    tilt = (0, 0, chance.uniform(-1.2, 1.2))
    stage.clay.slab((width + 0.5, 0.17, 0.34), (0, height + 0.075, -0.08), WALNUT, tilt)


def night(stage: Stage, width: float, height: float, depth: float, moon: Point | None = None) -> None:
    """A painted sky about the origin, so far behind the wall, with stars, and perhaps hills and the moon."""
    left, low = -width / 2 - 0.25, -height / 2 - 0.25

    def hue(_: float, y: float) -> Point:
        return mixed((0.16, 0.3, 0.62), (0.025, 0.06, 0.25), y / height + 0.5)

    stage.sky.sheet((left, -left), steps(low, -low, 4), lambda x, y: (x, y, -depth), hue)
    for _ in range(round(width * height * 9)):
        place = (chance.uniform(-0.5, 0.5) * width, chance.uniform(-0.15, 0.5) * height, 0.004 - depth)
        stage.glow.disc(chance.uniform(0.005, 0.011), place, (0.6, 0.7, 0.9), 4)
    is_upright = (stage.here((0, 1, 0)) - stage.here((0, 0, 0))).y > 0.9
    for layer, colour in enumerate(((0.035, 0.08, 0.22), (0.01, 0.025, 0.08)) if is_upright else ()):
        crest = [
            (x, height * (0.05 * math.sin(x * (3 + 2 * layer) + layer * 2) - 0.24 - 0.1 * layer))
            for x in steps(-left, left, 12)
        ]
        stage.sky.cutout([(left, low), (-left, low), *crest], 0.01 * (layer + 1) - depth, colour)
    if moon:
        stage.glow.disc(0.17, (moon[0], moon[1], 0.01 - depth), (0.8, 0.86, 0.9), 18)
        for x, y, radius in ((-0.05, 0.05, 0.04), (0.06, -0.02, 0.028), (-0.02, -0.09, 0.022)):
            stage.glow.disc(radius, (moon[0] + x, moon[1] + y, 0.015 - depth), (0.4, 0.47, 0.58), 8)


def window(stage: Stage, width: float, height: float, panes: tuple[int, int], moon: Point | None = None) -> None:
    """A casement about the origin, with the night behind it."""
    for side in (-1, 1):
        stage.clay.plank((0.1, height + 0.16, 0.26), (side * width / 2, 0, -0.08), OAK)
    stage.clay.plank((width + 0.36, 0.14, 0.3), (0, height / 2 + 0.03, -0.08), WALNUT)
    stage.clay.plank((width + 0.3, 0.08, 0.42), (0, -height / 2, -0.02), OAK)
    for x in steps(-width / 2, width / 2, panes[0])[1:-1]:
        stage.clay.plank((0.05, height, 0.05), (x, 0, -0.1), OAK, (0, 0, chance.uniform(-1, 1)))
    for y in steps(-height / 2, height / 2, panes[1])[1:-1]:
        stage.clay.plank((width, 0.05, 0.045), (0, y, -0.1), OAK, (0, 0, chance.uniform(-1, 1)))
    night(stage, width, height, 0.24, moon)


def curtain(stage: Stage, top: Point, width: float, drop: float, colour: Point) -> None:
    """It hangs from its outer top corner and is tied back there. A negative width runs to the left."""

    def surface(x: float, y: float) -> Point:
        share = -y / drop
        gather = 1 - 0.62 * math.exp(-(((share - 0.68) / 0.3) ** 2))
        return (top[0] + x * gather, top[1] + y, top[2] + 0.035 * math.cos(x / width * math.pi * 7))

    def fold(x: float, _: float) -> Point:
        return shaded(colour, 0.85 + 0.2 * math.cos(x / width * math.pi * 7))

    stage.clay.sheet(sorted(steps(0, width, 14)), steps(-drop, 0, 6), surface, fold)
    tie = (top[0] + width * 0.19, top[1] - drop * 0.68, top[2])
    stage.clay.ball((abs(width) * 0.23, 0.025, 0.06), tie, BRASS, detail=5)


def moonlight(stage: Stage, opening: Point, way: Point, radius: float, lux: float) -> None:
    """Shines through one opening from far off. A sun would also find every crack in the roof."""
    distance = 14
    source, cone = Vector(opening) - Vector(way).normalized() * distance, math.degrees(2 * radius / distance)
    stage.lights.append(lightmaps.spot(source, opening, lux * 2 * math.tau * distance**2, MOONLIGHT, cone, 0.05))


def moonbeam(stage: Stage, start: Point, way: Point, radius: float, strength: float = 1, motes: int = 30) -> None:
    """A shaft of light from a point to the floor, as three crossed veils that fade at their edges, with dust in it."""
    ahead = Vector(way).normalized()
    length, turn = start[1] / -ahead.y, ahead.to_track_quat("Y", "Z")

    def brightness(x: float, y: float) -> Point:
        along = min(y / 0.5, 1) * (1 - y / length) ** 0.8
        return shaded((0.022, 0.036, 0.07), strength * along * (1 - (x / radius) ** 2) ** 2)

    def veil(angle: float) -> Callable[[float, float], Point]:
        return lambda x, y: Vector(start) + turn @ Vector((x * math.cos(angle), y, x * math.sin(angle)))

    for angle in (0.3, 1.35, 2.4):
        stage.shaft.sheet(steps(-radius, radius, 6), [0, *steps(0.5, length * 0.999, 4)], veil(angle), brightness)
    dust = f"half_size: ({radius * 0.6:.2f}, {length * 0.42:.2f}, {radius * 0.6:.2f}), count: {motes}, faintness: 0.35"
    spot("dust", Vector(start) + ahead * length / 2, [math.degrees(angle) for angle in turn.to_euler("ZXY")], Dust=dust)


def rug(stage: Stage, size: Point, ground: Point, first: Point, second: Point) -> None:
    """A flat-woven rug that runs along Z, with a border, a row of diamonds and tassels, in three colours."""
    width, length = size
    floor = stage.floor
    with stage.at((0, 0, 0), pitch=-90):
        for layer, (inset, colour) in enumerate(((0, first), (0.14, second), (0.2, ground))):
            floor.pat((width - inset, length - inset, 0.004), (0, 0, 0.004 + 0.004 * layer), colour)
        side, count = width * 0.42, max(round((length - 0.3) / (width * 0.62)), 1)
        for i in range(count):
            y = ((i + 0.5) / count - 0.5) * (length - 0.3)
            for layer, (share, colour) in enumerate(((1, second), (0.76, first), (0.34, second))):
                place = (0, y, 0.016 + 0.003 * layer)
                floor.pat((side * share, side * share, 0.003), place, colour, (0, 0, chance.uniform(42, 48)))
        for x in steps(-width / 2 + 0.04, width / 2 - 0.04, round(width / 0.11)):
            for end in (-1, 1):
                floor.pat(
                    (0.035, 0.12, 0.008), (x, end * (length / 2 + 0.05), 0.002), second, (0, 0, chance.gauss(0, 14))
                )


def barrier(slabs: Sequence[tuple[Point, Point, Point]]) -> Lump:
    """The plain shell that stops the player, from each slab's size, middle and degrees."""
    lump = Lump()
    for size, at, degrees in slabs:
        lump.slab(size, at, IRON, degrees, segments=1)
    return lump
