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
# A chart is a patch of surface laid flat for a lightmap. It gives each of its faces' corners a place, in metres.
Chart = dict[bmesh.types.BMFace, list[Point]]
CHART_PLACES, CHART_NUMBERS = "chart places", "chart numbers"


def frame(at: Point, degrees: Point = (0, 0, 0)) -> Matrix:
    return Matrix.Translation(at) @ Euler([math.radians(angle) for angle in degrees], "ZXY").to_matrix().to_4x4()


def flat_charts(faces: Sequence[bmesh.types.BMFace]) -> list[Chart]:
    """Neighbours that face along the same axis make a chart, so a slab has six."""
    facing = {}
    for face in faces:
        face.normal_update()
        axis = max((1, 2, 0), key=lambda axis: round(abs(face.normal[axis]), 3))
        facing[face] = (axis, face.normal[axis] > 0)
    charts = []
    for first in faces:
        if first not in facing:
            continue
        way, waiting = facing.pop(first), [first]
        chart: Chart = {}
        while waiting:
            face = waiting.pop()
            chart[face] = [(vertex.co[way[0] - 2], vertex.co[way[0] - 1]) for vertex in face.verts]
            for neighbour in (other for edge in face.edges for other in edge.link_faces):
                if facing.get(neighbour) == way:
                    del facing[neighbour]
                    waiting.append(neighbour)
        charts.append(chart)
    return charts


def wrapped_charts(rings: Sequence[Sequence[bmesh.types.BMVert]]) -> list[Chart]:
    """One chart goes round the rings as a label does, and any caps are flat. A ring of one vertex is a pole."""
    girth = max(sum((ring[i].co - ring[i - 1].co).length for i in range(len(ring))) for ring in rings)
    along, places = 0.0, {}
    for before, ring in zip([rings[0], *rings], rings, strict=False):
        along += sum((vertex.co - before[i % len(before)].co).length for i, vertex in enumerate(ring)) / len(ring)
        for i, vertex in enumerate(ring):
            places[vertex] = (i / len(ring), along, len(ring) == 1)
    label: Chart = {}
    caps = []
    for face in dict.fromkeys(face for vertex in places for face in vertex.link_faces):
        corners = [places[vertex] for vertex in face.verts]
        if len({height for _, height, _ in corners}) == 1:
            caps.append(face)
            continue
        last = max(turn for turn, _, _ in corners)
        label[face] = []
        for turn, height, is_pole in corners:
            if is_pole:
                turn = last
            elif last - turn > 0.5:
                turn += 1
            label[face].append((turn * girth, height))
    return [label, *flat_charts(caps)]


def sphere_rings(vertices: Sequence[bmesh.types.BMVert], radii: Point) -> list[list[bmesh.types.BMVert]]:
    """Sorts an egg's vertices into rings, from pole to pole."""
    rings: dict[float, list[bmesh.types.BMVert]] = {}
    for vertex in sorted(
        vertices, key=lambda it: (math.atan2(it.co.x / radii[0], it.co.y / radii[1]) + 0.01) % math.tau
    ):
        rings.setdefault(round(vertex.co.z / radii[2], 3), []).append(vertex)
    return [rings[height] for height in sorted(rings)]


