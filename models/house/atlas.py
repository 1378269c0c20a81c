"""Lays meshes' charts out in a lightmap, and cleans the baked texels chart by chart.

Rectangles and images are in texels, with row 0 at the bottom as Blender has it.
"""

import math
from dataclasses import dataclass

import bpy
import numpy
from numpy.typing import NDArray

from clay import CHART_NUMBERS, CHART_PLACES

# Every chart has a ring of texels to itself, so that filtering never reads its neighbour.
PADDING = 1
LEAST_SIDE, MOST_SIDE = 2, 1024
NEIGHBOURS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1)]


@dataclass
class Layout:
    """One mesh's block of an atlas, with each chart's padded rectangle and each face corner's place in the block."""

    size: NDArray
    corners: NDArray
    sizes: NDArray
    places: NDArray


def read(items: bpy.types.bpy_prop_collection, field: str, width: int = 1, kind: type = numpy.float32) -> NDArray:
    """Copies one field of every item into an array."""
    values: NDArray = numpy.empty(len(items) * width, kind)
    items.foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def shelve(sizes: NDArray) -> tuple[NDArray, NDArray]:
    """Packs rectangles in rows, tallest first. Returns their corners, and the size of the whole."""
    width = max(sizes[:, 0].max(), math.ceil(math.sqrt(sizes.prod(axis=1).sum()) * 1.05))
    corners = numpy.zeros_like(sizes)
    x, y, tallest = 0, 0, 0
    for i in numpy.argsort(-sizes[:, 1], kind="stable"):
        if x + sizes[i, 0] > width:
            x, y, tallest = 0, y + tallest, 0
        corners[i] = (x, y)
        x, tallest = x + sizes[i, 0], max(tallest, sizes[i, 1])
    return corners, (corners + sizes).max(axis=0)


def lay_out(mesh: bpy.types.Mesh, density: float | NDArray) -> Layout:
    """The density is in texels to a metre, for the whole mesh or for each chart."""
    numbers = read(mesh.attributes[CHART_NUMBERS].data, "value", kind=numpy.int32)
    _, face_charts = numpy.unique(numbers, return_inverse=True)
    charts = numpy.repeat(face_charts, read(mesh.polygons, "loop_total", kind=numpy.int32))
    metres = read(mesh.uv_layers[CHART_PLACES].data, "uv", 2)
    low, high = numpy.full((charts.max() + 1, 2), numpy.inf), numpy.full((charts.max() + 1, 2), -numpy.inf)
    numpy.minimum.at(low, charts, metres)
    numpy.maximum.at(high, charts, metres)
    extents = numpy.maximum(high - low, 1e-6)
    shares = (metres - low[charts]) / extents[charts]
    sizes = numpy.clip(numpy.rint(extents * numpy.reshape(density, (-1, 1))), LEAST_SIDE, MOST_SIDE).astype(int)
    is_upright = sizes[:, 1] > sizes[:, 0]
    sizes[is_upright] = sizes[is_upright, ::-1]
    shares[is_upright[charts]] = shares[is_upright[charts], ::-1]
    corners, size = shelve(sizes + 2 * PADDING)
    return Layout(size, corners, sizes + 2 * PADDING, corners[charts] + PADDING + shares * sizes[charts])


class Atlas:
    """Some layouts side by side. Its `charts` image numbers each texel's chart, from 1, in the layouts' order."""

    def __init__(self, layouts: list[Layout]) -> None:
        self.layouts = layouts
        self.corners, self.size = shelve(numpy.array([layout.size for layout in layouts]))
        self.charts = numpy.zeros(self.size[::-1], numpy.int32)
        self.count = 0
        for layout, corner in zip(layouts, self.corners, strict=True):
            for (x, y), (width, height) in zip(layout.corners + corner, layout.sizes, strict=True):
                self.count += 1
                self.charts[y : y + height, x : x + width] = self.count

    def average(self, image: NDArray, is_known: NDArray, step: int = 1) -> tuple[NDArray, NDArray]:
        """Averages each texel with its known neighbours in the same chart, and says which texels had any."""
        total, weights = numpy.zeros_like(image), numpy.zeros(is_known.shape, numpy.float32)
        known_charts = numpy.where(is_known, self.charts, -1)
        for down, across in NEIGHBOURS:
            shift = (down * step, across * step)
            is_kin = numpy.roll(known_charts, shift, (0, 1)) == self.charts
            weight = is_kin * numpy.float32(0.5 ** (abs(down) + abs(across)))
            total += numpy.roll(image, shift, (0, 1)) * weight[..., None]
            weights += weight
        return total / numpy.maximum(weights, 1e-6)[..., None], weights > 0

    def blur(self, image: NDArray, is_known: NDArray, steps: tuple[int, ...]) -> NDArray:
        """Blurs once for each step, which is how far apart the averaged texels lie."""
        for step in steps:
            image, _ = self.average(image, is_known, step)
        return image

    def fill(self, image: NDArray, is_known: NDArray) -> NDArray:
        """Spreads the known texels over the buried ones and the padding near them."""
        image = image * is_known[..., None]
        for _ in range(5):
            spread, is_reached = self.average(image, is_known)
            image, is_known = numpy.where(is_known[..., None], image, spread), is_reached
        return image
