"""Makes the pair of hands that `setpiece take` animates when it is given no rig: `models/make hands`."""

from collections.abc import Callable

import bmesh
import bpy
from mathutils import Vector

from studio import SIDES, TURN, begin, build_skeleton, egg, export, linked, paint, tube

# Each digit's root and direction on a right hand whose palm is down, and its three bones' lengths.
DIGITS = {
    "thumb": ((-0.025, 0.025, -0.012), (-0.7, 0.7, -0.15), (0.038, 0.032, 0.025)),
    "index": ((-0.026, 0.092, 0), (-0.06, 1, 0), (0.04, 0.024, 0.021)),
    "middle": ((-0.005, 0.095, 0), (0, 1, 0), (0.044, 0.027, 0.023)),
    "ring": ((0.015, 0.089, 0), (0.06, 1, 0), (0.04, 0.026, 0.022)),
    "little": ((0.033, 0.079, 0), (0.14, 1, 0), (0.031, 0.02, 0.02)),
}


def even(radius: float) -> Callable[[float], float]:
    return lambda _: radius


def main() -> None:
    begin()
    shape, bones, groups = bmesh.new(), {}, {}
    for side, sign in SIDES:
        flip, wrist = Vector((sign, 1, 1)), Vector((0.15 * sign, 0, 1))
        bones[f"hand.{side}"] = ("", wrist)
        groups[f"hand.{side}"] = egg(shape, wrist + Vector((0.002 * sign, 0.048, -0.003)), (0.044, 0.058, 0.019), 12)
        for digit, (root, way, lengths) in DIGITS.items():
            parent, at, radius = f"hand.{side}", wrist + Vector(root) * flip, 0.012 if digit == "thumb" else 0.0095
            for number, length in enumerate(lengths, 1):
                name, end = f"{digit}.{number}.{side}", at + (Vector(way) * flip).normalized() * length
                bones[name] = (parent, at)
                groups[name] = tube(shape, [at, end], even(radius * 0.9), 1, 10)
                groups[name] += egg(shape, at, (radius,) * 3, 6) + egg(shape, end, (radius * 0.9,) * 3, 6)
                parent, at, radius = name, end, radius * 0.92
            bones[f"{digit}.tip.{side}"] = (parent, at)
    shape.transform(TURN)
    shape.verts.index_update()
    mesh = bpy.data.meshes.new("hands")
    for face in shape.faces:
        face.smooth = True
    shape.to_mesh(mesh)
    mesh.materials.append(paint("clay", (0.62, 0.3, 0.17), 0.8))
    skin, skeleton = linked("skin", mesh), build_skeleton("hands", bones)
    for name, vertices in groups.items():
        skin.vertex_groups.new(name=name).add([vertex.index for vertex in vertices], 1, "REPLACE")
    skin.parent = skeleton
    skin.modifiers.new("skin", "ARMATURE").object = skeleton
    export(export_texcoords=False)


main()
