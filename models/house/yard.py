"""The yard: a scarecrow, a lane of fences, and a goose with a table of windfalls. `models/make house/yard`."""

import math
import random

from clay import BONE, MOSS, OCHRE, SLATE, SOOT, TERRACOTTA, UMBER, WOOD, Lump, node
from house.fittings import PLASTER, STONE, block, lantern, light, mark, pot, save, sound, spot, table
from studio import begin

FENCES, TABLE = (2, -2.5, -7, -11.5, -16), (0, 0, -24.5)
DICE = random.Random(3)


def garden() -> None:
    block("lawn", (26, 0.4, 50), (0, -0.2, -8), (0.13, 0.2, 0.09))
    hedge, tree, path = Lump(), Lump(), Lump()
    hedge.slab((1, 2.3, 3), (0, 1.15, 0), (0.09, 0.17, 0.07))
    for i in range(5):
        hedge.ball((0.62, 0.55, 0.7), (0, 0.7 + 1.4 * (i % 2), -1.2 + 0.6 * i), (0.12, 0.22, 0.08), detail=6)
    tree.roll([(0, 0, 0), (0.15, 1.6, 0), (0, 3.4, 0.1)], (0.32, 0.2, 0.16), UMBER, 5)
    for _ in range(6):
        tree.ball(
            (1.2, 0.95, 1.2), (DICE.uniform(-1.1, 1.1), DICE.uniform(3.6, 5), DICE.uniform(-1.1, 1.1)), MOSS, detail=7
        )
    for i in range(9):
        tree.ball(
            (0.12,) * 3, (1.6 * math.cos(i * 2.4), 3.2 + 0.15 * (i % 4), 1.6 * math.sin(i * 2.4)), TERRACOTTA, detail=4
        )
    hedges, trees = hedge.mesh("hedge"), tree.mesh("tree")
    lane = [(side * 3, z, 0) for side in (-1, 1) for z in range(5, -19, -3)]
    courts = [(side * 6, z, 0) for side in (-1, 1) for z in (8, 11, 14, -21, -24, -27)]
    ends = [(side * 4.6, z, 90) for side in (-1, 1) for z in (6.2, -19)] + [
        (x, -28.6, 90) for x in (-4.5, -1.5, 1.5, 4.5)
    ]
    for i, (x, z, yaw) in enumerate(lane + courts + ends):
        mark(node(f"hedge {i}", hedges, (x, 0, z), (0, yaw, 0)), Solid="Box")
    for i, (x, z) in enumerate(
        ((-5.5, 3), (6, -1), (-6, -6), (5.5, -10), (-5.5, -15), (-3.8, -26.5), (4.5, -30.5), (-8, 9))
    ):
        node(f"tree {i}", trees, (x, 0, z), (0, i * 50, 0))
    for z in range(-23, 15):
        path.ball((0.45, 0.02, 0.36), (DICE.uniform(-0.3, 0.3), 0.01, z), STONE, (0, DICE.uniform(-30, 30), 0), 6)
    for i, (x, z) in enumerate(((4.4, 8), (3.7, 7.6), (-4.6, 13), (4.5, -27), (3.8, -27.3))):
        pot(path, (x, 0, z), 0.55 + 0.2 * (i % 3), (TERRACOTTA, OCHRE, SLATE)[i % 3])
    path.finish("path")
    block("house", (13, 6, 0.4), (0, 3, 15.5), PLASTER)
    sky = Lump("glow")
    sky.ball((2.2,) * 3, (-12, 20, -48), (0.9, 0.88, 0.75), detail=12)
    for _ in range(60):
        turn, height = DICE.uniform(0, math.tau), DICE.uniform(0.2, 1.3)
        sky.ball(
            (0.1,) * 3,
            (50 * math.cos(height) * math.sin(turn), 50 * math.sin(height), 50 * math.cos(height) * math.cos(turn) - 8),
            BONE,
            detail=3,
        )
    mark(sky.finish("sky"), Opacity="Air")
    spot(
        "moon",
        (0, 9, 0),
        (-50, 215, 0),
        DirectionalLight='illuminance: 420, color: "#a9bfff", shadow_maps_enabled: true',
    )
    posts = Lump()
    for i, (x, z) in enumerate(((1.9, 8.2), (-2.1, -0.3), (2.1, -9.3), (-2.1, -18.2), (1.4, -24.9))):
        posts.roll([(x, 0, z), (x, 2.5, z), (x * 0.93, 2.95, z), (x * 0.7, 2.95, z)], (0.05, 0.035), UMBER, 12)
        lantern(f"lamp {i}", (x * 0.7, 2.55, z), 1.3e5, 9, 0.2)
    posts.finish("posts")


def fences() -> None:
    for i, z in enumerate((*FENCES, 6)):
        lump, is_gate = Lump(), z == 6
        if i % 2 and not is_gate:
            for row in range(3):
                for k in range(5 + row % 2):
                    lump.slab(
                        (0.98, 0.33, 0.36),
                        (k - 2 - 0.5 * (row % 2), 0.165 + 0.33 * row, 0),
                        (STONE, TERRACOTTA, PLASTER)[(k + row * 2) % 3],
                    )
        else:
            height = 2.1 if is_gate else 1
            for k in range(15):
                lump.slab((0.2, height, 0.05), (k * 0.35 - 2.45, height / 2, 0), UMBER if is_gate else BONE)
            for y in (0.3, height - 0.12):
                lump.slab((5.2, 0.1, 0.06), (0, y, -0.05), WOOD)
        more = {"Gate": "travel: (0, -2.15, 0)"} if is_gate else {}
        mark(lump.finish("gate" if is_gate else f"fence {i}", (0, 0, z)), None, Solid="Box", **more)
    spot("starting line", (0, 1, 4.6), TriggerVolume="half_size: (3, 2, 0.2)")
    spot("finishing line", (0, 1, -18), TriggerVolume="half_size: (3, 2, 0.2)")


