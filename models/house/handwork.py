"""Cheap shapes for dense set dressing, and a stage that gathers them by material.

Flat things are modelled facing +Z, and are then turned into place. Points are glTF's.
"""

import contextlib
import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import bmesh
import bpy
from mathutils import Matrix, Vector

from clay import BONE, Chart, Colour, Lump, frame
from house import lightmaps
from house.fittings import mark
from studio import Point

DICE = random.Random(3)
ORIGIN = (0, 0, 0)
# These degrees lay a flat thing on the floor, and point a turned thing's axis along +Z.
LYING, FACING = (-90, 0, 0), (90, 0, 0)


def mix(first: Point, second: Point, share: float) -> Point:
    share = min(max(share, 0), 1)
    return [a + (b - a) * share for a, b in zip(first, second, strict=True)]


def dim(colour: Point, share: float) -> Point:
    return [channel * share for channel in colour]


def about(spread: float) -> float:
    return DICE.uniform(-spread, spread)


def spread(low: float, high: float, count: int) -> list[float]:
    """Returns so many evenly spaced values, with both ends among them."""
    return [low + (high - low) * i / (count - 1) for i in range(count)]


def circle(count: int, start: float = 0) -> list[tuple[float, float]]:
    """Returns the cosine and sine of so many even turns."""
    return [(math.cos(start + i * math.tau / count), math.sin(start + i * math.tau / count)) for i in range(count)]


def mileage(lines: Sequence[Sequence[Point]]) -> list[float]:
    """Returns how far along some side-by-side lines each of their points is, on average."""
    steps = [sum(math.dist(line[i - 1], line[i]) for line in lines) / len(lines) for i in range(1, len(lines[0]))]
    return [0, *itertools.accumulate(steps)]


def seen_from_front(piece: bmesh.types.BMesh) -> list[Chart]:
    return [{face: [vertex.co.xy[:] for vertex in face.verts] for face in piece.faces}]


