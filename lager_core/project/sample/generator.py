"""Synthetic beer reviews from a phrase bank, with the true aspect of every sentence."""

import datetime
import random
import re
import tomllib
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any

import polars as pl

from annotations.aspects import AMBIGUOUS_NAME

ASPECTS = ["look", "smell", "taste", "feel", "overall"]

_SENTENCE_COUNTS = {"look": (1, 1, 1, 2), "smell": (0, 1, 1, 2), "taste": (1, 1, 2, 3), "feel": (0, 1, 1, 1)}
_FIRST_DAY = datetime.date(2021, 1, 1)
_DAYS = 4 * 365


@dataclass(frozen=True)
class _Beer:
    name: str
    style: str
    merits: dict[str, float]  # the mean rating of each aspect
    drift: float  # how much better it gets over the years


def generate(size: int, seed: int = 0) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The reviews, and the truth: `review_id`, `start`, `end`, `aspect`."""
    writer = _Writer(seed)
    reviews, truth = [], []
    for number in range(1, size + 1):
        review, sentences = writer.review()
        id, text = f"synthetic-{number:04}", ""
        for aspect, sentence, gap in sentences:
            truth.append((id, len(text), len(text) + len(sentence), aspect))
            text += sentence + gap
        reviews.append({"id": id, "text": text.rstrip()} | review)
    table = pl.DataFrame(reviews, infer_schema_length=None)
    return table, pl.DataFrame(truth, ["review_id", "start", "end", "aspect"], orient="row")


class _Writer:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._bank = tomllib.loads(resources.files(__package__).joinpath("phrases.toml").read_text("utf-8"))
        styles = self._bank["styles"]
        self._beers = [
            self._beer(name.strip(), style) for style in styles for name in styles[style]["beers"].split("|")
        ]

    def review(self) -> tuple[dict[str, Any], list[tuple[str, str, str]]]:
        """A review's columns, and each sentence's aspect, text and the space after it."""
        beer, day = self._random.choice(self._beers), self._random.randrange(_DAYS)
        ratings = self._ratings(beer, day / _DAYS - 0.5)
        columns = {"item": beer.name, "date": _FIRST_DAY + datetime.timedelta(day), "style": beer.style}
        hurried = self._chance(0.12)  # gives the overall rating alone
        given = {a: None if a != "overall" and (hurried or self._chance(0.03)) else r for a, r in ratings.items()}
        return columns | given, self._sentences(beer, ratings)

    def _beer(self, name: str, style: str) -> _Beer:
        merit = self._random.triangular(1.3, 4.9, 4.0)
        merits = {aspect: self._random.gauss(merit, 0.55) for aspect in _SENTENCE_COUNTS}
        return _Beer(name, style, merits, self._random.gauss(0, 0.6))

    def _ratings(self, beer: _Beer, age: float) -> dict[str, float]:
        mood = self._random.gauss(beer.drift * age, 0.4)
        exact = {aspect: self._random.gauss(merit + mood, 0.55) for aspect, merit in beer.merits.items()}
        overall = 0.1 * exact["look"] + 0.2 * exact["smell"] + 0.5 * exact["taste"] + 0.2 * exact["feel"]
        exact["overall"] = self._random.gauss(overall, 0.3)
        return {aspect: min(5.0, max(1.0, round(2 * rating) / 2)) for aspect, rating in exact.items()}

    def _sentences(self, beer: _Beer, ratings: dict[str, float]) -> list[tuple[str, str, str]]:
        order = ASPECTS if self._chance(0.75) else self._random.sample(ASPECTS, len(ASPECTS))
        tagged = self._chance(0.08)
        paragraph = "\n" if tagged else "\n\n" if self._chance(0.15) else " "
        words = ChainMap({"style": beer.style}, self._bank["styles"][beer.style], self._bank["shared"])
        sentences = [(AMBIGUOUS_NAME, self._write(self._bank["asides"], words, 3), paragraph)] * self._chance(0.45)
        for aspect in order:
            table, count = self._bank[aspect], self._random.choice(_SENTENCE_COUNTS.get(aspect, (1, 1, 2)))
            for place, template in enumerate(self._random.sample(table["sentences"].split("|"), count)):
                tag = f"{self._pick(table['tag'])} " if tagged and place == 0 else ""
                sentence = tag + self._write(template, words.new_child(table), ratings[aspect])
                sentences.append((aspect, sentence, paragraph if place == count - 1 else " "))
        return sentences

    def _write(self, templates: str, words: Mapping[str, Any], rating: float) -> str:
        used = set()

        def fill(slot: re.Match[str]) -> str:
            choices = words["flaw" if slot[1] == "note" and self._chance(0.9 - 0.3 * rating) else slot[1]]
            if isinstance(choices, list):
                choices = choices[min(4, max(0, round(self._random.gauss(rating, 0.35)) - 1))]
            word = self._pick(
                "|".join(choice for choice in choices.split("|") if choice.strip() not in used) or choices
            )
            used.add(word)
            return word

        sentence = re.sub(r"\b([Aa]) (?=[aeiou])(?!one)", r"\1n ", re.sub(r"\{(\w+)\}", fill, self._pick(templates)))
        return sentence[0].upper() + sentence[1:]

    def _pick(self, choices: str) -> str:
        """Earlier choices are likelier, as some words are."""
        options = choices.split("|")
        return self._random.choices(options, [1 / (place + 4) for place in range(len(options))])[0].strip()

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability
