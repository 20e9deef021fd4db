"""The examples that a learner needs, against n or ε, beside the number that it states."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle
from operator import attrgetter

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from halfspec._audit.samples.result import Threshold
from halfspec._core.figures import COLOURS, for_page, number_plainly, rendered


def curve(sizes: Sequence[Threshold]) -> str | None:
    has_numbers = any(size.refuted_at or size.passed_at for size in sizes)
    return (
        for_page(rendered(partial(_draw, sizes), (6.4, 4)))
        if len(sizes) > 1 and has_numbers
        else None
    )


def _draw(sizes: Sequence[Threshold], figure: Figure) -> None:
    is_by_n = len({size.guarantee.n for size in sizes}) > 1
    lines: dict[str, dict[float, Threshold]] = {}
    for size in sizes:
        g = size.guarantee
        name, place = (f"ε = {g.epsilon}", g.n) if is_by_n else (f"n = {g.n}", float(g.epsilon))
        lines.setdefault(name, {})[place] = size
    axes = figure.subplots()
    for (name, line), colour in zip(lines.items(), cycle(COLOURS), strict=False):
        for words, style, count in (
            ("its own sample_size", ":s", attrgetter("guarantee.stated")),
            ("passed", "--^", attrgetter("passed_at")),
            ("refuted", "-v", attrgetter("refuted_at")),
        ):
            if known := sorted((place, count(size)) for place, size in line.items() if count(size)):
                axes.loglog(
                    *zip(*known, strict=True), style, color=colour, label=f"{words}, {name}"
                )
    places = sorted({place for line in lines.values() for place in line})
    axes.set_xticks(places, [f"{place:g}" for place in places])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_ylim(bottom=axes.get_ylim()[0] / 1.5, top=axes.get_ylim()[1] * 1.5)
    number_plainly(axes.yaxis)
    axes.set(xlabel="n" if is_by_n else "ε", ylabel="examples")
    figure.legend(loc="outside right upper", frameon=False)
