"""A part of the cellars with a lightmap of its own: a storey, a stairwell or the kiln's hall.

What is drawn is scenery. What is solid is hidden, and made of plain boxes, which the map and the audit also read.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import bpy
from mathutils import Vector

from clay import TO_BLENDER, Lump, frame, node
from house import lightmaps
from house.cellar.pieces import dim, ring
from house.cellar.plan import STOREY, Cell, between, edge
from house.fittings import mark, spot
from studio import Point, linked

Mesh: TypeAlias = bpy.types.Mesh
Node: TypeAlias = bpy.types.Object
AMBER, MOONLIGHT = "#ffb468", "#8fb0ff"
BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
# Texels to a metre. Those of a pier are such that one falls on each side of a wall that meets it.
COARSE, FINE = 4, 7


@dataclass
class Facing:
    """One side of a wall."""

    mesh: Mesh
    # The size of the furniture that stands against it, if there is any.
    bulk: Point | None = None
    # What glows on it, and the place of the candlelight that it gives.
    glow: Mesh | None = None
    light: Point | None = None


@dataclass
class Kit:
    """All that a storey is built from."""

    # The first is bare.
    facings: list[Facing]
    # One of these is used in place of a lantern now and then.
    shrine: Facing
    floors: list[Mesh]
    ceilings: list[Mesh]
    pier: Mesh
    arch: Mesh
    # The heights at which the arch leaves its piers, and of its crown.
    headroom: Point
    clutter: list[Mesh]
    rubble: list[Point]
    lamplight: str = AMBER
    extras: dict[str, Facing] = field(default_factory=dict)


def box_corners(size: Point) -> list[Vector]:
    return [Vector((x * size[0], y * size[1], z * size[2])) / 2 for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]


def bare_mesh(points: Sequence[Vector], faces: Sequence[Sequence[int]]) -> Mesh:
    made = bpy.data.meshes.new("solid")
    made.from_pydata([TO_BLENDER @ point for point in points], [], faces)
    made.polygons.foreach_set("use_smooth", [True] * len(faces))
    return made


@functools.cache
def box_mesh(size: tuple[float, ...], lift: float) -> Mesh:
    return bare_mesh([point + Vector((0, lift, 0)) for point in box_corners(size)], BOX_FACES)


def barrier(name: str, size: Point, at: Point) -> None:
    """Makes a solid box that is not drawn."""
    mark(node(name, box_mesh(tuple(size), 0), at), Solid="Box", Visibility="Hidden")


def wall(a: Cell, b: Cell, storey: int) -> None:
    """Makes the solid core of a wall, up to the floor above."""
    mesh = box_mesh((3.5, STOREY - 0.04, 0.36), STOREY / 2 - 0.02)
    mark(node(f"wall {storey} {a} {b}", mesh, *between(a, b, storey)), Solid="Box", Visibility="Hidden")


class Zone:
    """Gathers what is drawn, solid and lit. Its fill is the colour of the light that seeps through its ceilings."""

    def __init__(self, name: str, fill: Point) -> None:
        self.name, self.fill = name, fill
        self.root = spot(f"{name} scenery", (0, 0, 0), setpiece="scenery")
        self.densities: dict[Node, float] = {}
        self.ceilings: list[Node] = []
        self.lights: list[Node] = []
        self.glow, self.haze = Lump("glow"), Lump("shaft")
        self.points: list[Vector] = []
        self.faces: list[list[int]] = []
        self.count = 0

    def show(self, mesh: Mesh, at: Point, degrees: Point = (0, 0, 0), **properties: object) -> Node:
        """Places scenery that has no lightmap."""
        self.count += 1
        made = node(f"{mesh.name.split('.')[0]} {self.name} {self.count}", mesh, at, degrees)
        made.parent = self.root
        return mark(made, None, **properties)

    def put(self, mesh: Mesh, at: Point, degrees: Point = (0, 0, 0), density: float = COARSE) -> Node:
        """Places scenery that is baked."""
        made = self.show(mesh, at, degrees)
        self.densities[made] = density
        return made

    def cover(self, mesh: Mesh, at: Point, degrees: Point = (0, 0, 0)) -> None:
        """Places a ceiling. It casts no shadow, so that the fill comes down through it and misses the corners."""
        self.ceilings.append(self.put(mesh, at, degrees, COARSE - 1))

    def line(self, facing: Facing, cell: Cell, other: Cell, storey: int, density: float = COARSE) -> None:
        """Faces the side of a wall that is towards the first cell."""
        at, degrees = edge(cell, other, storey)
        self.put(facing.mesh, at, degrees, density)
        place = frame(at, degrees)
        if facing.bulk:
            self.solid(facing.bulk, place @ Vector((0, facing.bulk[1] / 2, 0.15 + facing.bulk[2] / 2)), degrees)
        if facing.glow:
            self.show(facing.glow, at, degrees, Opacity="Air")
        if facing.light:
            self.light(place @ Vector(facing.light), 3.6e4, "#ff9c48")

    def pier(self, mesh: Mesh, at: Point, side: int = 0) -> None:
        """Given a side along Z, it shows only on that side of the wall, since another zone lies behind."""
        made = self.put(mesh, (at[0], at[1], at[2] + 0.15 * side), density=FINE)
        if side:
            made.scale.y = 0.45
        self.solid((0.56, STOREY - 0.05, 0.56), (at[0], at[1] + STOREY / 2 - 0.025, at[2]))

    def solid(self, size: Point, at: Point, degrees: Point = (0, 0, 0)) -> None:
        self.surface([frame(at, degrees) @ point for point in box_corners(size)], BOX_FACES)

    def surface(self, points: Sequence[Point], faces: Sequence[Sequence[int]]) -> None:
        """Makes some faces solid."""
        self.faces += [[len(self.points) + i for i in face] for face in faces]
        self.points += [Vector(point) for point in points]

    def light(self, at: Point, lumens: float, colour: str = AMBER, radius: float = 0.12) -> None:
        self.lights.append(lightmaps.point(at, lumens, colour, radius))

    def ray(self, start: Point, end: Point, radii: Point, colour: Point) -> None:
        """Draws a shaft of light, which fades away towards its end."""
        way = Vector(end) - Vector(start)
        place = frame(start) @ way.to_track_quat("Y", "Z").to_matrix().to_4x4()
        # Each blade is brightest down its middle, so that the shaft has no edge.
        for blade in range(3):
            grid = []
            for share, strength in ((0, 0.8), (0.12, 1), (0.55, 0.45), (1, 0)):
                radius, row = radii[0] + (radii[1] - radii[0]) * share, []
                for side, weight in ((-1, 0), (-0.45, 0.7), (0, 1), (0.45, 0.7), (1, 0)):
                    at = ring(radius * side, blade * math.pi / 3 + 0.3, way.length * share)
                    row.append(self.haze.shape.verts.new(place @ Vector(at)))
                    row[-1][self.haze.colours] = (*dim(colour, strength * weight), 1)
                grid.append(row)
            for low, high in zip(grid, grid[1:], strict=False):
                for i in range(4):
                    self.haze.shape.faces.new((low[i], low[i + 1], high[i + 1], high[i]))

    def moonbeam(self, start: Point, end: Point, width: float = 1.2) -> None:
        """Lights a pool so wide with the moon, by a shaft with dust in it."""
        length = math.dist(start, end)
        cone = math.degrees(2.6 * math.atan(width / length))
        self.lights.append(lightmaps.spot(start, end, 9e4 * length**2, MOONLIGHT, cone, 0.5))
        self.ray(start, end, (width * 0.5, width), (0.03, 0.05, 0.11))
        motes = Vector(end).lerp(Vector(start), 1.8 / length)
        spot(f"dust {self.name} {len(self.lights)}", motes, Dust="half_size: (0.6, 1.4, 0.6), count: 16")

    def finish(self) -> None:
        """Makes the nodes of all that was gathered, and bakes them."""
        for lump, name in ((self.glow, "glow"), (self.haze, "haze")):
            if lump.shape.faces:
                self.show(lump.mesh(name), (0, 0, 0), Opacity="Air")
        mark(linked(f"{self.name} fabric", bare_mesh(self.points, self.faces)), Solid="Mesh", Visibility="Hidden")
        lightmaps.bake(
            f"cellars-{self.name.replace(' ', '-')}.jpg",
            self.densities,
            self.lights,
            occluders=(),
            without=self.ceilings,
            world=self.fill,
            ambient=dim(self.fill, 0.11),
            bounce=1,
            samples=96,
        )
