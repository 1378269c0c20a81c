"""What the player works with in the artifact: the parcel, and each room's blocks, plates, ghosts and eye."""

import functools
import itertools
import math

import bpy

from clay import BONE, OCHRE, SLATE, SOOT, TERRACOTTA, UMBER, Lump, node
from house.artifact_shell import HEIGHT
from house.fittings import FLAME, block, eye, light, mark, sound, spot
from house.handwork import FACING, LYING, ORIGIN, Firing, Lamp, Stage, Work, barrier, circle, spread
from house.set_pieces import BRASS, CHALK, COBALT, IRON, RUST, chevrons, handprint
from studio import Point

LEDGE, LAST = 1.9, 5
BLUE, ORANGE = (0.08, 0.36, 1), (0.8, 0.2, 0.07)
HUM = sound("hum", config="muffling: 0, near: 4")


@functools.cache
def lid() -> bpy.types.Mesh:
    """Coils that arch over the eye from corner to corner, ajar, and with lashes."""

    def point(along: float, back: float, radius: float = 0.265) -> Point:
        rise = radius * math.sin(along * math.pi)
        return (radius * math.cos(along * math.pi), rise * math.cos(back), rise * math.sin(back))

    lump = Lump()
    for coil in range(7):
        arch = [point(i / 8, 0.42 + 0.2 * coil) for i in range(9)]
        lump.roll(arch, (0.012, 0.03, 0.036, 0.03, 0.012), SLATE if coil else UMBER, 16, 6)
    for along in (0.26, 0.38, 0.5, 0.62, 0.74):
        lump.roll([point(along, 0.4), point(along, 0.36, 0.33), point(along, 0.5, 0.38)], (0.013, 0.003), SOOT, 4, 5)
    return lump.mesh("lid")


@functools.cache
def eyeball() -> bpy.types.Mesh:
    lump = Lump()
    eye(lump, ORIGIN, 0.24)
    return lump.mesh("eye")


@functools.cache
def basin() -> bpy.types.Mesh:
    """The hole's bottom, and the rim round its mouth."""
    lump = Work(is_soft=True)
    lump.turn(((0.6, -0.6), (0, -0.6)), ORIGIN, UMBER, 14)
    lump.hoop((0.58, 0.045), ORIGIN, BRASS, sides=28)
    for cos, sin in circle(12):
        lump.blob((0.022,) * 3, (0.58 * cos, 0.04, 0.58 * sin), CHALK, 3)
    return lump.mesh("basin")


def way_on(number: int, surface: str, at: Point) -> None:
    """The artifact, under glass in a hole."""
    x, y, z = at
    spot(f"hole {number}", at, Hole=f'surface: "{surface}", half_size: (0.55, 0.55), depth: 0.62, lining: "#8a5a3a"')
    glass = Lump("glass")
    node(f"basin {number}", basin(), at)
    glass.roll([(0, -0.05, 0), (0, -0.04, 0)], (0.57, 0.57), BONE, 1, 30)
    glass.finish(f"glass {number}", at)
    to = f'to: "start {number + 1}", ' if number < LAST else ""
    parts = f'{to}glass: "glass {number}", lids: ["lid {number} 0", "lid {number} 180"], blink: 1.0'
    artifact = mark(node(f"eye {number}", eyeball(), (x, y - 0.17, z)), GazeTransition=parts)
    for yaw in (0, 180):
        mark(node(f"lid {number} {yaw}", lid(), (x, y - 0.41, z), (0, yaw, 0)), artifact)
    spot(f"glow {number}", (x, y + 0.25, z + 0.2), PointLight=light(1.1e4, 4, "#e0f4ff"), Visibility="Hidden")


@functools.cache
def die_mesh(size: Point, colour: Point) -> bpy.types.Mesh:
    """It has a pale pip on each face."""
    lump = Work()
    lump.slab(size, ORIGIN, colour)
    for axis, turns in enumerate((((0, 0, 90), (0, 0, -90)), (ORIGIN, (180, 0, 0)), (FACING, LYING))):
        radius, out = min(size) * 0.27, size[axis] / 2
        for degrees in turns:
            lump.turn(
                ((radius * 1.1, out - 0.012), (radius, out + 0.004), (0, out + 0.004)), ORIGIN, CHALK, 20, degrees
            )
    return lump.mesh("die")


