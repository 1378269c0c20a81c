"""A study with a parcel, and the five rooms inside that, which stand 20 m apart: `models/make house/artifact`."""

import functools
import itertools
import math

import bpy

from clay import BONE, MOSS, OCHRE, SLATE, SOOT, TERRACOTTA, UMBER, Lump, node
from house.fittings import FLAME, PLASTER, block, eye, lantern, light, mark, pot, save, sound, spot, table, tiles
from studio import Point, begin

HEIGHT, LEDGE, LAST = 4.6, 1.9, 5
BLUE = (0.08, 0.23, 0.58)
HUM = sound("hum", config="muffling: 0, near: 4")


def shell(number: int, colour: Point, seconds: float) -> None:
    """Its side walls close in, unless it is given no time."""
    x, floor, ends = 20 * number, Lump(), Lump()
    tiles(floor, (7.4, 8.6), (0, 0, 0), 1.2, [(0.45, 0.36, 0.25), (0.36, 0.27, 0.19)])
    mark(floor.finish(f"floor {number}", (x, 0, -0.2)), Solid="Box")
    block(f"ceiling {number}", (7.6, 0.3, 9), (x, HEIGHT + 0.15, -0.2), UMBER)
    for z in (-4.65, 4.25):
        block(f"end {number} {z}", (7.6, HEIGHT, 0.3), (x, HEIGHT / 2, z), PLASTER)
        ends.slab((7.4, 0.25, 0.36), (x, 3.3, z), colour)
        ends.slab((7.4, 0.3, 0.36), (x, 0.15, z), UMBER)
    ends.finish(f"trim {number}")
    for side in (-1, 1):
        wall = Lump()
        wall.slab((0.4, HEIGHT - 0.06, 8.5), (0, 0, 0), colour)
        for i in range(3):
            whorl = [
                (
                    -side * 0.2,
                    (0.04 + 0.018 * k) * math.sin(k * 0.7) * 1.25 - 0.3,
                    2.7 * (i - 1) + (0.04 + 0.018 * k) * math.cos(k * 0.7),
                )
                for k in range(42)
            ]
            wall.roll(whorl, (0.03, 0.035), BONE, 100, 7)
        closes = {"ClosingWall": f'room: "time {number}", travel: ({-side * 2.15}, 0, 0)'} if seconds else {}
        mark(wall.finish(f"wall {number} {side}", (x + side * 3.7, HEIGHT / 2, -0.2)), None, Solid="Box", **closes)
    if seconds:
        spot(f"time {number}", (x, 0, 0), ClosingRoom=f"seconds: {seconds}")
    lantern(f"lamp {number}", (x, 3.9, 0.9), 4.2e5, 13, 0.5, True)
    spot(f"start {number}", (x, 0, 3.3))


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


def way_on(number: int, surface: str, at: Point) -> None:
    """The artifact, under glass in a hole."""
    x, y, z = at
    spot(f"hole {number}", at, Hole=f'surface: "{surface}", half_size: (0.55, 0.55), depth: 0.62, lining: "#8a5a3a"')
    basin, ball, glass = Lump(), Lump(), Lump("glass")
    basin.roll([(0, -0.66, 0), (0, -0.6, 0)], (0.6, 0.6), UMBER, 1)
    basin.roll(
        [(0.58 * math.cos(i * math.tau / 20), 0, 0.58 * math.sin(i * math.tau / 20)) for i in range(21)],
        (0.04, 0.04),
        OCHRE,
        30,
    )
    basin.finish(f"basin {number}", at)
    glass.roll([(0, -0.05, 0), (0, -0.04, 0)], (0.57, 0.57), BONE, 1, 30)
    glass.finish(f"glass {number}", at)
    eye(ball, (0, 0, 0), 0.24)
    to = f'to: "start {number + 1}", ' if number < LAST else ""
    parts = f'{to}glass: "glass {number}", lids: ["lid {number} 0", "lid {number} 180"], blink: 1.0'
    artifact = mark(ball.finish(f"eye {number}", (x, y - 0.17, z)), GazeTransition=parts)
    for yaw in (0, 180):
        mark(node(f"lid {number} {yaw}", lid(), (x, y - 0.41, z), (0, yaw, 0)), artifact)
    spot(f"glow {number}", (x, y + 0.25, z + 0.2), PointLight=light(1.1e4, 4, "#e0f4ff"), Visibility="Hidden")


