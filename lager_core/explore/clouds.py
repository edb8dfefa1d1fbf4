"""Word clouds. A layout depends on its words and weights alone, and is drawn as SVG or PNG."""

import io
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

WORDS = 40
WIDTH, HEIGHT = 480, 300
_LARGEST, _SMALLEST = 54, 17
_PNG_ZOOM = 4
_FONTS = ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans", "Noto Sans CJK", "PingFang", "Microsoft YaHei"]


@dataclass(frozen=True)
class Cloud:
    """N words. It has no `font` if none that is installed can draw them."""

    words: list[str]
    places: np.ndarray  # (N, 4) left edge, baseline, width and font size
    font: str | None = None  # its family
    font_path: str | None = None

    @staticmethod
    def of(words: Sequence[str], weights: np.ndarray) -> "Cloud":
        from PIL import ImageFont
        from wordcloud import WordCloud

        font = find_font("".join(words)) if words else None
        if font is None:
            return Cloud([], np.empty((0, 4)))
        spread = (weights - weights.min() * 0.9) / (weights.max() - weights.min() * 0.9)
        sizes = np.round(_SMALLEST + (_LARGEST - _SMALLEST) * spread**1.1)
        spaced = [f" {word} " for word in words]  # so that neighbours don't read as one phrase
        cloud = WordCloud(
            font.fname,
            WIDTH,
            HEIGHT,
            margin=7,
            prefer_horizontal=1,
            relative_scaling=1,
            min_font_size=_SMALLEST - 3,
            font_step=2,
            random_state=_Central("".join(words)),
            color_func=lambda *_, **__: "black",
        ).generate_from_frequencies(dict(zip(spaced, sizes.tolist(), strict=True)), max_font_size=_LARGEST)
        places = []
        for (word, _), size, (top, left), _, _ in cloud.layout_:
            face = ImageFont.truetype(font.fname, size)
            baseline = top - face.getbbox(word, anchor="ls")[1]
            places.append((left + face.getlength(" "), baseline, face.getlength(word.strip()), size))
        return Cloud(
            [word.strip() for (word, _), *_ in cloud.layout_], _centred(np.array(places, float)), font.name, font.fname
        )

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        """Each word, followed by its place."""
        return ((word, *place) for word, place in zip(self.words, self.places.round(1).tolist(), strict=True))

    def png(self, ink: str) -> bytes:
        """On a transparent ground, large enough for a slide."""
        from PIL import Image, ImageDraw, ImageFont

        image = Image.new("RGBA", (WIDTH * _PNG_ZOOM, HEIGHT * _PNG_ZOOM))
        for word, left, baseline, _, size in self:
            face = ImageFont.truetype(str(self.font_path), size * _PNG_ZOOM)
            ImageDraw.Draw(image).text((left * _PNG_ZOOM, baseline * _PNG_ZOOM), word, ink, face, anchor="ls")
        image.save(file := io.BytesIO(), "PNG")
        return file.getvalue()


def find_font(text: str) -> Any:
    """The best installed font that has every character of the text, or None."""
    from matplotlib import font_manager

    def rank(font: Any) -> tuple[object, ...]:
        known = next((place for place, name in enumerate(_FONTS) if font.name.startswith(name)), len(_FONTS))
        weight = font_manager.weight_dict.get(font.weight, font.weight)
        return known, font.style != "normal", font.stretch != "normal", len(font.name), abs(weight - 650), font.fname

    needed = set(map(ord, text))
    for font in sorted(font_manager.fontManager.ttflist, key=rank):
        if "lastresort" in font.name.replace(" ", "").lower():  # it claims every character, and draws boxes
            continue
        try:
            if all(map(font_manager.get_font(font.fname).get_char_index, needed)):
                return font
        except (OSError, RuntimeError):  # removed since the list was made
            continue
    return None


class _Central(random.Random):
    """`wordcloud` picks any free spot. This picks one near the middle row, so that the largest words lead."""

    def randint(self, a: int, b: int) -> int:
        return min(b, max(a + 1, round(a + (b - a) * self.betavariate(6, 6))))


def _centred(places: np.ndarray) -> np.ndarray:
    left, baseline, width, size = places.T
    shift_x = WIDTH - left.min() - (left + width).max()
    shift_y = HEIGHT - (baseline - 0.75 * size).min() - (baseline + 0.2 * size).max()
    return places + np.array([shift_x, shift_y, 0, 0]) / 2
