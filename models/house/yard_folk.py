"""Tatters and the Goose. Each is a solid core that speaks, inside a body whose parts turn, blink and gesture."""

import math

import bpy

from clay import OCHRE, SLATE, SOOT, TO_BLENDER, UMBER, WOOD, frame, node
from house.fittings import mark, sound
from house.handwork import DICE, ORIGIN, Work, about, circle, dim, mix, spread
from house.set_pieces import CHALK, COBALT, RUST, STRAW, TEAL
from house.yard_plants import WHITE, bloom
from studio import Point

SACKING, COAT, BILL, DOWN = (0.78, 0.6, 0.36), (0.6, 0.13, 0.06), (0.95, 0.36, 0.04), (0.88, 0.86, 0.8)


def gesture(turn: Point, seconds: float, phase: float = 0) -> str:
    return f"turn: {tuple(turn)}, seconds: {seconds}, phase: {phase}, is_gesture: true"


def straws(lump: Work, at: Point, way: Point, count: int, scatter: float = 0.07) -> None:
    for _ in range(count):
        lump.spike(at, [value + about(scatter) for value in way], 0.018, mix(STRAW, CHALK, about(0.5)))


def eyes(name: str, head: bpy.types.Object, at: Point, apart: float, radius: float) -> None:
    lump = Work(is_soft=True)
    for side in (-1, 1):
        with lump.at((at[0] + side * apart, at[1], at[2]), scale=radius):
            lump.ball((1, 1.15, 0.8), ORIGIN, (1, 1, 0.95), detail=7)
            lump.blob((0.48, 0.55, 0.25), (-side * 0.12, 0, 0.68), SOOT)
            lump.blob((0.14, 0.14, 0.1), (0.12 - side * 0.12, 0.22, 0.9), (1, 1, 1), 3)
    lump.limb(f"{name} eyes", head, at, Blinking="")


def stand(root: bpy.types.Object, at: Point, yaw: float, head: float, pitch: float) -> None:
    """Moves a figure that was made at the origin to its place, and gives it its voice."""
    voice = sound("blip0", "blip1", "blip2", config=f"pitch: {pitch}, pitch_spread: 2, volume: 0.5, muffling: 0")
    mark(root, Speaker=f'script: "house.yarn", node: "{root.name}", voice: {voice}, head: (0, {head}, 0)', Solid="Hull")
    root.matrix_world = TO_BLENDER @ frame(at, (0, yaw, 0)) @ TO_BLENDER.inverted()


def coat(root: bpy.types.Object) -> bpy.types.Object:
    lump = Work(is_soft=True)
    rows = []
    for radius, y in ((0.2, 0.7), (0.33, 0.6), (0.27, 0.8), (0.21, 0.95), (0.25, 1.15), (0.23, 1.32), (0.07, 1.42)):
        ring = [
            (radius * cos, y + 0.09 * (i % 2) * (y == 0.6), -radius * sin * 0.85)
            for i, (cos, sin) in enumerate(circle(18))
        ]
        rows.append([*ring, ring[0]])
    lump.grid(rows, COAT)
    lump.hoop((0.205, 0.022), (0, 0.95, 0), STRAW, (0, 0, 5))
    lump.hoop((0.11, 0.045), (0, 1.41, 0), TEAL, sides=10)
    lump.roll([(0.05, 1.4, 0.13), (0.13, 1.3, 0.2), (0.12, 1.12, 0.22)], (0.035, 0.05, 0.02), TEAL, 4, 6)
    for y in (1.04, 1.15, 1.26):
        lump.blob((0.026, 0.026, 0.014), (-0.02, y, 0.205), OCHRE, 4)
    for x, y, z, colour in ((0.1, 0.79, 0.225, SLATE), (-0.13, 1.18, 0.18, OCHRE)):
        with lump.at((x, y, z), (-10 * (y < 1), x * 230, 14)):
            lump.box((0.13, 0.13, 0.02), ORIGIN, colour)
            for along in (-0.04, 0, 0.04):
                for edge in (-0.065, 0.065):
                    lump.pad((0.008, 0.035, 0.004), (along, edge, 0.015), CHALK)
    for cos, sin in circle(9):
        straws(lump, (0.2 * cos, 0.68, 0.17 * sin), (0.08 * cos, -0.27, 0.08 * sin), 3)
    return lump.limb("Tatters body", root, (0, 0.9, 0), Watching="range: 8, most: 0.7")


