"""The artifact's first two rooms: a drying loft in the morning sun, and a weighing room under a brick vault."""

from clay import OCHRE, SLATE, UMBER, WOOD
from house.artifact_shell import (
    FAR,
    MIDDLE,
    SIDE,
    SPAN,
    SPRING,
    Design,
    far_end,
    near_end,
    round_hole,
    tapered,
    vaulted,
)
from house.fittings import mark, spot
from house.handwork import DICE, FACING, ORIGIN, Lamp, Stage, Work, about, circle, dim, mix, spread
from house.set_pieces import (
    BRASS,
    CANDLE,
    CHALK,
    IRON,
    MOONLIGHT,
    PLANKS,
    RUST,
    TEAL,
    alcove,
    courses,
    door,
    lantern,
    light_shaft,
    pierced,
    plate,
    sack,
    surround,
    ware,
    whorl,
)
from studio import Point

RIDGE, ROSE = 7.6, 4
GREENWARE = ((0.72, 0.66, 0.55), (0.6, 0.55, 0.48), (0.75, 0.42, 0.26), (0.8, 0.72, 0.58), (0.62, 0.26, 0.14))
BOARDS, TIMBER = ((0.34, 0.36, 0.33), (0.4, 0.4, 0.34), (0.28, 0.31, 0.3)), (0.26, 0.14, 0.07)
PLUMS, SANDS = ((0.2, 0.1, 0.13), (0.26, 0.13, 0.14), (0.15, 0.08, 0.12)), ((0.62, 0.47, 0.27), (0.52, 0.38, 0.22))
OXIDES, HESSIAN = ((0.75, 0.12, 0.04), (0.9, 0.6, 0.05), (0.08, 0.5, 0.35), CHALK), (0.55, 0.4, 0.22)


def loft_floor(stage: Stage) -> None:
    with stage.at(ORIGIN, (0, 0, 90)):
        courses(
            stage.clay, pierced(SIDE), (-SPAN, SPAN), (2.4, 0.42, 0.02), [mix(plank, CHALK, 0.12) for plank in PLANKS]
        )
    for _ in range(16):
        at, radius = (DICE.choice((-1, 1)) * DICE.uniform(1.6, 3.2), about(3.9), 0.003), DICE.uniform(0.1, 0.2)
        stage.fine.turn(((radius, 0), (radius * 0.82, 0)), at, (0.66, 0.56, 0.42), 10, FACING)


def racks(stage: Stage) -> None:
    """Pots dry here in rows, each board with one shape."""
    clay = stage.clay
    with stage.at((0, 0, -0.62)):
        courses(clay, pierced(SIDE), (0, 4.7), (3, 0.52, 0.02), [dim(board, 0.55) for board in BOARDS])
    for x in spread(-4.2, 4.2, 5):
        clay.box((0.16, 4.5, 0.6), (x, 2.3, -0.3), TIMBER)
    for y, high in ((0.25, 0.85), (1.4, 0.58), (2.35, 0.5), (3.3, 0.62)):
        clay.box((8.6, 0.07, 0.6), (0, y - 0.035, -0.31), PLANKS[2])
        for bay in spread(-3.15, 3.15, 4):
            shape, colour = (
                DICE.choice(("jar", "bottle", "jug", "planter")[: 3 if high > 0.6 else 4]),
                DICE.choice(GREENWARE),
            )
            for x in (-0.45, 0.45) if high > 0.6 else (-0.62, 0, 0.62):
                ware(clay, shape, (bay + x + about(0.05), y, -0.33), high * DICE.uniform(0.82, 1), colour, sides=8)


def truss(stage: Stage) -> None:
    clay = stage.clay
    clay.beam((-SPAN, 4.78, 0), (SPAN, 4.78, 0), (0.28, 0.22), TIMBER)
    clay.beam((0, 4.8, 0), (0, RIDGE - 0.2, 0), (0.2, 0.18), TIMBER)
    for side in (-1, 1):
        clay.beam((side * SPAN, SPRING - 0.1, 0), (0, RIDGE - 0.15, 0), (0.26, 0.2), TIMBER)
        clay.beam((0, 5, 0), (side * 1.7, 6.05, 0), (0.15, 0.14), TIMBER)
    for x in (-0.45, 0.4):
        drop = DICE.uniform(0.1, 0.3)
        stage.fine.cord([(x, 4.7, 0), (x, 4.55 - drop, 0)], 0.008, CHALK)
        ware(clay, "jug", (x, 4.27 - drop, 0), 0.32, DICE.choice(GREENWARE), sides=7)


