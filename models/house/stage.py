"""Dresses a room: each prop is modelled about its own origin, and lands in one of a few large meshes."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import bmesh
import bpy
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from clay import Chart, Colour, Lump, frame, node
from house import lightmaps
from house.atlas import read
from house.fittings import mark
from studio import Point

CANDLELIGHT, LAMPLIGHT, MOONLIGHT, NIGHT = "#ffb36b", "#ffcf98", "#86aeff", "#6f9cf5"
OAK, PINE, WALNUT = (0.3, 0.16, 0.07), (0.5, 0.32, 0.15), (0.13, 0.065, 0.035)
IRON, BRASS, LINEN = (0.035, 0.035, 0.045), (0.75, 0.48, 0.12), (0.7, 0.66, 0.58)
COBALT, CELADON, HONEY, OXBLOOD = (0.04, 0.12, 0.5), (0.16, 0.48, 0.38), (0.8, 0.42, 0.05), (0.48, 0.04, 0.03)
CREAM, GREENWARE, BISCUIT = (0.85, 0.78, 0.62), (0.42, 0.36, 0.3), (0.66, 0.32, 0.18)
GLAZES = (COBALT, CELADON, HONEY, OXBLOOD, CREAM)

chance = random.Random(7)


def shaded(colour: Point, factor: float) -> Point:
    return [channel * factor for channel in colour]


def varied(colour: Point, spread: float = 0.18) -> Point:
    return shaded(colour, 1 + chance.uniform(-spread, spread))


def mixed(first: Point, second: Point, share: float) -> Point:
    return list(Vector(first).lerp(Vector(second), min(max(share, 0), 1)))


def steps(first: float, last: float, count: int) -> list[float]:
    """Cuts a span into so many equal parts, and returns all their ends."""
    return [first + (last - first) * i / count for i in range(count + 1)]


def trim(lumps: Sequence[Lump]) -> None:
    """Removes the small faces that cannot be seen, since they are inside another piece or pressed against one."""
    faces = [face for lump in lumps for face in lump.shape.faces]
    points: list[Vector] = []
    polygons = []
    for face in faces:
        face.normal_update()
        polygons.append(range(len(points), len(points) + len(face.verts)))
        points += [vertex.co for vertex in face.verts]
    tree = BVHTree.FromPolygons(points, polygons)

    def is_covered(point: Vector, normal: Vector) -> bool:
        _, met, _, distance = tree.ray_cast(point + normal * 0.0005, normal, 0.2)
        return met is not None and (met.dot(normal) > 0 or distance < 0.006)

    def is_unseen(face: bmesh.types.BMFace) -> bool:
        middle = face.calc_center_median()
        samples = (vertex.co.lerp(middle, share) for share in (0.02, 0.5) for vertex in face.verts)
        return is_covered(middle, face.normal) and all(is_covered(sample, face.normal) for sample in samples)

    for lump in lumps:
        unseen = [face for face in lump.shape.faces if face.calc_area() < 0.02 and is_unseen(face)]
        bmesh.ops.delete(lump.shape, geom=unseen, context="FACES")


def pack_colours() -> None:
    """Stores every mesh's colours as bytes, which makes its file a sixth smaller."""
    for mesh in bpy.data.meshes:
        colours = read(mesh.attributes["Color"].data, "color", 4)
        mesh.attributes.remove(mesh.attributes["Color"])
        mesh.color_attributes.new("Color", "BYTE_COLOR", "POINT").data.foreach_set("color", colours.ravel())
        mesh.color_attributes.active_color_index, mesh.color_attributes.render_color_index = 0, 0


