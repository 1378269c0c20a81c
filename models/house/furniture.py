"""The household's things. Each stands on its origin and faces +Z, and what belongs on a wall has it at z = 0."""

import math

from clay import MOSS, SLATE, SOOT, TERRACOTTA
from house.joinery import BRICK, bricks
from house.stage import (
    BRASS,
    CELADON,
    COBALT,
    CREAM,
    GLAZES,
    HONEY,
    IRON,
    LINEN,
    OAK,
    OXBLOOD,
    PINE,
    WALNUT,
    Clay,
    Stage,
    chance,
    shaded,
    steps,
    varied,
)
from house.wares import candle, glazed_row, jug, plate
from studio import Point

SKIN, LEATHER, TEAL = (0.74, 0.43, 0.28), (0.3, 0.12, 0.05), (0.1, 0.27, 0.3)


def hearth(stage: Stage) -> None:
    """A brick fireplace with a low fire, under a chimney breast that tapers to the ceiling."""
    walls, clay = stage.walls, stage.clay
    for side in (-1, 1):
        walls.plank((0.4, 1.3, 0.55), (side * 0.7, 0.65, 0.27), shaded(BRICK, 0.4))
        bricks(walls, 0.4, 1.3, (side * 0.7, 0, 0.545))
        for face in (-1, 1):
            with stage.at((side * 0.7 + face * 0.2, 0, 0.27), face * 90):
                bricks(walls, 0.55, 1.3, (0, 0, 0))
    walls.plank((1.1, 1.3, 0.06), (0, 0.65, 0.04), (0.07, 0.04, 0.03))
    for angle in steps(-42, 42, 8):
        x, y = 0.72 * math.sin(math.radians(angle)), 0.42 + 0.72 * math.cos(math.radians(angle))
        clay.plank((0.125, 0.24, 0.2), (x, y, 0.49), varied(BRICK, 0.3), (0, 0, -angle))
    walls.plank((1.1, 0.24, 0.1), (0, 1.2, 0.48), shaded(BRICK, 0.5))
    clay.slab((2.05, 0.13, 0.72), (0, 1.36, 0.35), WALNUT)
    with stage.at((0, 1.4, 0.42), pitch=-4):
        walls.plank((1.5, 2.3, 0.6), (0, 1.15, -0.3), (0.62, 0.52, 0.4))
        bricks(walls, 0.9, 0.6, (0.25, 1.25, 0), True)
        portrait(stage, (0, 0.75, 0))
    clay.slab((2, 0.07, 1), (0, 0.02, 0.5), (0.25, 0.23, 0.22))
    for x, yaw in ((-0.1, 25), (0.1, -30), (0, 85)):
        with stage.at((x, 0.12 + abs(yaw) / 900, 0.33), yaw):
            clay.rod((-0.26, 0, 0), (0.26, 0.02, 0), 0.055, (0.05, 0.025, 0.015))
    for _ in range(9):
        stage.glow.bead(
            0.04, (chance.uniform(-0.28, 0.28), 0.07, chance.uniform(0.3, 0.55)), varied((0.7, 0.1, 0.01), 0.5)
        )
    for x, z, height, phase in (
        (-0.15, 0.32, 0.3, 0.9),
        (0, 0.28, 0.46, 0.7),
        (0.15, 0.33, 0.32, 1),
        (0.03, 0.42, 0.22, 0.2),
    ):
        stage.flame((x, 0.16, z), height, phase)
    stage.point((0, 0.55, 0.62), 100000, "#ff9448", 0.14)
    candle(stage, (-0.78, 1.425, 0.58), 0, 0.2)
    candle(stage, (0.72, 1.425, 0.6), 13000)
    jug(stage.glaze, (-0.5, 1.425, 0.56), 0.28, COBALT)
    for i in range(6):
        x, y = 1.12 + 0.15 * (i % 3) + 0.07 * (i // 3), 0.08 + 0.135 * (i // 3)
        clay.rod((x, y, 0.05), (x, y, chance.uniform(0.45, 0.55)), 0.075, lambda it: PINE if it.z > 0.3 else WALNUT, 7)
    stage.solid((1.85, 2.4, 0.62), (0, 0, 0.3))


def portrait(stage: Stage, at: Point) -> None:
    """The potter in relief, with her bun and her spectacles."""
    with stage.at(at):
        clay = stage.clay
        clay.ball((0.3, 0.3, 0.02), (0, 0, 0.01), TEAL, detail=8)
        clay.hoop(0.3, (0, 0, 0.02), 0.035, BRASS)
        clay.ball((0.18, 0.12, 0.03), (0, -0.17, 0.025), OXBLOOD, detail=6)
        clay.ball((0.115, 0.1, 0.03), (0, 0.07, 0.03), LINEN, detail=6)
        clay.ball((0.055, 0.05, 0.03), (0, 0.19, 0.03), LINEN, detail=5)
        clay.ball((0.09, 0.1, 0.04), (0, 0.02, 0.04), SKIN, detail=6)
        clay.roll([(-0.03, -0.025, 0.075), (0, -0.04, 0.077), (0.03, -0.025, 0.075)], (0.005, 0.005), OXBLOOD, 3, 4)
        for side in (-1, 1):
            clay.hoop(0.028, (side * 0.036, 0.035, 0.08), 0.005, IRON)


def picture(stage: Stage, size: Point, at: Point, tilt: float = 0) -> None:
    """A framed landscape in flat clay."""
    half, high = size[0] / 2, size[1] / 2
    with stage.at(at, roll=tilt):
        stage.clay.plank((size[0] + 0.1, size[1] + 0.1, 0.04), (0, 0, 0.02), chance.choice((BRASS, OAK, WALNUT)))
        stage.clay.pat((*size, 0.006), (0, 0, 0.044), chance.choice(((0.3, 0.48, 0.6), (0.7, 0.45, 0.25))))
        crest = [(x, high * (0.25 * math.sin(x / half * 2.5 + at[0]) - 0.15)) for x in steps(half, -half, 6)]
        stage.clay.cutout([(-half, -high), (half, -high), *crest], 0.055, MOSS)
        stage.clay.disc(min(half, high) * 0.25, (half * 0.4, high * 0.5, 0.055), CREAM)


def dresser(stage: Stage) -> None:
    """A painted dresser, with the best plates on show."""
    clay = stage.clay
    clay.slab((1.6, 0.85, 0.48), (0, 0.45, 0.25), TEAL)
    clay.plank((1.72, 0.06, 0.56), (0, 0.9, 0.28), PINE)
    clay.plank((1.56, 1.4, 0.04), (0, 1.6, 0.03), shaded(TEAL, 0.6))
    clay.plank((1.78, 0.12, 0.34), (0, 2.3, 0.17), TEAL)
    for side in (-1, 1):
        clay.plank((0.06, 1.36, 0.26), (side * 0.78, 1.6, 0.14), TEAL)
        for y, height in ((0.74, 0.17), (0.36, 0.5)):
            clay.pat((0.68, height, 0.025), (side * 0.38, y, 0.49), shaded(TEAL, 1.3))
            clay.bead(0.028, (side * (0.38 if y > 0.5 else 0.12), y, 0.53), BRASS)
    for row, y in enumerate((1.42, 1.86)):
        clay.plank((1.52, 0.04, 0.22), (0, y - 0.02, 0.14), PINE)
        for i, x in enumerate(steps(-0.54, 0.54, 3)):
            plate(stage.glaze, (x, y + 0.16, 0.08), 0.165, GLAZES[(i + row * 2) % 4])
    glazed_row(stage, 1.1, (0.2, 0.93, 0.3), 3, 0.34)
    candle(stage, (-0.6, 0.93, 0.44), 14000, 0.22)
    stage.solid((1.7, 2.3, 0.54), (0, 0, 0.27))


def chair(stage: Stage, cushion: Point) -> None:
    """A stick-back chair."""
    clay = stage.clay
    clay.slab((0.48, 0.05, 0.46), (0, 0.44, 0), OAK, segments=1)
    clay.ball((0.21, 0.05, 0.2), (0, 0.49, 0.01), cushion, detail=6)
    for x in (-1, 1):
        for z in (-1, 1):
            clay.rod((x * 0.24, 0, z * 0.23), (x * 0.17, 0.44, z * 0.16), 0.023, OAK, 5)
    for stick in steps(-0.18, 0.18, 4):
        clay.rod((stick, 0.45, -0.2), (stick * 1.25, 1, -0.3), 0.014, OAK, 5)
    clay.roll([(-0.29, 0.99, -0.27), (0, 1.03, -0.31), (0.29, 0.99, -0.27)], (0.03, 0.045, 0.03), OAK, 4, 6)
    stage.solid((0.5, 0.9, 0.5))


def cat(stage: Stage) -> None:
    """A ginger cat, asleep and breathing."""
    fur, ginger = Clay(), (0.72, 0.3, 0.07)
    fur.ball((0.22, 0.11, 0.16), (0, 0.1, 0), lambda it: shaded(ginger, 0.8 + 0.3 * math.sin(it.x * 45)), detail=10)
    fur.ball((0.09, 0.075, 0.08), (0.15, 0.1, 0.12), ginger, detail=7)
    fur.ball((0.04, 0.026, 0.03), (0.15, 0.075, 0.185), CREAM, detail=4)
    for side in (-1, 1):
        fur.roll([(0.15 + side * 0.045, 0.14, 0.11), (0.15 + side * 0.07, 0.215, 0.11)], (0.035, 0.003), ginger, 1, 5)
        fur.rod((0.15 + side * 0.02, 0.11, 0.197), (0.15 + side * 0.056, 0.116, 0.182), 0.004, SOOT, 4)
    tail = [(-0.19, 0.05, 0), (-0.2, 0.04, 0.14), (-0.06, 0.035, 0.2), (0.07, 0.035, 0.21)]
    fur.roll(tail, (0.035, 0.035, 0.03, 0.015), lambda it: CREAM if it.x > 0 else ginger, 7, 6)
    stage.moving[stage.put("cat", fur, Swaying="shift: (0, 0.008, 0), seconds: 3.5")] = 60


def clock(stage: Stage) -> None:
    """A wall clock, whose pendulum swings."""
    clay = stage.clay
    clay.slab((0.42, 0.46, 0.16), (0, 0, 0.08), WALNUT, segments=1)
    for side in (-1, 1):
        clay.plank((0.36, 0.05, 0.22), (side * 0.135, 0.28, 0.1), OXBLOOD, (0, 0, -side * 32))
    clay.ball((0.16, 0.16, 0.015), (0, 0, 0.16), CREAM, detail=8)
    clay.hoop(0.165, (0, 0, 0.165), 0.014, BRASS)
    for tip in ((0.07, 0.11), (-0.08, 0.03)):
        clay.rod((0, 0, 0.182), (*tip, 0.18), 0.008, IRON, 4)
    pendulum = Clay()
    pendulum.rod((0, 0, 0), (0, -0.6, 0), 0.008, BRASS, 5)
    pendulum.ball((0.07, 0.07, 0.02), (0, -0.62, 0), BRASS, detail=6)
    stage.moving[stage.put("pendulum", pendulum, (0, -0.15, 0.08), Swaying="turn: (0, 0, 0.2), seconds: 2")] = 40


def coat(stage: Stage, at: Point, length: float, colour: Point) -> None:
    """A garment that hangs in folds from a peg."""

    def surface(x: float, y: float) -> Point:
        spread = min(0.15 + math.sqrt(-y / length) * 1.1, 1)
        bulge = (0.11 + 0.025 * math.cos(x * 55)) * math.sqrt(max(1 - (x / 0.22) ** 2, 0))
        return (at[0] + x * spread, at[1] + y + 0.03 * math.sin(x * 20) * y, at[2] + bulge * spread)

    def fold(x: float, _: float) -> Point:
        return shaded(colour, 0.85 + 0.2 * math.cos(x * 55))

    stage.clay.sheet(steps(-0.22, 0.22, 12), steps(-length, 0, 5), surface, fold)
    stage.clay.rod(at, (at[0], at[1] + 0.04, at[2] + 0.13), 0.018, PINE, 5)


def hat(lump: Clay, at: Point, degrees: Point = (0, 0, 0)) -> None:
    """A straw hat with a red band."""
    profile = (
        (0, 0),
        (0.23, -0.01),
        (0.22, 0.01),
        (0.115, 0.025),
        (0.11, 0.06),
        (0.105, 0.07),
        (0.08, 0.12),
        (0, 0.13),
    )
    lump.lathe(profile, at, lambda it: OXBLOOD if 0.02 < it.y < 0.065 else (0.7, 0.52, 0.22), 12, degrees)


def boots(stage: Stage, colour: Point) -> None:
    for side in (-1, 1):
        with stage.at((side * 0.09, 0, 0), side * 10):
            stage.glaze.lathe(((0.055, 0), (0.05, 0.14), (0.066, 0.34), (0.055, 0.34), (0, 0.15)), (0, 0, 0), colour, 8)
            stage.glaze.ball((0.06, 0.052, 0.125), (0, 0.045, 0.06), colour, detail=5)


def suitcase(lump: Clay, size: Point, at: Point, colour: Point, yaw: float = 0) -> None:
    """A strapped case that lies flat, with its handle towards +Z."""
    across, ahead = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
    x, y, z = at[0], at[1] + size[1] / 2, at[2]
    lump.plank(size, (x, y, z), colour, (0, yaw, 0))
    for side in (-0.3 * size[0], 0.3 * size[0]):
        lump.plank(
            (0.05, size[1] + 0.014, size[2] + 0.02), (x + side * across, y, z - side * ahead), WALNUT, (0, yaw, 0)
        )
    handle = [(side, size[2] / 2 + out) for side, out in ((-0.07, 0), (0, 0.04), (0.07, 0))]
    points = [(x + side * across + out * ahead, y, z - side * ahead + out * across) for side, out in handle]
    lump.roll(points, (0.013, 0.013), BRASS, 3, 5)


def books(lump: Clay, at: Point, count: int) -> None:
    """An untidy pile."""
    for i in range(count):
        size, turn = (chance.uniform(0.22, 0.3), 0.05, 0.19), (0, chance.uniform(-25, 25), 0)
        lump.plank(
            size, (at[0], at[1] + 0.025 + 0.05 * i, at[2]), chance.choice((SLATE, TERRACOTTA, MOSS, HONEY)), turn
        )


def herbs(stage: Stage, at: Point) -> None:
    """A bunch hung up to dry, from a point."""
    colour = chance.choice((MOSS, (0.3, 0.22, 0.42), (0.5, 0.4, 0.12)))
    with stage.at(at):
        stage.clay.rod((0, 0, 0), (0, -0.22, 0), 0.008, LINEN, 4)
        for turn in steps(0, math.tau, 4)[:-1]:
            tip = (0.09 * math.cos(turn), -chance.uniform(0.48, 0.62), 0.09 * math.sin(turn))
            stage.clay.roll([(0, -0.17, 0), tip], (0.008, 0.02, 0.05, 0.008), varied(colour), 3, 5)


def plant(stage: Stage, at: Point, height: float) -> None:
    """A geranium in a glazed pot."""
    with stage.at(at, scale=height):
        stage.glaze.lathe(((0.16, 0), (0.24, 0.36), (0.2, 0.37), (0, 0.3)), (0, 0, 0), CELADON, 9)
        for i in range(7):
            with stage.at((0, 0.3, 0), i * 137, 0, 12 + i * 7):
                stage.clay.roll([(0, 0, 0), (0, 0.62 - i * 0.03, 0)], (0.012, 0.015, 0.085, 0.01), varied(MOSS), 3, 5)
                if i < 3:
                    stage.clay.bead(0.075, (0, 0.66 - i * 0.04, 0), (0.75, 0.08, 0.08))
