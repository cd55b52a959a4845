"""Records of nested JSON as a flat data frame of plain numbers (docs/notebooks.md)."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from solver.base.errors import NextcardError

if TYPE_CHECKING:
    from pandas import DataFrame

Record = Mapping[str, Any]
NUMBER_KEYS = {"fraction", "decimal", "error"}


class FractionText(str):
    """A fraction as JSON writes it. Unlike the name of the card "7", it is a number in a data frame."""

    def __float__(self) -> float:
        top, _, bottom = self.partition("/")
        return float(Decimal(top) / Decimal(bottom or 1))


def frame_of(records: Iterable[Record]) -> "DataFrame":
    try:
        from pandas import DataFrame
    except ImportError:
        raise NextcardError("to_frame() needs pandas, which the extra [pandas] installs") from None
    frame = DataFrame([_row(record) for record in records])
    return frame.astype({column: float for column in frame if frame[column].isna().all()})


def _row(record: Record) -> dict[str, Any]:
    """A rule's column has the rule's name, unless the answer has a column of that name too."""
    taken = {column for key, value in record.items() if key != "rules" for column, _ in _cells(key, value)}
    row: dict[str, Any] = {}
    for key, value in record.items():
        if key != "rules":
            row.update(_cells(key, value))
            continue
        for rule, setting in value.items():
            if isinstance(setting, list):
                setting = ",".join(map(str, setting)) or "none"
            row.update(_cells(f"rules_{rule}" if rule in taken else rule, setting))
    return row


def _cells(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    match value:
        case dict() if value.keys() == NUMBER_KEYS:
            yield name, value["decimal"]
        case dict():
            for key, item in value.items():
                yield from _cells(f"{name}_{key}", item)
        case list() | tuple() if all(type(item) is str for item in value):  # moves, or cards
            yield name, " ".join(value)
        case list() | tuple():
            yield from _cells(name, dict(enumerate(value)))
        case FractionText():
            yield name, float(value)
        case int() if abs(value) >= 2**63:  # pandas would keep it as an object
            yield name, float(Decimal(value))
        case _:
            yield name, value
