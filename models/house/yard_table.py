"""The goose's table, with its basket, apples and snails. It is seen from close by, and so is lit in real time."""

import math

import bpy
from mathutils import Vector

from clay import MOSS, OCHRE, SOOT, TO_BLENDER, UMBER, WOOD, Lump
from house.fittings import mark
from house.handwork import LYING, ORIGIN, Work, about, circle, dim, mix, spread
from house.set_pieces import CHALK, PLANKS, STRAW, TEAL
from house.yard_plants import WHITE, bloom, greenery
from studio import Point

TABLE, TOP = (0, 0, -24.5), 0.8
BODY = {"RigidBody": "Dynamic", "Solid": "Box", "Mass": "0.15", "TransformInterpolation": ""}
SLUG = (0.85, 0.74, 0.45)


def cloth(lump: Work) -> None:
    """Lays a gingham square under the basket."""
    with lump.at((0.42, TOP + 0.002, -0.07), (-90, 14, 0)):
        for i in range(9):
            for j in range(9):
                check = mix(CHALK, (0.08, 0.25, 0.6), (i % 2 + j % 2) / 2)
                lump.panel((i * 0.058 - 0.26, i * 0.058 - 0.202), (j * 0.058 - 0.26, j * 0.058 - 0.202), 0, check)


def grain(lump: Work, z: float, colour: Point) -> None:
    """Scores a plank with grain, a knot and nails."""
    for _ in range(5):
        left, along, length = about(0.4) - 0.25, z + about(0.07), 0.4 + about(0.15)
        line = [
            (left + length * share, along + 0.006 * math.sin(share * 7 + left * 9), math.sin(share * math.pi))
            for share in spread(0.03, 0.97, 6)
        ]
        lump.grid(
            [[(x, TOP + 0.0008, at + edge * wide) for x, at, wide in line] for edge in (0.002, -0.002)],
            dim(colour, 0.6),
        )
    lump.oval((0.022, 0.012), (about(0.5), TOP + 0.0012, z + about(0.04)), dim(colour, 0.45), LYING)
    for x in (-0.68, 0.68):
        for side in (-0.045, 0.045):
            lump.oval((0.008, 0.008), (x, TOP + 0.001, z + side), (0.1, 0.1, 0.12), LYING, 6)


def table() -> None:
    """The trimmings are a node apart, so that the collider's top is the planks'."""
    lump, trimmings = Work(), Work()
    for i, z in enumerate(spread(-0.38, 0.38, 5)):
        colour = mix(PLANKS[i % 3], (0.5, 0.46, 0.38), 0.5)
        with lump.bent(lambda point: (point.x, min(point.y, TOP), point.z)):
            lump.slab((1.5, 0.07, 0.19), (0, TOP - 0.03, z), colour)
        grain(trimmings, z, colour)
    lump.box((1.36, 0.12, 0.82), (0, 0.68, 0), TEAL)
    leg = ((0.03, 0), (0.05, 0.1), (0.03, 0.16), (0.06, 0.45), (0.035, 0.52), (0.06, 0.56), (0.06, 0.7))
    for cos, sin in circle(4, math.pi / 4):
        lump.turn(leg, (0.9 * cos, 0, 0.52 * sin), TEAL, 8)
    cloth(trimmings)
    for x, z in ((-0.62, 0.36), (-0.6, 0.33), (0.55, 0.35), (-0.3, -0.38), (0.02, -0.02), (0.6, 0.3)):
        with trimmings.bent(lambda point: (point.x, TOP + 0.002 + (point.y - TOP) * 0.3, point.z)):
            trimmings.leaf((x, TOP, z), (0.01, 1, 0), 0.075, greenery())
    for x, z in ((-0.56, 0.38), (0.5, 0.31), (-0.36, -0.36)):
        bloom(trimmings, (x, TOP + 0.004, z), (0.01, 1, 0), 0.02, WHITE)
    root = mark(lump.finish("table", TABLE), Solid="Box", Interactable='prompt: "Sort the apples", enabled: false')
    mark(trimmings.finish("table trimmings", TABLE), root, Opacity="Air")


