"""Bakes a room's direct and bounced light with Cycles, into images in game/assets/light.

Build the room from `Lump`s, then bake each atlas, then save:

    lightmaps.point((0, 2, 0), 60000, "#ffc98f")
    lightmaps.sun((1, -1, 0), 900, "#9fb4ff")
    lightmaps.bake("hall.png", {walls: 20, shelves: 32}, without=[door], world=(0.02, 0.03, 0.06))
    save()

`point`, `spot`, `sun` and `panel` make lights that are only baked, and never exported. Their units are the game's.
A node with a `PointLight`, `SpotLight` or `DirectionalLight` property is baked too. It stays in the game to light
what moves and to shine on glaze, and is given `affects_lightmapped_mesh_diffuse: false`.

Every mesh casts shadows, but for hidden ones, those of an unlit material, and those in `without`. Pieces should be
closed: a texel that sees the backs of faces counts as buried, and is filled from its neighbours. Nodes may share a
mesh, even across atlases, and the first one's density is then used.

Nothing that the game outlines may have a lightmap, since bevy_mod_outline cannot draw it and the game would quit. So a
node that the player can use, or that is below one, is left out with a warning. Light it with a real-time light.

A bake's time goes with its texels and samples. Its noise goes with its number of lights, since each sample tries only
one. So give each storey its own atlas, `lights` and `occluders`. `DRAFT=1 THREADS=1 models/make house/hall` bakes at
half the density with few samples.
"""

import math
import os
import re
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import bpy
import numpy
from mathutils import Matrix, Vector
from numpy.typing import NDArray
from PIL import Image

from clay import TO_BLENDER
from house.atlas import Atlas, Layout, lay_out
from house.oven import Node, Oven
from studio import Point

IS_DRAFT = bool(os.environ.get("DRAFT"))
# The game multiplies a texel by this.
EXPOSURE = 3
LUMENS_PER_WATT = 1000
UNLIT = ("glow", "sky", "moon", "glass", "shaft", "shadow")
LIGHT_PROPERTIES = ("PointLight", "SpotLight", "DirectionalLight")
OUTLINED = ("ChapterDoor", "HidingSpot", "Inspectable", "Interactable", "Scalable", "Speaker")
ONLY_BAKED = "affects_lightmapped_mesh_diffuse: false"

baked_lights: list[Node] = []
layouts: dict[str, Layout] = {}


def linear(colour: str) -> Point:
    """Turns a colour in hex into linear light."""
    channels = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    return [value / 12.92 if value < 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]


def lamp(kind: str, at: Point, way: Point, power: float, colour: str, **settings: float) -> Node:
    """Makes a Blender light that is in no scene, and so is not exported."""
    data = bpy.data.lights.new(kind, kind)
    data.energy, data.color = power / LUMENS_PER_WATT, linear(colour)
    for name, value in settings.items():
        setattr(data, name, value)
    made = bpy.data.objects.new(kind, data)
    made.matrix_world = TO_BLENDER @ Matrix.Translation(at) @ Vector(way).to_track_quat("-Z", "Y").to_matrix().to_4x4()
    baked_lights.append(made)
    return made


def point(at: Point, lumens: float, colour: str = "#ffc98f", radius: float = 0.08) -> Node:
    """A wider light has softer shadows."""
    return lamp("POINT", at, (0, -1, 0), lumens, colour, shadow_soft_size=radius)


def spot(
    at: Point, target: Point, lumens: float, colour: str = "#ffc98f", degrees: float = 90, softness: float = 0.5
) -> Node:
    """The angle is the whole cone's, and the softness is the share of it that fades."""
    cone = {"spot_size": math.radians(degrees), "spot_blend": softness, "shadow_soft_size": 0.05}
    return lamp("SPOT", at, Vector(target) - Vector(at), lumens, colour, **cone)


def sun(way: Point, lux: float, colour: str = "#a9bcff", degrees: float = 1.5) -> Node:
    """Its light travels the given way, from a disc so many degrees wide."""
    return lamp("SUN", (0, 0, 0), way, lux, colour, angle=math.radians(degrees))


def panel(at: Point, target: Point, lumens: float, colour: str, side: float = 1) -> Node:
    """A glowing square, for windows and soft fill. Straight ahead, it is as bright as a point of as many lumens."""
    return lamp("AREA", at, Vector(target) - Vector(at), lumens / 4, colour, size=side)


def stand_in(node: Node) -> Node:
    """Makes the baked twin of a real-time light, which then no longer lights what is baked."""
    kind = next(name for name in LIGHT_PROPERTIES if name in node)
    fields = dict(re.findall(r'(\w+): "?([^,"]+)', node[kind]))
    if ONLY_BAKED not in node[kind]:
        node[kind] += f", {ONLY_BAKED}"
    place = TO_BLENDER.inverted() @ node.matrix_world @ TO_BLENDER
    at, ahead, colour = place.translation, place @ Vector((0, 0, -1)), fields.get("color", "#ffffff")
    if kind == "PointLight":
        point(at, float(fields["intensity"]), colour)
    elif kind == "SpotLight":
        inner, outer = float(fields.get("inner_angle", 0)), float(fields.get("outer_angle", math.pi / 4))
        spot(at, ahead, float(fields["intensity"]), colour, math.degrees(outer * 2), 1 - inner / outer)
    else:
        sun(ahead - at, float(fields["illuminance"]), colour)
    return baked_lights.pop()


