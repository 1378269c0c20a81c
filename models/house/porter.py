"""The porter, jointed for stop-motion: he turns, his head follows, and he blinks, nods and waves a hand."""

import bpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from clay import SOOT, TO_BLENDER, node
from house.fittings import mark
from house.furniture import SKIN
from house.oven import Node, joined
from house.stage import BRASS, CREAM, IRON, OXBLOOD, Clay, Stage, chance, mixed, shaded
from house.wares import lantern
from studio import Point

COAT, BLUSH, WHISKERS = (0.06, 0.17, 0.42), (0.78, 0.27, 0.2), (0.85, 0.82, 0.76)
LANTERN = (0.5, 0.9, 0.33)


def legs() -> Clay:
    """They stay planted. They go on up inside the coat, since they also give him his collider."""
    lump = Clay()
    lump.lathe(((0, 0.45), (0.29, 0.45), (0.29, 0.8), (0.16, 1.25), (0, 1.3)), (0, 0, 0), SOOT, 8)
    for side in (-1, 1):
        lump.roll([(side * 0.13, 0.07, 0), (side * 0.12, 0.5, 0)], (0.085, 0.07, 0.09), shaded(COAT, 0.5), 3, 8)
        lump.ball((0.095, 0.07, 0.19), (side * 0.17, 0.06, 0.09), (0.06, 0.035, 0.025), (0, side * 16, 0), 8)
    return lump


def hand(lump: Clay, wrist: Point, way: Point) -> None:
    """A plump hand whose fingers fan out along a way."""
    palm = [start + step * 0.05 for start, step in zip(wrist, way, strict=True)]
    lump.ball((0.058, 0.04, 0.058), palm, SKIN, detail=6)
    for spread, length in ((-0.04, 0.09), (0, 0.11), (0.04, 0.095), (-0.095, 0.02)):
        root = (palm[0] + spread * 0.7, palm[1], palm[2])
        tip = (palm[0] + spread + way[0] * length, palm[1] + way[1] * length + 0.02, palm[2] + way[2] * length)
        lump.roll([root, tip], (0.02, 0.02, 0.02, 0.012), SKIN, 3, 6)


def body() -> Clay:
    """A greatcoat with brass buttons and keys at its belt, and the arm that holds up the lantern."""
    lump = Clay()
    coat = ((0, 0.34), (0.35, 0.3), (0.365, 0.34), (0.36, 0.5), (0.345, 0.7), (0.35, 0.85), (0.31, 1.05), (0.25, 1.22))
    lump.lathe((*coat, (0.16, 1.31), (0, 1.34)), (0, 0, 0), COAT, 18)
    lump.lathe(((0.345, 0.68), (0.365, 0.7), (0.365, 0.77), (0.345, 0.79)), (0, 0, 0), (0.1, 0.045, 0.02), 18)
    lump.plank((0.12, 0.11, 0.03), (0, 0.735, 0.362), BRASS)
    lump.lathe(((0.165, 1.28), (0.16, 1.37), (0.12, 1.36)), (0, 0, 0.005), OXBLOOD, 12)
    lump.hoop(0.045, (-0.2, 0.66, 0.31), 0.008, BRASS, (90, -30, 0))
    for x in (-0.235, -0.2, -0.165):
        lump.roll([(-0.2, 0.63, 0.32), (x, 0.48, 0.335)], (0.008, 0.008, 0.008, 0.02), BRASS, 3, 5)
    for side in (-1, 1):
        for y, z in ((1.17, 0.255), (1.03, 0.305), (0.89, 0.335)):
            lump.ball((0.026, 0.026, 0.016), (side * 0.085, y, z), BRASS, detail=5)
        lump.ball((0.1, 0.03, 0.075), (side * 0.235, 1.275, 0), BRASS, (0, 0, -side * 25), 6)
    lump.roll([(0.2, 1.2, 0), (0.41, 1.02, 0.04), (0.49, 1.12, 0.25)], (0.09, 0.08, 0.068), COAT, 7, 9)
    lump.roll([(0.475, 1.085, 0.19), (0.495, 1.125, 0.26)], (0.078, 0.078), OXBLOOD, 1, 9)
    lump.ball((0.06, 0.055, 0.065), (0.5, 1.16, 0.31), SKIN, detail=6)
    return lump


def head() -> Clay:
    lump = Clay()

    def cheeks(point: Point) -> Point:
        return mixed(SKIN, BLUSH, 1 - ((abs(point[0]) - 0.12) ** 2 + (point[1] + 0.03) ** 2) / 0.005)

    lump.ball((0.19, 0.195, 0.18), (0, 1.52, 0.02), cheeks, detail=14)
    lump.ball((0.052, 0.05, 0.062), (0, 1.515, 0.21), mixed(SKIN, BLUSH, 0.6), detail=8)
    lump.ball((0.04, 0.022, 0.02), (0, 1.415, 0.165), (0.12, 0.02, 0.02), detail=5)
    cap = ((0.16, 0), (0.165, 0.045), (0.17, 0.055), (0.205, 0.13), (0.19, 0.155), (0, 0.17))
    lump.lathe(cap, (0, 1.665, 0), lambda it: BRASS if it.y < 0.05 else OXBLOOD, 14, (-9, 0, 4))
    lump.ball((0.14, 0.014, 0.1), (0, 1.7, 0.14), IRON, (-6, 0, 4), 7)
    lump.ball((0.028, 0.032, 0.012), (-0.006, 1.785, 0.175), BRASS, detail=5)
    for side in (-1, 1):
        lump.ball((0.025, 0.052, 0.038), (side * 0.195, 1.52, 0.02), mixed(SKIN, BLUSH, 0.4), detail=6)
        lump.ball((0.04, 0.06, 0.1), (side * 0.16, 1.6, -0.04), WHISKERS, detail=6)
    lump.ball((0.15, 0.08, 0.07), (0, 1.58, -0.115), WHISKERS, detail=6)
    return lump


