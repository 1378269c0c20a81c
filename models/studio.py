"""What the Blender scripts share: paints, simple solids, skeletons and export.

Points are (right, forward, up) in metres. A model is turned on its way out, so that it faces glTF's +Z.
"""

import math
import sys
from collections.abc import Callable, Mapping, Sequence

import bmesh
import bpy
import numpy
from mathutils import Matrix, Vector

Point = Sequence[float]

# Blender's front is -Y, which is exported as glTF's +Z.
TURN = Matrix.Rotation(math.pi, 4, "Z")
SIDES = (("L", -1.0), ("R", 1.0))


def begin() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)


def linked(name: str, data: object) -> bpy.types.Object:
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def paint(name: str, colour: Point, roughness: float) -> bpy.types.Material:
    made = bpy.data.materials.new(name)
    made.diffuse_color, made.roughness = (*colour[:3], 1), roughness
    return made


def build_skeleton(name: str, bones: Mapping[str, tuple[str, Point]]) -> bpy.types.Object:
    """Each bone has its parent's name, and the point where it begins."""
    skeleton = linked(name, bpy.data.armatures.new(name))
    bpy.context.view_layer.objects.active = skeleton
    bpy.ops.object.mode_set(mode="EDIT")
    for own, (parent, head) in bones.items():
        bone = skeleton.data.edit_bones.new(own)
        bone.length, bone.parent = 0.1, skeleton.data.edit_bones.get(parent)
        bone.matrix = TURN @ Matrix.Translation(head)
    bpy.ops.object.mode_set(mode="OBJECT")
    return skeleton


def spline(points: Sequence[Point], share: float) -> Vector:
    """A Catmull-Rom curve through the points, from 0 to 1."""
    along = min(max(share, 0) * (len(points) - 1), len(points) - 1.000001)
    i, t = int(along), along % 1
    b, c = Vector(points[i]), Vector(points[i + 1])
    a = Vector(points[i - 1]) if i else 2 * b - c
    d = Vector(points[i + 2]) if i + 2 < len(points) else 2 * c - b
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))


def tube(
    shape: bmesh.types.BMesh, points: Sequence[Point], radius: Callable[[float], float], rings: int, sides: int = 7
) -> list[bmesh.types.BMVert]:
    """A closed tube along a curve, whose radius is a function of the share of the way."""
    made: list[list[bmesh.types.BMVert]] = []
    across = (Vector(points[1]) - Vector(points[0])).orthogonal()
    for ring in range(rings + 1):
        share = ring / rings
        way = (spline(points, share + 0.01) - spline(points, share - 0.01)).normalized()
        across = (across - across.project(way)).normalized()
        spokes = [Matrix.Rotation(math.tau * side / sides, 3, way) @ across for side in range(sides)]
        made.append([shape.verts.new(spline(points, share) + spoke * radius(share)) for spoke in spokes])
    for low, high in zip(made, made[1:], strict=False):
        for side in range(sides):
            shape.faces.new((low[side - 1], low[side], high[side], high[side - 1]))
    shape.faces.new(made[0][::-1])
    shape.faces.new(made[-1])
    return [vertex for ring in made for vertex in ring]


def egg(shape: bmesh.types.BMesh, middle: Point, radii: Point, detail: int = 8) -> list[bmesh.types.BMVert]:
    place = Matrix.Translation(middle) @ Matrix.Diagonal((*radii, 1))
    return list(
        bmesh.ops.create_uvsphere(shape, u_segments=detail + 2, v_segments=detail, radius=1, matrix=place)["verts"]
    )


def export(**options: object) -> None:
    """Writes the file that the command line ends with."""
    # The exporter of Blender 3.4 uses a name that Debian's numpy has dropped.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.export_scene.gltf(filepath=sys.argv[-1], **options)
