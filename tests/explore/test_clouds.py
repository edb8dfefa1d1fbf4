import io
from pathlib import Path

import numpy as np
import pytest
from matplotlib import font_manager, get_data_path
from PIL import Image

from lager_core.explore import clouds
from lager_core.explore.clouds import Cloud

WORDS = ["crème brûlée", "чистый", "head", "not clean", "größe", "lacing"]
WEIGHTS = np.array([9.0, 7, 5, 3, 2, 1])


def test_a_layout_is_stable_inside_its_frame_and_sized_by_weight():
    cloud = Cloud.of(WORDS, WEIGHTS)
    assert list(cloud) == list(Cloud.of(WORDS, WEIGHTS))
    assert cloud.words == WORDS
    left, baseline, width, size = cloud.places.T
    assert left.min() >= 0 and (left + width).max() <= clouds.WIDTH and baseline.max() <= clouds.HEIGHT
    assert np.all(np.diff(size) < 0)


def test_no_two_words_share_a_pixel():
    words = [f"{word}{letter}" for word in WORDS for letter in "gjÅ"]
    cloud = Cloud.of(words, np.linspace(9, 1, len(words)))
    alone = (Cloud([word], cloud.places[[i]], cloud.font, cloud.font_path) for i, word in enumerate(cloud.words))
    inked = [np.array(Image.open(io.BytesIO(one.png("black"))))[..., 3] > 0 for one in alone]
    assert all(ink.any() for ink in inked) and sum(inked).max() == 1


def test_chinese_is_drawn_where_a_font_has_it():
    if clouds.find_font("服务干净") is None:
        pytest.skip("No Chinese font is installed.")
    assert Cloud.of(["服务", "干净"], np.array([2.0, 1])).words == ["服务", "干净"]


def test_without_a_font_there_is_no_cloud_of_boxes(monkeypatch):
    bundled = [font for font in font_manager.fontManager.ttflist if Path(font.fname).is_relative_to(get_data_path())]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", bundled)
    assert Cloud.of(["服务"], np.ones(1)).font is None
    assert Cloud.of(WORDS, WEIGHTS).words == WORDS
