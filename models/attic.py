"""Makes the attic and its landing, which the examples play in. They find its things by name.

    models/make attic

The attic is 8 m square, from z = -5 to its door at z = 3. The landing goes on to z = 7.
"""

import math

import bpy

from clay import BONE, MOSS, OCHRE, SLATE, SOOT, TERRACOTTA, UMBER, WOOD, Lump
from studio import Point, begin, export

PLASTER = (0.55, 0.46, 0.35)
KNEE, RIDGE = 1.7, 4.1
PITCH = math.degrees(math.atan2(RIDGE - KNEE, 4))
RAFTER = math.hypot(RIDGE - KNEE, 4)


def shell() -> None:
    room = Lump()
    room.slab((8.4, 0.2, 12.4), (0, -0.13, 1), SOOT)
    for i in range(25):
        joint = -1 + 2 * (i % 3)
        for start, end in ((-5, joint), (joint, 7)):
            room.slab((0.312, 0.04, end - start - 0.01), (-3.84 + 0.32 * i, -0.02, (start + end) / 2), WOOD)
    for side in (-1, 1):
        room.slab((0.2, KNEE + 0.2, 8.2), (side * 4.05, KNEE / 2, -1), PLASTER)
        room.slab(
            (RAFTER + 0.4, 0.1, 12.4),
            (side * 2, (KNEE + RIDGE) / 2 + 0.14, 1),
            (0.3, 0.19, 0.11),
            (0, 0, -side * PITCH),
        )
        room.slab((3.6, 4.4, 0.2), (side * 2.35, 2.1, 3), PLASTER)
        room.slab((0.2, 3.2, 4.2), (side * 2.5, 1.5, 5), PLASTER)
        room.slab((0.12, 2.2, 0.28), (side * 0.57, 1.08, 3), UMBER)
        room.slab((0.05, 0.16, 8), (side * 3.94, 0.08, -1), UMBER)
        for z in (-4.8, -3, -1, 1, 2.8):
            room.slab((RAFTER, 0.2, 0.14), (side * 2, (KNEE + RIDGE) / 2, z), UMBER, (0, 0, -side * PITCH))
            room.slab((0.14, KNEE, 0.14), (side * 3.92, KNEE / 2, z), UMBER)
    for z in (-3, -1, 1):
        room.slab((3.9, 0.16, 0.1), (0, 3, z + 0.1), UMBER)
    room.slab((1.3, 2.3, 0.19), (0, 3.25, 3), PLASTER)
    room.slab((1.4, 0.14, 0.3), (0, 2.14, 3), UMBER)
    room.slab((8.4, 4.5, 0.2), (0, 2.1, -5.05), PLASTER)
    room.slab((5.2, 4.5, 0.2), (0, 2.1, 7), PLASTER)
    ring = [(0.55 * math.cos(i * math.tau / 16), 2.75 + 0.55 * math.sin(i * math.tau / 16), -4.94) for i in range(17)]
    room.roll(ring, (0.05, 0.05), UMBER, 32)
    for turn in (0, 90):
        room.slab((1.1, 0.04, 0.05), (0, 2.75, -4.92), UMBER, (0, 0, turn))
    room.slab((1.7, 0.07, 0.85), (0, 0.815, -4.3), (0.46, 0.29, 0.15))
    for x, z in ((x, z) for x in (-0.75, 0.75) for z in (-4.62, -3.98)):
        room.slab((0.08, 0.8, 0.08), (x, 0.4, z), UMBER)
    room.roll([(0, 0.85, -4.4), (0, 0.868, -4.4)], (0.2, 0.205, 0.2), SLATE, 2)
    room.roll([(-0.7, 0.85, -4.6), (-0.7, 0.88, -4.6)], (0.09, 0.07), SLATE, 1)
    room.roll(
        [(-0.7, 0.85, -4.6), (-0.72, 1.3, -4.6), (-0.62, 1.56, -4.5), (-0.46, 1.58, -4.36)], (0.012, 0.012), SLATE
    )
    room.roll([(-0.48, 1.61, -4.36), (-0.41, 1.5, -4.33)], (0.02, 0.07, 0.1), TERRACOTTA, 4)
    room.slab((1.3, 0.05, 0.34), (2.3, 1.4, -4.8), UMBER)
    for i, colour in enumerate((TERRACOTTA, SLATE, MOSS, OCHRE)):
        room.slab((0.05, 0.24 - 0.02 * (i % 3), 0.18), (2.72 + 0.055 * i, 1.54, -4.82), colour)
    room.finish("room")

    trim = Lump()
    for i, colour in enumerate((TERRACOTTA, BONE, SLATE, OCHRE, TERRACOTTA)):
        radius = 1.25 - 0.24 * i
        trim.ball((radius, 0.004, radius * 1.25), (0, 0.002 + 0.003 * i, -1), colour, (0, 0, 0), 22)
    trim.finish("rug")
    pane = Lump()
    pane.roll([(0, 0, 0), (0, 0, 0.01)], (0.56, 0.56), BONE, 1)
    pane.finish("window", (0, 2.75, -4.95))