def rose_window(stage: Stage) -> None:
    courses(stage.clay, tapered(round_hole(ROSE, 1.4), RIDGE, 1), (0, RIDGE), (2.6, 0.27, 0.025), BOARDS)
    stage.clay.hoop((1.42, 0.2), (0, ROSE, -0.05), TIMBER, FACING, 24)
    stage.clay.hoop((0.5, 0.06), (0, ROSE, -0.05), TIMBER, FACING)
    for cos, sin in circle(8, 0.39):
        stage.clay.cord([(0.5 * cos, ROSE + 0.5 * sin, -0.05), (1.4 * cos, ROSE + 1.4 * sin, -0.05)], 0.05, TIMBER)
    stage.glow.oval(
        (1.7, 1.7), (0, ROSE, -0.25), lambda at: mix((1, 0.85, 0.5), (0.75, 0.38, 0.1), at.length), sides=16
    )
    stage.lamps.append(Lamp((0.8, ROSE + 4.7, -5.5), 2.8e7, "#ffdca0", target=(0, ROSE, 0), cone=32))
    light_shaft(stage.shaft, (0, ROSE, 0), (-0.55, 0.7, 3.85), (1.3, 1.6), (0.16, 0.1, 0.035))
    for side in (-1, 1):
        stage.clay.beam((side * 1.8, 0, 0), (side * 1.8, 4.7, 0), (0.2, 0.14), TIMBER)
        for x, y, radius in ((2.6, 1.3, 0.42), (2.75, 2.3, 0.34), (2.5, 3.2, 0.4)):
            plate(stage.clay, (side * x, y, 0.01), radius, DICE.choice(GREENWARE), GREENWARE[4])


def hoist_door(stage: Stage) -> None:
    courses(stage.clay, tapered(pierced(SPAN), RIDGE, 1), (0, RIDGE), (2.6, 0.4, 0.025), BOARDS)
    with stage.at(ORIGIN, scale=1.2):
        door(stage, RUST, [TIMBER, WOOD])
    stage.clay.hoop((0.4, 0.06), (0, 3.9, 0.08), WOOD, FACING)
    stage.clay.star((0.4, 0.06), 6, (0, 3.9, 0.08), TIMBER, rise=0.05)
    for side in (-1, 1):
        stage.clay.box((1.7, 0.1, 0.08), (side * 2.35, 2.5, 0.03), TIMBER)
        for i, x in enumerate(spread(1.75, 2.95, 4)):
            drop = DICE.uniform(0.5, 1)
            stage.clay.cord([(side * x, 2.5, 0.06), (side * x, 2.5 - drop, 0.06)], 0.025, PLANKS[2])
            if i % 2:
                stage.clay.hoop((0.14, 0.02), (side * x, 2.38 - drop, 0.05), IRON, FACING, 10)
            else:
                stage.clay.blob((0.13, 0.22, 0.03), (side * x, 2.4 - drop, 0.05), PLANKS[2], 4)
    lantern(stage, (1.15, 2.9, 0.5), 6e4, 1.6)


def loft(stage: Stage) -> None:
    for side in (-1, 1):
        with stage.at((side * SPAN, SPRING, MIDDLE), (50.3, -side * 90, 0)):
            courses(stage.clay, pierced(4.4), (-0.3, 5.1), (2.2, 0.45, 0.03), PLANKS)
            for y in (1.6, 3.4):
                stage.clay.box((8.7, 0.16, 0.16), (0, y, 0.08), TIMBER)
            stage.sky.panel((side * 0.9 - 0.7, side * 0.9 + 0.7), (1.7, 3.3), 0.02, (0.35, 0.6, 1))
            for x in (-0.7, 0, 0.7):
                stage.clay.box((0.08, 1.7, 0.08), (side * 0.9 + x, 2.5, 0.05), TIMBER)
            stage.lamps.append(Lamp((side * 0.9, 2.5, 0.35), 7e5, MOONLIGHT, target=(side * 0.9, 2.7, 3), cone=120))
    for side in (-1, 1):
        lantern(stage, (side * 0.9, 3.85, side * 1.35 - 1.05), 1.9e5, 0.6)
    for z in (-2.4, 0.3, 3.6):
        with stage.at((0, 0, z)):
            truss(stage)
    with far_end(stage):
        rose_window(stage)
    with near_end(stage):
        hoist_door(stage)


