"""Colours and text widths that the window and the workbook share, so that a chart looks alike in both."""

from collections.abc import Sequence

import numpy as np

from core.charts import Matrix, Scale, Tone

ACCENT = "#0B6B75"
ACCENT_TINT = "#E3F1F2"
INK = "#1F2A30"
FAINT_INK = "#62717A"
RULE = "#D9E0E4"

_SERIES = ("#1F77B4", "#E8862A", "#2E9E6B", "#8E63B5", "#C9485B", "#1BA3B1", "#8C6D46", "#D06BAE", "#8A9A2B", "#566573")
TONES = {
    Tone.GOOD: "#23874F",
    Tone.WARNING: "#C77700",
    Tone.BAD: "#C8362F",
    Tone.MUTED: "#93A1A9",
    # The trade's phase colours: yellow, green, red.
    Tone.PHASE_A: "#D9A400",
    Tone.PHASE_B: "#2E9E4F",
    Tone.PHASE_C: "#D6403A",
}
TINTS = {Tone.GOOD: "#E6F4EA", Tone.WARNING: "#FFF3DC", Tone.BAD: "#FCE8E6"}
# Low, middle and high. Kept light enough for dark numbers on top.
SCALES = {
    Scale.HIGH: ("#F5FAFA", "#A9D6D9", "#45A3AC"),
    Scale.LOW: ("#DD4B3E", "#F9CF8B", "#F1F7F2"),
    Scale.SIGNED: ("#5B93CF", "#FAFAFA", "#E5705F"),
}


def colours_for(tones: Sequence[Tone | None]) -> list[str]:
    """A colour for each series: its tone's, or else the palette's next."""
    untoned = np.cumsum([tone is None for tone in tones]) - 1
    return [TONES[tone] if tone else _SERIES[turn % len(_SERIES)] for tone, turn in zip(tones, untoned, strict=True)]


def span_of(matrix: Matrix) -> tuple[float, float]:
    """The values at the two ends of a matrix's colour scale; never equal."""
    if matrix.span is not None:
        low, high = matrix.span
    else:
        finite = matrix.values[np.isfinite(matrix.values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        if matrix.scale is Scale.SIGNED:
            high = max(-low, high)
            low = -high
    return low, high if high > low else low + 1.0


def text_width(text: str) -> int:
    """In digit widths; a Chinese character takes two."""
    return 2 * len(text) - len(text.encode("ascii", "ignore"))