def sleeve(body: bpy.types.Object, side: int) -> None:
    lump, wrist = Work(is_soft=True), (side * 0.66, 1.28 + side * 0.08, 0.08)
    lump.roll([(side * 0.15, 1.29, 0), (side * 0.42, 1.22, 0), wrist], (0.09, 0.075, 0.1), COAT, 6, 9)
    straws(lump, wrist, (side * 0.12, -0.08, 0), 7)
    with lump.at(wrist, (0, 0, -side * 60)):
        lump.blob((0.065, 0.08, 0.035), (0, 0.08, 0), CHALK)
        for x, y in ((-0.1, 0.14), (-0.05, 0.23), (0.01, 0.25), (0.07, 0.22)):
            lump.roll([(side * x * 0.4, 0.1, 0), (side * x, y, 0.02)], (0.021, 0.023, 0.012), CHALK, 2, 6)
    if side < 0:
        lump.blob((0.055, 0.06, 0.07), (-0.48, 1.35, 0), WOOD)
        lump.blob((0.045, 0.05, 0.04), (-0.48, 1.35, 0.04), (0.95, 0.25, 0.05))
        lump.blob((0.038,) * 3, (-0.48, 1.42, 0.03), WOOD)
        lump.spike((-0.48, 1.42, 0.06), (0.01, 0, 0.04), 0.012, OCHRE)
        lump.spike((-0.48, 1.36, -0.04), (0, 0.07, -0.1), 0.025, UMBER)
        for x in (-0.497, -0.463):
            lump.blob((0.007,) * 3, (x, 1.432, 0.062), SOOT, 3)
    swing = gesture((0, 0.3, 0.42), 1.5, 0.3) if side > 0 else gesture((0, 0.15, 0.12), 2.1)
    lump.limb(f"Tatters arm {side}", body, (side * 0.18, 1.29, 0), Swaying=swing)


def sack_head(body: bpy.types.Object) -> None:
    neck = mark(node("Tatters neck", None, (0, 1.42, 0)), body, Watching="range: 8, most: 0.9")
    lump, hat, mouth = Work(is_soft=True), Work(is_soft=True), Work(is_soft=True)
    lump.ball((0.2, 0.19, 0.18), (0, 1.6, 0), SACKING, detail=12)
    lump.roll([(0, 1.6, 0.16), (0.01, 1.59, 0.3)], (0.035, 0.025, 0.006), BILL, 2, 7)
    for side in (-1, 1):
        lump.blob((0.04, 0.033, 0.015), (side * 0.125, 1.56, 0.133), (0.9, 0.3, 0.2), 4, (10, side * 42, 0))
        lump.cord([(side * 0.035, 1.725, 0.14), (side * 0.115, 1.71, 0.125)], 0.011, UMBER)
        straws(lump, (side * 0.16, 1.72, -0.02), (side * 0.14, -0.13, 0), 9)
    head = lump.limb("Tatters head", neck, (0, 1.42, 0), Swaying=gesture((0.06, 0, 0.13), 1.9))
    eyes("Tatters", head, (0, 1.655, 0.152), 0.066, 0.042)
    smile = [(x, 1.505 + 3.4 * x * x, 0.157 - 1.1 * x * x) for x in spread(-0.1, 0.1, 6)]
    mouth.roll(smile, (0.007, 0.017, 0.007), SOOT, 8, 6)
    for x, y, z in smile[1:-1]:
        mouth.cord([(x, y - 0.024, z), (x, y + 0.024, z + 0.02)], 0.004, UMBER)
    mouth.limb(
        "Tatters mouth", head, (0, 1.52, 0.15), Swaying="shift: (0, 0.009, 0.004), seconds: 0.5, is_gesture: true"
    )
    with hat.at((0, 1.75, -0.02), (-14, 0, -11)):
        hat.turn(((0, 0), (0.2, 0), (0.37, 0.015), (0.38, 0.04), (0.17, 0.05), (0.14, 0.2)), ORIGIN, OCHRE, 14)
        hat.roll([(0, 0.18, 0), (0.02, 0.3, 0), (0.14, 0.37, 0)], (0.143, 0.09, 0.015), OCHRE, 5, 10)
        hat.hoop((0.165, 0.028), (0, 0.075, 0), TEAL, sides=12)
        bloom(hat, (-0.1, 0.12, 0.18), (-0.4, 0.2, 1), 0.06, WHITE)
    hat.limb("Tatters hat", head, (0, 1.73, 0), Swaying="turn: (0.02, 0, 0.05), seconds: 3.1")


def tatters() -> None:
    core = Work()
    core.turn(
        ((0.05, 0), (0.045, 0.68), (0.18, 0.72), (0.16, 1.3), (0.05, 1.42), (0.04, 1.72), (0, 1.72)), ORIGIN, WOOD
    )
    root = core.finish("Tatters")
    body = coat(root)
    for side in (-1, 1):
        sleeve(body, side)
    sack_head(body)
    stand(root, (-1.5, 0, 8.2), 20, 1.6, 1.3)