class Clay(Lump):
    """A lump with some cheaper pieces. What is added to it goes where its stage is working, if it has one."""

    crease = 1.3

    def __init__(self, material: str = "clay", stage: "Stage | None" = None) -> None:
        super().__init__(material)
        self.stage = stage

    def add(
        self, piece: bmesh.types.BMesh, colour: Colour, place: Matrix, dent: float, charts: Sequence[Chart] = ()
    ) -> None:
        super().add(piece, colour, self.stage.place @ place if self.stage else place, dent, charts)

    def plank(self, size: Point, at: Point, colour: Colour, degrees: Point = (0, 0, 0)) -> None:
        self.slab(size, at, colour, degrees, segments=1)

    def rod(self, start: Point, end: Point, radius: float, colour: Colour, sides: int = 6) -> None:
        self.roll([start, end], (radius, radius), colour, 1, sides)

    def bead(self, radius: float, at: Point, colour: Colour) -> None:
        self.ball((radius,) * 3, at, colour, detail=4)

    def hoop(self, radius: float, at: Point, thickness: float, colour: Colour, degrees: Point = (90, 0, 0)) -> None:
        """A ring, which faces +Z unless it is turned otherwise."""
        turns = steps(0, math.tau, 5 if thickness > 0.02 else 3)
        profile = [(radius + thickness * math.cos(turn), thickness * math.sin(turn)) for turn in turns]
        self.lathe(profile, at, colour, 16 if radius > 0.2 else 8, degrees)

    def pat(self, size: Point, at: Point, colour: Point, degrees: Point = (0, 0, 0)) -> None:
        """A tile, brick or board of ten triangles, pressed onto a surface. It faces +Z, and has no back."""
        width, height, depth = size
        piece, corners = bmesh.new(), ((-1, -1), (1, -1), (1, 1), (-1, 1))
        edge = min(depth * 1.2, min(width, height) * 0.25)
        base = [piece.verts.new((x * width / 2, y * height / 2, 0)) for x, y in corners]
        top = []
        for x, y in corners:
            across, up = (side / 2 - edge * chance.uniform(0.7, 1.4) for side in (width, height))
            top.append(piece.verts.new((x * across, y * up, depth * chance.uniform(0.8, 1.15))))
        piece.faces.new(top)
        for i in range(4):
            piece.faces.new((base[i - 1], base[i], top[i], top[i - 1]))
        chart: Chart = {face: [vertex.co.xy for vertex in face.verts] for face in piece.faces}
        self.add(piece, lambda point: colour if point.z > 0 else shaded(colour, 0.4), frame(at, degrees), 0, [chart])

    def sheet(
        self,
        columns: Sequence[float],
        rows: Sequence[float],
        surface: Callable[[float, float], Point],
        colour: Callable[[float, float], Point],
        is_hole: Callable[[float, float], bool] | None = None,
    ) -> None:
        """A one-sided surface over a grid in metres, seen from where its columns run right and its rows run up."""
        piece = bmesh.new()
        vertices = {(x, y): piece.verts.new(surface(x, y)) for x in columns for y in rows}
        colours = {vertex.co[:]: colour(*place) for place, vertex in vertices.items()}
        chart: Chart = {}
        for left, right in zip(columns, columns[1:], strict=False):
            for low, high in zip(rows, rows[1:], strict=False):
                if not (is_hole and is_hole((left + right) / 2, (low + high) / 2)):
                    corners = [(left, low), (right, low), (right, high), (left, high)]
                    chart[piece.faces.new([vertices[corner] for corner in corners])] = list(corners)
        self.add(piece, lambda point: colours[point[:]], Matrix(), 0, [chart])

    def cutout(self, outline: Sequence[Point], depth: float, colour: Colour) -> None:
        """A flat shape that faces +Z, whose outline runs anticlockwise."""
        piece = bmesh.new()
        piece.faces.new([piece.verts.new((x, y, depth)) for x, y in outline])
        self.add(piece, colour, Matrix(), 0)

    def disc(self, radius: float, at: Point, colour: Colour, sides: int = 10) -> None:
        turns = steps(0, math.tau, sides)[:-1]
        outline = [(at[0] + radius * math.cos(turn), at[1] + radius * math.sin(turn)) for turn in turns]
        self.cutout(outline, at[2], colour)

    def joint(self, name: str, pivot: Point, parent: bpy.types.Object | None, **properties: object) -> bpy.types.Object:
        """Finishes it as a node that stays where it was modelled, and turns about a pivot."""
        self.shape.transform(Matrix.Translation(-Vector(pivot)))
        return mark(self.finish(name, pivot), parent, **properties)


