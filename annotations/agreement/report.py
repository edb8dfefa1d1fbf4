"""An `Agreement` for programs and for terminals."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotations.agreement.reading import figure, overall, spread
from annotations.agreement.summary import Agreement, Pair

_LISTED = 15  # pairs


def as_json(agreement: Agreement, names: Mapping[int, str]) -> dict[str, Any]:
    return {
        "pairs": [_pair_json(agreement, pair) for pair in agreement.all_pairs()],
        "krippendorff_alpha": agreement.krippendorff_alpha,
        "fleiss_kappa": agreement.fleiss_kappa,
        "sentences": agreement.sentences,
        "aspects": {names[id]: kappa for id, _, kappa in agreement.by_aspect().rows()},
    }


def as_lines(agreement: Agreement) -> Iterator[str]:
    if len(agreement.annotators) < 2:
        yield "κ is undefined: it needs blind labels from two people on the same sentences."
        return
    pairs = sorted(agreement.all_pairs(), key=lambda pair: -pair.n)
    for pair in pairs[:_LISTED]:
        kappa = figure(pair.cohen_kappa, 4)
        if pair.cohen_kappa is not None:
            kappa += f" ({spread(agreement.interval(pair.a, pair.b))})"
        paper = figure(pair.paper_kappa, 4)
        yield f"{pair.a} and {pair.b}: Cohen's κ {kappa}, the paper's κ {paper}, n = {pair.n:,}"
        yield f"  {pair.reading}"
        yield f"  {pair.left_out}"
    if len(pairs) > _LISTED:
        yield f"{len(pairs) - _LISTED:,} more pairs are in --json."
    if (alpha := agreement.krippendorff_alpha) is not None:
        yield f"Krippendorff's α {figure(alpha, 4)} on {agreement.sentences:,} sentences"
        yield f"  {overall(alpha, agreement.observed, agreement.sentences)}"
    if (fleiss := agreement.fleiss_kappa) is not None:
        yield f"Fleiss' κ {figure(fleiss, 4)}"


def _pair_json(agreement: Agreement, pair: Pair) -> dict[str, Any]:
    return {key: getattr(pair, key) for key in ("a", "b", "n", "observed", "cohen_kappa", "paper_kappa")} | {
        "cohen_kappa_interval": agreement.interval(pair.a, pair.b) if pair.n else None,
        "left_out": {"ambiguous": pair.ambiguous, "only_a": pair.only_a, "only_b": pair.only_b},
    }
