"""Reading a table in which a row sums up many games: their wins, their rate or their mean payoff."""

from decimal import Decimal

from montecarlo.checking.reading.columns import Columns
from montecarlo.checking.reading.headers import is_percent
from montecarlo.checking.reading.numerals import read_number
from montecarlo.checking.reading.totals import continued, without_totals
from montecarlo.checking.samples import Claim, Data, Given, Sample, places, rounding
from solver.base.reading import Row


def read_each_setting(
    columns: Columns, outcome: str, is_chance: bool | None, games: int | None, running_totals: bool
) -> Data:
    rows = without_totals(columns, columns.all_rows())
    settings, cards = columns.claim_columns(one_game=False), _card_column(columns)
    means = {} if outcome == "wins" else _means(columns, outcome, is_chance, rows)

    def sample_of(row: Row) -> Sample:
        wins = columns.value("wins", row, columns.count) if outcome == "wins" else None
        count, claim = _games(columns, row, wins, games), columns.claim(row, settings)
        refuse_mixed_goals(columns, row, claim, is_chance)
        given = Given(cards, columns.card(cards, row, claim)) if cards else None
        where = f"{columns.sheet.where(row[0])}: "
        if wins is not None:
            return Sample(claim, count, wins, 0, True, where, given)
        mean, slack = means[row[1][columns.index[outcome]]]
        return Sample(claim, count, mean * count, slack * count, False, where, given)

    known: dict[tuple[str, ...], Sample] = {}  # equal rows are read once
    samples = []
    for row in rows:
        key = tuple([row[1][place] for place in columns.index.values()])
        samples.append(known.get(key) or known.setdefault(key, sample_of(row)))
    earlier = continued(samples, outcome == "wins" or bool(is_chance))
    if running_totals:
        for place in sorted(earlier):
            columns.sheet.leave_out(rows[place][0], "a running total, whose games a later row includes")
        return Data([sample for place, sample in enumerate(samples) if place not in earlier])
    if len(earlier) >= 2 * (len(samples) - len(earlier)):
        warning = (
            "Warning: these rows look like running totals, but were tested as independent. "
            "If each includes the games before it, give --running-totals."
        )
        return Data(samples, notes=[warning])
    return Data(samples)


def refuse_mixed_goals(columns: Columns, row: Row, claim: Claim, is_chance: bool | None) -> None:
    if columns.is_chance(claim) != is_chance:
        raise columns.sheet.fault(row[0], "rows of wins and rows of scores need a file each")


def _card_column(columns: Columns) -> str | None:
    cards = [
        meaning for meaning in columns.figures.cards if meaning in columns and meaning not in columns.rules
    ]
    if len(cards) > 1:
        first, second = map(columns.header, cards)
        raise columns.fault(f"rows can be held to {first!r} or to {second!r}, but not both; sum them by one")
    return cards[0] if cards else None


def _games(columns: Columns, row: Row, wins: int | None, games: int | None) -> int:
    if "games" in columns:
        count = columns.value("games", row, columns.count)
    elif wins is not None and "losses" in columns:
        count = wins + columns.value("losses", row, columns.count)
    elif games:
        return games
    else:
        raise columns.fault("no column gives the number of games; give --games N, or --column HEADER=games")
    if not count:
        raise columns.sheet.fault(row[0], "no games were played")
    if games not in (None, count):
        raise columns.sheet.fault(row[0], f"the row has {count:,} games, but --games is {games:,}")
    return count


def _means(
    columns: Columns, outcome: str, is_chance: bool | None, rows: list[Row]
) -> dict[str, tuple[float, float]]:
    """By its text, each mean and its rounding."""
    is_share = outcome == "rate" and is_chance is not False

    def read(text: str) -> Decimal:
        """A share is never in the thousands, so its only mark is its decimal mark."""
        own_mark = "," if "," in text else "."
        return read_number(text, False, own_mark if is_share else columns.point)

    means = {row[1][columns.index[outcome]]: columns.value(outcome, row, read) for row in rows}
    bare = [text for text in means if "%" not in text]
    are_large = is_chance and sum(means[text] > 1 for text in bare) > len(bare) / 2
    if is_share and (are_large or is_percent(columns.header(outcome))):
        means |= {text: means[text].scaleb(-2) for text in bare}
        columns.said[outcome] = "the percentage of games won"

    # Spreadsheets drop trailing zeros, so a mean is as precise as the rest of its column suggests.
    most_decimals = max(map(places, means.values()))
    most_digits = max(len(mean.as_tuple().digits) for mean in means.values())

    def decimals(mean: Decimal) -> int:
        return min(most_decimals, most_digits - 1 - mean.adjusted()) if mean else most_decimals

    return {text: (float(mean), rounding(mean, decimals(mean))) for text, mean in means.items()}
