"""Things that look pinched out of clay: rounded, a little uneven, and coloured by their vertices.

Here points are glTF's: X right, Y up, Z towards the viewer.
"""

import math
from collections.abc import Callable, Sequence

import bmesh
import bpy
from mathutils import Euler, Matrix, Vector, noise

from studio import Point, egg, linked, paint, tube

TO_BLENDER = Matrix.Rotation(math.pi / 2, 4, "X")
TERRACOTTA, OCHRE, SLATE, BONE = (0.52, 0.14, 0.07), (0.72, 0.42, 0.08), (0.1, 0.17, 0.25), (0.78, 0.7, 0.55)
WOOD, UMBER, MOSS, SOOT = (0.36, 0.2, 0.1), (0.16, 0.085, 0.045), (0.2, 0.3, 0.13), (0.02, 0.018, 0.018)

Colour = Point | Callable[[Vector], Point]


def frame(at: Point, degrees: Point = (0, 0, 0)) -> Matrix:
    return Matrix.Translation(at) @ Euler([math.radians(angle) for angle in degrees], "ZXY").to_matrix().to_4x4()


class Lump:
    """One mesh."""

    def __init__(self, material: str = "clay") -> None:
        self.material = material
        self.shape = bmesh.new()
        self.colours = self.shape.verts.layers.float_color.new("Color")
        self.count = 0

    def add(self, piece: bmesh.types.BMesh, colour: Colour, place: Matrix, dent: float) -> None:
        """A colour may be a function of a vertex's place, before the piece is placed."""
        self.count += 1
        seed = Vector((self.count * 7.3, 0, 0))
        shade = 1 + 0.22 * noise.noise(seed + Vector((0.5, 0.5, 0.5)))
        made = {
            vertex: self.shape.verts.new(place @ (vertex.co + noise.noise_vector(vertex.co * 2.5 + seed) * dent))
            for vertex in piece.verts
        }
        for face in piece.faces:
            self.shape.faces.new([made[vertex] for vertex in face.verts]).smooth = True
        for vertex, own in made.items():
            tint, mottle = colour(vertex.co) if callable(colour) else colour, shade + 0.12 * noise.noise(own.co * 3)
            own[self.colours] = (*(min(channel * mottle, 1) for channel in tint), 1)

    def slab(self, size: Point, at: Point, colour: Colour, degrees: Point = (0, 0, 0)) -> None:
        """A box with rounded edges, and its middle at a point."""
        piece, radius = bmesh.new(), min(min(size) * 0.3, 0.03)
        bmesh.ops.create_cube(piece, size=1, matrix=Matrix.Diagonal((*size, 1)))
        bmesh.ops.bevel(piece, geom=piece.edges[:], offset=radius, segments=2, profile=0.5, affect="EDGES")
        self.add(piece, colour, frame(at, degrees), radius * 0.35)

    def ball(self, radii: Point, at: Point, colour: Colour, degrees: Point = (0, 0, 0), detail: int = 10) -> None:
        piece = bmesh.new()
        egg(piece, (0, 0, 0), radii, detail)
        self.add(piece, colour, frame(at, degrees), min(radii) * 0.08)

    def roll(self, points: Sequence[Point], radii: Point, colour: Colour, rings: int = 8, sides: int = 14) -> None:
        """A sausage through some points, whose radii are spread evenly along it."""

        def radius(share: float) -> float:
            along = min(share * (len(radii) - 1), len(radii) - 1.000001)
            return radii[int(along)] + (radii[int(along) + 1] - radii[int(along)]) * (along % 1)

        piece = bmesh.new()
        tube(piece, points, radius, rings, sides)
        self.add(piece, colour, Matrix(), 0)

    def mesh(self, name: str) -> bpy.types.Mesh:
        made = bpy.data.meshes.new(name)
        self.shape.transform(TO_BLENDER)
        self.shape.normal_update()
        self.shape.to_mesh(made)
        made.materials.append(bpy.data.materials.get(self.material) or paint(self.material, (1, 1, 1), 0.8))
        made.use_auto_smooth, made.auto_smooth_angle = True, 1
        return weighted(made)

    def finish(self, name: str, at: Point = (0, 0, 0), degrees: Point = (0, 0, 0)) -> bpy.types.Object:
        return node(name, self.mesh(name), at, degrees)


def weighted(mesh: bpy.types.Mesh) -> bpy.types.Mesh:
    """Large faces keep their own normals, so that only the rounded edges look round.

    The modifier is applied here, since the exporter would write a mesh again for every object that had one.
    """
    name, holder = mesh.name, linked("holder", mesh)
    holder.modifiers.new("normals", "WEIGHTED_NORMAL").keep_sharp = True
    made = bpy.data.meshes.new_from_object(holder.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    bpy.data.objects.remove(holder)
    bpy.data.meshes.remove(mesh)
    made.name = name
    return made


def node(name: str, mesh: bpy.types.Mesh | None, at: Point, degrees: Point = (0, 0, 0)) -> bpy.types.Object:
    made = linked(name, mesh)
    made.matrix_world = TO_BLENDER @ frame(at, degrees) @ TO_BLENDER.inverted()
    return made