def folk() -> None:
    crow, goose = Lump(), Lump()
    crow.roll([(0, 0, 0), (0, 1.4, 0)], (0.045, 0.045), UMBER, 1)
    crow.roll([(0, 0.6, 0), (0, 1.42, 0)], (0.3, 0.24, 0.24, 0.1), TERRACOTTA, 8)
    crow.roll([(-0.68, 1.22, 0), (0, 1.3, 0), (0.68, 1.34, 0)], (0.09, 0.08, 0.09), TERRACOTTA)
    crow.ball((0.18, 0.19, 0.17), (0, 1.58, 0), BONE)
    crow.roll([(0, 1.68, 0), (0.05, 2.0, 0)], (0.36, 0.15, 0.12, 0.07, 0.02), OCHRE, 10)
    crow.roll([(-0.08, 1.52, 0.15), (0, 1.48, 0.155), (0.08, 1.52, 0.15)], (0.009, 0.009), SOOT, 4)
    crow.slab((0.14, 0.14, 0.04), (0.08, 0.9, 0.24), SLATE, (0, 15, 12))
    goose.roll([(0, 0.75, -0.55), (0, 0.55, -0.2), (0, 0.6, 0.25)], (0.02, 0.24, 0.32, 0.27, 0.1), BONE, 12)
    goose.roll([(0, 0.65, 0.15), (0, 1.0, 0.2), (0, 1.3, 0.14)], (0.14, 0.075, 0.065), BONE)
    goose.ball((0.1, 0.1, 0.13), (0, 1.35, 0.18), BONE)
    goose.roll([(0, 1.35, 0.27), (0, 1.31, 0.46)], (0.05, 0.02), OCHRE, 2)
    goose.roll([(0, 0.98, 0.2), (0, 1.07, 0.19)], (0.09, 0.1, 0.09), SLATE, 2)
    for x in (-1, 1):
        crow.ball((0.025,) * 3, (x * 0.07, 1.61, 0.155), SOOT, detail=5)
        crow.roll([(x * 0.66, 1.28 + x * 0.06, 0), (x * 0.86, 1.25 + x * 0.06, 0)], (0.04, 0.1), OCHRE, 1)
        goose.ball((0.016,) * 3, (x * 0.08, 1.39, 0.24), SOOT, detail=5)
        goose.ball((0.07, 0.18, 0.32), (x * 0.28, 0.6, -0.12), STONE)
        goose.roll([(x * 0.12, 0.35, 0), (x * 0.12, 0.03, 0), (x * 0.14, 0.02, 0.18)], (0.025, 0.025, 0.05), OCHRE, 6)
    for lump, name, at, yaw, head, pitch in (
        (crow, "Tatters", (-1.5, 0, 8.2), 20, 1.6, 1.3),
        (goose, "Goose", (-1.7, 0, -23), 30, 1.35, 2.4),
    ):
        voice = sound("blip0", "blip1", "blip2", config=f"pitch: {pitch}, pitch_spread: 2, volume: 0.5, muffling: 0")
        speaker = f'script: "house.yarn", node: "{name}", voice: {voice}, head: (0, {head}, 0)'
        mark(lump.finish(name, at, (0, yaw, 0)), Speaker=speaker, Solid="Hull")


def windfalls() -> None:
    x, _, z = TABLE
    bench, basket = Lump(), Lump()
    table(bench, (1.5, 0.8, 0.95), (0, 0, 0))
    mark(bench.finish("table", TABLE), Solid="Box", Interactable='prompt: "Sort the apples", enabled: false')
    basket.roll([(0, 0, 0), (0, 0.015, 0)], (0.17, 0.17), UMBER, 1)
    for row in range(4):
        ring = [
            (
                (0.16 + 0.006 * row) * math.cos(i * math.tau / 12),
                0.025 + 0.03 * row,
                (0.16 + 0.006 * row) * math.sin(i * math.tau / 12),
            )
            for i in range(13)
        ]
        basket.roll(ring, (0.018, 0.018), OCHRE if row % 2 else WOOD, 16)
    mark(basket.finish("basket", (x + 0.45, 0.8, z - 0.1)), Solid="Mesh")
    for i, (dx, dz) in enumerate(((-0.45, 0.18), (-0.15, -0.2), (0.08, 0.2), (-0.5, -0.22), (-0.18, 0.2))):
        lump = Lump()
        if i < 3:
            lump.ball((0.04, 0.036, 0.04), (0, 0, 0), (0.6, 0.08, 0.05))
            lump.ball((0.016, 0.004, 0.008), (0.01, 0.033, 0), MOSS, detail=4)
        else:
            lump.roll([(-0.05, -0.024, 0), (0.03, -0.024, 0), (0.055, 0.01, 0)], (0.005, 0.014, 0.012, 0.009), BONE)
            lump.ball(
                (0.032, 0.032, 0.024),
                (-0.005, 0.005, 0),
                lambda at: SLATE if math.sin(at.xy.length * 330) > 0 else OCHRE,
                (0, 0, 0),
                14,
            )
        body = {"RigidBody": "Dynamic", "Solid": "Box", "Mass": "0.15", "TransformInterpolation": ""}
        mark(lump.finish(f"apple {i}" if i < 3 else f"snail {i - 3}", (x + dx, 0.85, z + dz)), None, **body)
    spot("table light", (x - 0.2, 1.9, z + 0.3), PointLight=light(2.2e4, 4, shadows=True))


def main() -> None:
    begin()
    garden()
    fences()
    folk()
    windfalls()
    spot("start", (0, 0, 13))
    save()


main()