def die(name: str, size: Point, at: Point, scale: float, bounds: str, colour: Point = BLUE, **more: str) -> None:
    made = node(name, die_mesh(size, colour), at)
    mark(made, None, Scalable=f"config: ({bounds}), sound: {HUM}", Solid="Box", **more)
    made.scale = (scale,) * 3


def to_unwrap(_: Firing) -> None:
    parcel, ball = Work(), Lump()
    parcel.slab((0.42, 0.3, 0.34), (0, 0.15, 0), (0.6, 0.42, 0.22))
    parcel.slab((0.43, 0.31, 0.03), (0, 0.15, 0), TERRACOTTA)
    parcel.slab((0.03, 0.31, 0.35), (0, 0.15, 0), TERRACOTTA)
    parcel.slab((0.14, 0.008, 0.09), (0.11, 0.302, 0.09), BONE, (0, 12, 0))
    for side in (-1, 1):
        bow = [(0, 0.305, 0), (side * 0.05, 0.36, 0), (side * 0.11, 0.335, -0.02), (0, 0.305, 0.01)]
        parcel.cord(bow, 0.011, TERRACOTTA, 8)
    parcel.blob((0.04, 0.04, 0.012), (0, 0.17, 0.178), (0.6, 0.03, 0.03))
    parcel.pad((0.07, 0.085, 0.004), (0.13, 0.22, 0.18), COBALT, (0, 0, -8))
    mark(parcel.finish("parcel", (0, 0.85, -0.5), (0, 14, 0)), Interactable='prompt: "Unwrap"')
    eye(ball, (0, 0, 0), 0.11)
    label = "I kept my last ember where it would not go out. Mind the walls."
    words = f'title: "An eye of clay", text: "The label says: {label}"'
    held = "config: (turn: (0.7071, 0, 0, 0.7071))"
    mark(
        ball.finish("eye 0", (0, 1.07, -0.5)),
        Inspectable=f"{words}, {held}",
        GazeTransition='to: "start 1", config: (glass: 0)',
        Visibility="Hidden",
    )


def plinth(firing: Firing, number: int, x: float) -> None:
    """Against the far wall, with a ghost of the room's block on it."""
    barrier(f"plinth {number}", (0.8, 0.9, 0.8), (x, 0.45, -3.8))
    stage = Stage()
    with stage.at((x, 0, -3.8)):
        for wide, high, y, colour in ((0.8, 0.16, 0.08, SLATE), (0.68, 0.66, 0.47, BONE), (0.8, 0.12, 0.84, SLATE)):
            stage.clay.box((wide, high, wide), (0, y, 0), colour)
        stage.clay.pad((0.34, 0.34, 0.02), (0, 0.47, 0.365), BLUE)
        stage.clay.oval((0.09, 0.09), (0, 0.47, 0.37), CHALK, sides=14)
        stage.lamps.append(Lamp((0, 3.2, 1.6), 2.6e5, "#d8f4ff", target=(0, 0.6, 0), cone=34))
    firing.finish(stage, f"plinth {number}")
    ghost, edges, at = Lump("glass"), Lump("glow"), (x, 1.11, -3.8)
    ghost.slab((0.39,) * 3, (0, 0, 0), BONE)
    takes = f'takes: ["block {number}"], tolerance: 0.25'
    socket = mark(ghost.finish(f"socket {number}", at), Socket=takes, Opacity="Air")
    for axis, a, b in itertools.product(range(3), (-0.2, 0.2), (-0.2, 0.2)):
        middle = [a, b]
        middle.insert(axis, 0)
        edges.slab([0.4 if other == axis else 0.016 for other in range(3)], middle, (0.2, 0.6, 0.7), segments=1)
    mark(edges.finish(f"ghost {number}", at), socket, Opacity="Air")


