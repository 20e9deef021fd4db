"""Text for a terminal."""

from collections.abc import Container, Sequence


def printable(text: str, *, keep_lines: bool = False) -> str:
    """What other people's code printed or was named must not steer the terminal."""
    kept = "\n\t" if keep_lines else ""
    return "".join(c if c.isprintable() or c in kept else " " if c.isspace() else "?" for c in text)


def table(rows: Sequence[Sequence[object]], right: Container[int] = ()) -> str:
    """Printable cells in columns. Those numbered in `right`, from 0, align to the right."""
    from rich.cells import cell_len

    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return space + cell if column in right else cell + space

    lines = ("  ".join(padded(column, cell) for column, cell in enumerate(row)) for row in cells)
    return "\n".join(line.rstrip() for line in lines)
