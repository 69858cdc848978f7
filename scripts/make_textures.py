"""Regenerates assets/textures/grain.png: three kinds of noise that tile, one in each channel."""

import numpy as np
from PIL import Image

from portal_game.resources import ASSETS

SIZE = 512  # Pixels, for two metres.


def noise(random: np.random.Generator, across: float, along: float, falloff: float) -> np.ndarray:
    """White noise, filtered in the frequency domain, which makes it tile. The reaches are in pixels."""
    frequencies = np.fft.fftfreq(SIZE)
    spread = np.hypot(frequencies * across, frequencies[:, None] * along)
    values = np.fft.ifft2(np.fft.fft2(random.normal(size=(SIZE, SIZE))) / (1 + spread**2) ** falloff).real
    return (values - values.mean()) / values.std()


def main() -> None:
    random = np.random.default_rng(1)
    speckle, clouds, brushed = noise(random, 5, 5, 1), noise(random, 120, 120, 0.85), noise(random, 260, 3, 1)
    levels = np.round((0.5 + 0.15 * np.dstack([speckle, clouds, brushed])).clip(0, 1) * 31) * (255 / 31)
    Image.fromarray(levels.astype(np.uint8)).save(ASSETS / "textures" / "grain.png", optimize=True)


if __name__ == "__main__":
    main()
