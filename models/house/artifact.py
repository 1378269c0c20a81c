"""A study with a parcel, and the five rooms inside that, which stand 20 m apart: `models/make house/artifact`."""

import bpy

from house import lightmaps
from house.artifact_kiln import KILN
from house.artifact_puzzles import to_climb, to_fit, to_rewind, to_swap, to_unwrap, to_weigh
from house.artifact_shell import shell
from house.artifact_study import STUDY
from house.artifact_vessels import JAR_ROOM, TUREEN
from house.artifact_workshops import LOFT, WEIGHING_ROOM
from house.fittings import mark, save, spot
from house.handwork import Firing
from house.shrink import shrink
from studio import begin

# Each is a room's look, its puzzle, and the seconds in which its walls meet.
ROOMS = (
    (STUDY, to_unwrap, 0),
    (LOFT, to_fit, 180),
    (WEIGHING_ROOM, to_weigh, 180),
    (JAR_ROOM, to_climb, 180),
    (TUREEN, to_swap, 300),
    (KILN, to_rewind, 110),
)


def main() -> None:
    begin()
    for number, (design, puzzle, seconds) in enumerate(ROOMS):
        known, firing = set(bpy.data.objects), Firing(12)
        shell(number, design, firing, seconds)
        puzzle(firing)
        made = [thing for thing in bpy.data.objects if thing not in known and not thing.parent]
        room = spot(f"room {number}", (0, 0, 0))
        for thing in made:
            mark(thing, room)
        lights = [lamp.light() for lamp in firing.lamps]
        image = f"artifact-{number}.jpg"
        lightmaps.bake(image, firing.densities, lights, [], firing.shadowless, ambient=design.ambient)
    echo = "half_size: (60, 4, 6), reverb: (level: 0.3, size: 0.6)"
    spot("echo", (50, 2, 0), ReverbZone=echo, StrayLight='colour: "#fff0e4", brightness: 620')
    save()
    shrink()


main()
