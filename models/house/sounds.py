"""Makes the game's own sounds, as models/sounds.py makes the examples': `models/make house/sounds`."""

import numpy

from sounds import RANDOM, RATE, Samples, clock, mix, speak, struck, through, write

LINES = {
    "hall": "There you are. I left four things undone, my dear. Would you?",
    "yard": "You used to run this lane with your arms out.",
    "artifact": "There is a parcel for you. I am sorry about the walls.",
    "cellars": "Go quietly now. Not everything I made was kind.",
    "kiln": "There. Now he will last. And so will you. Good night, my dear.",
}
WHISPERS = ("Finish me. Finish me.", "So cold down here.", "Where are your hands?")


def noise(seconds: float) -> Samples:
    return RANDOM.normal(0, 1, len(clock(seconds)))


def swell(seconds: float, times: int) -> Samples:
    return 0.6 + 0.4 * numpy.sin(2 * numpy.pi * times * clock(seconds) / seconds)


def whisper(words: str) -> Samples:
    """Each short stretch keeps its spectrum, and loses its phase, and with that its pitch."""
    said, window = speak(words, 0.9), numpy.hanning(128)
    starts = range(0, len(said) - 128, 32)
    spectra = (
        abs(numpy.fft.rfft(said[at : at + 128] * window)) * numpy.exp(2j * numpy.pi * RANDOM.random(65))
        for at in starts
    )
    grains = [(at / RATE, numpy.fft.irfft(spectrum) * window) for at, spectrum in zip(starts, spectra, strict=True)]
    return through(mix(len(said) / RATE, grains), ((2600, 1500),))


def drone(seconds: float, pitches: tuple[int, ...]) -> Samples:
    return sum(
        numpy.sin(2 * numpy.pi * pitch * clock(seconds)) * swell(seconds, i + 1) / (i + 1)
        for i, pitch in enumerate(pitches)
    )


def main() -> None:
    chirp = numpy.sin(2 * numpy.pi * 4300 * clock(0.2)) * numpy.sin(2 * numpy.pi * 7.5 * clock(0.2)) ** 4
    sounds = {f"potter-{room}": speak(words, 0.97) for room, words in LINES.items()}
    sounds |= {f"whisper{i}": whisper(words) for i, words in enumerate(WHISPERS)}
    sounds |= {
        f"step{i}": through(noise(0.16) * numpy.exp(-clock(0.16) / 0.025), ((110 + 15 * i, 60), (700, 300)))
        for i in range(3)
    }
    sounds |= {
        "house": through(noise(8), ((90, 25), (310, 30))) * swell(8, 1)
        + mix(8, [(i, 0.05 * struck((900 + 150 * (i % 2), 2300), 0.012)) for i in range(8)]),
        "night": through(noise(8), ((350, 200),)) * swell(8, 2) * 0.5
        + mix(8, [(at, 0.1 * chirp) for at in RANDOM.uniform(0, 8, 16)]),
        "deep": 0.3 * drone(8, (55, 82, 117))
        + mix(8, [(at, 0.25 * struck((pitch,), 0.04)) for at, pitch in ((1, 1400), (3.7, 1750), (6.1, 1250))]),
        "hum": drone(2, (196, 294, 392, 588)),
        "grind": through(noise(3), ((60, 20), (170, 30), (420, 40))) * swell(3, 7),
        "flare": through(noise(2), ((3200, 1800), (500, 200))) * swell(2, 13),
        "chime": mix(
            2.6, [(0.13 * i, struck((pitch, pitch * 2.76), 0.3)) for i, pitch in enumerate((523, 659, 784, 1047))]
        ),
        "skitter": struck((1900, 3700), 0.008),
        "shriek": through(noise(1.1), ((1250, 25), (1330, 25), (2900, 60)))
        * numpy.sin(numpy.pi * clock(1.1) / 1.1) ** 0.5,
    }
    write(sounds)


main()