def door(name: str, colour: Point, at: Point, yaw: float) -> bpy.types.Object:
    lump = Lump()
    for i in range(5):
        lump.slab((0.205, 2.05, 0.06), (0.1 + 0.2 * i, 1.035, 0), colour)
    for y in (0.35, 1.7):
        lump.slab((0.94, 0.14, 0.1), (0.5, y, 0), UMBER)
    lump.ball((0.04, 0.04, 0.1), (0.87, 1, 0), OCHRE)
    return lump.finish(name, at, (0, yaw, 0))


def junk() -> None:
    """Each stands against a wall, and its +Z is into the room."""
    trunk, crates, chair, barrel, drawers = (Lump() for _ in range(5))
    trunk.slab((1, 0.45, 0.55), (0, 0.235, 0), SLATE)
    trunk.slab((1.03, 0.17, 0.58), (0, 0.54, 0), SLATE)
    for x in (-0.33, 0.33):
        trunk.slab((0.08, 0.64, 0.61), (x, 0.33, 0), OCHRE)
    trunk.slab((0.1, 0.13, 0.04), (0, 0.44, 0.29), OCHRE)
    for size, y, yaw in ((0.7, 0.01, 0), (0.5, 0.7, 18)):
        for i in range(4):
            crates.slab((size, size / 4.2, size), (0, y + size * (i + 0.5) / 4, 0), (0.5, 0.33, 0.15), (0, yaw, 0))
        crates.slab((size * 1.04, size, size * 0.16), (0, y + size / 2, 0), UMBER, (0, yaw, 0))
        crates.slab((size * 0.16, size, size * 1.04), (0, y + size / 2, 0), UMBER, (0, yaw, 0))
    chair.slab((0.8, 0.36, 0.7), (0, 0.19, 0), TERRACOTTA)
    chair.ball((0.42, 0.5, 0.13), (0, 0.62, -0.28), TERRACOTTA, (-8, 0, 0), 14)
    chair.ball((0.3, 0.09, 0.3), (0, 0.42, 0.04), BONE)
    for x in (-0.38, 0.38):
        chair.roll([(x, 0.48, -0.3), (x, 0.48, 0.38)], (0.05, 0.12, 0.12, 0.12, 0.13, 0.06), TERRACOTTA, 12)
    barrel.roll(
        [(0, 0.01, 0), (0, 0.92, 0)],
        (0.3, 0.36, 0.38, 0.36, 0.3),
        lambda at: SOOT if abs(abs(at.y - 0.465) - 0.28) < 0.04 else (0.42, 0.24, 0.1),
        40,
    )
    drawers.slab((0.9, 1, 0.5), (0, 0.51, 0), MOSS)
    drawers.slab((0.98, 0.05, 0.56), (0, 1.02, 0), UMBER)
    for y in (0.2, 0.5, 0.8):
        drawers.slab((0.78, 0.24, 0.05), (0, y, 0.25), (0.27, 0.38, 0.18))
        drawers.ball((0.03,) * 3, (0, y, 0.29), OCHRE, detail=6)
    places = (
        (trunk, "trunk", -3.1, 1.3, 90),
        (crates, "crates", -3.1, -1.1, 90),
        (chair, "chair", -3, -3.2, 80),
        (barrel, "barrel", 3.1, -3.2, -90),
        (drawers, "drawers", 3.1, -0.3, -90),
    )
    for lump, name, x, z, yaw in places:
        lump.finish(name, (x, 0, z), (0, yaw, 0))