class Work(Lump):
    """A lump with shapes of few triangles and few charts. A soft one has no creases, and so has fewer vertices."""

    crease = 1.35

    def __init__(self, material: str = "clay", is_soft: bool = False) -> None:
        super().__init__(material)
        self.is_soft = is_soft

    def mesh(self, name: str) -> bpy.types.Mesh:
        made = super().mesh(name)
        made.use_auto_smooth = not self.is_soft
        return made

    def grid(
        self, rows: Sequence[Sequence[Point]], colour: Colour, place: Matrix | None = None, dent: float = 0
    ) -> None:
        """Adds a skin over rows of points. Its front is the side from which they run right and stack up."""
        piece, across, up = bmesh.new(), mileage(rows), mileage(list(zip(*rows, strict=True)))
        keys = [[tuple(round(value, 5) for value in point) for point in row] for row in rows]
        made = {key: piece.verts.new(key) for key in dict.fromkeys(itertools.chain(*keys))}
        chart: Chart = {}
        for j, i in itertools.product(range(len(up) - 1), range(len(across) - 1)):
            cell = ((j, i), (j, i + 1), (j + 1, i + 1), (j + 1, i))
            corners = {made[keys[row][column]]: (across[column], up[row]) for row, column in cell}
            chart[piece.faces.new(list(corners))] = list(corners.values())
        self.add(piece, colour, place or Matrix(), dent, [chart])

    def panel(self, across: Point, up: Point, depth: float, colour: Colour) -> None:
        """Adds one rectangle, between two values of X and two of Y."""
        self.grid([[(x, y, depth) for x in across] for y in up], colour)

    def turn(
        self, profile: Sequence[Point], at: Point, colour: Colour, sides: int = 9, degrees: Point = ORIGIN
    ) -> None:
        """Spins pairs of radius and height about Y. A rising profile faces out, and a falling one faces in."""
        spokes = circle(sides) + [(1.0, 0.0)]
        rows = [[(radius * cos, height, -radius * sin) for cos, sin in spokes] for radius, height in profile]
        self.grid(rows, colour, frame(at, degrees))

    def pad(self, size: Point, at: Point, colour: Point, degrees: Point = ORIGIN, joint: float = 0.45) -> None:
        """Adds the face of a brick, a tile or a plank, whose edges slope back to a darker joint."""
        piece, (wide, high, thick) = bmesh.new(), size
        inset = min(thick * 1.15, wide * 0.3, high * 0.3)
        corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        base = [piece.verts.new((x * wide / 2, y * high / 2, -thick)) for x, y in corners]
        face = [
            piece.verts.new(
                (x * (wide / 2 - inset + about(inset * 0.3)), y * (high / 2 - inset * DICE.uniform(0.8, 1.3)), 0)
            )
            for x, y in corners
        ]
        piece.faces.new(face)
        for i in range(4):
            piece.faces.new((base[i - 1], base[i], face[i], face[i - 1]))
        self.add(
            piece,
            lambda point: dim(colour, joint) if point.z < 0 else colour,
            frame(at, degrees),
            0,
            seen_from_front(piece),
        )

    def box(self, size: Point, at: Point, colour: Colour, degrees: Point = ORIGIN) -> None:
        """Adds a box with chamfered edges."""
        piece, radius = bmesh.new(), min(min(size) * 0.25, 0.04)
        bmesh.ops.create_cube(piece, size=1, matrix=Matrix.Diagonal((*size, 1)))
        bmesh.ops.bevel(piece, geom=piece.edges[:], offset=radius, segments=1, affect="EDGES")
        self.add(piece, colour, frame(at, degrees), radius * 0.4)

    def beam(self, start: Point, end: Point, section: Point, colour: Colour) -> None:
        """Adds a timber between two points of the same Z, so wide and so thick."""
        way = Vector(end) - Vector(start)
        slope = math.degrees(math.atan2(way.y, way.x))
        self.box((way.length, *section), mix(start, end, 0.5), colour, (0, 0, slope))

    def blob(self, radii: Point, at: Point, colour: Colour, rings: int = 5, degrees: Point = ORIGIN) -> list[Vector]:
        """Adds a dented ball, of 20 triangles with 3 rings and 64 with 5, and returns its corners."""
        spokes, first = circle(rings * 3 // 2 + 1) + [(1.0, 0.0)], len(self.shape.verts)
        rows = [
            [
                (radii[0] * math.sin(turn) * cos, -radii[1] * math.cos(turn), -radii[2] * math.sin(turn) * sin)
                for cos, sin in spokes
            ]
            for turn in spread(0, math.pi, rings + 1)
        ]
        self.grid(rows, colour, frame(at, degrees), min(radii) * 0.14)
        self.shape.verts.ensure_lookup_table()
        return [vertex.co.copy() for vertex in self.shape.verts[first:]]

    def patch(
        self, outline: Sequence[Point], at: Point, colour: Colour, degrees: Point = ORIGIN, rise: float = 0
    ) -> None:
        """Adds a fan from the origin to an anticlockwise outline, with its middle raised."""
        piece = bmesh.new()
        middle, edge = piece.verts.new((0, 0, rise)), [piece.verts.new((x, y, 0)) for x, y in outline]
        for i in range(len(edge)):
            piece.faces.new((middle, edge[i - 1], edge[i]))
        self.add(piece, colour, frame(at, degrees), 0, seen_from_front(piece))

    def oval(self, radii: Point, at: Point, colour: Colour, degrees: Point = ORIGIN, sides: int = 10) -> None:
        self.patch([(radii[0] * cos, radii[1] * sin) for cos, sin in circle(sides)], at, colour, degrees)

    def star(
        self, radii: Point, points: int, at: Point, colour: Colour, degrees: Point = ORIGIN, rise: float = 0
    ) -> None:
        """Adds a star or a rosette, whose outline alternates between two radii."""
        outline = [(radii[i % 2] * cos, radii[i % 2] * sin) for i, (cos, sin) in enumerate(circle(points * 2))]
        self.patch(outline, at, colour, degrees, rise)

    def leaf(self, at: Point, facing: Point, length: float, colour: Point) -> None:
        """Adds a folded leaf, which points any way and is seen only from the side that it faces."""
        with self.towards(at, facing, DICE.uniform(0, math.tau), length):
            rows = [[(0, 0, 0), (0.32, 0.45, 0.2)], [(-0.32, 0.45, 0.2), (0, 1, 0.3)]]
            self.grid(rows, lambda point: dim(colour, 0.7 + 0.5 * point.y))

    def spike(self, at: Point, way: Point, radius: float, colour: Point) -> None:
        """Adds a blade of grass, a straw or a stalk."""
        with self.towards(at, way):
            outline = [(radius * cos, radius * sin) for cos, sin in circle(3)]
            self.patch(outline, ORIGIN, colour, rise=Vector(way).length)

    def cord(self, points: Sequence[Point], radius: float, colour: Colour, rings: int = 1) -> None:
        self.roll(points, (radius, radius), colour, rings, 5)

    def hoop(self, radii: Point, at: Point, colour: Colour, degrees: Point = ORIGIN, sides: int = 16) -> None:
        """Adds a ring about Y, with its own radius and that of its coil."""
        profile = [(radii[0] + radii[1] * cos, radii[1] * sin) for cos, sin in circle(5) + [(1.0, 0.0)]]
        self.turn(profile, at, colour, sides, degrees)

    @contextlib.contextmanager
    def bent(self, bend: Callable[[Vector], Point]) -> Iterator[None]:
        """Moves every point of what is added meanwhile."""
        first = len(self.shape.verts)
        yield
        if len(self.shape.verts) > first:
            self.shape.verts.ensure_lookup_table()
            for vertex in self.shape.verts[first:]:
                vertex.co = bend(vertex.co)

    @contextlib.contextmanager
    def placed(self, place: Matrix, scale: float) -> Iterator[None]:
        """Moves and scales what is added meanwhile, and scales its charts to match."""
        first = len(self.shape.faces)
        with self.bent(lambda point: place @ (point * scale)):
            yield
        if scale != 1 and len(self.shape.faces) > first:
            self.shape.faces.ensure_lookup_table()
            for loop in (loop for face in self.shape.faces[first:] for loop in face.loops):
                loop[self.chart_places].uv *= scale

    def at(self, at: Point, degrees: Point = ORIGIN, scale: float = 1) -> contextlib.AbstractContextManager[None]:
        return self.placed(frame(at, degrees), scale)

    def towards(
        self, at: Point, way: Point, roll: float = 0, scale: float = 1
    ) -> contextlib.AbstractContextManager[None]:
        """Points the +Z of what is added meanwhile along a direction."""
        aim = Vector(way).to_track_quat("Z", "Y").to_matrix().to_4x4()
        return self.placed(Matrix.Translation(at) @ aim @ Matrix.Rotation(roll, 4, "Z"), scale)

    def limb(self, name: str, parent: bpy.types.Object, pivot: Point, **properties: object) -> bpy.types.Object:
        """Finishes it where it was modelled, as a child whose origin is a pivot."""
        self.shape.transform(Matrix.Translation(-Vector(pivot)))
        return mark(self.finish(name, pivot), parent, **properties)


@dataclass
class Lamp:
    """A light that is only baked."""

    at: Point
    lumens: float
    colour: str
    radius: float = 0.12
    # With a target, it is a beam whose cone is so many degrees wide.
    target: Point | None = None
    cone: float = 40

    def moved(self, place: Matrix) -> "Lamp":
        return replace(self, at=place @ Vector(self.at), target=self.target and place @ Vector(self.target))

    def light(self) -> bpy.types.Object:
        if self.target:
            return lightmaps.spot(self.at, self.target, self.lumens, self.colour, self.cone)
        return lightmaps.point(self.at, self.lumens, self.colour, self.radius)


class Stage:
    """The still parts of a set, as one lump for each material. `fine` is for leaves and other small things."""

    def __init__(self) -> None:
        self.clay, self.fine, self.glaze = Work(), Work(is_soft=True), Work("glaze")
        self.glow, self.sky, self.shaft = Work("glow", True), Work("sky", True), Work("shaft", True)
        self.lamps: list[Lamp] = []

    def lumps(self) -> dict[str, Work]:
        return {name: lump for name, lump in vars(self).items() if isinstance(lump, Work)}

    @contextlib.contextmanager
    def at(self, at: Point, degrees: Point = ORIGIN, scale: float = 1) -> Iterator[None]:
        """Places all that is added meanwhile, lamps too."""
        first, place = len(self.lamps), frame(at, degrees) @ Matrix.Scale(scale, 4)
        with contextlib.ExitStack() as stack:
            for lump in self.lumps().values():
                stack.enter_context(lump.at(at, degrees, scale))
            yield
        self.lamps[first:] = [lamp.moved(place) for lamp in self.lamps[first:]]


@dataclass
class Firing:
    """What is to be baked into one atlas, at so many texels to a metre."""

    density: float
    densities: dict[bpy.types.Object, float] = field(default_factory=dict)
    shadowless: list[bpy.types.Object] = field(default_factory=list)
    lamps: list[Lamp] = field(default_factory=list)

    def take(self, thing: bpy.types.Object, share: float = 1) -> bpy.types.Object:
        self.densities[thing] = self.density * share
        return thing

    def sort(self, thing: bpy.types.Object, kind: str) -> bpy.types.Object:
        """Takes a node by the name of its lump on a stage. Only clay and glaze cast shadows, and stop sight."""
        if kind in ("clay", "glaze", "fine"):
            self.take(thing)
        if kind not in ("clay", "glaze"):
            self.shadowless.append(mark(thing, Opacity="Air"))
        return thing

    def finish(self, stage: Stage, name: str, parent: bpy.types.Object | None = None) -> list[bpy.types.Object]:
        """Makes a node of each lump on a stage that has anything in it."""
        self.lamps += stage.lamps
        filled = {kind: lump for kind, lump in stage.lumps().items() if lump.count}
        return [self.sort(mark(lump.finish(f"{name} {kind}"), parent), kind) for kind, lump in filled.items()]


def barrier(name: str, size: Point, at: Point, parent: bpy.types.Object | None = None) -> bpy.types.Object:
    """Makes an exact box that is solid and is not drawn."""
    lump, piece = Lump(), bmesh.new()
    bmesh.ops.create_cube(piece, size=1, matrix=Matrix.Diagonal((*size, 1)))
    lump.add(piece, BONE, Matrix(), 0)
    return mark(lump.finish(name, at), parent, Solid="Box", Visibility="Hidden")
