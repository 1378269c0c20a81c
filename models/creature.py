"""Makes the crawler's built-in creature.

    models/make creature

Its origin is the middle of its body, 0.62 m over the ground. The mouth is one curve in space: it bends up
at the corners and sweeps back, so it is bitter from below, a wide laugh from above, and mild from the front.
"""

import math
from collections.abc import Sequence

import bmesh
import bpy
from mathutils import Matrix, Vector, noise

from studio import SIDES, TURN, Point, begin, build_skeleton, egg, export, linked, paint, spline, tube

GROUND = -0.62
LEG_LENGTH = 1.7
SKULL = Vector((0, 0.5, 0.09))
BONE, SINEW, HOLLOW = range(3)
PAINTS = (("bone", (0.5, 0.43, 0.32), 0.5), ("sinew", (0.07, 0.025, 0.025), 0.3), ("hollow", (0.004, 0.002, 0.002), 1))


def leg_joints(hip: Point, foot: Point, shares: Point, bends: Point) -> list[Vector]:
    """Three bones from hip to foot, with the knees up. The `bends` are scaled until the foot is reached."""
    start, end = Vector(hip), Vector((*foot, GROUND))

    def flat(fold: float) -> list[complex]:
        turns = (0, -fold * bends[0], -fold * (bends[0] + bends[1]))
        bones = [LEG_LENGTH * share * complex(math.cos(t), math.sin(t)) for share, t in zip(shares, turns, strict=True)]
        return [sum(bones[:count]) for count in range(4)]

    points = min((flat(fold / 1000) for fold in range(2600)), key=lambda own: abs(abs(own[3]) - (end - start).length))
    aim = (end - start).normalized()
    out = (Vector((0, 0, 1)) - aim * aim.z).normalized()
    turned = [point * points[3].conjugate() / abs(points[3]) for point in points]
    return [start + aim * point.real + out * point.imag for point in turned]


# These are the hips and feet of `CrawlerConfig::default`.
LEGS = {"leg.M": leg_joints((0, -0.3, -0.04), (0, -1.0), (0.38, 0.42, 0.2), (1, -0.3))}
SPINES: dict[str, list[Point]] = {}
for suffix, sign in SIDES:
    LEGS[f"arm.{suffix}"] = leg_joints((sign * 0.2, 0.2, 0.06), (sign * 0.6, 0.72), (0.36, 0.46, 0.18), (1, 0.12))
    LEGS[f"leg.{suffix}"] = leg_joints((sign * 0.2, -0.3, 0.02), (sign * 0.82, -0.5), (0.3, 0.36, 0.34), (1, 0.4))
    # One half rears higher than the other.
    SPINES[f"spine.{suffix}"] = [
        (sign * x, y, z + sign * lean)
        for x, y, z, lean in (
            (0, 0.02, 0.21, 0),
            (0.08, -0.2, 0.25, 0),
            (0.19, -0.42, 0.34, 0.03),
            (0.2, -0.57, 0.54, 0.07),
            (0.09, -0.48, 0.77, 0.11),
        )
    ]

BONES: dict[str, tuple[str, Point]] = {"body": ("", (0, 0, 0)), "head": ("body", (0, 0.39, 0.08))}
for name, joints in (LEGS | SPINES).items():
    BONES |= {f"{name}.{i}": (f"{name}.{i - 1}" if i else "body", joints[i]) for i in range(4)}


class Body:
    """One mesh, each piece of which follows one bone."""

    def __init__(self) -> None:
        self.shape = bmesh.new()
        self.weights = self.shape.verts.layers.deform.new()

    def own(self, vertices: Sequence[bmesh.types.BMVert], bone: str, colour: int = BONE) -> None:
        for vertex in vertices:
            vertex[self.weights][list(BONES).index(bone)] = 1
            for face in vertex.link_faces:
                face.smooth, face.material_index = True, colour

    def spike(self, bone: str, base: Point, way: Point, radius: float, curl: Point = (0, 0, 0)) -> None:
        points = [base, Vector(base) + Vector(way) / 2, Vector(base) + Vector(way) + Vector(curl)]
        self.own(tube(self.shape, points, lambda t: radius * (1.02 - t) ** 1.4, 3, 5), bone)

    def shaft(self, bone: str, start: Vector, end: Vector, radius: float, bow: Point = (0, 0, 0)) -> None:
        """A long bone, which is thin in the middle and knobbed at the ends."""
        points = [start, (start + end) / 2 + Vector(bow), end]
        self.own(tube(self.shape, points, lambda t: radius * (0.62 + 0.9 * (2 * t - 1) ** 6 - 0.15 * t), 10), bone)

    def vertebra(self, bone: str, points: Sequence[Point], share: float, size: float, spike: float) -> None:
        at = spline(points, share)
        way = (spline(points, share + 0.02) - spline(points, share - 0.02)).normalized()
        back = way.cross(Vector((1, 0, 0)))
        self.own(
            tube(self.shape, [at - way * size * 0.6, at + way * size * 0.6], lambda t: size * (0.6 + abs(t - 0.5)), 2),
            bone,
        )
        self.spike(bone, at, back * spike + way * spike * 0.3, size * 0.6, way * spike * 0.3)
        for _, sign in SIDES:
            self.spike(bone, at, Vector((sign * size * 2.2, 0, 0)) + way * size, size * 0.5)