class Stage:
    """The still part of a room, as one mesh for each material and each fineness of lightmap."""

    def __init__(self, name: str) -> None:
        self.name, self.place = name, Matrix()
        self.floor, self.walls, self.roof, self.clay = (Clay("clay", self) for _ in range(4))
        self.glaze, self.glow, self.sky, self.shaft = (Clay(kind, self) for kind in ("glaze", "glow", "sky", "shaft"))
        self.lights: list[bpy.types.Object] = []
        # Nodes of their own that want a lightmap too, with their texels to a metre.
        self.moving: dict[bpy.types.Object, float] = {}

    @contextmanager
    def at(self, at: Point, yaw: float = 0, pitch: float = 0, roll: float = 0, scale: float = 1) -> Iterator[None]:
        """Moves the origin for a while. The angles are in degrees."""
        before = self.place
        self.place = before @ frame(at, (pitch, yaw, roll)) @ Matrix.Scale(scale, 4)
        yield
        self.place = before

    def here(self, at: Point) -> Vector:
        return self.place @ Vector(at)

    def put(self, name: str, lump: Lump, at: Point = (0, 0, 0), **properties: object) -> bpy.types.Object:
        """Makes a node of a lump that has no stage, facing as the stage does."""
        degrees = [math.degrees(angle) for angle in self.place.to_euler("ZXY")]
        made = node(name, lump.mesh(name), self.here(at), degrees)
        made.scale = self.place.to_scale()
        return mark(made, None, **properties)

    def solid(self, size: Point, at: Point = (0, 0, 0)) -> None:
        """An unseen box that stops the player, with the middle of its bottom at a point."""
        box, piece = Lump(), bmesh.new()
        bmesh.ops.create_cube(piece, size=1, matrix=Matrix.Diagonal((*size, 1)))
        box.add(piece, IRON, Matrix(), 0)
        self.put("solid", box, (at[0], at[1] + size[1] / 2, at[2]), Solid="Box", Visibility="Hidden", Opacity="Air")

    def flame(self, at: Point, height: float = 0.08, phase: float = 0) -> bpy.types.Object:
        """A flickering flame. The phase, from 0 to 1, reddens it."""
        flame, heart = Clay("glow"), mixed((1, 0.75, 0.35), (1, 0.36, 0.06), phase)
        profile = [(0, 0), (height * 0.2, height * 0.15), (height * 0.22, height * 0.38), (height * 0.1, height * 0.7)]
        flame.lathe([*profile, (0, height)], (0, 0, 0), lambda it: mixed(heart, (1, 0.2, 0.02), it.y / height), 6)
        return self.put("flame", flame, at, Flickering="", Opacity="Air")

    def point(self, at: Point, lumens: float, colour: str = CANDLELIGHT, radius: float = 0.05) -> None:
        self.lights.append(lightmaps.point(self.here(at), lumens, colour, radius))

    def spot(self, at: Point, target: Point, lumens: float, colour: str = LAMPLIGHT, degrees: float = 100) -> None:
        self.lights.append(lightmaps.spot(self.here(at), self.here(target), lumens, colour, degrees, 0.7))

    def panel(self, at: Point, target: Point, lumens: float, colour: str = NIGHT, side: float = 1) -> None:
        self.lights.append(lightmaps.panel(self.here(at), self.here(target), lumens, colour, side))

    def finish(self, fineness: float = 1) -> dict[bpy.types.Object, float]:
        """Makes the nodes, and returns those that want a lightmap, with their texels to a metre."""
        trim([self.floor, self.walls, self.roof, self.clay, self.glaze])
        for lump in (self.glow, self.sky, self.shaft):
            if lump.count:
                mark(lump.finish(f"{self.name} {lump.material}"), Opacity="Air")
        parts = (
            ("floor", self.floor, 30),
            ("walls", self.walls, 24),
            ("roof", self.roof, 16),
            ("things", self.clay, 32),
            ("glaze", self.glaze, 32),
        )
        still = {lump.finish(f"{self.name} {part}"): density * fineness for part, lump, density in parts if lump.count}
        return still | self.moving
