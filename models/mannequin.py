"""Makes the built-in mannequin, with its gaits, its vaults and its mantle.

    models/make mannequin

Points are (right, forward, up) in metres. A clip says where the hips, hands and feet are, and the limbs
are solved from that, so a planted hand or foot does not slide.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import bmesh
import bpy
import numpy
from mathutils import Euler, Matrix, Quaternion, Vector

from studio import SIDES, TURN, Point, begin, build_skeleton, export, linked, paint

Frames = dict[str, Matrix]

FPS = 60
HIPS = 0.97
ANKLE = 0.08
PAINTS = {"wood": (0.8, 0.55, 0.3, 1), "joint": (0.1, 0.11, 0.14, 1), "vest": (0.75, 0.12, 0.08, 1)}

# Each bone's parent, and where it begins at rest.
BONES: dict[str, tuple[str, Point]] = {
    "root": ("", (0, 0, 0)),
    "hips": ("root", (0, 0, HIPS)),
    "chest": ("hips", (0, 0, 1.12)),
    "head": ("chest", (0, 0, 1.52)),
}
for suffix, sign in SIDES:
    BONES |= {
        f"upper_arm.{suffix}": ("chest", (sign * 0.2, 0, 1.44)),
        f"forearm.{suffix}": (f"upper_arm.{suffix}", (sign * 0.2, 0, 1.14)),
        f"hand.{suffix}": (f"forearm.{suffix}", (sign * 0.2, 0, 0.87)),
        f"thigh.{suffix}": ("hips", (sign * 0.095, 0, 0.93)),
        f"shin.{suffix}": (f"thigh.{suffix}", (sign * 0.095, 0, 0.5)),
        f"foot.{suffix}": (f"shin.{suffix}", (sign * 0.095, 0, ANKLE)),
    }


@dataclass
class Pose:
    """Hands and feet are (left, right). Angles are degrees."""

    hips: Point
    hands: Sequence[Point]
    feet: Sequence[Point]
    # Forward, to the left, and turning left.
    lean: Point = (0, 0, 0)
    # How far the chest is turned against the hips.
    twist: float = 0
    toes: Point = (0, 0)
    knees: Point = (0, 1, 0.1)
    # From 0 for a hand in line with its forearm, to 1 for one flat on a wall's top.
    flat: Point = (0, 0)
    root: Point = (0, 0, 0)


def rest(bone: str) -> Vector:
    return Vector(BONES[bone][1])


def placed(point: Point, turn: Quaternion) -> Matrix:
    return Matrix.Translation(point) @ turn.to_matrix().to_4x4()


def tilt(forward: float, left: float = 0, turn: float = 0) -> Quaternion:
    return Euler([math.radians(angle) for angle in (-forward, -left, turn)], "ZXY").to_quaternion()


def limb(frames: Frames, bones: Sequence[str], target: Point, pole: Point, bends: float) -> Vector:
    """Places two bones, and returns where they end. A knee `bends` 1, forward, and an elbow -1."""
    parent = BONES[bones[0]][0]
    start = frames[parent] @ (rest(bones[0]) - rest(parent))
    upper, lower = ((rest(bones[i + 1]) - rest(bones[i])).length for i in (0, 1))
    aim = (Vector(target) - start).normalized()
    length = min((Vector(target) - start).length, (upper + lower) * 0.995)
    out = (Vector(pole) - Vector(pole).project(aim)).normalized()
    along = (upper**2 - lower**2 + length**2) / (2 * length)
    middle, end = start + aim * along + out * math.sqrt(upper**2 - along**2), start + aim * length
    hinge = aim.cross(out) * bends
    for bone, top, bottom in ((bones[0], start, middle), (bones[1], middle, end)):
        up = (top - bottom).normalized()
        frames[bone] = placed(top, Matrix((hinge, up.cross(hinge), up)).transposed().to_quaternion())
    return end


def solve(pose: Pose) -> Frames:
    forward, left, turn = pose.lean
    frames = {
        "root": Matrix.Translation(pose.root),
        "hips": placed(pose.hips, tilt(forward * 0.5, left, turn - pose.twist / 2)),
    }
    for bone, angles in (("chest", (forward, left, turn + pose.twist)), ("head", (forward * 0.2, left * 0.4))):
        parent = BONES[bone][0]
        frames[bone] = placed(frames[parent] @ (rest(bone) - rest(parent)), tilt(*angles))
    for i, (suffix, sign) in enumerate(SIDES):
        arm = [f"{name}.{suffix}" for name in ("upper_arm", "forearm", "hand")]
        wrist = limb(frames, arm, pose.hands[i], (sign * 0.5, -1, -0.15), -1)
        flat = tilt(-90) @ tilt(0, 0, -sign * 90)
        frames[arm[2]] = placed(wrist, frames[arm[1]].to_quaternion().slerp(flat, pose.flat[i]))
        leg = [f"{name}.{suffix}" for name in ("thigh", "shin", "foot")]
        ankle = limb(frames, leg, pose.feet[i], Vector(pose.knees) + Vector((sign * 0.12, 0, 0)), 1)
        frames[leg[2]] = placed(ankle, tilt(pose.toes[i], left * 0.8, turn * 0.5))
    return frames


def wave(phase: float) -> float:
    return math.sin(math.tau * phase)


def still(height: float, lean: float, phase: float) -> Pose:
    breath, bend = wave(phase), HIPS - height
    return Pose(
        hips=(0, -bend * 0.3, height + 0.004 * breath),
        hands=[(s * 0.25, 0.04 + bend * 0.75, height - 0.07 + 0.006 * breath) for _, s in SIDES],
        feet=[(s * 0.13, s * -0.04, ANKLE) for _, s in SIDES],
        lean=(lean + breath, 0, 0),
    )


def gait(stride: float, planted: float, height: float, lean: float, lift: float, phase: float) -> Pose:
    """One `stride` is two steps, and a foot is on the ground for the share `planted` of it."""
    reach, runs = stride * planted / 2, planted < 0.5
    feet, toes, hands = [], [], []
    for (_, sign), cycle in zip(SIDES, (phase, (phase + 0.5) % 1), strict=True):
        swing = max(cycle - planted, 0) / (1 - planted)
        along = 1 - 2 * cycle / planted if swing == 0 else -math.cos(math.pi * swing) - 0.45 * runs * wave(swing)
        heel = max(1 - abs(cycle - planted) / 0.16, 0)
        rise = lift * math.sin(math.pi * swing**0.75) + 0.06 * heel
        feet.append((sign * 0.09, reach * (along - 0.15), ANKLE + rise))
        toes.append(35 * heel + 110 * lift * math.sin(math.pi * swing**0.5))
        back = math.cos(math.tau * (cycle + 0.08 * runs))
        if runs:
            hands.append((sign * 0.22, 0.2 - 0.27 * back, height + 0.14 - 0.11 * back))
        else:
            hands.append((sign * 0.25, 0.05 + (HIPS - height) * 0.7 - 0.18 * back, height - 0.04 - 0.02 * back))
    # A runner is lowest over the foot, and a walker highest.
    bounce = math.cos(2 * math.tau * (phase - planted / 2)) * (-0.035 if runs else 0.02)
    twist = (14 if runs else 7) * math.cos(math.tau * phase)
    return Pose((0, 0, height + bounce), hands, feet, (lean, 0, 0), twist, toes)


def fall(phase: float) -> Pose:
    hands = [(s * 0.48, 0.12, 1.2 + 0.04 * wave(phase)) for _, s in SIDES]
    return Pose((0, 0, HIPS), hands, [(-0.11, 0.14, 0.32), (0.11, -0.18, 0.2)], (6, 0, 0), toes=(20, 45))


# Each key is its seconds, then the hips, the lean, the left and right hand, and the left and right foot.
Key = tuple[float, Point, Point, Point, Point, Point, Point]
# Both are made for a wall 1 m high, with the left hand on it.
STANDING_HAND = (-0.2, 0.68, 1.035)
STANDING: list[Key] = [
    (0.0, (0, 0, 0.95), (3, 0, 0), (-0.25, 0.05, 0.9), (0.25, 0.05, 0.9), (-0.12, 0.03, 0.08), (0.12, -0.03, 0.08)),
    (0.13, (0, 0.08, 0.82), (28, 4, 0), (-0.24, 0.55, 1.15), (0.3, 0, 0.8), (-0.12, 0.03, 0.08), (0.12, -0.03, 0.08)),
    (0.27, (0.1, 0.3, 1.1), (25, 24, 8), STANDING_HAND, (0.4, 0.4, 1.45), (0.22, 0.06, 0.48), (0.48, 0.14, 0.7)),
    (0.34, (0.16, 0.46, 1.2), (15, 38, 8), STANDING_HAND, (0.35, 0.6, 1.7), (0.5, 0.3, 1.06), (0.58, 0.46, 1.2)),
    (0.42, (0.18, 0.65, 1.22), (5, 42, 0), STANDING_HAND, (0.35, 0.7, 1.8), (0.55, 0.82, 1.14), (0.55, 1.0, 1.26)),
    (0.53, (0.12, 0.94, 1.12), (-6, 26, 8), STANDING_HAND, (0.45, 1.0, 1.6), (0.26, 1.3, 0.7), (0.36, 1.45, 0.72)),
    (0.66, (0.03, 1.22, 0.9), (10, 6, 0), (-0.35, 1.1, 1.0), (0.4, 1.35, 1.1), (-0.1, 1.4, 0.08), (0.12, 1.36, 0.08)),
    (0.74, (0, 1.31, 0.8), (22, 0, 0), (-0.3, 1.5, 0.82), (0.3, 1.55, 0.85), (-0.1, 1.4, 0.08), (0.12, 1.36, 0.08)),
    (0.9, (0, 1.38, 0.95), (3, 0, 0), (-0.25, 1.43, 0.9), (0.25, 1.43, 0.9), (-0.1, 1.4, 0.08), (0.12, 1.36, 0.08)),
]
RUNNING_HAND = (-0.2, 1.55, 1.035)
RUNNING: list[Key] = [
    (0.0, (0, 0, 0.88), (14, 0, 0), (-0.22, 0, 0.95), (0.22, 0.4, 1.1), (-0.09, 0.25, 0.08), (0.09, -0.5, 0.4)),
    (0.1, (0.02, 0.5, 0.98), (20, 10, 0), (-0.25, 1.0, 1.25), (0.3, 0.4, 1.1), (-0.09, 0.25, 0.14), (0.2, 0.75, 0.5)),
    (0.18, (0.1, 0.9, 1.14), (14, 28, 5), (-0.22, 1.38, 1.2), (0.4, 1.0, 1.5), (0.3, 0.7, 0.8), (0.45, 1.4, 1.14)),
    (0.25, (0.16, 1.25, 1.21), (8, 40, 5), RUNNING_HAND, (0.35, 1.4, 1.75), (0.52, 1.3, 1.12), (0.5, 1.95, 1.25)),
    (0.35, (0.16, 1.75, 1.19), (-4, 38, 5), RUNNING_HAND, (0.35, 1.9, 1.75), (0.45, 1.95, 1.08), (0.4, 2.5, 1.0)),
    (0.48, (0.06, 2.4, 1.03), (6, 14, 0), (-0.35, 2.2, 1.1), (0.35, 2.5, 1.3), (0.02, 2.3, 0.6), (0.16, 2.9, 0.35)),
    (0.62, (0, 3.1, 0.88), (14, 0, 0), (-0.22, 3.5, 1.1), (0.22, 3.1, 0.95), (-0.09, 2.7, 0.42), (0.09, 3.25, 0.08)),
]

# The mantle is made for a ledge 2 m high, whose face is 0.6 m ahead. Its middle passes through the pose of someone who
# stands with their hands on a ledge 1 m high, which is where a low mantle begins.
LEDGE = 2.0
GRIP = ((-0.24, 0.68, LEDGE + 0.035), (0.24, 0.68, LEDGE + 0.035))
MANTLE: list[Key] = [
    (0.0, (0, 0, 0.95), (3, 0, 0), (-0.25, 0.05, 0.9), (0.25, 0.05, 0.9), (-0.12, 0.03, 0.08), (0.12, -0.03, 0.08)),
    (0.1, (0, 0.1, 0.85), (16, 0, 0), (-0.28, 0.45, 1.4), (0.28, 0.45, 1.4), (-0.12, 0.03, 0.08), (0.12, -0.03, 0.08)),
    (0.24, (0, 0.3, 1.1), (16, 0, 0), *GRIP, (-0.11, 0.28, 0.26), (0.11, 0.18, 0.22)),
    (0.42, (0, 0.28, 1.52), (16, 0, 0), *GRIP, (-0.11, 0.4, 0.8), (0.11, 0.2, 0.64)),
    (0.58, (0, 0.3, 1.93), (34, 0, 0), *GRIP, (-0.11, 0.3, 1.05), (0.11, 0.26, 1.05)),
    (0.7, (0, 0.36, 2.16), (54, 4, 0), *GRIP, (-0.11, 0.26, 1.32), (0.34, 0.3, 1.8)),
    (0.84, (0, 0.5, 2.34), (72, 6, 0), *GRIP, (-0.14, 0.05, 1.8), (0.2, 0.74, 2.08)),
    (0.92, (0, 0.64, 2.5), (62, 4, 0), (-0.27, 0.9, 2.2), (0.28, 0.9, 2.2), (-0.16, 0.25, 2.15), (0.2, 0.74, 2.08)),
    (1.0, (0, 0.82, 2.6), (44, 2, 0), (-0.3, 1.1, 2.5), (0.32, 1.1, 2.5), (-0.12, 0.6, 2.24), (0.2, 0.74, 2.08)),
    (1.2, (0, 1.0, 2.95), (3, 0, 0), (-0.25, 1.05, 2.9), (0.25, 1.05, 2.9), (-0.12, 1.04, 2.08), (0.14, 0.9, 2.08)),
]


def between(keys: list[Key], seconds: float) -> list[Vector]:
    """A cubic through the keys that never overshoots, so what is held still stays still."""
    times = [key[0] for key in keys]
    values = numpy.array([key[1:] for key in keys], dtype=float)
    slopes = numpy.diff(values, axis=0) / numpy.diff(times)[:, None, None]
    before, after = numpy.concatenate([slopes[:1], slopes]), numpy.concatenate([slopes, slopes[-1:]])
    tangents = 2 * numpy.maximum(before * after, 0) / numpy.where(before * after > 0, before + after, 1)
    i = min(sum(time <= seconds for time in times), len(times) - 1) - 1
    span = times[i + 1] - times[i]
    t = (seconds - times[i]) / span
    bow = span * t * (1 - t) * (tangents[i] * (1 - t) - tangents[i + 1] * t)
    return [Vector(point) for point in values[i] + (values[i + 1] - values[i]) * t * t * (3 - 2 * t) + bow]


def vault(keys: list[Key], wall: Point, is_mirrored: bool, phase: float) -> Pose:
    hips, lean, *limbs = between(keys, phase * keys[-1][0])
    flat = [min(max(1.3 - (limbs[0] - Vector(wall)).length / 0.3, 0), 1), 0]
    toes = [min((foot.z - ANKLE) * 60, 25) for foot in limbs[2:]]
    knees = Vector((lean.y / 22, 1 - lean.y / 70, 0.1 + lean.y / 22))
    order = -1 if is_mirrored else 1
    for point in (hips, knees, *limbs):
        point.x *= order
    return Pose(
        hips,
        limbs[:2][::order],
        limbs[2:][::order],
        (lean.x, lean.y * order, lean.z * order),
        toes=toes[::order],
        knees=knees,
        flat=flat[::order],
        root=(0, hips.y, max(hips.z - HIPS, 0)),
    )


def mantle(phase: float) -> Pose:
    hips, lean, *limbs = between(MANTLE, phase * MANTLE[-1][0])
    flat = min(max(1.3 - (limbs[0] - Vector(GRIP[0])).length / 0.3, 0), 1)
    # A foot hangs from its ankle unless it is on the ground or on the ledge.
    toes = [min(min(abs(foot.z - ANKLE), abs(foot.z - LEDGE - ANKLE)) * 120, 40) for foot in limbs[2:]]
    knees = (0, 1, 0.1 + max(lean.x - 30, 0) / 40)
    root = (0, hips.y, max(hips.z - HIPS, 0))
    return Pose(hips, limbs[:2], limbs[2:], lean, toes=toes, knees=knees, flat=(flat, flat), root=root)


def climb(phase: float) -> Pose:
    """The hands and feet are put on a ladder's rungs as it is played, and bend the way that they do here."""
    hands = [(s * 0.2, 0.26, 1.5) for _, s in SIDES]
    feet = [(s * 0.12, 0.2, 0.25) for _, s in SIDES]
    return Pose((0, -0.12, 0.9 + 0.004 * wave(phase)), hands, feet, (8, 0, 0), flat=(0.5, 0.5))


