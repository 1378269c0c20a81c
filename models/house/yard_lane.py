"""The gate, and the lane's five obstacles. Each is exact hidden boxes under its dressing, and pale where hands go."""

import bpy

from clay import OCHRE, UMBER, WOOD
from house.fittings import mark, spot
from house.handwork import DICE, LYING, ORIGIN, Firing, Stage, Work, about, barrier, dim, mix, spread
from house.set_pieces import (
    BRICKS,
    CHALK,
    COBALT,
    PLANKS,
    RUST,
    STRAW,
    TEAL,
    chevrons,
    courses,
    crate,
    handprint,
    ware,
    whorl,
)
from house.yard_plants import BARK, PINK, WHITE, YELLOW, apple, clump, creeper
from studio import Point

WIDTH = 5.2
# Each box is a size and a middle.
Boxes = list[tuple[Point, Point]]


def picket(lump: Work, x: float, height: float, colour: Point) -> None:
    lump.box((0.17, height, 0.04), (x, height / 2, 0.04), colour, (0, about(5), about(2)))


def pickets(stage: Stage) -> Boxes:
    for x in spread(-2.3, 2.3, 15):
        picket(stage.clay, x, 0.95, mix((0.45, 0.65, 0.66), CHALK, DICE.random() * 0.6))
    stage.clay.box((WIDTH, 0.1, 0.05), (0, 0.32, -0.01), WOOD)
    stage.clay.box((WIDTH, 0.07, 0.16), (0, 0.965, 0), CHALK)
    for x in (-0.25, 0.25):
        handprint(stage.fine, (x, 1.006, 0.02), LYING, RUST, 0.7)
    for side in (-1, 1):
        creeper(stage.fine, [(side * 2.2, 0, 0.08), (side * 1.9, 0.5, 0.08), (side * 1.3, 0.7, 0.08)], 14, YELLOW)
    return [((WIDTH, 1, 0.16), (0, 0.5, 0))]


def bale(stage: Stage, at: Point, length: float) -> None:
    with stage.at(at):
        stage.clay.box((length - 0.02, 0.45, 0.69), ORIGIN, mix(STRAW, OCHRE, DICE.random()))
        for x in (-0.27, 0.27):
            stage.clay.box((0.025, 0.456, 0.7), (x * length, 0, 0), dim(RUST, 0.6))
        for i in range(20):
            side = 1 if i % 4 else -1
            way = (DICE.choice((-0.26, 0.26)), about(0.05), side * 0.04)
            stage.fine.spike(
                (about(length * 0.4), about(0.17), side * 0.345), way, 0.016, mix(STRAW, CHALK, about(0.6))
            )


def bales(stage: Stage) -> Boxes:
    """A cloth lies over the middle, to slide on."""
    for y, count in ((0.22, 4), (0.665, 5)):
        for i in range(count):
            bale(stage, ((i + 0.5) * WIDTH / count - WIDTH / 2, y, 0), WIDTH / count)
    drape = ((0.42, 0.4), (0.84, 0.385), (0.905, 0.33), (0.905, -0.33), (0.84, -0.385), (0.5, -0.4))
    edges = (-0.85, -0.74, -0.66, -0.2, 0.2, 0.66, 0.74, 0.85)
    for i, (left, right) in enumerate(zip(edges, edges[1:], strict=False)):
        stage.clay.grid(
            [[(x, y + (y < 0.8) * 0.05 * x, z) for x in (left, right)] for y, z in drape],
            RUST if i in (1, 5) else CHALK,
        )
    for x in (-0.2, 0.2):
        handprint(stage.fine, (x, 0.91, 0.14), LYING, RUST)
    ware(stage.glaze, "jug", (2.1, 0.89, 0), 0.36, TEAL, CHALK)
    return [((WIDTH, 0.9, 0.7), (0, 0.45, 0))]


def garden_wall(stage: Stage) -> Boxes:
    def spans(y: float) -> list[Point]:
        return [(-3, -1), (1, 3)] if 0.85 < y < 2.4 else [(-3, 3)]

    clay = stage.clay
    for yaw in (0, 180):
        with stage.at(ORIGIN, (0, yaw, 0)), stage.at((0, 0, 0.14)):
            for up in ((0, 0.85), (0.85, 2.4), (2.4, 2.7)):
                courses(clay, spans, up, (0.62, 0.3, 0.035), BRICKS)
            creeper(stage.fine, [(-2.1, 0, 0), (-1.7, 1.2, 0), (-2, 2.2, 0), (-1.1, 2.6, 0.03)], 36, WHITE)
    for x in spread(-2.62, 2.62, 8):
        clay.box((0.74, 0.12, 0.38), (x, 2.74, 0), (0.5, 0.47, 0.42))
    clay.box((2.3, 0.14, 0.36), (0, 0.88, 0), CHALK)
    clay.box((2.3, 0.2, 0.34), (0, 2.35, 0), CHALK)
    for side in (-1, 1):
        clay.box((0.18, 1.32, 0.33), (side * 0.99, 1.6, 0), CHALK)
        clay.box((0.42, 1.25, 0.04), (side * 1.3, 1.6, 0.18), TEAL, (0, 0, side * 2))
        chevrons(stage.fine, (side * 1.3, 1.6, 0.215), side * 90, 0.85)
        ware(clay, "planter", (side * 1.9, 2.8, 0), 0.3, RUST)
        clump(stage.fine, (side * 1.9, 3.12, 0), PINK, 0.2)
    jambs: Boxes = [((1.7, 2.8, 0.3), (side * 1.75, 1.4, 0)) for side in (-1, 1)]
    return [*jambs, ((1.8, 0.95, 0.3), (0, 0.475, 0)), ((1.8, 0.55, 0.3), (0, 2.525, 0))]


