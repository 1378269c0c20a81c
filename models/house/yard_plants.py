"""What grows in the yard: grass, hedges, flowers, creepers and apple trees."""

import math

import bpy
from mathutils import Vector, noise

from clay import UMBER
from house.handwork import DICE, ORIGIN, Stage, Work, about, circle, dim, mix, spread
from studio import Point, spline

SHADE, GREEN, LIME = (0.04, 0.15, 0.07), (0.11, 0.28, 0.12), (0.3, 0.48, 0.17)
EARTH, BARK, RED = (0.3, 0.2, 0.11), (0.27, 0.16, 0.09), (1, 0.12, 0.05)
WHITE, PINK, YELLOW, VIOLET = (0.95, 0.92, 0.85), (0.95, 0.3, 0.42), (1, 0.7, 0.1), (0.45, 0.28, 0.9)
# A hedge's height and depth, from its inner foot over its top to its outer foot.
SECTION = (
    (-0.1, -0.2),
    (0.35, -0.04),
    (0.85, 0),
    (1.35, -0.02),
    (1.8, -0.14),
    (2.05, -0.42),
    (2.02, -0.8),
    (1.6, -1.15),
    (0, -1.2),
)


def greenery() -> Point:
    return mix(GREEN, LIME, DICE.random())


def lawn(lump: Work, half: float, near: float, far: float) -> None:
    """Lays grass between two values of Z, with a track worn down its middle."""

    def tint(point: Vector) -> Point:
        grass = mix((0.12, 0.24, 0.12), (0.27, 0.36, 0.14), 0.4 + noise.noise(point * 0.7))
        return mix(EARTH, grass, (abs(point.x) - 0.55 + 0.4 * noise.noise(point * 1.1)) * 2.2 + max(-25.5 - point.z, 0))

    columns = spread(-half, half, round(half * 4) + 1)
    lump.grid([[(x, 0, z) for x in columns] for z in spread(near, far, round((near - far) * 1.5))], tint)


def flags(lump: Work, near: float, far: float) -> None:
    """Lays stepping stones down the track."""
    for i, z in enumerate(spread(near, far, round((near - far) / 0.52))):
        stone = mix((0.42, 0.42, 0.42), (0.56, 0.46, 0.36), DICE.random())
        with lump.at((0.27 * (-1) ** i + about(0.1), 0, z), (0, about(180), 0), DICE.uniform(0.24, 0.36)):
            rim = [DICE.uniform(0.8, 1.2) for _ in range(7)]
            outline = [(reach * cos, -reach * sin) for reach, (cos, sin) in zip(rim, circle(7), strict=True)]
            levels = ((1.1, 0), (0.94, 0.09), (0, 0.1))
            lump.grid([[(x * out, y, z * out) for x, z in [*outline, outline[0]]] for out, y in levels], stone)


def tuft(lump: Work, at: Point) -> None:
    for _ in range(3):
        lump.spike(at, (about(0.12), DICE.uniform(0.12, 0.26), about(0.12)), 0.035, greenery())


def bloom(lump: Work, at: Point, facing: Point, radius: float, colour: Point) -> None:
    """Adds a flower of five petals."""
    outline = [(cos * (1 if i % 3 else 0.5), sin * (1 if i % 3 else 0.5)) for i, (cos, sin) in enumerate(circle(15))]
    with lump.towards(at, facing, about(3), radius):
        lump.patch(outline, ORIGIN, lambda point: (1, 0.5, 0.04) if point.z else colour, rise=0.15)


def clump(lump: Work, at: Point, colour: Point, size: float = 0.3) -> None:
    """Adds a cushion of leaves with flowers on it."""
    corners = [point for point in lump.blob((size, size, size), at, dim(GREEN, 0.7), 3) if point.y > at[1]]
    for i, corner in enumerate(corners):
        out = (corner - Vector(at)).normalized()
        lump.leaf(corner, out, size * 0.8, greenery())
        if i % 2 == 0:
            bloom(lump, corner + out * size * 0.2, out + Vector((0, 0.4, 0)), size * 0.36, colour)


def lupin(lump: Work, at: Point, colour: Point) -> None:
    with lump.at(at, (about(8), about(90), about(8)), DICE.uniform(0.8, 1.35)):
        profile = ((0.014, 0), (0.012, 0.48), (0.075, 0.53), (0.04, 0.64), (0.058, 0.7), (0, 1))
        lump.turn(profile, ORIGIN, lambda point: mix(colour, WHITE, point.y * 1.5 - 0.9) if point.y > 0.5 else GREEN, 5)


def border(lump: Work, start: Point, end: Point, gap: float = 0.9) -> None:
    """Plants a flower bed along a line."""
    for share in spread(0, 1, max(round(math.dist(start, end) / gap), 2)):
        x, y, z = mix(start, end, share)
        colour = DICE.choice((WHITE, PINK, YELLOW, VIOLET))
        if DICE.random() < 0.62:
            clump(lump, (x + about(0.1), y + 0.08, z + about(0.1)), colour, DICE.uniform(0.24, 0.36))
            continue
        tuft(lump, (x, y, z))
        for _ in range(3):
            lupin(lump, (x + about(0.16), y, z + about(0.16)), colour)


def creeper(lump: Work, points: list[Point], count: int, flower: Point | None = None) -> None:
    """Trains a stem through some points on a wall that faces +Z."""
    lump.cord(points, 0.02, UMBER, len(points) * 2)
    for i, share in enumerate(spread(0.05, 1, count)):
        at = spline(points, share) + Vector((about(0.13), about(0.13), 0.02))
        lump.leaf(at, (about(0.4), about(0.4), 1), DICE.uniform(0.18, 0.28), greenery())
        if flower and i % 4 == 0:
            bloom(lump, at + Vector((0, 0, 0.1)), (about(0.4), about(0.3), 1), 0.085, flower)


def hedge(stage: Stage, length: float) -> None:
    """Grows a hedge along X, which faces +Z."""
    seed = Vector((0, 0, about(50)))

    def point(x: float, y: float, z: float) -> Point:
        swell = abs(noise.noise(Vector((x * 0.8, y * 0.9, z)) + seed))
        return (x, y * (1 + 0.2 * noise.noise(Vector((x * 0.6, 0, 0)) + seed)), z + 0.36 * swell - 0.12)

    def tint(at: Vector) -> Point:
        return mix(SHADE, (0.17, 0.4, 0.16), at.y * 0.3 + 0.15 + 0.5 * noise.noise(at * 1.7))

    columns = spread(-length / 2, length / 2, round(length / 0.45))
    rows = [[point(x, y, z) for x in columns] for y, z in SECTION]
    stage.clay.grid(rows, tint)
    for _ in range(round(length * 13)):
        row, column = DICE.randrange(1, 5), DICE.randrange(len(columns) - 1)
        share = DICE.random()
        low, high = (mix(line[column], line[column + 1], share) for line in rows[row : row + 2])
        at, out = Vector(mix(low, high, DICE.random())), Vector((about(0.4), row * 0.3 - 0.4, 1))
        if DICE.random() < 0.07:
            bloom(stage.fine, at + out * 0.06, out, 0.07, WHITE)
        else:
            stage.fine.leaf(at + out * 0.02, out, DICE.uniform(0.2, 0.32), greenery())


def apple(lump: Work, at: Point, radius: float) -> None:
    profile = ((0, -0.95), (0.92, -0.45), (0.92, 0.55), (0, 0.85))
    with lump.at(at, (about(15), about(180), about(15)), radius):
        lump.turn(profile, ORIGIN, lambda point: mix(RED, (1, 0.55, 0.08), point.x * 0.6), 6)


def tree() -> bpy.types.Mesh:
    """Each leaf and apple is set on a corner of the crown, or hangs by its stalk from a bough."""
    lump = Work(is_soft=True)
    lump.roll(
        [(0, -0.1, 0), (0.12, 0.9, 0.05), (-0.05, 1.7, 0), (0, 2.5, 0)], (0.42, 0.22, 0.19, 0.22, 0.14), BARK, 6, 8
    )
    crowns: list[tuple[Point, float]] = [((0, 4.7, 0), 1.3)]
    for i, (cos, sin) in enumerate(circle(5)):
        tip = (1.55 * cos, 3.6 + 0.5 * (i % 2), 1.55 * sin)
        lump.roll([(0, 2, 0), (0.85 * cos, 2.75, 0.85 * sin + 0.15), tip], (0.14, 0.05), BARK, 3, 5)
        crowns.append((tip, DICE.uniform(0.95, 1.15)))
    for middle, size in crowns:
        corners = lump.blob((size, size * 0.72, size), middle, lambda at: mix(GREEN, LIME, 0.6 + at.y * 0.7), 5)
        for corner in corners[:-1:2]:
            lump.leaf(corner, corner - Vector(middle), DICE.uniform(0.35, 0.5), greenery())
        outer = [corner for corner in corners[:25] if corner.xz.length > Vector(middle).xz.length]
        for corner in DICE.sample(outer, 3):
            apple(lump, corner - Vector((0, 0.05, 0)), 0.13)
    return lump.mesh("tree")