def die(name: str, size: Point, at: Point, scale: float, bounds: str, colour: Point = BLUE, **more: str) -> None:
    lump = Lump()
    lump.slab(size, (0, 0, 0), colour)
    for axis in range(3):
        for side in (-1, 1):
            radii = [0.004 if own == axis else size[own] * 0.27 for own in range(3)]
            lump.ball(radii, [side * size[own] / 2 * (own == axis) for own in range(3)], BONE, detail=14)
    made = mark(lump.finish(name, at), None, Scalable=f"config: ({bounds}), sound: {HUM}", Solid="Box", **more)
    made.scale = (scale,) * 3


def study() -> None:
    shell(0, MOSS, 0)
    desk, parcel, ball = Lump(), Lump(), Lump()
    table(desk, (1.8, 0.85, 0.9), (0, 0, -0.6))
    pot(desk, (0.65, 0.85, -0.75), 0.3, SLATE)
    for i, (x, z) in enumerate(((-2.7, -3.8), (-1.9, -4), (2.6, -3.7))):
        pot(desk, (x, 0, z), 1.2 - 0.3 * i, (TERRACOTTA, OCHRE, SLATE)[i])
    mark(desk.finish("desk"), Solid="Mesh")
    parcel.slab((0.42, 0.3, 0.34), (0, 0.15, 0), (0.6, 0.42, 0.22))
    parcel.slab((0.43, 0.31, 0.03), (0, 0.15, 0), TERRACOTTA)
    parcel.slab((0.03, 0.31, 0.35), (0, 0.15, 0), TERRACOTTA)
    parcel.slab((0.14, 0.008, 0.09), (0.11, 0.302, 0.09), BONE, (0, 12, 0))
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


def plinth(number: int, x: float) -> None:
    """Against the far wall, with a ghost of the room's block on it."""
    block(f"plinth {number}", (0.8, 0.9, 0.8), (x, 0.45, -3.8), SLATE)
    spot(f"plinth light {number}", (x, 2, -3.1), PointLight=light(3e4, 3))
    ghost, edges, at = Lump("glass"), Lump("glow"), (x, 1.11, -3.8)
    ghost.slab((0.39,) * 3, (0, 0, 0), BONE)
    takes = f'takes: ["block {number}"], tolerance: 0.25'
    socket = mark(ghost.finish(f"socket {number}", at), Socket=takes, Opacity="Air")
    for axis, a, b in itertools.product(range(3), (-0.2, 0.2), (-0.2, 0.2)):
        middle = [a, b]
        middle.insert(axis, 0)
        edges.slab([0.4 if own == axis else 0.012 for own in range(3)], middle, (0.2, 0.5, 0.55))
    mark(edges.finish(f"ghost {number}", at), socket, Opacity="Air")


def scales(number: int, side: float, at: Point, kilograms: int, dial_at: Point) -> None:
    block(f"plate {number}", (side, 0.1, side), at, SLATE, Plate=f'needs: {kilograms}, needle: "needle {number}"')
    dial, needle = Lump(), Lump()
    dial.ball((0.62, 0.62, 0.05), (0, 0, 0), BONE, detail=14)
    for i in range(7):
        dial.ball(
            (0.045 + 0.04 * (i == 6),) * 3,
            (-0.5 * math.cos(i * math.pi / 6), 0.5 * math.sin(i * math.pi / 6), 0.03),
            MOSS if i == 6 else UMBER,
            detail=5,
        )
    dial.finish(f"dial {number}", dial_at)
    needle.roll([(0.08, 0, 0), (-0.46, 0, 0)], (0.045, 0.008), TERRACOTTA, 2)
    needle.finish(f"needle {number}", (dial_at[0], dial_at[1], dial_at[2] + 0.08))


def bars(lump: Lump, across: tuple[float, float], up: tuple[float, float], colour: Point) -> None:
    """Too close together for the smallest block to pass."""
    (left, right), (low, high) = across, up
    count = math.ceil((right - left) / 0.22)
    for i in range(count + 1):
        x = left + (right - left) * i / count
        lump.roll([(x, low, 0), (x, high, 0)], (0.025, 0.025), colour, 1, 6)
    for y in (low + 0.05, high - 0.05):
        lump.slab((right - left, 0.1, 0.08), ((left + right) / 2, y, 0), colour)


def to_fit() -> None:
    shell(1, TERRACOTTA, 180)
    die("block 1", (0.4,) * 3, (19.6, 0.63, 0.2), 3, "least: 0.5, most: 3.6")
    plinth(1, 20)
    way_on(1, "floor 1", (20, 0, -1.9))


