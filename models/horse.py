"""Makes the toy horse, and a child's crayon drawing of it, which is traced from the model's own faces.

    models/make horse

Its loose parts have the extra `setpiece: part`. A wheel's origin says how it lies; the others' do not.
"""

import math
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import Vector
from PIL import Image, ImageDraw, ImageFilter

from clay import BONE, MOSS, OCHRE, SLATE, SOOT, TERRACOTTA, WOOD, Lump, node
from studio import Point, begin, export

PAPER = (640, 512)


def body() -> Lump:
    lump = Lump()
    lump.slab((0.33, 0.022, 0.11), (0, 0.055, 0), WOOD)
    lump.roll(
        [(-0.125, 0.205, 0), (0, 0.198, 0), (0.125, 0.21, 0)],
        (0.015, 0.05, 0.056, 0.053, 0.05, 0.053, 0.055, 0.048, 0.015),
        BONE,
        24,
    )
    for x in (-0.09, 0.09):
        lump.roll([(x * 1.25, 0.045, -0.06), (x * 1.25, 0.045, 0.06)], (0.005, 0.005), WOOD, 1)
        for z in (-0.03, 0.03):
            lump.roll([(x * 0.9, 0.2, z * 0.8), (x, 0.13, z), (x * 1.15, 0.075, z)], (0.026, 0.016, 0.014), BONE)
            lump.ball((0.02, 0.014, 0.018), (x * 1.16, 0.074, z), SOOT)
    return lump


def head() -> Lump:
    lump = Lump()
    lump.roll([(0, 0.002, 0), (0.02, 0.05, 0), (0.035, 0.105, 0)], (0.034, 0.031, 0.025), OCHRE)
    lump.roll(
        [(0.012, 0.122, 0), (0.06, 0.108, 0), (0.125, 0.072, 0)],
        (0.012, 0.032, 0.031, 0.025, 0.021, 0.022, 0.01),
        lambda at: BONE if at.x > 0.096 else OCHRE,
        18,
    )
    for i in range(6):
        lump.ball((0.022, 0.013, 0.011), (-0.03 + 0.007 * i + 0.004 * (i == 5), 0.03 + 0.021 * i, 0), SOOT, (0, 0, -25))
    for z in (-1, 1):
        lump.ball((0.006,) * 3, (0.058, 0.118, z * 0.027), SOOT, detail=6)
        lump.roll([(0.032, 0.135, z * 0.014), (0.028, 0.178, z * 0.02)], (0.009, 0.01, 0.001), OCHRE, 4)
    return lump


def tail() -> Lump:
    lump, points = Lump(), [(0, 0, 0), (-0.04, 0.014, 0), (-0.07, -0.025, 0), (-0.075, -0.1, 0)]
    lump.roll(
        points,
        (0.009, 0.017, 0.021, 0.015, 0.002),
        lambda at: MOSS if math.sin((at.y + at.x) * 135) > -0.2 else BONE,
        44,
    )
    return lump


def saddle() -> Lump:
    lump, arch = Lump(), [(0.062 * math.sin(a / 4), 0.062 * math.cos(a / 4) - 0.055) for a in range(-6, 7)]
    for rib in range(-3, 4):
        lump.roll([(rib * 0.012, y + 0.007 * (abs(rib) == 3), z) for z, y in arch], (0.009, 0.009), TERRACOTTA, 14)
    for x, i in ((x, i) for x in (-0.018, 0.018) for i in (1, 3, 9, 11)):
        lump.ball((0.008,) * 3, (x, (arch[i][1] + 0.055) * 1.07 - 0.055, arch[i][0] * 1.07), BONE, detail=6)
    return lump