def scales(firing: Firing, number: int, side: float, at: Point, kilograms: int, dial_at: Point) -> None:
    """The plate is marked with a weight, and the dial's last mark is green."""
    needs = f'needs: {kilograms}, needle: "needle {number}"'
    plate = block(f"plate {number}", (side, 0.1, side), at, (0.8, 0.5, 0.12), Plate=needs)
    marks, dial, needle = Work(), Work(), Lump()
    with marks.at((0, 0.062, 0), scale=side):
        marks.turn(((0.44, 0), (0.41, 0)), ORIGIN, UMBER, 28)
        marks.turn(((0.075, 0), (0.04, 0)), (0, 0, -0.17), UMBER, 12)
        marks.patch(((-0.2, -0.19), (0.2, -0.19), (0.13, 0.11), (-0.13, 0.11)), ORIGIN, UMBER, LYING)
    firing.sort(mark(marks.finish(f"marks {number}", at), firing.take(plate)), "fine")
    dial.turn(((0, -0.03), (0.62, -0.03), (0.62, 0.04), (0, 0.05)), ORIGIN, CHALK, 20, FACING)
    dial.hoop((0.65, 0.06), (0, 0, 0.03), BRASS, FACING, 24)
    for i, turn in enumerate(spread(0, math.pi, 7)):
        size, colour = (0.085, (0.1, 0.6, 0.15)) if i == 6 else (0.04, UMBER)
        dial.blob((size, size, 0.02), (-0.48 * math.cos(turn), 0.48 * math.sin(turn), 0.05), colour, 4)
    dial.star((0.16, 0.08), 8, (0, -0.32, 0.055), RUST)
    firing.take(dial.finish(f"dial {number}", dial_at), 1.5)
    needle.roll([(0.08, 0, 0), (-0.46, 0, 0)], (0.045, 0.008), TERRACOTTA, 2)
    needle.finish(f"needle {number}", (dial_at[0], dial_at[1], dial_at[2] + 0.08))


def bars(lump: Lump, across: tuple[float, float], up: tuple[float, float], colour: Point) -> None:
    """Too close together for the smallest block to pass."""
    (left, right), (low, high) = across, up
    count = math.ceil((right - left) / 0.22)
    for i in range(count + 1):
        x = left + (right - left) * i / count
        lump.roll([(x, low, 0), (x, high, 0)], (0.025, 0.025), colour, 1, 7)
    for y in (low + 0.05, high - 0.05):
        lump.slab((right - left, 0.1, 0.08), ((left + right) / 2, y, 0), colour)


def to_fit(firing: Firing) -> None:
    die("block 1", (0.4,) * 3, (19.6, 0.63, 0.2), 3, "least: 0.5, most: 3.6")
    plinth(firing, 1, 20)
    way_on(1, "floor 1", (20, 0, -1.9))


def to_weigh(firing: Firing) -> None:
    die("block 2", (0.4,) * 3, (40.9, 0.22, 0.2), 1, "least: 0.5, most: 4.8")
    scales(firing, 2, 2.3, (40, 0.04, -3.2), 300, (40, 2.55, -4.46))
    way_on(2, "floor 2", (40, 0, -0.7))


def ledge(firing: Firing) -> None:
    """It is a giant's matchbox, with a pale lip."""
    root, stage = spot("ledge", (60, LEDGE / 2, -3.25)), Stage()
    barrier("ledge solid", (7, LEDGE, 2.5), (60, LEDGE / 2, -3.25), root)
    with stage.at((60, 0, -2)):
        stage.clay.slab((7, LEDGE, 2.46), (0, LEDGE / 2 - 0.005, -1.27), (0.62, 0.4, 0.12))
        stage.clay.box((7, 0.14, 0.22), (0, LEDGE - 0.06, -0.1), CHALK)
        stage.clay.pad((6.5, 1.4, 0.02), (0, 0.9, -0.01), (0.55, 0.09, 0.05))
        stage.clay.star((0.62, 0.5), 16, (0, 0.9, -0.005), CHALK)
        stage.clay.oval((0.43, 0.43), (0, 0.9, 0), (0.55, 0.09, 0.05), sides=18)
        chevrons(stage.clay, (0, 0.93, 0.005), 0, 1.3)
        for side in (-1, 1):
            handprint(stage.clay, (side * 0.95, 1.35, -0.004), (0, 0, -side * 12), scale=1.4)
            for x in (1.6, 2.15, 2.7):
                stage.clay.star((0.24, 0.1), 4, (side * x, 0.9, -0.004), OCHRE)
    firing.finish(stage, "ledge", root)


def to_climb(firing: Firing) -> None:
    die("block 3", (0.5, 0.4, 0.5), (60, 0.22, -0.6), 1, "least: 0.6, most: 4.8")
    ledge(firing)
    spot("top", (60, LEDGE + 1, -3.3), TriggerVolume="half_size: (3, 0.5, 1)")
    way_on(3, "ledge", (60, LEDGE, -3.6))