def keepsakes() -> None:
    box, bird = Lump(), Lump()
    box.slab((0.2, 0.09, 0.14), (0, 0.045, 0), TERRACOTTA)
    box.slab((0.2, 0.14, 0.016), (0, 0.15, -0.085), TERRACOTTA, (-14, 0, 0))
    box.ball((0.04, 0.04, 0.005), (0, 0.155, -0.076), BONE, (-14, 0, 0))
    box.roll(
        [(-0.07, 0.095, 0), (0.07, 0.095, 0)],
        (0.025, 0.025),
        lambda at: OCHRE if math.sin(at.x * 200) > 0 else UMBER,
        18,
    )
    box.roll([(0.1, 0.05, 0), (0.135, 0.05, 0), (0.135, 0.1, 0), (0.165, 0.1, 0)], (0.005, 0.005, 0.005, 0.01), OCHRE)
    box.finish("music box", (0.55, 0.85, -4.1), (0, -15, 0))
    bird.roll(
        [(-0.13, 0.13, 0), (-0.05, 0.06, 0), (0.03, 0.055, 0), (0.07, 0.12, 0)],
        (0.006, 0.025, 0.054, 0.05, 0.025),
        (0.14, 0.3, 0.45),
        16,
    )
    bird.ball((0.036,) * 3, (0.075, 0.135, 0), (0.14, 0.3, 0.45))
    bird.roll([(0.1, 0.135, 0), (0.145, 0.128, 0)], (0.012, 0.001), OCHRE, 2)
    for z in (-1, 1):
        bird.ball((0.006,) * 3, (0.088, 0.146, z * 0.029), SOOT, detail=6)
        bird.ball((0.052, 0.026, 0.012), (-0.01, 0.07, z * 0.047), BONE, (0, -z * 10, -15))
    bird.finish("bird", (-0.45, 0.85, -4.1))


def porter(at: Point, yaw: float) -> bpy.types.Object:
    lump = Lump()
    lump.roll([(0, 0.1, 0), (0, 1.36, 0)], (0.3, 0.33, 0.35, 0.34, 0.3, 0.25, 0.08), SLATE, 18)
    lump.ball((0.17, 0.19, 0.17), (0, 1.5, 0.02), (0.7, 0.42, 0.28), detail=14)
    lump.ball((0.04, 0.05, 0.05), (0, 1.49, 0.19), (0.68, 0.3, 0.2))
    lump.roll([(0, 1.61, 0), (0, 1.76, -0.01)], (0.165, 0.16, 0.19), TERRACOTTA, 4)
    lump.ball((0.14, 0.015, 0.12), (0, 1.62, 0.13), SOOT, (10, 0, 0))
    for y, z in ((1.1, 0.265), (0.9, 0.31), (0.7, 0.345)):
        lump.ball((0.025,) * 3, (0, y, z), OCHRE, detail=6)
    for x in (-1, 1):
        lump.ball((0.016, 0.02, 0.012), (x * 0.065, 1.55, 0.172), SOOT, detail=6)
        lump.ball((0.075, 0.028, 0.03), (x * 0.06, 1.43, 0.165), BONE, (0, x * 20, -x * 18))
        lump.ball((0.09, 0.06, 0.17), (x * 0.14, 0.06, 0.2), SOOT)
        lump.roll([(x * 0.2, 1.18, 0), (x * 0.39, 0.9, 0.06), (x * 0.2, 0.78, 0.3)], (0.08, 0.075, 0.06), SLATE)
        lump.ball((0.06,) * 3, (x * 0.17, 0.77, 0.33), (0.7, 0.42, 0.28))
    return lump.finish("porter", at, (0, yaw, 0))


def main() -> None:
    begin()
    shell()
    door("attic door", MOSS, (-0.5, 0, 3), 0)
    door("cellar door", TERRACOTTA, (2.36, 0, 4), -90)
    junk()
    keepsakes()
    porter((-0.6, 0, -1.6), 15)
    export(export_texcoords=False)


if __name__ == "__main__":
    main()