def basket(at: Point) -> None:
    """Its plain coils are solid, and the wicker round them is not."""
    lump, wicker = Lump(), Work(is_soft=True)
    lump.roll([ORIGIN, (0, 0.015, 0)], (0.17, 0.17), WOOD, 1)
    for row in range(4):
        radius, y = 0.16 + 0.006 * row, 0.025 + 0.03 * row
        ring = [(radius * cos, y, radius * sin) for cos, sin in [*circle(12), (1, 0)]]
        lump.roll(ring, (0.018, 0.018), STRAW if row % 2 else OCHRE, 16, 7)
    for cos, sin in circle(14):
        stake = [(0.178, 0.005, 0), (0.196, 0.11, 0.01), (0.178, 0.136, 0.02), (0.158, 0.11, 0.03), (0.142, 0.02, 0.03)]
        wicker.cord([(out * cos - skew * sin, y, out * sin + skew * cos) for out, y, skew in stake], 0.006, WOOD, 6)
    for radius in (0.03, 0.07, 0.11):
        wicker.hoop((radius, 0.008), (0, 0.011, 0), OCHRE, sides=12)
    mark(wicker.finish("basket wicker", at), mark(lump.finish("basket", at), Solid="Mesh"), Opacity="Air")


def windfall(name: str, at: Point) -> None:
    lump, stalk = Work("glaze", True), Work(is_soft=True)
    profile = (
        (0, -0.031),
        (0.016, -0.036),
        (0.032, -0.024),
        (0.04, 0),
        (0.037, 0.02),
        (0.026, 0.034),
        (0.012, 0.036),
        (0, 0.028),
    )
    lump.turn(
        profile, ORIGIN, lambda point: mix((0.7, 0.04, 0.025), (0.9, 0.45, 0.05), point.x * 14 + point.y * 6 - 0.1), 12
    )
    stalk.cord([(0, 0.027, 0), (0.003, 0.048, 0)], 0.0025, UMBER)
    stalk.blob((0.017, 0.003, 0.009), (0.017, 0.042, 0), dim(MOSS, 1.5), 4, (0, 0, 12))
    mark(stalk.finish(f"stalk of {name}", at), mark(lump.finish(name, at), None, **BODY), Opacity="Air")


def feelers(root: bpy.types.Object, phase: float) -> None:
    for side in (-1, 1):
        lump, tip = Work(is_soft=True), (0.058, 0.042, side * 0.014)
        lump.roll([(0.05, 0.008, side * 0.004), (0.052, 0.028, side * 0.008), tip], (0.0035, 0.0025), SLUG, 3, 6)
        lump.blob((0.008,) * 3, tip, (1, 1, 0.95))
        lump.blob((0.0042,) * 3, (0.0625, 0.045, side * 0.014 + 0.003), SOOT, 4)
        sway = f"turn: (0.25, 0, 0.3), seconds: {1.6 + side * 0.25}, phase: {phase}"
        lump.limb(f"feeler {side} of {root.name}", root, (0.05, 0.008, side * 0.004), Swaying=sway, Opacity="Air")


def snail(name: str, at: Point, shell: Point, phase: float) -> None:
    """Its head is towards +X."""
    lump = Work("glaze", True)
    lump.roll(
        [(-0.05, -0.033, 0), (0, -0.026, 0), (0.035, -0.022, 0), (0.05, 0.003, 0)],
        (0.003, 0.012, 0.014, 0.01),
        SLUG,
        9,
        8,
    )
    lump.blob((0.013, 0.012, 0.013), (0.05, 0.004, 0), SLUG)
    lump.blob((0.05, 0.005, 0.02), (-0.002, -0.033, 0), dim(SLUG, 0.8))
    lump.cord([(0.058, 0.003, -0.009), (0.0622, -0.001, 0), (0.058, 0.003, 0.009)], 0.0012, UMBER, 4)
    lump.ball((0.031, 0.031, 0.02), (-0.005, 0.005, 0), shell)
    for side in (-1, 1):
        coil = [(turn, 0.002 + 0.0285 * turn / 14) for turn in spread(0, 14, 22)]
        points = [
            (
                -0.005 + out * math.cos(turn),
                0.005 + out * math.sin(turn),
                side * 0.02 * math.sqrt(1 - (out / 0.031) ** 2),
            )
            for turn, out in coil
        ]
        lump.roll(points, (0.0028, 0.0036), CHALK, 30, 5)
    root = mark(lump.finish(name), None, **BODY)
    feelers(root, phase)
    root.location = TO_BLENDER @ Vector(at)


def windfalls() -> None:
    x, _, z = TABLE
    table()
    basket((x + 0.45, TOP, z - 0.1))
    for i, (across, along) in enumerate(((-0.45, 0.18), (-0.15, -0.2), (0.08, 0.2))):
        windfall(f"apple {i}", (x + across, 0.85, z + along))
    snail("snail 0", (x - 0.5, 0.85, z - 0.22), (0.05, 0.35, 0.45), 0)
    snail("snail 1", (x - 0.18, 0.85, z + 0.2), (0.33, 0.14, 0.55), 0.4)