def trellis(stage: Stage) -> Boxes:
    """A fallen trunk has lodged across the lane, and roses have been trained above it."""
    clay = stage.clay
    trunk = [(-3, 1.53, 0), (-1, 1.5, 0), (1, 1.51, 0), (3, 1.52, 0)]
    clay.roll(trunk, (0.23, 0.2, 0.2, 0.19), lambda at: CHALK if at.y < 1.42 and abs(at.x) < 1.2 else BARK, 14, 10)
    for side in (-1, 1):
        clay.box((0.16, 3.05, 0.16), (side * 2.42, 1.52, 0), WOOD)
        for x in spread(-3, 3, 12):
            low, high = max(min(x - side * 0.65, 2.4), -2.4), max(min(x + side * 0.65, 2.4), -2.4)
            if low != high:
                ends = [(end, 2.3 + (end - x) * side, side * 0.015) for end in (low, high)]
                clay.roll(ends, (0.04, 0.04), PLANKS[2], 1, 4)
        with stage.at(ORIGIN, (0, 90 + side * 90, 0)):
            creeper(
                stage.fine,
                [(-2.3, 0.2, 0.1), (-2.2, 2, 0.1), (-1.3, 2.8, 0.08), (0.4, 2.75, 0.08), (1.6, 2.2, 0.08)],
                60,
                PINK,
            )
    clay.box((WIDTH, 0.12, 0.16), (0, 2.94, 0), WOOD)
    clay.box((0.7, 0.55, 0.04), (0, 1.95, 0.12), TEAL, (0, 0, 3))
    chevrons(stage.fine, (0, 1.94, 0.15), 183, 1.2)
    return [((WIDTH, 1.7, 0.4), (0, 2.15, 0))]


def crates(stage: Stage) -> Boxes:
    """Steps go up the far side, against one hedge."""
    clay = stage.clay
    for y, high, count in ((0, 0.95, 4), (0.95, 0.88, 5)):
        for i in range(count):
            crate(clay, (WIDTH / count - 0.02, high, 1.3), ((i + 0.5) * WIDTH / count - WIDTH / 2, y, 0), 0, (0, 180))
    clay.box((WIDTH, 1.8, 1.2), (0, 0.9, 0), UMBER)
    for i, z in enumerate(spread(0.52, -0.52, 5)):
        clay.box((WIDTH, 0.08, 0.26), (0, 1.86, z), PLANKS[i % 3] if i else CHALK)
    chevrons(stage.fine, (0, 1.32, 0.645), 0, 1.4)
    for side in (-1, 1):
        handprint(stage.fine, (side * 0.75, 1.55, 0.645), (0, 0, -side * 12), scale=1.3)
        with stage.at((side * 1.95, 0.48, 0.64)):
            stage.fine.oval((0.2, 0.18), ORIGIN, (0.8, 0.1, 0.05))
            stage.fine.oval((0.1, 0.045), (0.08, 0.2, 0.004), (0.25, 0.5, 0.12), (0, 0, 30))
    boxes: Boxes = [((WIDTH, 1.9, 1.3), (0, 0.95, 0))]
    for step in range(5):
        high, z = 1.9 * (5 - step) / 6, -0.83 - 0.36 * step
        clay.box((1.1, high - 0.05, 0.36), (1.95, high / 2 - 0.025, z), PLANKS[step % 2])
        clay.box((1.14, 0.06, 0.38), (1.95, high - 0.03, z), mix(PLANKS[2], CHALK, 0.5))
        boxes.append(((1.2, high, 0.36), (2, high / 2, z)))
    for x, z in ((-2.1, 0.1), (-1.9, -0.2), (-2.2, -0.15)):
        apple(stage.fine, (x, 1.96, z), 0.075)
    ware(stage.glaze, "bowl", (-2.05, 1.9, 0.38), 0.34, COBALT)
    return boxes


def gate() -> bpy.types.Object:
    """It sinks into the ground, and so is not baked."""
    lump = Work()
    for x in spread(-2.45, 2.45, 17):
        high = 1.9 - 0.05 * x * x
        picket(lump, x, high, mix(TEAL, (0.15, 0.5, 0.5), DICE.random()))
        lump.blob((0.09, 0.11, 0.04), (x, high + 0.08, 0.04), OCHRE, 3)
    for y in (0.35, 1.35):
        lump.box((WIDTH, 0.13, 0.06), (0, y, -0.02), UMBER)
    lump.blob((0.42, 0.42, 0.03), (0, 1.15, 0.06), CHALK, 8)
    whorl(lump, (0, 1.15, 0.085), 0.33, RUST, 0.022)
    return mark(lump.finish("gate", (0, 0, 6)), Solid="Box", Gate="travel: (0, -2.15, 0)")


def obstacles(near: Firing, far: Firing) -> None:
    """The last one is baked with the far court, whose lamps light its steps."""
    builders = ((pickets, 2), (bales, -2.5), (garden_wall, -7), (trellis, -11), (crates, -15.2))
    for number, (build, z) in enumerate(builders):
        root, stage = spot(f"fence {number}", (0, 0, z)), Stage()
        with stage.at((0, 0, z)):
            boxes = build(stage)
        (far if build is crates else near).finish(stage, f"fence {number}", root)
        for i, (size, middle) in enumerate(boxes):
            barrier(f"fence {number} solid {i}", size, (middle[0], middle[1], middle[2] + z), root)
    spot("starting line", (0, 1, 4.6), TriggerVolume="half_size: (3, 2, 0.2)")
    spot("finishing line", (0, 1, -18), TriggerVolume="half_size: (3, 2, 0.2)")
