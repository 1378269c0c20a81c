"""The front of the house, as the yard sees it. It is modelled facing +Z, with its doorstep at the origin."""

import math

from mathutils import Vector, noise

from clay import OCHRE, UMBER, WOOD
from house.handwork import FACING, ORIGIN, Lamp, Stage, Work, circle, mix, spread
from house.set_pieces import (
    BRICKS,
    CANDLE,
    CHALK,
    COBALT,
    RUST,
    SHAPES,
    TEAL,
    courses,
    door,
    lantern,
    pierced,
    plate,
    ware,
)
from house.yard_plants import PINK, WHITE, YELLOW, clump, creeper
from studio import Point

HALF, EAVES, PEAK, GABLE = 5.9, 3.5, 7.2, 2.6
LIMEWASH, TIMBER = (0.8, 0.7, 0.52), (0.17, 0.09, 0.05)
STONES = ((0.45, 0.43, 0.4), (0.54, 0.48, 0.4), (0.37, 0.37, 0.38))
TILES = ((0.55, 0.17, 0.09), (0.45, 0.14, 0.09), (0.62, 0.25, 0.12))


def limewash(point: Vector) -> Point:
    return mix(LIMEWASH, (0.62, 0.48, 0.32), 0.3 + noise.noise(point * 0.9))


def window(stage: Stage, at: Point, wide: float, high: float) -> None:
    """Adds a lit window with curtains, pots against the light, shutters and a box of flowers."""
    clay, right, top = stage.clay, wide / 2, high / 2
    with stage.at(at):
        rows = [[(x, y, 0.02) for x in (-right, 0, right)] for y in (-top, -0.1, top)]
        stage.glow.grid(rows, lambda point: mix((0.95, 0.58, 0.18), (0.55, 0.2, 0.035), point.length / right * 0.8))
        for side in (-1, 1):
            curtain = [(0, 0), (0.12, 0.35), (0.42, 1), (0, 1)]
            outline = [(side * (x * wide * 0.8 - right), y * high - top) for x, y in curtain][::side]
            stage.glow.grid([[(*outline[i], 0.03) for i in pair] for pair in ((0, 1), (3, 2))], (0.36, 0.06, 0.02))
            clay.box((0.1, high + 0.1, 0.14), (side * right, 0, 0.05), TIMBER)
            clay.box((wide + 0.3, 0.11, 0.2), (0, side * top, 0.07), TIMBER)
            for x in (0.17, 0.39):
                clay.pad((0.22, high, 0.03), (side * (right + x), 0, 0.06), TEAL)
            clay.star((0.09, 0.05), 2, (side * (right + 0.28), 0.2, 0.065), CHALK)
        clay.pad((0.05, high, 0.02), (0, 0, 0.08), TIMBER)
        clay.pad((wide, 0.05, 0.02), (0, 0.12, 0.085), TIMBER)
        for x, shape in ((-0.2, "bottle"), (0.22, "jar")):
            half = [(radius * 0.36, y * 0.36 - 0.18) for radius, y in SHAPES[shape][:5]]
            stage.glow.patch([*half, *((-a, b) for a, b in half[::-1])], (x, 0.24 - top, 0.04), (0.05, 0.015, 0.005))
        clay.box((wide + 0.1, 0.22, 0.26), (0, -top - 0.2, 0.15), WOOD)
        for i, x in enumerate(spread(0.15 - right, right - 0.15, 3)):
            clump(stage.fine, (x, -top - 0.1, 0.19), (PINK, WHITE, YELLOW)[i % 3], 0.21)


def roof(lump: Work, half: float, slope: float) -> None:
    """Lays rows of lapping tiles up a slope so long, over boards."""
    for row, y in enumerate(spread(0.2, slope - 0.2, round(slope / 0.52))):
        for i, x in enumerate(spread(-half, half, round(half * 2 / 0.6) + 1)):
            at = (x + 0.12 * (-1) ** row, y, 0.1 - 0.1 * math.cos(x / half * 1.5) * y / slope)
            lump.pad((0.62, 0.7, 0.05), at, TILES[(i * i + row) % 3], (-9, 0, 0))
    lump.box((half * 2 + 0.5, slope, 0.14), (0, slope / 2, -0.14), TIMBER)