def casts_shadows(node: Node) -> bool:
    if node.type != "MESH" or node.get("Visibility") == "Hidden":
        return False
    return not any(material.name.split(".")[0] in UNLIT for material in node.data.materials)


def is_outlined(node: Node) -> bool:
    return any(name in node for name in OUTLINED) or (node.parent is not None and is_outlined(node.parent))


def survey(oven: Oven, densities: Mapping[Node, float]) -> dict[str, NDArray]:
    """Finds, by a very rough bake, which of each mesh's charts any light reaches."""
    atlas = Atlas([lay_out(node.data, density / 6) for node, density in densities.items()])
    oven.load(atlas)
    light = oven.light({"DIRECT", "INDIRECT"}, 8)[..., :3].sum(axis=2)
    is_lit = numpy.bincount(atlas.charts.ravel(), light.ravel(), atlas.count + 1)[1:] > 1e-5
    found: dict[str, NDArray] = {}
    for node, layout in zip(densities, atlas.layouts, strict=True):
        found[node.data.name] = is_lit[: len(layout.sizes)] | found.get(node.data.name, False)
        is_lit = is_lit[len(layout.sizes) :]
    return found


def unwrap(oven: Oven, densities: Mapping[Node, float]) -> None:
    """Gives each mesh that has none its layout and its lightmap UVs. Charts in the dark get few texels."""
    fresh = [node for node in densities if node.data.name not in layouts]
    is_lit = survey(oven, densities) if fresh else {}
    for node in fresh:
        mesh = node.data
        if mesh.name in layouts:
            continue
        is_used_elsewhere = any(other.data == mesh and other not in densities for other in bpy.context.scene.objects)
        layout = lay_out(mesh, densities[node] * numpy.where(is_lit[mesh.name] | is_used_elsewhere, 1, 0.1))
        mesh.uv_layers.new(name="lightmap").data.foreach_set("uv", (layout.places / layout.size).ravel())
        layouts[mesh.name] = layout


def write(name: str, light: NDArray) -> None:
    """Writes an sRGB image beside the room. What is too bright for it keeps its hue."""
    texels = light / numpy.maximum(light.max(axis=2, keepdims=True), EXPOSURE)
    encoded = numpy.where(texels < 0.0031308, texels * 12.92, 1.055 * numpy.maximum(texels, 0) ** (1 / 2.4) - 0.055)
    path = Path(sys.argv[-1]).parent / "light" / name
    path.parent.mkdir(exist_ok=True)
    unfinished = path.with_suffix(f".unfinished{path.suffix}")
    Image.fromarray(numpy.rint(encoded[::-1] * 255).astype(numpy.uint8)).save(unfinished, quality=95, subsampling=0)
    unfinished.replace(path)


def bake(
    image: str,
    densities: Mapping[Node, float],
    lights: Sequence[Node] | None = None,
    occluders: Iterable[Node] | None = None,
    without: Iterable[Node] = (),
    world: Point = (0, 0, 0),
    ambient: Point = (0, 0, 0),
    bounce: float = 1.5,
    samples: int = 64,
) -> None:
    """Bakes one atlas, a PNG or a JPEG, for some nodes, each at so many texels to a metre, and sets `Lightmapped`.

    The lights are baked-only ones or nodes with a light's property, and by default all of both. The occluders are by
    default the whole scene. A node in `without` casts no shadow, though it may still be baked. The world is the sky's
    linear colour, where 1 lights an open floor fully. The ambient is added to every texel, so that nothing is quite
    black, and the bounce multiplies the bounced light.
    """
    began, scene = time.process_time(), bpy.context.scene
    bpy.context.view_layer.update()
    if lights is None:
        lights = baked_lights + [node for node in scene.objects if any(name in node for name in LIGHT_PROPERTIES)]
    for node in filter(is_outlined, densities):
        print(f"Warning: {node.name} gets no lightmap, since the game outlines it")
    densities = {node: density for node, density in densities.items() if not is_outlined(node)}
    if not densities:
        return
    if IS_DRAFT:
        densities, samples = {node: density / 2 for node, density in densities.items()}, 16
    casters = {
        node for node in [*(scene.objects if occluders is None else occluders), *densities] if casts_shadows(node)
    }
    lamps = [light if light.type == "LIGHT" else stand_in(light) for light in lights]
    oven = Oven(list(densities), sorted(casters - set(without), key=lambda node: node.name), lamps, world)
    unwrap(oven, densities)
    atlas = Atlas([layouts[node.data.name] for node in densities])
    oven.load(atlas)
    direct, bounced = oven.light({"DIRECT"}, samples), oven.light({"INDIRECT"}, samples // 4)
    is_known = (direct[..., 3] > 0.5) & (oven.burial() < 0.4)
    oven.close()
    light = atlas.blur(direct[..., :3], is_known, (1,)) + atlas.blur(bounced[..., :3], is_known, (1, 2, 3, 1)) * bounce
    write(image, atlas.fill(light, is_known) + numpy.array(ambient))
    for node, layout, corner in zip(densities, atlas.layouts, atlas.corners, strict=True):
        (left, bottom), (right, top) = corner / atlas.size, (corner + layout.size) / atlas.size
        rect = f"min: ({left:.6f}, {1 - top:.6f}), max: ({right:.6f}, {1 - bottom:.6f})"
        node["Lightmapped"] = f'image: "light/{image}", rect: ({rect})'
    print(f"Baked {image}: {atlas.size}, {is_known.sum()} texels in use, {time.process_time() - began:.0f} s")