def face(skull: Node) -> list[Node]:
    """Makes his eyes, and returns the brows and the moustache, which move as he talks."""
    eyes, brows, moustache = Clay("glaze"), Clay(), Clay()
    for side in (-1, 1):
        eyes.ball((0.042, 0.046, 0.034), (side * 0.062, 1.585, 0.168), CREAM, detail=8)
        eyes.ball((0.018, 0.021, 0.01), (side * 0.057, 1.583, 0.198), SOOT, detail=6)
        brow = [(side * 0.025, 1.65, 0.175), (side * 0.075, 1.658, 0.168), (side * 0.128, 1.625, 0.14)]
        brows.roll(brow, (0.012, 0.021, 0.008), WHISKERS, 4, 6)
        curl = [(side * 0.005, 1.47, 0.2), (side * 0.08, 1.445, 0.195), (side * 0.16, 1.445, 0.165)]
        moustache.roll([*curl, (side * 0.2, 1.495, 0.15)], (0.022, 0.04, 0.026, 0.005), WHISKERS, 8, 7)
    eyes.joint("porter eyes", (0, 1.585, 0.17), skull, Blinking="")
    lift = "shift: (0, 0.011, 0), is_gesture: true, seconds: "
    return [
        brows.joint("porter brows", (0, 1.65, 0.17), skull, Swaying=f"{lift}1.9"),
        moustache.joint("porter moustache", (0, 1.46, 0.2), skull, Swaying=f"{lift}0.45, turn: (0, 0, 0.05)"),
    ]


def darken_creases(parts: list[Node]) -> None:
    """Paints shade where his parts meet, since a figure that is outlined can have no lightmap."""
    bpy.context.view_layer.update()
    whole = joined(parts)
    tree = BVHTree.FromPolygons([vertex.co for vertex in whole.vertices], [face.vertices for face in whole.polygons])
    ways = [Vector([chance.gauss(0, 1) for _ in range(3)]).normalized() for _ in range(32)]
    for part in parts:
        for vertex, paint in zip(part.data.vertices, part.data.attributes["Color"].data, strict=True):
            start = part.matrix_world @ vertex.co + vertex.normal * 0.004
            hits = sum(tree.ray_cast(start, vertex.normal * 1.05 + way, 0.14)[0] is not None for way in ways)
            paint.color = (*shaded(paint.color[:3], 1 - 0.65 * hits / len(ways)), 1)
    bpy.data.meshes.remove(whole)


def porter(stage: Stage) -> Node:
    """Stands him at the stage's origin, which must not be turned."""
    root = legs().finish("porter")
    trunk = body().joint("porter body", (0, 0.7, 0), root, Watching="range: 7, most: 0.55")
    neck = mark(node("porter neck", None, (0, 1.36, 0)), trunk, Watching="range: 9, most: 0.9")
    nod = "turn: (0.09, 0, 0.05), seconds: 1.5, is_gesture: true"
    skull = head().joint("porter head", (0, 1.36, 0), neck, Swaying=nod)
    arm = Clay()
    arm.roll([(-0.2, 1.2, 0), (-0.4, 0.98, 0.03), (-0.39, 0.95, 0.26)], (0.09, 0.08, 0.068), COAT, 7, 9)
    arm.roll([(-0.4, 0.945, 0.2), (-0.39, 0.95, 0.275)], (0.078, 0.078), OXBLOOD, 1, 9)
    hand(arm, (-0.39, 0.955, 0.28), (-0.1, 0.2, 0.97))
    wave = "turn: (-0.4, -0.3, 0), seconds: 2.3, is_gesture: true"
    parts = [root, trunk, skull, *face(skull), arm.joint("porter arm", (-0.22, 1.2, 0), trunk, Swaying=wave)]
    held = Stage("lantern")
    with held.at(LANTERN):
        lantern(held, 0)
    ring = (LANTERN[0], LANTERN[1] + 0.24, LANTERN[2])
    cage = held.clay.joint("porter lantern", ring, trunk, Swaying="turn: (0.05, 0, 0.1), seconds: 2.6")
    held.glow.joint("porter lantern glow", ring, cage)
    stage.point(LANTERN, 9000, radius=0.06)
    darken_creases(parts)
    root.location = TO_BLENDER @ stage.here((0, 0, 0))
    return root