def build_legs(body: Body) -> None:
    for name, joints in LEGS.items():
        side = (joints[3] - joints[0]).cross(Vector((0, 0, 1))).normalized()
        for i, radius in enumerate((0.038, 0.024, 0.02)):
            bone, start, end = f"{name}.{i}", joints[i], joints[i + 1]
            body.own(egg(body.shape, start, (radius * 1.45,) * 3, 5), bone, SINEW)
            # The middle bone is a pair, as a forearm's is.
            for bow in (-0.024, 0.024) if i == 1 else (0.012,):
                body.shaft(bone, start + side * bow / 2, end + side * bow / 2, radius, side * bow)
            if i:
                way = (start - joints[i - 1]).normalized() + (start - end).normalized() * 0.4
                body.spike(f"{name}.{i - 1}", start, way.normalized() * (0.26 if i == 1 else 0.09), radius * 1.1)
        body.own(
            tube(body.shape, [joints[0], joints[1]], lambda t: 0.045 * (1 - t) ** 2 + 0.004, 4), f"{name}.0", SINEW
        )
        out = ((joints[3] - joints[0]) * Vector((1, 1, 0))).normalized()
        fingers = (
            ((-1.2, 0.17), (-0.45, 0.27), (0.05, 0.3), (0.6, 0.25))
            if "arm" in name
            else ((-0.5, 0.14), (0.5, 0.14), (3.1, 0.08))
        )
        for angle, length in fingers:
            way = Matrix.Rotation(angle * math.copysign(1, -out.x), 3, "Z") @ out * length
            knuckles = [
                joints[3] + way * far + Vector((0, 0, high * length))
                for far, high in ((0, 0.1), (0.4, 0.33), (0.78, 0.22), (1, 0))
            ]
            body.own(
                tube(
                    body.shape, knuckles, lambda t: (0.011 + 0.004 * math.cos(t * 6 * math.pi)) * (1.02 - t**4), 12, 5
                ),
                f"{name}.3",
            )


def build_trunk(body: Body) -> None:
    back = [(0, 0.42, 0.08), (0, 0.32, 0.11), (0, 0.19, 0.21), (0, 0.02, 0.21)]
    body.own(tube(body.shape, back, lambda t: 0.018, 8), "body", SINEW)
    for i in range(9):
        body.vertebra("body", back, i / 8, 0.03, 0.03 + 0.22 * (i / 8) ** 2 * (1 - 0.4 * (i % 2)))
    gut = [(0, 0.27, 0.05), (0, 0.1, 0.04), (0, -0.12, 0.07), (0, -0.32, 0)]
    body.own(
        tube(body.shape, gut, lambda t: 0.025 + 0.085 * math.sin(math.pi * t**0.55) ** 3 + 0.03 * t**4, 14, 9),
        "body",
        SINEW,
    )
    for suffix, sign in SIDES:
        name, spine = f"spine.{suffix}", SPINES[f"spine.{suffix}"]
        for i in range(4):
            body.own(
                tube(body.shape, [spline(spine, (i + j / 2) / 4) for j in range(3)], lambda t: 0.011, 3, 5),
                f"{name}.{i}",
                SINEW,
            )
        for i in range(1, 19):
            spike = (0.17 - 0.005 * i) * (0.45 + 0.55 * (i % 3 == 0))
            body.vertebra(f"{name}.{min(i * 4 // 19, 3)}", spine, i / 19, 0.03 - 0.0009 * i, spike)
        body.spike(f"{name}.3", spline(spine, 0.95), (-sign * 0.06, 0.13, 0.15), 0.02, (0, 0.1, -0.03))
        for i in range(7):
            y, girth = 0.26 - 0.062 * i, 0.11 + 0.085 * math.sin(math.pi * (i + 0.6) / 7.4)
            top = 0.2 - 0.05 * (i == 0)
            rib = [
                (sign * 0.01, y, top),
                (sign * girth * 0.8, y - 0.02, top - 0.05),
                (sign * girth, y, top - girth),
                (sign * (0.03 + 0.011 * i), y + 0.06, top - 2 * girth),
            ]
            body.own(tube(body.shape, rib, lambda t: 0.014 * (1.05 - t**3), 10, 5), "body")
        shoulder, hip = LEGS[f"arm.{suffix}"][0], LEGS[f"leg.{suffix}"][0]
        for start, end in (
            (Vector(back[2]), shoulder),
            (Vector((0, 0.31, 0)), shoulder),
            (Vector(spine[1]), hip),
            (LEGS["leg.M"][0], hip),
        ):
            body.shaft("body", start, end, 0.026, (sign * 0.015, 0, 0.02))
        body.spike("body", shoulder, (sign * 0.06, -0.1, 0.24), 0.035, (0, -0.08, 0))