CLIPS: dict[str, tuple[float, Callable[[float], Pose]]] = {
    "idle": (3.0, partial(still, 0.955, 2)),
    "walk": (0.8, partial(gait, 1.8 * 0.8, 0.55, 0.915, 4, 0.07)),
    "run": (0.6, partial(gait, 5.5 * 0.6, 0.27, 0.9, 14, 0.36)),
    "crouch": (3.0, partial(still, 0.45, 48)),
    "sneak": (0.8, partial(gait, 1.2 * 0.8, 0.6, 0.52, 55, 0.06)),
    "fall": (1.0, fall),
    "climb": (3.0, climb),
    "mantle": (MANTLE[-1][0], mantle),
}
for suffix, sign in SIDES:
    CLIPS[f"vault.{suffix}"] = (STANDING[-1][0], partial(vault, STANDING, STANDING_HAND, sign > 0))
    CLIPS[f"running_vault.{suffix}"] = (RUNNING[-1][0], partial(vault, RUNNING, RUNNING_HAND, sign > 0))


def parts() -> list[tuple[str, str, Point, Point, float]]:
    """Eggs: each one's bone, paint, middle from that bone, radii, and how much wider its top is."""
    eggs: list[tuple[str, str, Point, Point, float]] = [
        ("hips", "wood", (0, 0, -0.005), (0.15, 0.1, 0.095), -0.05),
        ("chest", "joint", (0, 0, -0.02), (0.1, 0.078, 0.085), 0),
        ("chest", "vest", (0, 0.005, 0.19), (0.155, 0.105, 0.18), 0.2),
        ("head", "joint", (0, 0, 0.01), (0.04, 0.04, 0.06), 0),
        ("head", "wood", (0, 0.012, 0.16), (0.078, 0.092, 0.118), 0.15),
        ("head", "joint", (0, 0.07, 0.175), (0.066, 0.04, 0.02), 0),
    ]
    for suffix, sign in SIDES:
        limbs: list[tuple[str, str, Point, Point, float]] = [
            ("upper_arm", "joint", (0, 0, 0), (0.052,) * 3, 0),
            ("upper_arm", "wood", (0, 0, -0.15), (0.046, 0.049, 0.14), 0.15),
            ("forearm", "joint", (0, 0, 0), (0.035,) * 3, 0),
            ("forearm", "wood", (0, 0, -0.135), (0.036, 0.038, 0.128), 0.25),
            ("hand", "joint", (0, 0, 0), (0.024,) * 3, 0),
            ("hand", "wood", (-sign * 0.012, 0, -0.09), (0.018, 0.042, 0.085), 0.05),
            ("hand", "wood", (-sign * 0.016, 0.046, -0.06), (0.013, 0.014, 0.038), 0),
            ("thigh", "joint", (0, 0, -0.01), (0.064,) * 3, 0),
            ("thigh", "wood", (0, 0, -0.215), (0.07, 0.075, 0.2), 0.22),
            ("shin", "joint", (0, 0, 0), (0.047,) * 3, 0),
            ("shin", "wood", (0, -0.004, -0.205), (0.048, 0.052, 0.195), 0.28),
            ("foot", "joint", (0, 0, 0), (0.033,) * 3, 0),
            ("foot", "vest", (0, 0.055, -0.043), (0.047, 0.12, 0.037), -0.15),
        ]
        eggs += [(f"{bone}.{suffix}", coat, middle, radii, taper) for bone, coat, middle, radii, taper in limbs]
    return eggs


