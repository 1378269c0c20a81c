"""Draws the clay's two textures, which tile: `models/make house/thumbprints`."""

import sys
from pathlib import Path

import numpy
from PIL import Image

SIDE = 512


def main() -> None:
    random, (y, x) = numpy.random.default_rng(5), numpy.mgrid[:SIDE, :SIDE]
    height, ridges = numpy.zeros((SIDE, SIDE)), numpy.zeros((SIDE, SIDE))
    for index in range(46):
        dx, dy = ((own - random.uniform(0, SIDE) + SIDE / 2) % SIDE - SIDE / 2 for own in (x, y))
        turn, size = random.uniform(0, numpy.pi), random.uniform(30, 58)
        along, across = dx * numpy.cos(turn) + dy * numpy.sin(turn), dy * numpy.cos(turn) - dx * numpy.sin(turn)
        radius = numpy.hypot(along / 1.4, across) / size
        height += (0.3 * numpy.exp(-(((radius - 1.15) * 3) ** 2)) - numpy.exp(-(radius**2) * 1.6)) * size * 0.075
        pressed = (1.1 - radius).clip(0, 0.4) / 0.4 * (index % 2)
        ridges += (numpy.sin(radius * size * 0.95 + numpy.arctan2(across, along)) - ridges) * pressed
    height += ridges * 0.16
    slope = [(numpy.roll(height, 1, axis) - numpy.roll(height, -1, axis)) / 2 for axis in (1, 0)]
    normals = numpy.dstack((*slope, numpy.ones_like(height)))
    normals /= numpy.linalg.norm(normals, axis=2, keepdims=True)
    folder = Path(sys.argv[-1])
    folder.mkdir(exist_ok=True)
    Image.fromarray((normals * 127 + 128).astype(numpy.uint8)).save(folder / "normals.png", optimize=True)
    shade = (244 + (height - height.mean()) * 1.3 + ridges * 4).clip(0, 255)
    Image.fromarray(shade.astype(numpy.uint8)).convert("RGB").save(folder / "shade.png", optimize=True)


main()
