"""Which tables hold data, and which column each of their cells is in."""

from turbohtml import Element

_LONGEST_DATA_CELL = 600  # Characters.
_LAYOUT_IN_CELL = "table, h1, h2, h3, h4, form, pre, blockquote, article, hr"
_LINE_TAGS = frozenset({"br", "p", "li", "div"})
_MOST_COLUMNS = 100  # So that a few bytes of markup cannot ask for millions of empty cells.


def holds_data(table: Element) -> bool:
    """Tell a table of data from one that lays out the page."""
    if table.attr("role") == "presentation" or table.select_one(_LAYOUT_IN_CELL):
        return False
    cells = list(table.iter_elements(("td", "th")))
    rows = len(list(table.iter_elements("tr")))
    sizes = [len(cell.text.strip()) for cell in cells]
    if len(cells) <= rows or max(sizes) > 4 * _LONGEST_DATA_CELL:
        return False
    if any(cell.tag == "th" for cell in cells):
        return True
    filled = len(sizes) - sizes.count(0)
    lines = len(list(table.iter_elements(_LINE_TAGS)))
    return filled > rows > 1 and max(sizes) <= _LONGEST_DATA_CELL and lines <= 1.5 * filled


def gaps_before_cells(table: Element) -> dict[Element, int]:
    """Return how many places of merged cells come just before a cell, where there are any.

    See https://html.spec.whatwg.org/#forming-a-table
    """
    gaps: dict[Element, int] = {}
    if not table.select_one("[rowspan], [colspan]"):
        return gaps
    covered_until = [0] * _MOST_COLUMNS
    group = None
    for number, row in enumerate(table.iter_elements("tr")):
        if row.parent != group:
            group, covered_until = row.parent, [0] * _MOST_COLUMNS
        column = written = 0
        for cell in row.iter_elements(("td", "th")):
            while column < _MOST_COLUMNS and covered_until[column] > number:
                column += 1
            if column >= _MOST_COLUMNS:
                break
            if column > written:
                gaps[cell] = column - written
            end = min(_MOST_COLUMNS, column + _span(cell, "colspan"))
            covered_until[column:end] = [number + _span(cell, "rowspan")] * (end - column)
            written, column = column + 1, end
    return gaps


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()[:5]
    return max(1, int(value)) if value.isdecimal() else 1