def mouth(across: float) -> Vector:
    """The line where the teeth meet, from -1 at the left corner to 1 at the right."""
    angle = across * 1.35
    return Vector((0.078 * math.sin(angle), 0.025 + 0.105 * math.cos(angle), -0.108 + 0.02 * across**2))


def carve(point: Vector) -> tuple[Vector, float]:
    """Moves a point of the unit sphere on to the skull, and says how deep in a hollow it lies."""

    def near(x: float, z: float, wide: float, high: float, slant: float = 0) -> float:
        dx = abs(point.x) - x
        return math.exp(-(((dx / wide) ** 2 + ((point.z - z - slant * dx) / high) ** 2) ** 1.6)) * (point.y > 0)

    socket, nose = near(0.42, 0.02, 0.3, 0.25, -0.22), near(0, -0.4, 0.1 - 0.12 * (point.z + 0.4), 0.17)
    brow, cheek = near(0.36, 0.36, 0.4, 0.11, 0.28), near(0.72, -0.34, 0.22, 0.12, 0.5)
    sunken = near(0.7, -0.62, 0.3, 0.17) + near(0.92, 0.25, 0.14, 0.25)
    point = point * (
        1 - 0.42 * socket - 0.3 * nose + 0.1 * brow + 0.2 * cheek - 0.13 * sunken + 0.025 * noise.noise(point * 4)
    )
    low, behind = max(-point.z, 0), max(-point.y, 0)
    shaped = Vector(
        (
            point.x * 0.102 * (1 - 0.18 * low),
            point.y * 0.125 + 0.075 * low**2 - 0.06 * behind,
            point.z * 0.108 + 0.06 * behind**2,
        )
    )
    return shaped, max(socket, nose)


def build_skull(body: Body) -> None:
    vertices = bmesh.ops.create_icosphere(body.shape, subdivisions=5, radius=1)["verts"]
    depths = {}
    for vertex in vertices:
        shaped, depths[vertex] = carve(vertex.co.copy())
        vertex.co = SKULL + shaped
    body.own(vertices, "head")
    for face in {face for vertex in vertices for face in vertex.link_faces}:
        face.material_index = HOLLOW if min(depths[vertex] for vertex in face.verts) > 0.24 else BONE
    line = [SKULL + mouth(i / 4 - 1) for i in range(9)]
    body.own(tube(body.shape, [point + Vector((0, -0.004, 0.024)) for point in line], lambda t: 0.014, 16), "head")
    jaw = [SKULL + mouth(i / 4 - 1) - Vector((0, 0.006, 0.055 - 0.028 * (i / 4 - 1) ** 2)) for i in range(9)]
    hinges = [SKULL + Vector((sign * 0.085, -0.01, -0.04)) for _, sign in SIDES]
    body.own(
        tube(body.shape, [hinges[0], *jaw, hinges[1]], lambda t: 0.008 + 0.012 * math.sin(math.pi * t) ** 6, 30), "head"
    )
    body.own(egg(body.shape, SKULL + Vector((0, 0.055, -0.112)), (0.062, 0.062, 0.042)), "head", HOLLOW)
    for i in range(20):
        at, length = SKULL + mouth(i / 9.5 - 1), 0.03 + 0.012 * noise.noise(Vector((i * 1.7, 0, 0)))
        body.spike("head", at + Vector((0, 0.004, 0.02)), (0, 0, -length - 0.006), 0.0085)
        body.spike("head", at - Vector((0, 0.003, 0.045 - 0.026 * (i / 9.5 - 1) ** 2)), (0, 0, length * 0.8), 0.0075)
    for _, sign in SIDES:
        body.spike(
            "head", SKULL + Vector((sign * 0.06, -0.05, 0.07)), (sign * 0.05, -0.12, 0.07), 0.02, (0, -0.04, -0.02)
        )


def build_visor(body: Body) -> None:
    for _, sign in SIDES:
        slit = [
            SKULL + Vector((sign * x, y, z))
            for x, y, z in ((0.016, 0.096, 0), (0.04, 0.09, 0.004), (0.068, 0.066, 0.001))
        ]
        body.own(tube(body.shape, slit, lambda t: 0.001 + 0.007 * math.sin(math.pi * t), 6), "head")


def finish(name: str, body: Body, skeleton: bpy.types.Object, paints: Sequence[bpy.types.Material]) -> None:
    made = linked(name, bpy.data.meshes.new(name))
    for bone in BONES:
        made.vertex_groups.new(name=bone)
    for own in paints:
        made.data.materials.append(own)
    body.shape.transform(TURN)
    body.shape.to_mesh(made.data)
    made.parent = skeleton
    made.modifiers.new("skeleton", "ARMATURE").object = skeleton


def main() -> None:
    begin()
    skeleton, body, visor = build_skeleton("creature", BONES), Body(), Body()
    for build in (build_legs, build_trunk, build_skull):
        build(body)
    build_visor(visor)
    finish("bones", body, skeleton, [paint(*own) for own in PAINTS])
    finish("visor", visor, skeleton, [paint("glow", (1, 1, 1), 1)])
    export(export_texcoords=False)


main()
