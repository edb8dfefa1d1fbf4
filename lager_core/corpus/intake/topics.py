"""Aspects to offer someone whose file rates none: those that English reviews often have, if these mention them."""

import polars as pl

TOPICS = {
    "food": "food dish meal menu breakfast delicious",
    "drinks": "wine cocktail drinks",
    "service": "service staff waiter server friendly rude",
    "atmosphere": "atmosphere ambience ambiance decor music",
    "price": "price value expensive cheap overpriced",
    "rooms": "room bed bathroom shower",
    "location": "location located walk nearby",
    "cleanliness": "clean dirty spotless",
    "comfort": "comfortable uncomfortable seat legroom",
    "look": "colour color pours appearance",
    "smell": "smell aroma scent",
    "taste": "taste flavour flavor",
    "feel": "mouthfeel texture carbonation",
    "quality": "quality sturdy flimsy broke material",
    "fit": "fit size tight loose",
    "delivery": "delivery shipping package delivered",
    "ease of use": "setup install instructions intuitive",
    "battery": "battery charge charger",
    "sound": "sound bass volume audio",
    "screen": "screen display resolution",
    "reliability": "crash bug freeze stopped",
    "story": "story plot ending",
    "characters": "character acting cast",
}
_MOST = 6
_LEAST_SHARE = 0.15  # of the reviews


def suggest_aspects(texts: pl.Series) -> dict[str, list[str]]:
    """Names and seed words, the most mentioned first."""
    lowered = texts.drop_nulls().str.to_lowercase()
    mentions = {
        name: lowered.str.contains(rf"(?-u:\b)(?:{words.replace(' ', '|')})s?(?-u:\b)").sum()
        for name, words in TOPICS.items()
    }
    common = [name for name, count in mentions.items() if count and count >= _LEAST_SHARE * len(lowered)]
    return {name: TOPICS[name].split() for name in sorted(common, key=lambda name: -mentions[name])[:_MOST]}
