"""Runs Cycles on a copy of a room, in a scene apart, so that nothing of a bake is exported.

Cycles prepares the whole scene again for each object that it bakes, so the nodes of an atlas are joined into one.
"""

from collections.abc import Sequence
from typing import TypeAlias

import bpy
import numpy
from numpy.typing import NDArray

from house.atlas import Atlas, read
from studio import Point

Node: TypeAlias = bpy.types.Object


def joined(nodes: Sequence[Node]) -> bpy.types.Mesh:
    """Copies some nodes into one mesh where they stand, with their colours and normals."""
    points: list[list[float]] = []
    faces: list[list[int]] = []
    normals, colours = [], []
    for node in nodes:
        mesh, place, first = node.data, numpy.array(node.matrix_world), len(points)
        points += (read(mesh.vertices, "co", 3) @ place[:3, :3].T + place[:3, 3]).tolist()
        faces += [[first + i for i in face.vertices] for face in mesh.polygons]
        mesh.calc_normals_split()
        normals.append(read(mesh.loops, "normal", 3) @ numpy.linalg.inv(place[:3, :3]))
        if "Color" in mesh.attributes:
            colours.append(read(mesh.attributes["Color"].data, "color", 4))
        else:
            colours.append(numpy.full((len(mesh.vertices), 4), 0.4, numpy.float32))
    made = bpy.data.meshes.new("joined")
    made.from_pydata(points, [], faces)
    made.polygons.foreach_set("use_smooth", [True] * len(faces))
    made.attributes.new("Color", "FLOAT_COLOR", "POINT").data.foreach_set("color", numpy.concatenate(colours).ravel())
    made.use_auto_smooth = True
    directions = numpy.concatenate(normals)
    made.normals_split_custom_set(directions / numpy.maximum(numpy.linalg.norm(directions, axis=1), 1e-9)[:, None])
    return made


def matt_material() -> bpy.types.Material:
    """It has its vertices' colours. Its back glows as brightly as the node called "back" says."""
    material = bpy.data.materials.new("oven")
    material.use_nodes, material.cycles.sample_as_light = True, False
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    colour, matt, glow, mix, geometry = (
        nodes.new(f"ShaderNode{kind}") for kind in ("Attribute", "BsdfDiffuse", "Emission", "MixShader", "NewGeometry")
    )
    colour.attribute_name, glow.name = "Color", "back"
    glow.inputs["Strength"].default_value = 0
    link(colour.outputs["Color"], matt.inputs["Color"])
    link(geometry.outputs["Backfacing"], mix.inputs[0])
    link(matt.outputs[0], mix.inputs[1])
    link(glow.outputs[0], mix.inputs[2])
    link(mix.outputs[0], nodes["Material Output"].inputs["Surface"])
    nodes.active = nodes.new("ShaderNodeTexImage")
    return material


class Oven:
    """Bakes light onto some targets. Only the casters block and bounce it."""

    def __init__(self, targets: Sequence[Node], casters: Sequence[Node], lamps: Sequence[Node], sky: Point) -> None:
        self.scene, self.material, self.lamps = bpy.data.scenes.new("oven"), matt_material(), lamps
        self.scene.render.engine = "CYCLES"
        self.scene.world = bpy.data.worlds.new("oven")
        self.scene.world.color = sky
        cycles = self.scene.cycles
        cycles.use_denoising, cycles.use_adaptive_sampling, cycles.sample_clamp_indirect = False, False, 4
        self.targets = targets
        self.groups = [[node for node in targets if (node in casters) == casts] for casts in (True, False)]
        self.baked = [self.copy(group) for group in self.groups if group]
        if self.groups[1]:
            self.baked[-1].visible_shadow, self.baked[-1].visible_diffuse = False, False
        if others := [node for node in casters if node not in targets]:
            self.copy(others)
        for lamp in lamps:
            self.scene.collection.objects.link(lamp)

    def copy(self, nodes: Sequence[Node]) -> Node:
        made = bpy.data.objects.new("joined", joined(nodes))
        made.data.materials.append(self.material)
        made.data.uv_layers.new()
        self.scene.collection.objects.link(made)
        return made

    def load(self, atlas: Atlas) -> None:
        """The atlas has a layout for each target, in their order."""
        self.size = atlas.size.tolist()
        places = {
            node: (layout.places + corner) / atlas.size
            for node, layout, corner in zip(self.targets, atlas.layouts, atlas.corners, strict=True)
        }
        for baked, group in zip(self.baked, filter(None, self.groups), strict=True):
            baked.data.uv_layers[0].data.foreach_set("uv", numpy.concatenate([places[node] for node in group]).ravel())
            baked.data.update()

    def light(self, passes: set[str], samples: int) -> NDArray:
        """Returns linear RGBA, whose alpha is 0 where no face lies."""
        image = bpy.data.images.new("oven", *self.size, alpha=True, float_buffer=True)
        image.generated_color = (0, 0, 0, 0)
        self.material.node_tree.nodes.active.image = image
        self.scene.cycles.samples, self.scene.cycles.max_bounces = samples, 2 if "INDIRECT" in passes else 0
        layer = self.scene.view_layers[0]
        for baked in self.baked:
            chosen = {"active_object": baked, "selected_objects": [baked], "selected_editable_objects": [baked]}
            with bpy.context.temp_override(scene=self.scene, view_layer=layer, object=baked, **chosen):
                bpy.ops.object.bake(type="DIFFUSE", pass_filter=passes, margin=0, use_clear=False)
        texels = numpy.empty(len(image.pixels), numpy.float32)
        image.pixels.foreach_get(texels)
        bpy.data.images.remove(image)
        return texels.reshape(self.size[1], self.size[0], 4)

    def burial(self) -> NDArray:
        """Returns the share of each texel's view that is the backs of faces. It puts the lights out, so it is last."""
        for lamp in self.lamps:
            self.scene.collection.objects.unlink(lamp)
        self.scene.world.color = (0, 0, 0)
        self.material.node_tree.nodes["back"].inputs["Strength"].default_value = 1
        return self.light({"DIRECT"}, 4)[..., 0]

    def close(self) -> None:
        for mesh in [node.data for node in self.scene.objects if node.type == "MESH"]:
            bpy.data.meshes.remove(mesh)
        bpy.data.scenes.remove(self.scene)
        bpy.data.materials.remove(self.material)
