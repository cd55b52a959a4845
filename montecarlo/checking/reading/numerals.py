"""Numbers as people write them: 9,999 and 9 999, 0,285 and 28.5%, 1e6, 0.285 ± 0.004."""

import re
from collections.abc import Iterable
from decimal import Decimal

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' _])(\d{2,3}\1)*\d{3}(?!\1)([.,]\d*)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # the mark may group thousands, or be the point
_MARGIN = re.compile(r"(?<=[\d%])\s*\(?\s*(±|\+/?-)\s*[\d.,]+(e-?\d+)?\s*%?\s*\)?$")  # as in 0.285 (± 0.004)
_NUMERIC = re.compile(r"[+-]?[\d.,' ]*\d[.,]?(e[+-]?\d+)?\s*%?")
_TIDY = str.maketrans("\u00a0\u202f\u2009\u2019\u2212", "   '-")


def read_number(text: str, whole: bool = False, point: str | None = None) -> Decimal:
    """The number with the digits that were written, or a `ValueError` that says what is wrong.

    `point` is the decimal mark, if it is known. A `whole` number cannot have a fraction.
    """
    body = _tidy(text)
    percent, body = body.endswith("%"), body.removesuffix("%").rstrip()
    grouped = _GROUPED.fullmatch(body)
    if _EITHER.fullmatch(body) and (percent or not whole or body.endswith("000")):
        if not (point or percent):
            raise ValueError(f"{text!r} may have a thousands mark or a decimal mark; write it without")
        grouped = None if percent or body[-4] == point else grouped
    body = (body.replace(grouped[1], "") if grouped else body).replace(",", ".")
    if len(body) > 60 or not _NUMBER.fullmatch(body):
        raise ValueError(f"{text[:40]!r} is not a number")
    number = Decimal(body).scaleb(-2) if percent else Decimal(body)
    if whole and (percent or number != int(number)):
        raise ValueError(f"{text!r} is not a whole number")
    return number


def looks_numeric(text: str) -> bool:
    return len(text) < 100 and bool(_NUMERIC.fullmatch(_tidy(text)))


def _tidy(text: str) -> str:
    text = text.translate(_TIDY).strip().lower()
    bare = _MARGIN.sub("", text) if len(text) < 100 else text
    return bare + "%" if "%" in text and "%" not in bare else bare


def decimal_marks(texts: Iterable[str], whole: bool) -> set[str]:
    """The decimal marks that these numbers prove."""
    marks = set()
    for text in map(_tidy, texts):
        if "." not in text and "," not in text:
            continue
        mark = max(".,", key=text.rfind)
        either = _EITHER.fullmatch(text)
        if text.count(mark) > 1 or (either and whole and not text.endswith("000")):
            marks.add("." if mark == "," else ",")
        elif not either:
            marks.add(mark)
    return marks