def walls(stage: Stage) -> None:
    """The gable stands over the door, between two wings."""
    clay = stage.clay
    clay.grid([[(x, y, 0) for x in spread(-HALF, HALF, 16)] for y in spread(0, EAVES, 5)], limewash)
    levels = ((GABLE, EAVES), (GABLE, 4.8), (GABLE / 2, 6), (0, PEAK))
    clay.grid([[(x * half, y, 0.12) for x in spread(-1, 1, 6)] for half, y in levels], limewash)
    with stage.at((0, 0, 0.07)):
        courses(clay, pierced(HALF, [(0, 0.8, -1, 2)]), (0, 0.66), (0.62, 0.33, 0.06), STONES)
    clay.box((HALF * 2, 0.2, 0.2), (0, EAVES - 0.25, 0.03), TIMBER)
    clay.box((GABLE * 2 + 0.3, 0.26, 0.4), (0, EAVES, 0.08), TIMBER)
    clay.box((GABLE * 1.5, 0.18, 0.14), (0, 5.35, 0.15), TIMBER)
    for side in (-1, 1):
        for x in (1.85, 5.3):
            clay.beam((side * x, 0.66, 0.02), (side * (x + 0.05), EAVES - 0.2, 0.02), (0.19, 0.14), TIMBER)
        clay.beam((side * 2.5, EAVES, 0.14), (side * 2.5, 4.9, 0.14), (0.2, 0.14), TIMBER)
        clay.beam((side * 2.4, EAVES, 0.13), (side * 1.45, 5.3, 0.13), (0.15, 0.12), TIMBER)
        clay.beam((side * 3.15, 4.3, 0.5), (0, PEAK + 0.1, 0.5), (0.26, 0.12), TEAL)
        clay.grid([[(side * GABLE, y, z) for z in (0.12, -3)[::side]] for y in (EAVES, 4.8)], limewash)
        with stage.at((side * 3.15, 4.45, -1.25), (-47, side * 90, 0)):
            roof(clay, 1.5, 4.3)
        with stage.at((side * 4.45, EAVES - 0.15, 0.5), (-42, 0, 0)):
            roof(clay, 1.65, 4.2)
    clay.turn(((0.09, 0), (0.16, 0.2), (0.04, 0.35), (0, 0.7)), (0, PEAK + 0.15, 0.5), OCHRE, 7)


def chimneys(lump: Work) -> None:
    """One is on the roof, and the other is the cold kiln's, beside the house."""
    with lump.at((-4.1, 4.6, -1.7), (0, 0, 3)):
        for yaw in (0, 90, 270):
            with lump.at(ORIGIN, (0, yaw, 0)), lump.at((0, 0, 0.5)):
                courses(lump, pierced(0.48), (0, 3), (0.45, 0.28, 0.04), BRICKS)
        lump.box((1.2, 0.2, 1.2), (0, 3.05, 0), STONES[0])
        for x, height in ((-0.25, 0.85), (0.27, 0.6)):
            ware(lump, "jug", (x, 3.1, 0.15), height, RUST)
    profile = (
        (2.6, 0),
        (2.8, 2.2),
        (2.6, 3.8),
        (1.9, 5.4),
        (1.05, 6.8),
        (0.75, 8),
        (0.72, 9.2),
        (0.95, 9.3),
        (0.9, 9.7),
    )
    lump.turn(profile, (9.2, 0, -0.5), lambda point: mix(BRICKS[2], BRICKS[3], 0.5 + noise.noise(point)), 16)
    for radius, y in profile[2:6]:
        lump.hoop((radius, 0.07), (9.2, y, -0.5), UMBER)


def porch(stage: Stage) -> None:
    clay = stage.clay
    door(stage, RUST, STONES)
    clay.box((2, 0.1, 0.8), (0, 0, 0.4), STONES[1])
    clay.pad((0.9, 0.45, 0.015), (0, 0.07, 0.42), OCHRE, (-90, 4, 0))
    for side in (-1, 1):
        clay.beam((side * 1.3, 2.55, 0.35), (0, 3.25, 0.35), (0.11, 0.7), TEAL)
        ware(stage.glaze, "planter", (side * 1.35, 0, 0.36), 0.5, COBALT)
        clump(stage.fine, (side * 1.35, 0.55, 0.36), WHITE, 0.26)
    clay.cord([(1.4, 2.35, 0), (1.4, 2.6, 0.3), (1.4, 2.5, 0.6)], 0.02, UMBER, 4)
    lantern(stage, (1.4, 2.15, 0.6), 9e4, 0.1)
    plate(stage.glaze, (-1.42, 1.7, 0.01), 0.24, CHALK, COBALT)


def front(stage: Stage) -> None:
    walls(stage)
    chimneys(stage.clay)
    porch(stage)
    for side in (-1, 1):
        window(stage, (side * 3.55, 1.9, 0), 1.4, 1.3)
        stage.lamps.append(Lamp((side * 3.55, 2.1, 0.75), 5e4, CANDLE, 0.3))
    window(stage, (0, 4.6, 0.12), 1.3, 1)
    stage.lamps.append(Lamp((0, 4.9, 1.3), 4e4, CANDLE, 0.3))
    stage.clay.hoop((0.42, 0.07), (0, 6.02, 0.15), TIMBER, FACING)
    stage.glow.oval((0.4, 0.4), (0, 6.02, 0.14), (0.7, 0.36, 0.09), sides=12)
    for cos, sin in circle(2) + circle(2, math.pi / 2):
        stage.clay.cord([(0, 6.02, 0.16), (0.4 * cos, 6.02 + 0.4 * sin, 0.16)], 0.025, TIMBER)
    creeper(
        stage.fine, [(-2, 0, 0.12), (-2.2, 1.5, 0.1), (-1.9, 2.8, 0.12), (-3.2, 3, 0.14), (-4.6, 2.95, 0.1)], 70, PINK
    )
    creeper(stage.fine, [(5.1, 0, 0.12), (5.2, 1.6, 0.12), (4.9, 2.9, 0.12), (3.8, 3, 0.12)], 50)
