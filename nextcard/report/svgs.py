"""Figures inside a page."""

from nextcard import figures
from nextcard.figures import Panel as Panel

SIZE = (4.7, 3.5)  # inches: one fits a phone, and two a desktop
THEMED = {"#000000": "currentColor", "#ffffff": "none", figures.COLOURS[0].lower(): "var(--plotted)"}


def inline_svg(panel: Panel) -> str:
    figure = figures.grid([("", [panel])])
    figure.set_size_inches(SIZE)
    text = figures.render(figure, "svg").decode()
    opening = text[text.index("<svg") : text.index("<metadata>")]
    drawing = text[text.index("</defs>") + len("</defs>") :]  # before it is a style for the whole document
    for colour, themed in THEMED.items():
        drawing = drawing.replace(f": {colour}", f": {themed}")
    return opening + drawing