def wheel(colour: Point, is_dotted: bool) -> Lump:
    lump = Lump()
    lump.roll([(0, 0, 0), (0, 0.016, 0)], (0.041, 0.045, 0.045, 0.041), colour, 3)
    lump.ball((0.01, 0.006, 0.01), (0, 0.016, 0), WOOD, detail=6)
    for i in range(6):
        way = Vector((math.cos(i * math.tau / 6), 0, math.sin(i * math.tau / 6)))
        radii = (0.007, 0.003, 0.007) if is_dotted else (0.014, 0.002, 0.0035)
        lump.ball(radii, way * 0.026 + Vector((0, 0.016, 0)), BONE, (0, -60 * i, 0), 6)
    return lump


def crayon(things: list[bpy.types.Object], path: Path) -> None:
    """Fills the horse as it is seen from its side, goes round each part, and lets the paper show through."""
    picture = Image.new("RGB", PAPER, "white")
    pen, random = ImageDraw.Draw(picture), numpy.random.default_rng(4)
    pen.ellipse((40, 36, 120, 116), fill=(250, 205, 40))
    for i in range(10):
        x, y = math.cos(i * math.tau / 10), math.sin(i * math.tau / 10)
        pen.line((80 + 50 * x, 76 + 50 * y, 80 + 72 * x, 76 + 72 * y), (245, 170, 30), 6)
    pen.line([(x, 478 + random.uniform(0, 10) - 22 * (x % 20 == 0)) for x in range(20, 630, 10)], (90, 160, 70), 5)
    for thing in sorted(things, key=lambda own: -own.location.y):
        layer, mesh = Image.new("RGBA", PAPER), thing.data
        for face in sorted(mesh.polygons, key=lambda own: -(thing.matrix_world @ own.center).y):
            corners = [thing.matrix_world @ mesh.vertices[i].co for i in face.vertices]
            tint = mesh.color_attributes[0].data[face.vertices[0]].color[:3]
            fill = tuple(int(255 * channel**0.42) for channel in tint)
            ImageDraw.Draw(layer).polygon([(310 + at.x * 1040, 468 - at.z * 1040) for at in corners], (*fill, 255))
        picture.paste((70, 45, 35), mask=layer.getchannel("A").filter(ImageFilter.MaxFilter(7)))
        picture.paste(layer, mask=layer)
    y, x = numpy.mgrid[: PAPER[1], : PAPER[0]]
    rows = (y + 3.5 * numpy.sin(x / 31) + 1.5 * numpy.sin(x / 9 + y / 23)).clip(0, PAPER[1] - 1).astype(int)
    columns = (x + 3.5 * numpy.sin(y / 27) + 1.5 * numpy.sin(y / 8 + x / 19)).clip(0, PAPER[0] - 1).astype(int)
    strokes = numpy.sin((x + 0.7 * y + 4 * numpy.sin(y / 13)) / 1.7)
    wax = (0.95 + 0.2 * strokes - 0.5 * random.random(y.shape) ** 3).clip(0, 1)[..., None]
    drawn = (255 - (255 - numpy.asarray(picture)[rows, columns]) * wax) * numpy.array((0.97, 0.94, 0.86))
    Image.fromarray(drawn.astype(numpy.uint8)).quantize(48).save(path, optimize=True)


def main() -> None:
    begin()
    parts = [
        head().finish("head", (0.095, 0.245, 0)),
        tail().finish("tail", (-0.126, 0.225, 0)),
        saddle().finish("saddle", (-0.005, 0.252, 0)),
    ]
    for end, x, colour in (("front", 0.1125, SLATE), ("back", -0.1125, TERRACOTTA)):
        mesh = wheel(colour, end == "front").mesh(f"{end} wheel")
        parts += [
            node(f"{end} wheel {side}", mesh, (x, 0.045, z * 0.061), (z * 90, 0, 0))
            for side, z in (("L", -1), ("R", 1))
        ]
    for part in parts:
        part["setpiece"] = "part"
    crayon([body().finish("body"), *parts], Path(sys.argv[-1]).with_name("drawing.png"))
    export(export_texcoords=False, export_extras=True)


main()