def to_swap(firing: Firing) -> None:
    """The block that the ghost wants is the only one to hold the gate open with, until the spare has been fetched."""
    die("block 4", (0.4,) * 3, (80.7, 0.22, 0.3), 1, "least: 0.5, most: 4")
    die("spare", (0.4,) * 3, (80.7, 0.22, -3.9), 1, "least: 0.5, most: 4", ORANGE)
    scales(firing, 4, 1.7, (79.05, 0.04, 0.6), 150, (79.05, 2.55, -0.9))
    cage, gate = Lump(), Lump()
    bars(cage, (-3.5, 0), (0, HEIGHT), IRON)
    bars(cage, (1.4, 3.5), (0, HEIGHT), IRON)
    bars(cage, (0, 1.4), (2.3, HEIGHT), IRON)
    mark(cage.finish("cage", (80, 0, -1)), Solid="Mesh")
    bars(gate, (-0.7, 0.7), (0.02, 2.3), (0.95, 0.55, 0.05))
    mark(gate.finish("gate", (80.7, 0, -1.1)), Solid="Box", Gate="travel: (1.45, 0, 0), seconds: 0.6")
    plinth(firing, 4, 79.3)
    way_on(4, "floor 4", (79.5, 0, -2.2))


def clock_post(firing: Firing) -> None:
    barrier("clock post", (0.16, 1, 0.16), (100.75, 0.5, 0.9))
    lump = Work()
    profile = ((0.2, 0), (0.17, 0.05), (0.06, 0.12), (0.1, 0.35), (0.045, 0.7), (0.09, 0.78), (0.05, 0.85), (0.08, 1))
    lump.turn(profile, ORIGIN, BRASS, 12)
    firing.take(lump.finish("clock stand", (100.75, 0, 0.9)))


def to_rewind(firing: Firing) -> None:
    body = {"Rewindable": 'clock: "clock"', "RigidBody": "Dynamic", "TransformInterpolation": ""}
    for i in range(5):
        die(f"tower {i}", (0.4,) * 3, (99.6, 0.21 + 0.412 * i, -2.6), 1, "least: 0.5, most: 2", BLUE, **body)
    ember = Lump("glow")
    ember.ball((0.12,) * 3, (0, 0, 0), FLAME, detail=5)
    made = mark(ember.finish("ember", (99.6, 2.19, -2.6)), None, Solid="Box", Mass="1", **body)
    mark(spot("ember light", (99.6, 2.3, -2.6), PointLight=light(3e4, 4, "#ff8a40")), made)
    clock_post(firing)
    face, trim = Work(), Work(is_soft=True)
    face.roll([(0, 0, -0.06), (0, 0, 0.04)], (0.36, 0.36), BRASS, 1, 40)
    face.turn(((0.32, 0.04), (0.3, 0.055), (0, 0.06)), ORIGIN, CHALK, 32, FACING)
    for i, (cos, sin) in enumerate(circle(12)):
        face.oval((0.022 if i % 3 else 0.038, 0.012), (0.255 * cos, 0.255 * sin, 0.06), SOOT, (0, 0, i * 30), 8)
    trim.hoop((0.34, 0.028), (0, 0, 0.04), BRASS, FACING, 28)
    for side in (-1, 1):
        with trim.at(ORIGIN, (0, 0, side * 32)):
            trim.turn(((0, 0.37), (0.13, 0.37), (0.1, 0.45), (0.02, 0.49), (0, 0.53)), ORIGIN, BRASS, 10)
    clock = mark(
        face.finish("clock", (100.75, 1.3, 0.95)),
        RewindClock='is_running: false, hands: ["long hand", "short hand"]',
        Solid="Box",
    )
    mark(trim.finish("clock bells", (100.75, 1.3, 0.95)), Opacity="Air")
    for name, length in (("long hand", 0.25), ("short hand", 0.16)):
        hand = Lump()
        hand.roll([(0, -0.04, 0), (0, length, 0)], (0.018, 0.006), SOOT, 2)
        mark(hand.finish(name, (100.75, 1.3, 1.03)), clock)
    way_on(LAST, f"floor {LAST}", (99.7, 0, 0.2))