def to_weigh() -> None:
    shell(2, OCHRE, 180)
    die("block 2", (0.4,) * 3, (40.9, 0.22, 0.2), 1, "least: 0.5, most: 4.8")
    scales(2, 2.3, (40, 0.04, -3.2), 300, (40, 2.55, -4.46))
    way_on(2, "floor 2", (40, 0, -0.7))


def to_climb() -> None:
    shell(3, SLATE, 180)
    die("block 3", (0.5, 0.4, 0.5), (60, 0.22, -0.6), 1, "least: 0.6, most: 4.8")
    block("ledge", (7, LEDGE, 2.5), (60, LEDGE / 2, -3.25), (0.42, 0.2, 0.12))
    spot("top", (60, LEDGE + 1, -3.3), TriggerVolume="half_size: (3, 0.5, 1)")
    way_on(3, "ledge", (60, LEDGE, -3.6))


def to_swap() -> None:
    """The block that the ghost wants is the only one to hold the gate open with, until the spare has been fetched."""
    shell(4, MOSS, 300)
    die("block 4", (0.4,) * 3, (80.7, 0.22, 0.3), 1, "least: 0.5, most: 4")
    die("spare", (0.4,) * 3, (80.7, 0.22, -3.9), 1, "least: 0.5, most: 4", TERRACOTTA)
    scales(4, 1.7, (79.05, 0.04, 0.6), 150, (79.05, 2.55, -0.9))
    cage, gate = Lump(), Lump()
    bars(cage, (-3.5, 0), (0, HEIGHT), UMBER)
    bars(cage, (1.4, 3.5), (0, HEIGHT), UMBER)
    bars(cage, (0, 1.4), (2.3, HEIGHT), UMBER)
    mark(cage.finish("cage", (80, 0, -1)), Solid="Mesh")
    bars(gate, (-0.7, 0.7), (0.02, 2.3), OCHRE)
    mark(gate.finish("gate", (80.7, 0, -1.1)), Solid="Box", Gate="travel: (1.45, 0, 0), seconds: 0.6")
    plinth(4, 79.3)
    way_on(4, "floor 4", (79.5, 0, -2.2))


def to_rewind() -> None:
    shell(LAST, UMBER, 110)
    body = {"Rewindable": 'clock: "clock"', "RigidBody": "Dynamic", "TransformInterpolation": ""}
    for i in range(5):
        die(f"tower {i}", (0.4,) * 3, (99.6, 0.21 + 0.412 * i, -2.6), 1, "least: 0.5, most: 2", BLUE, **body)
    ember = Lump("glow")
    ember.ball((0.12,) * 3, (0, 0, 0), FLAME, detail=5)
    made = mark(ember.finish("ember", (99.6, 2.19, -2.6)), None, Solid="Box", Mass="1", **body)
    mark(spot("ember light", (99.6, 2.3, -2.6), PointLight=light(3e4, 4, "#ff8a40")), made)
    block("clock post", (0.16, 1, 0.16), (100.75, 0.5, 0.9), UMBER)
    face = Lump()
    face.roll([(0, 0, -0.06), (0, 0, 0.04)], (0.36, 0.36), TERRACOTTA, 1, 40)
    face.ball((0.32, 0.32, 0.02), (0, 0, 0.04), BONE, detail=30)
    for i in range(12):
        face.ball(
            (0.016,) * 3, (0.27 * math.sin(i * math.pi / 6), 0.27 * math.cos(i * math.pi / 6), 0.052), SOOT, detail=4
        )
    clock = mark(
        face.finish("clock", (100.75, 1.3, 0.95)),
        RewindClock='is_running: false, hands: ["long hand", "short hand"]',
        Solid="Box",
    )
    spot("clock light", (100.5, 1.9, 2.1), PointLight=light(2.5e4, 3))
    for name, length in (("long hand", 0.25), ("short hand", 0.16)):
        hand = Lump()
        hand.roll([(0, -0.04, 0), (0, length, 0)], (0.018, 0.006), SOOT, 2)
        mark(hand.finish(name, (100.75, 1.3, 1.03)), clock)
    way_on(LAST, f"floor {LAST}", (99.7, 0, 0.2))


def main() -> None:
    begin()
    for number, build in enumerate((study, to_fit, to_weigh, to_climb, to_swap, to_rewind)):
        known = set(bpy.data.objects)
        build()
        made = [thing for thing in bpy.data.objects if thing not in known and not thing.parent]
        room = spot(f"room {number}", (0, 0, 0))
        for thing in made:
            mark(thing, room)
    spot("echo", (50, 2, 0), ReverbZone="half_size: (60, 4, 6), reverb: (level: 0.3, size: 0.6)")
    save()


main()
