"""The five things that the child hides behind. They slide, so each carries its own shadow."""

import math

from mathutils import Vector

from clay import MOSS, UMBER
from house.fittings import mark
from house.furniture import LEATHER
from house.lumber import ROSE, chest
from house.oven import Node
from house.stage import BRASS, HONEY, IRON, OAK, PINE, Clay, Stage, shaded, steps, varied
from studio import Point


def trunk() -> Clay:
    lump = Clay()
    chest(lump, (1, 0.66, 0.56), (0.1, 0.24, 0.45))
    return lump


def crates() -> Clay:
    lump = Clay()
    for size, y, yaw in ((0.7, 0.01, 0), (0.5, 0.7, 18)):
        turn = math.radians(yaw)
        for i in range(4):
            lump.plank(
                (size, size / 4.2, size), (0, y + size * (i + 0.5) / 4, 0), varied((0.6, 0.4, 0.18)), (0, yaw, 0)
            )
        for corner in steps(math.pi / 4, math.tau + math.pi / 4, 4)[:-1]:
            place = (size * 0.66 * math.sin(turn + corner), y + size / 2, size * 0.66 * math.cos(turn + corner))
            lump.plank((size * 0.14, size, size * 0.14), place, OAK, (0, yaw, 0))
        front = (size * 0.51 * math.sin(turn), y + size / 2, size * 0.51 * math.cos(turn))
        lump.plank((size * 1.15, size * 0.13, 0.03), front, OAK, (0, yaw, 45))
    return lump


def armchair() -> Clay:
    lump, plush = Clay(), (0.55, 0.1, 0.07)
    lump.slab((0.8, 0.36, 0.7), (0, 0.19, 0), plush)
    for i, x in enumerate(steps(-0.3, 0.3, 4)):
        flute = [(x * 0.85, 0.3, -0.22), (x * 1.1, 1.12 - 1.4 * x * x, -0.32)]
        lump.roll(flute, (0.085, 0.09, 0.095, 0.1, 0.1, 0.1, 0.095, 0.04), shaded(plush, 1 - 0.15 * (i % 2)), 7, 8)
    lump.ball((0.3, 0.09, 0.32), (0, 0.41, 0.05), shaded(plush, 1.2), detail=8)
    lump.slab((0.3, 0.3, 0.1), (0.08, 0.62, -0.08), HONEY, (-22, 0, 18))
    for side in (-1, 1):
        lump.roll(
            [(side * 0.38, 0.47, -0.3), (side * 0.38, 0.47, 0.38)], (0.06, 0.12, 0.12, 0.12, 0.13, 0.07), plush, 5, 9
        )
    return lump


def barrel() -> Clay:
    lump = Clay()

    def stave(point: Vector) -> Point:
        return shaded((0.5, 0.28, 0.11), 0.85 + 0.3 * math.cos(math.atan2(point.x, point.z) * 12))

    lump.lathe(((0.3, 0.01), (0.36, 0.23), (0.38, 0.46), (0.36, 0.7), (0.3, 0.92), (0.27, 0.92)), (0, 0, 0), stave, 24)
    lump.lathe(((0.27, 0.92), (0.27, 0.88), (0, 0.88)), (0, 0, 0), PINE, 24)
    for y, radius in ((0.1, 0.33), (0.3, 0.37), (0.63, 0.37), (0.83, 0.33)):
        lump.lathe(((radius - 0.02, y - 0.035), (radius + 0.014, y), (radius - 0.02, y + 0.035)), (0, 0, 0), IRON, 24)
    lump.rod((0, 0.46, 0.36), (0, 0.46, 0.42), 0.03, LEATHER)
    return lump


def drawers() -> Clay:
    lump = Clay()
    lump.slab((0.9, 1, 0.5), (0, 0.51, 0), MOSS)
    lump.slab((0.98, 0.05, 0.56), (0, 1.02, 0), UMBER)
    for y, z in ((0.2, 0.25), (0.5, 0.29), (0.8, 0.25)):
        lump.plank((0.78, 0.24, 0.09), (0, y, z - 0.02), (0.3, 0.44, 0.2))
        for x in (-0.2, 0.2):
            lump.bead(0.03, (x, y, z + 0.04), BRASS)
    lump.roll([(0.05, 0.62, 0.26), (0.05, 0.625, 0.33), (0.07, 0.42, 0.335)], (0.03, 0.03, 0.035), ROSE, 4, 5)
    return lump


def shadow(width: float, depth: float) -> Clay:
    """A soft blot on the floor, under something so wide and deep."""
    lump = Clay("shadow")
    columns, rows = ([-half - 0.26, -half - 0.08, -half + 0.06] for half in (width / 2, depth / 2))

    def darkness(x: float, y: float) -> tuple[float, float, float]:
        outside = math.hypot(max(abs(x) - width / 2 + 0.06, 0), max(abs(y) - depth / 2 + 0.06, 0))
        # Its rim is whiter than white, since a lump mottles its colours.
        grey = 2 if outside > 0.3 else 0.05 + 2.2 * outside
        return (grey, grey, grey)

    columns, rows = ([*lines, *(-line for line in reversed(lines))] for lines in (columns, rows))
    lump.sheet(columns, rows, lambda x, y: (x, 0.008, -y), darkness)
    return lump


def darken_foot(lump: Clay) -> None:
    """Paints it darker towards the floor, since what the game outlines can have no lightmap."""
    for vertex in lump.shape.verts:
        vertex[lump.colours] = (*shaded(vertex[lump.colours][:3], min(0.4 + vertex.co.y * 1.1, 1.15)), 1)


def covers(stage: Stage) -> list[Node]:
    """Each stands near a wall, and slides into the room and then to its own right."""
    places = (
        ("trunk", trunk(), (-3.1, 0, 1.3), 90, (1, 0.56)),
        ("crates", crates(), (-3.1, 0, -1.1), 90, (0.72, 0.72)),
        ("chair", armchair(), (-3, 0, -3.2), 80, (0.82, 0.72)),
        ("barrel", barrel(), (3.1, 0, -3.2), -90, (0.52, 0.52)),
        ("drawers", drawers(), (3.1, 0, -0.3), -90, (0.9, 0.5)),
    )
    made = []
    for name, lump, at, yaw, footprint in places:
        darken_foot(lump)
        with stage.at(at, yaw):
            made.append(stage.put(name, lump, HidingSpot="", Solid="Hull"))
            mark(stage.put(f"{name} shadow", shadow(*footprint), Opacity="Air", StopPropagateOutline=""), made[-1])
    return made
