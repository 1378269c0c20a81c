"""Picks the manual's pictures out of the game's tours and the examples' films, and makes them small: `./x pictures`."""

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
    "kiln": ("game", ["kiln-2"]),
    "automap": ("keep", ["map-with-markers"]),
    "play": ("keep", ["walking-on"]),
    "watch": ("watch", ["end"]),
    "headset": ("headset", ["teleporting-left", "teleporting-right"]),
    "split-screen": ("players", ["split-screen"]),
}
STRIP_WIDTH = 1200
# Each strip's film, its frames in a row, and the moves in it.
STRIPS = {
    "vault": ("vault", 5, ["vault", "drop", "mantle", "catch", "eyes"]),
    "ladder": ("vault", 5, ["ladder"]),
    "crawler-hunt": ("crawler", 4, ["stalk", "freeze", "pounce", "leap"]),
}
# Each animation's moments in the game's film, with how many of their frames it keeps.
ANIMATIONS = {
    "house": {"lane": 36, "horse": 32, "parcel": 24, "crawler": 28, "kiln": 48},
    "vault": {"lane": 48},
    "crawler": {"crawler": 28},
    "map": {"map": 36},
}
FRAME_MILLISECONDS = 62


def sheet(files: list[Path], columns: int, width: int) -> Image.Image:
    frames = [Image.open(file) for file in files]
    wide, high = frames[0].size
    whole = Image.new("RGB", (wide * columns, high * (len(frames) // columns)))
    for index, frame in enumerate(frames):
        whole.paste(frame, (wide * (index % columns), high * (index // columns)))
    whole.thumbnail((width, width))
    return whole


def main() -> None:
    tours, folder = (Path(word) for word in sys.argv[1:])
    for name, (tour, frames) in PICTURES.items():
        if (tours / tour).exists():
            files = [next((tours / tour).glob(f"??-{frame}.png")) for frame in frames]
            sheet(files, min(len(files), 2), WIDTH).save(folder / f"{name}.jpg", quality=80, optimize=True)
    for name, (film, columns, moves) in STRIPS.items():
        if (tours / film).exists():
            files = [file for move in moves for file in sorted((tours / film).glob(f"??-{move}.png"))]
            sheet(files, columns, STRIP_WIDTH).save(folder / f"{name}.jpg", quality=80, optimize=True)
    for name, moments in ANIMATIONS.items():
        files = []
        for moment, count in moments.items():
            files += sorted(tours.glob(f"film/film-{moment}-*.png"))[:count]
        if files:
            first, *rest = (Image.open(file) for file in files)
            first.save(folder / f"{name}.webp", save_all=True, append_images=rest, duration=FRAME_MILLISECONDS)


main()
