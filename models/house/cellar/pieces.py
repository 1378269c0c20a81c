"""Meshes that are repeated all over the cellars, and so must be cheap in triangles and in texels."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import bmesh
import bpy
from mathutils import Matrix, Vector, noise

from clay import CHART_PLACES, Chart, Colour, Lump
from house.cellar.plan import WHIM
from studio import Point, paint

RIGHT, LEFT, UP, DOWN, FRONT, BACK = (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)
SIDES = (RIGHT, LEFT, FRONT, BACK)
# It gives the point at so far across and so far up a surface, as that is seen from its front.
Surface = Callable[[float, float], Point]


def dim(colour: Point, share: float) -> Point:
    return [min(channel * share, 1) for channel in colour]


def mix(first: Point, second: Point, share: float) -> Point:
    return tuple(Vector(first).lerp(Vector(second), min(max(share, 0), 1)))


def wobble(x: float, y: float, seed: float) -> float:
    """Returns smooth noise, from about -0.6 to 0.6."""
    return float(noise.noise(Vector((x, y, seed * 3.7 + 0.4))))


def ring(radius: float, turn: float, height: float) -> Point:
    """Returns a point on a circle about Y, on which a turn of 0 is towards +Z."""
    return (radius * math.sin(turn), height, radius * math.cos(turn))


class Piece(Lump):
    """A lump whose lightmap is a picture of it from each of a few directions, however many parts it has.

    What is hidden in a picture takes the light of what hides it.
    """

    def __init__(self, *views: Point) -> None:
        super().__init__()
        self.views = [Vector(view) for view in views or (*SIDES, UP)]
        self.facing: dict[bmesh.types.BMFace, Vector] = {}

    @contextmanager
    def glazed(self) -> Iterator[None]:
        """Makes whatever is added within it shiny."""
        matt = set(self.shape.faces)
        yield
        for face in set(self.shape.faces) - matt:
            face.material_index = 1

    def vertex(self, at: Point, colour: Point) -> bmesh.types.BMVert:
        made = self.shape.verts.new(at)
        made[self.colours] = (*colour, 1)
        return made

    def face(self, *vertices: bmesh.types.BMVert) -> bmesh.types.BMFace:
        made = self.shape.faces.new(vertices)
        made.smooth = True
        return made

    def pillow(self, corners: Sequence[Point], colour: Point, joint: Point | None = None, rise: float = 0.024) -> None:
        """Adds the face of a brick or a tile, in ten triangles. Its four corners go anticlockwise."""
        points = [Vector(point) for point in corners]
        normal = (points[2] - points[0]).cross(points[3] - points[1]).normalized()
        shade, height = WHIM.uniform(0.82, 1.15), rise * WHIM.uniform(0.7, 1.15)
        outer, inner = [], []
        for i, point in enumerate(points):
            inwards = (points[i - 1] - point).normalized() + (points[i - 3] - point).normalized()
            outer.append(self.vertex(point - inwards * 0.006, joint or dim(colour, 0.35)))
            top = point + inwards * rise * WHIM.uniform(1.2, 1.9) + normal * height * WHIM.uniform(0.85, 1.15)
            inner.append(self.vertex(top, dim(colour, shade * WHIM.uniform(0.9, 1.1))))
        self.facing[self.face(*inner)] = normal
        for i in range(4):
            self.facing[self.face(outer[i - 1], outer[i], inner[i], inner[i - 1])] = normal

    def patch(self, corners: Sequence[Point], colour: Point) -> None:
        """Adds a brick that is only seen from afar, in two triangles, with its relief painted on."""
        shade = WHIM.uniform(0.82, 1.15)
        shares = (0.5, 0.72, 1.15, 0.95)
        self.face(*(self.vertex(at, dim(colour, shade * share)) for at, share in zip(corners, shares, strict=True)))

    def courses(
        self,
        surface: Surface,
        box: Point,
        counts: tuple[int, int],
        colour: Callable[[float, float], Point | None],
        bond: float = 0.5,
        flat_above: float = math.inf,
    ) -> None:
        """Fills a box (left, bottom, right, top) with bricks, but for those whose middles have no colour."""
        wide, high = (box[2] - box[0]) / counts[0], (box[3] - box[1]) / counts[1]
        for row in range(counts[1]):
            low, shift = box[1] + row * high, bond * (row % 2)
            joints = [box[0] + (i - shift + bond * WHIM.uniform(-0.2, 0.2)) * wide for i in range(1, counts[0] + 1)]
            joints = [box[0], *(joints if shift else joints[:-1]), box[2]]
            for left, right in zip(joints, joints[1:], strict=False):
                if tint := colour((left + right) / 2, low + high / 2):
                    corners = ((left, low), (right, low), (right, low + high), (left, low + high))
                    lay = self.patch if low > flat_above else self.pillow
                    lay([surface(*corner) for corner in corners], tint)

    def sheet(
        self, surface: Surface, box: Point, counts: tuple[int, int], colour: Callable[[float, float], Point]
    ) -> None:
        """Covers a box (left, bottom, right, top) of a surface with a smooth grid."""
        across = [box[0] + (box[2] - box[0]) * i / counts[0] for i in range(counts[0] + 1)]
        upward = [box[1] + (box[3] - box[1]) * j / counts[1] for j in range(counts[1] + 1)]
        grid = [[self.vertex(surface(u, v), colour(u, v)) for u in across] for v in upward]
        for low, high in zip(grid, grid[1:], strict=False):
            for i in range(counts[0]):
                self.face(low[i], low[i + 1], high[i + 1], high[i])

    def beam(self, start: Point, end: Point, size: Point, colour: Colour, has_ends: bool = True) -> None:
        """Adds a bar with blunt edges, in 28 triangles. Its size is its width, which is level, and its depth."""
        way = Vector(end) - Vector(start)
        along = way.normalized()
        across = Vector(RIGHT) if abs(along.y) > 0.99 else Vector(UP).cross(along).normalized()
        x, y, cut = size[0] / 2, size[1] / 2, min(min(size) * 0.22, 0.04)
        half = [(x, cut - y), (x, y - cut), (x - cut, y), (cut - x, y)]
        outline = half + [(-u, -v) for u, v in half]
        piece = bmesh.new()
        near, far = ([piece.verts.new((u, v, depth)) for u, v in outline] for depth in (0, way.length))
        for i in range(8):
            piece.faces.new((near[i - 1], near[i], far[i], far[i - 1]))
        if has_ends:
            piece.faces.new(near[::-1])
            piece.faces.new(far)
        turn = Matrix((across, along.cross(across), along)).transposed().to_4x4()
        self.add(piece, colour, Matrix.Translation(start) @ turn, cut * 0.4)

    def shade(self) -> None:
        """Paints in the form of small things, which a coarse lightmap cannot show."""
        for vertex in self.shape.verts:
            share = 0.94 + 0.18 * vertex.normal.y
            if len(self.views) == 1:
                aside = vertex.normal - vertex.normal.project(self.views[0])
                share = 1 - 0.4 * aside.length_squared + 0.35 * aside.y
            vertex[self.colours] = (*dim(vertex[self.colours][:3], share), 1)

    def mesh(self, name: str) -> bpy.types.Mesh:
        self.shape.normal_update()
        self.shade()
        if len(self.views) == 1:
            unseen = [face for face in self.shape.faces if face.normal.dot(self.views[0]) < -0.55]
            bmesh.ops.delete(self.shape, geom=unseen, context="FACES")
        charts: list[Chart] = [{} for _ in self.views]
        depths = {}
        for face in self.shape.faces:
            normal = self.facing.get(face, face.normal)
            view = max(self.views, key=normal.dot)
            axis = max(range(3), key=[abs(part) for part in view].__getitem__)
            charts[self.views.index(view)][face] = [(point.co[axis - 2], point.co[axis - 1]) for point in face.verts]
            depths[face] = face.calc_center_median().dot(view)
        for chart in filter(None, charts):
            self.record(chart)
        # Where faces overlap in a lightmap, Cycles bakes the last of them.
        self.shape.faces.sort(key=depths.__getitem__)
        materials = [face.material_index for face in self.shape.faces]
        made = super().mesh(name)
        if any(materials):
            made.materials.append(bpy.data.materials.get("glaze") or paint("glaze", (1, 1, 1), 0.3))
            made.polygons.foreach_set("material_index", materials)
        return made


def quartet(tiles: Sequence[bpy.types.Mesh]) -> bpy.types.Mesh:
    """Joins floors or ceilings into one of two cells by two, since each node with a lightmap is a draw call."""
    shape = bmesh.new()
    for x, y in ((-1.6, -1.6), (-1.6, 1.6), (1.6, -1.6), (1.6, 1.6)):
        first = len(shape.verts)
        shape.from_mesh(WHIM.choice(tiles))
        turn = Matrix.Rotation(WHIM.choice((0, math.pi)), 4, "Z")
        bmesh.ops.transform(shape, matrix=Matrix.Translation((x, y, 0)) @ turn, verts=shape.verts[:][first:])
    places = shape.loops.layers.uv[CHART_PLACES]
    for face in shape.faces:
        for loop in face.loops:
            loop[places].uv = loop.vert.co.xy
    made = tiles[0].copy()
    shape.to_mesh(made)
    return made


def flat_wall(x: float, y: float) -> Point:
    """A wall's origin is under its middle, and it is 0.3 m thick."""
    return (x, y, 0.15)


def flat_floor(x: float, y: float) -> Point:
    return (x, -0.028, -y)
