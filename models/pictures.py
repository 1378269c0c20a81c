"""Picks the manual's pictures out of the game's tours, and makes them small: `./x pictures`."""

import sys
from pathlib import Path

from PIL import Image

WIDTH = 800
# Each picture's tour, and its frames there.
SAME = ("title", "hall", "attic", "drawing", "cutscene", "assembly", "inspecting", "lane", "sorting")
PICTURES = {name: ("game", [name]) for name in SAME} | {
    "dialogue": ("game", ["tatters"]),
    "scaling": ("game", ["shrinking"]),
    "hole": ("game", ["eye"]),
    "parts": ("game", ["weighing"]),
    "rewind": ("game", ["fallen"]),
    "crawler": ("game", [f"crawler-{frame}" for frame in range(4)]),
    "automap": ("keep", ["map-with-markers"]),
    "play": ("keep", ["walking-on"]),
    "watch": ("watch", ["end"]),
    "headset": ("headset", ["teleporting-left", "teleporting-right"]),
}


def sheet(frames: list[Image.Image]) -> Image.Image:
    """Two to a row."""
    (wide, high), columns = frames[0].size, min(len(frames), 2)
    whole = Image.new("RGB", (wide * columns, high * (len(frames) // columns)))
    for index, frame in enumerate(frames):
        whole.paste(frame, (wide * (index % columns), high * (index // columns)))
    whole.thumbnail((WIDTH, WIDTH))
    return whole


def main() -> None:
    tours, folder = (Path(word) for word in sys.argv[1:])
    for name, (tour, frames) in PICTURES.items():
        if (tours / tour).exists():
            files = [next((tours / tour).glob(f"??-{frame}.png")) for frame in frames]
            sheet([Image.open(file) for file in files]).save(folder / f"{name}.jpg", quality=80, optimize=True)


main()