def goose_head(body: bpy.types.Object) -> None:
    neck, lump, jaw = Work(is_soft=True), Work(is_soft=True), Work(is_soft=True)
    neck.roll([(0, 0.56, 0.1), (0, 0.95, 0.24), (0, 1.15, 0.17), (0, 1.32, 0.16)], (0.2, 0.1, 0.068, 0.07), DOWN, 9, 10)
    for cos, sin in circle(12):
        neck.blob((0.024,) * 3, (0.105 * cos, 0.9 - 0.03 * sin, 0.23 + 0.105 * sin), RUST, 3)
    stalk = neck.limb("Goose neck", body, (0, 0.66, 0.16), Swaying=gesture((0.14, 0, 0.04), 1.3))
    lump.ball((0.105, 0.11, 0.13), (0, 1.35, 0.18), DOWN)
    lump.blob((0.058, 0.03, 0.13), (0, 1.33, 0.35), BILL, 6, (6, 0, 0))
    lump.blob((0.035, 0.03, 0.04), (0, 1.355, 0.3), BILL, 4)
    lump.ball((0.125, 0.125, 0.1), (0, 1.385, 0.12), COBALT, detail=8)
    for turn in spread(-0.5, math.pi + 0.5, 11):
        lump.blob((0.028, 0.028, 0.018), (0.125 * math.cos(turn), 1.385 + 0.125 * math.sin(turn), 0.175), CHALK, 3)
    for side in (-1, 1):
        lump.hoop((0.043, 0.005), (side * 0.05, 1.39, 0.315), OCHRE, (80, 0, 0), 12)
        lump.cord([(side * 0.02, 1.445, 0.27), (side * 0.085, 1.46, 0.24)], 0.008, SLATE)
        lump.cord([(side * 0.11, 1.32, 0.17), (0, 1.23, 0.235), (-side * 0.05, 1.14, 0.25)], 0.012, COBALT, 4)
    head = lump.limb("Goose head", stalk, (0, 1.3, 0.16), Watching="range: 8, most: 1.2")
    eyes("Goose", head, (0, 1.4, 0.27), 0.05, 0.033)
    jaw.blob((0.046, 0.016, 0.11), (0, 1.292, 0.335), dim(BILL, 0.8), 5, (14, 0, 0))
    jaw.limb("Goose jaw", head, (0, 1.31, 0.25), Swaying=gesture((0.2, 0, 0), 0.5))


def goose() -> None:
    core, lump, tail = Work(is_soft=True), Work(is_soft=True), Work(is_soft=True)
    core.turn(((0.42, 0), (0.3, 0.025), (0, 0.03)), ORIGIN, STRAW, 10)
    core.blob((0.2, 0.18, 0.2), (0, 0.58, 0), DOWN, 3)
    for cos, sin in circle(14):
        straws(core, (0.33 * cos, 0.02, 0.33 * sin), (0.2 * sin, 0.04, -0.2 * cos), 2, 0.04)
    root = core.finish("Goose")
    lump.roll([(0, 0.75, -0.55), (0, 0.56, -0.2), (0, 0.6, 0.36)], (0.03, 0.2, 0.3, 0.31, 0.26, 0.09), DOWN, 12, 14)
    for side in (-1, 1):
        lump.roll(
            [(side * 0.12, 0.36, 0), (side * 0.12, 0.2, -0.03), (side * 0.13, 0.03, 0)],
            (0.04, 0.022, 0.028),
            BILL,
            4,
            6,
        )
        for toe in (-25, 0, 25):
            with lump.at((side * 0.13, 0.045, 0), (0, side * 15 + toe, 0)):
                lump.blob((0.04, 0.018, 0.11), (0, 0, 0.09), BILL, 4)
    body = lump.limb("Goose body", root, ORIGIN, Watching="range: 7, most: 0.6")
    for side in (-1, 1):
        wing = Work(is_soft=True)
        for i in range(4):
            grey = mix(DOWN, (0.36, 0.38, 0.45), 0.2 + 0.2 * i + DICE.random() * 0.1)
            wing.blob(
                (0.05, 0.075, 0.3 - 0.03 * i),
                (side * (0.27 + 0.015 * i), 0.71 - 0.065 * i, -0.12 + 0.02 * i),
                grey,
                5,
                (14, side * 10, 0),
            )
        wing.limb(
            f"Goose wing {side}", body, (side * 0.24, 0.76, 0.1), Swaying=gesture((0, -side * 0.2, side * 0.28), 1.1)
        )
    for yaw in (-25, 0, 25):
        with tail.at((0, 0.72, -0.48), (35, yaw, 0)):
            tail.blob((0.045, 0.025, 0.14), (0, 0, -0.09), DOWN, 4)
    tail.limb("Goose tail", body, (0, 0.72, -0.46), Swaying="turn: (0, 0.3, 0), seconds: 1.7")
    goose_head(body)
    stand(root, (-1.7, 0, -23), 30, 1.35, 2.4)