class Lump:
    """One mesh."""

    # Faces that meet at more than so many radians have a sharp edge.
    crease = 1.0

    def __init__(self, material: str = "clay") -> None:
        self.material = material
        self.shape = bmesh.new()
        self.colours = self.shape.verts.layers.float_color.new("Color")
        self.chart_places = self.shape.loops.layers.uv.new(CHART_PLACES)
        self.chart_numbers = self.shape.faces.layers.int.new(CHART_NUMBERS)
        self.count, self.chart_count = 0, 0

    def add(
        self, piece: bmesh.types.BMesh, colour: Colour, place: Matrix, dent: float, charts: Sequence[Chart] = ()
    ) -> None:
        """A colour may be a function of a vertex's place, before the piece is placed."""
        self.count += 1
        seed = Vector((self.count * 7.3, 0, 0))
        shade = 1 + 0.22 * noise.noise(seed + Vector((0.5, 0.5, 0.5)))
        made = {
            vertex: self.shape.verts.new(place @ (vertex.co + noise.noise_vector(vertex.co * 2.5 + seed) * dent))
            for vertex in piece.verts
        }
        faces = {face: self.shape.faces.new([made[vertex] for vertex in face.verts]) for face in piece.faces}
        for face in faces.values():
            face.smooth = True
        for chart in charts or flat_charts(piece.faces[:]):
            self.record({faces[face]: corners for face, corners in chart.items()})
        for vertex, placed in made.items():
            tint, mottle = colour(vertex.co) if callable(colour) else colour, shade + 0.12 * noise.noise(placed.co * 3)
            placed[self.colours] = (*(min(channel * mottle, 1) for channel in tint), 1)

    def record(self, chart: Chart) -> None:
        """Keeps a chart of this mesh's faces, for `house.lightmaps` to pack."""
        self.chart_count += 1
        for face, corners in chart.items():
            face[self.chart_numbers] = self.chart_count
            for loop, corner in zip(face.loops, corners, strict=True):
                loop[self.chart_places].uv = corner

    def slab(self, size: Point, at: Point, colour: Colour, degrees: Point = (0, 0, 0), segments: int = 2) -> None:
        """A box with rounded edges, and its middle at a point. It has 108 triangles, or 44 with one segment."""
        piece, radius = bmesh.new(), min(min(size) * 0.3, 0.03)
        bmesh.ops.create_cube(piece, size=1, matrix=Matrix.Diagonal((*size, 1)))
        bmesh.ops.bevel(piece, geom=piece.edges[:], offset=radius, segments=segments, profile=0.5, affect="EDGES")
        self.add(piece, colour, frame(at, degrees), radius * 0.35)

    def ball(self, radii: Point, at: Point, colour: Colour, degrees: Point = (0, 0, 0), detail: int = 10) -> None:
        piece = bmesh.new()
        rings = sphere_rings(egg(piece, (0, 0, 0), radii, detail), radii)
        self.add(piece, colour, frame(at, degrees), min(radii) * 0.08, wrapped_charts(rings))

    def lathe(
        self, profile: Sequence[Point], at: Point, colour: Colour, sides: int = 16, degrees: Point = (0, 0, 0)
    ) -> None:
        """Turns some (radius, height) points about Y: up the outside, then down any inside. A radius of 0 closes it."""
        piece, rings = bmesh.new(), []
        for radius, height in profile:
            turns = [math.tau * side / sides for side in range(sides if radius > 0 else 1)]
            rings.append(
                [piece.verts.new((radius * math.sin(turn), height, radius * math.cos(turn))) for turn in turns]
            )
        for low, high in zip(rings, rings[1:], strict=False):
            for side in range(sides):
                corners = ((low, side - 1), (low, side), (high, side), (high, side - 1))
                piece.faces.new(list(dict.fromkeys(ring[i % len(ring)] for ring, i in corners)))
        dent = min(max(radius for radius, _ in profile) * 0.05, 0.012)
        self.add(piece, colour, frame(at, degrees), dent, wrapped_charts(rings))

    def roll(self, points: Sequence[Point], radii: Point, colour: Colour, rings: int = 8, sides: int = 14) -> None:
        """A sausage through some points, whose radii are spread evenly along it."""

        def radius(share: float) -> float:
            along = min(share * (len(radii) - 1), len(radii) - 1.000001)
            return radii[int(along)] + (radii[int(along) + 1] - radii[int(along)]) * (along % 1)

        piece = bmesh.new()
        vertices = tube(piece, points, radius, rings, sides)
        charts = wrapped_charts([vertices[i : i + sides] for i in range(0, len(vertices), sides)])
        self.add(piece, colour, Matrix(), 0, charts)

    def mesh(self, name: str) -> bpy.types.Mesh:
        made = bpy.data.meshes.new(name)
        for chart in flat_charts([face for face in self.shape.faces if not face[self.chart_numbers]]):
            self.record(chart)
        self.shape.transform(TO_BLENDER)
        self.shape.normal_update()
        self.shape.to_mesh(made)
        made.materials.append(bpy.data.materials.get(self.material) or paint(self.material, (1, 1, 1), 0.8))
        made.use_auto_smooth, made.auto_smooth_angle = True, self.crease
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
