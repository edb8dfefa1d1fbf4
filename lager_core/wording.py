def count(number: int, noun: str) -> str:
    """`1 label`, `1,200 labels`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
