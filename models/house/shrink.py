"""Makes an exported room a fifth smaller, by keeping its colours and lightmap UVs in 16 bits, as glTF allows."""

import json
import struct
import sys
from pathlib import Path

import numpy

FLOAT, UNSIGNED_SHORT = 5126, 5123


def padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)


def shrink() -> None:
    """Rewrites the file that the command line ends with. Blender gives each accessor a view of its own."""
    path = Path(sys.argv[-1])
    whole = path.read_bytes()
    (length,) = struct.unpack_from("<I", whole, 12)
    scene, buffer = json.loads(whole[20 : 20 + length]), whole[28 + length :]
    views = [buffer[view["byteOffset"] :][: view["byteLength"]] for view in scene["bufferViews"]]
    for primitive in (primitive for mesh in scene["meshes"] for primitive in mesh["primitives"]):
        for name, index in primitive["attributes"].items():
            accessor = scene["accessors"][index]
            if name in ("COLOR_0", "TEXCOORD_0") and accessor["componentType"] == FLOAT:
                values = numpy.frombuffer(views[accessor["bufferView"]], "<f4")
                views[accessor["bufferView"]] = numpy.rint(values.clip(0, 1) * 65535).astype("<u2").tobytes()
                accessor.update(componentType=UNSIGNED_SHORT, normalized=True)
    packed = bytearray()
    for view, data in zip(scene["bufferViews"], views, strict=True):
        view.update(byteOffset=len(packed), byteLength=len(data))
        packed += padded(data, b"\0")
    scene["buffers"][0]["byteLength"] = len(packed)
    text = padded(json.dumps(scene, separators=(",", ":")).encode(), b" ")
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(packed), b"BIN\0") + packed
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
