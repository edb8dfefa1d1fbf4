"""How much a file may hold. Each limit is far above real use, and stops a broken file from filling the memory."""

REVIEW_CHARACTERS = 100_000
REVIEW_SENTENCES = 2_000
RATING_LEVELS = 101
COLUMNS = 1_000
LINE_CHARACTERS = 4_000_000
JSON_DEPTH = 32

# A JSON document and a workbook are read whole. The other formats stream, at any size.
DOCUMENT_CHARACTERS = 256_000_000
DOCUMENT_OBJECTS = 5_000_000
WORKBOOK_BYTES = 500_000_000  # unpacked
SHEET_CELLS = 10_000_000


def unpacked_bytes(packed: int) -> int:
    """The most that a compressed file may grow to. Reviews shrink to about a third."""
    return max(256_000_000, 100 * packed)