def build_body(skeleton: bpy.types.Object) -> None:
    body, shape = linked("body", bpy.data.meshes.new("body")), bmesh.new()
    weights = shape.verts.layers.deform.new()
    groups = {name: body.vertex_groups.new(name=name).index for name in BONES}
    for name, colour in PAINTS.items():
        body.data.materials.append(paint(name, colour, 0.55))
    for bone, coat, middle, radii, taper in parts():
        for vertex in bmesh.ops.create_uvsphere(shape, u_segments=14, v_segments=10, radius=1)["verts"]:
            x, y, z = vertex.co
            # A long part is blunter than an ellipsoid, so that it meets its joints.
            width = (1 + taper * z) * max(1 - z * z, 0.01) ** (-0.2 * (radii[2] > 0.09))
            vertex.co = TURN @ (rest(bone) + Vector(middle) + Vector((x * width, y * width, z)) * Vector(radii))
            vertex[weights][groups[bone]] = 1
            for face in vertex.link_faces:
                face.smooth, face.material_index = True, list(PAINTS).index(coat)
    shape.to_mesh(body.data)
    body.parent = skeleton
    body.modifiers.new("skeleton", "ARMATURE").object = skeleton


def animate(skeleton: bpy.types.Object, name: str, seconds: float, pose_at: Callable[[float], Pose]) -> None:
    action = skeleton.animation_data_create().action = bpy.data.actions.new(name)
    last = round(seconds * FPS)
    for frame in range(last + 1):
        frames = solve(pose_at(frame / last)) | {"": Matrix()}
        for bone, (parent, head) in BONES.items():
            at_rest = frames[parent] @ Matrix.Translation(Vector(head) - (rest(parent) if parent else Vector()))
            posed = skeleton.pose.bones[bone]
            posed.location, turn, _ = (at_rest.inverted() @ frames[bone]).decompose()
            turn.make_compatible(posed.rotation_quaternion)
            posed.rotation_quaternion = turn
            posed.keyframe_insert("location", frame=frame)
            posed.keyframe_insert("rotation_quaternion", frame=frame)
    track = skeleton.animation_data.nla_tracks.new()
    track.name = name
    track.strips.new(name, 0, action)
    skeleton.animation_data.action = None


def main() -> None:
    begin()
    bpy.context.scene.render.fps = FPS
    skeleton = build_skeleton("mannequin", BONES)
    build_body(skeleton)
    for name, (seconds, pose_at) in CLIPS.items():
        animate(skeleton, name, seconds, pose_at)
    export(export_texcoords=False, export_optimize_animation_size=True)


main()