def loft_life(x: float) -> None:
    spot("loft dust", (x - 0.3, 2.2, -2.3), (40, 0, 0), Dust="half_size: (1, 0.8, 2.4), count: 40")


def quarry_floor(stage: Stage) -> None:
    for i in range(-7, 8):
        for j in range(-8, 9):
            if (i + j) % 2 == 0:
                colour = SANDS[j // 2 % 2] if i % 2 else (0.3, 0.15, 0.13)
                stage.clay.pad((0.792, 0.792, 0.02), (i * 0.56, j * 0.56, 0), colour, (0, 0, 45))


def stores(stage: Stage) -> None:
    """Sacks of oxide stand in bays over a run of drawers."""
    clay, bays = stage.clay, [(x, 1, 1.5, 2.75) for x in (-2.75, 0, 2.75)]
    courses(clay, pierced(SIDE, bays), (1.5, 4.7), (0.7, 0.32, 0.035), PLUMS)
    clay.box((8.6, 0.1, 0.8), (0, 1.47, -0.36), WOOD)
    for x in spread(-4.02, 4.02, 13):
        for y in (0.44, 0.83, 1.22):
            clay.pad((0.67, 0.4, 0.04), (x, y, -0.01 + about(0.01)), mix(TEAL, SLATE, DICE.random()))
            stage.fine.star((0.05, 0.05), 3, (x, y - 0.05, 0.003), BRASS, rise=0.04)
            stage.fine.panel((x - 0.1, x + 0.1), (y + 0.04, y + 0.11), 0.004, CHALK)
    for i, bay in enumerate(bays):
        surround(clay, bay, 0.3, SANDS)
        alcove(clay, bay, 0.8, (0.6, 0.42, 0.25))
        sack(clay, (bay[0] - 0.5, 1.52, -0.4), 0.95, HESSIAN, OXIDES[i])
        sack(
            clay, (bay[0] + 0.45, 1.52, -0.4), 0.75 + 0.3 * (i % 2), dim(HESSIAN, 0.8), None if i % 2 else OXIDES[3 - i]
        )
        clay.box((2.1, 0.05, 0.4), (bay[0], 2.75, -0.6), WOOD)
        for x in (-0.55, 0, 0.55):
            ware(clay, "bottle" if x else "jar", (bay[0] + x, 2.77, -0.58), 0.48, DICE.choice(OXIDES), sides=7)
    for x in (-2.75, 0, 2.75):
        stage.glow.blob((0.07, 0.09, 0.07), (x, 3.66, -0.15), (1, 0.65, 0.25), 3)
        stage.lamps.append(Lamp((x, 3.45, -0.05), 3.6e4, CANDLE))


def weight(lump: Work, at: Point, height: float) -> None:
    profile = ((0.4, 0), (0.42, 0.56), (0.34, 0.64), (0.11, 0.68), (0.2, 0.86), (0.14, 0.98), (0, 1))
    with lump.at(at, scale=height):
        lump.turn(profile, ORIGIN, BRASS, 10)


def great_scale(stage: Stage) -> None:
    """The dial is the head of a weighing machine, between two bays of weights."""
    bays = [(x, 0.8, 0.9, 2.7) for x in (-2.35, 2.35)]
    courses(stage.clay, tapered(pierced(SPAN, bays), 7.6), (0, 7.7), (0.8, 0.36, 0.035), PLUMS)
    body = (
        (0, 1.1),
        (0.35, 1.05),
        (0.6, 0.5),
        (1.6, 0.36),
        (2, 0.75),
        (2.55, 0.95),
        (3.1, 0.78),
        (3.5, 0.25),
        (3.9, 0),
    )
    stage.glaze.grid([[(half * x, y, 0.04 - 0.04 * abs(x) ** 4) for x in (-1, -0.8, 0.8, 1)] for y, half in body], TEAL)
    for side in (-1, 1):
        stage.glaze.cord([(side * half, y, 0.02) for y, half in body], 0.04, BRASS, 20)
    whorl(stage.glaze, (0, 1.1, 0.04), 0.28, BRASS, 0.022)
    for bay in bays:
        surround(stage.clay, bay, 0.3, SANDS)
        alcove(stage.clay, bay, 1.1, (0.15, 0.4, 0.36))
        weight(stage.glaze, (bay[0], 0.9, -0.6), 1.25)
        weight(stage.glaze, (bay[0] - 0.55, 0.9, -0.2), 0.45)
        weight(stage.glaze, (bay[0] + 0.58, 0.9, -0.2), 0.32)
        lantern(stage, (bay[0], 2.9, -0.2), 4e4, 0.35)
    stage.lamps.append(Lamp((0, 4.4, 2.8), 9e5, "#ffe2b0", target=(0, 0.9, 1), cone=70))


def weighing_room(stage: Stage) -> None:
    with vaulted(stage.clay, 3.2):
        courses(stage.clay, pierced(4.4), (-6, 6), (1, 0.5, 0.04), PLUMS)
        for x in (-1.4, 1.4, 4.1, -4.1):
            for y in spread(-5.65, 5.65, 17):
                stage.clay.pad((0.45, 0.71, 0.16), (x, y, 0.16), DICE.choice(SANDS))
    with far_end(stage):
        great_scale(stage)
    with near_end(stage):
        courses(stage.clay, tapered(pierced(SPAN), 7.6), (0, 7.7), (0.9, 0.42, 0.035), PLUMS)
        door(stage, TEAL, SANDS)
        for side in (-1, 1):
            stage.clay.box((1.5, 1.1, 0.06), (side * 2.3, 2, 0.02), WOOD)
            stage.clay.panel((side * 2.3 - 0.66, side * 2.3 + 0.66), (1.54, 2.46), 0.065, (0.03, 0.05, 0.05))
            for i in range(18):
                x, y = side * 2.3 - 0.52 + i % 9 * 0.11 + i % 9 // 5 * 0.1, 2.2 - i // 9 * 0.4
                stage.fine.pad((0.025, 0.26, 0.003), (x, y, 0.072), CHALK, (0, 0, about(9)))
        lantern(stage, (0, 3.3, 0.7), 9e4, 4)
    stage.clay.cord([(0, 6.2, -2.6), (0, 7.7, -2.6)], 0.05, IRON)
    stage.lamps.append(Lamp((0, 5.4, -0.6), 1.6e5, "#8fb8ff", 0.4))


def balance(x: float) -> None:
    """A great balance hangs in the vault, and never settles."""
    pivot, beam = (x, 6.1, FAR + 1.9), Work(is_soft=True)
    beam.roll([(-2, -0.05, 0), (-1, 0.1, 0), ORIGIN, (1, 0.1, 0), (2, -0.05, 0)], (0.04, 0.13, 0.04), BRASS, 12, 7)
    beam.blob((0.24, 0.24, 0.15), ORIGIN, BRASS)
    beam.spike(ORIGIN, (0, -1, 0), 0.08, BRASS)
    root = mark(beam.finish("balance", pivot), Swaying="turn: (0, 0, 0.05), seconds: 6")
    for side in (-1, 1):
        pan = Work(is_soft=True)
        pan.turn(((0, -1.3), (0.45, -1.22), (0.68, -1.05), (0, -1.15)), ORIGIN, BRASS, 12)
        for cos, sin in circle(3, 0.5):
            pan.cord([ORIGIN, (0.66 * cos, -1.06, 0.66 * sin)], 0.014, OCHRE)
        if side < 0:
            sack(pan, (0, -1.15, 0), 0.8, HESSIAN)
        else:
            weight(pan, (0, -1.15, 0), 0.65)
        mark(pan.finish(f"pan {side}", (x + side * 2, 6.05, pivot[2])), root, Swaying="turn: (0, 0, -0.05), seconds: 6")


LOFT = Design(loft_floor, racks, loft, TIMBER, "#ffe2b8", life=loft_life)
WEIGHING_ROOM = Design(quarry_floor, stores, weighing_room, UMBER, "#ffd9a8", life=balance)
