"""The table of mistakes."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from halfspec._core.codec import to_json
from halfspec._core.junit import JunitCase
from halfspec._core.report import Report
from halfspec._core.text import printable, table
from halfspec._measure.gap.fitting import Fit
from halfspec._read.dataset import Dataset
from halfspec.oracles import ErmResult
from halfspec.spec.arithmetic import Rational

_CAUTION = "These are training mistakes. Fewer of them need not mean better predictions."


@dataclass(frozen=True)
class Gap(Report):
    """What `gap` found. It is true if the optimum is proved and no learner broke down."""

    job = "gap"

    data: Dataset
    best: ErmResult
    """The best halfspace that was found, and a bound on all of them."""
    learners: tuple[Fit, ...]

    @property
    def examples(self) -> int:
        return len(self.data.sample)

    @property
    def optimum(self) -> Rational:
        """The mistakes of `best`. It is proved to be the least only if `lower` equals it."""
        return self.best.cost

    @property
    def lower(self) -> Rational:
        """No halfspace makes fewer mistakes."""
        return self.best.lower

    @property
    def verdict(self) -> str:
        if any(fit.error for fit in self.learners):
            return "error"
        return "done" if self._is_proved else "inconclusive"

    def to_json(self) -> dict[str, Any]:
        learners = [
            {name: getattr(fit, name) for name in ("learner", "mistakes", "seconds", "error")}
            | {"gap": self._gap(fit)}
            for fit in self.learners
        ]
        bounds = {"status": self.best.status, "optimum": self.optimum, "lower": self.lower}
        halfspace = vars(self.best.hypothesis) | self.data.description()
        return dict(to_json(bounds | {"learners": learners} | halfspace))

    def junit_cases(self) -> list[JunitCase]:
        kind = None if self._is_proved else "error"
        return [
            JunitCase("the best halfspace", kind, self.best.status, str(self)),
            *(
                JunitCase(fit.learner, "error" if fit.error else None, fit.error or "", "")
                for fit in self.learners
            ),
        ]

    def page_fields(self) -> dict[str, Any]:
        from halfspec._measure.gap.plot import charts

        return {
            "reading": str(self.data).splitlines(),
            "rows": self._rows(),
            "notes": self._notes(),
            "charts": charts(self.data, self.best, self.learners),
        }

    def __str__(self) -> str:
        reading = "; ".join(str(self.data).splitlines())
        return "\n\n".join(
            [reading, table(self._rows(), right=[1, 2, 3]), "\n".join(self._notes())]
        )

    @property
    def _is_proved(self) -> bool:
        return self.best.status == "optimal"

    def _gap(self, fit: Fit) -> Rational | None:
        return fit.mistakes - self.optimum if self._is_proved and fit.mistakes is not None else None

    def _rows(self) -> list[tuple[str, ...]]:
        best = "the best halfspace (proved)" if self._is_proved else "the best halfspace found"
        rows: list[tuple[str, ...]] = [
            ("", "mistakes", "error", "gap"),
            (best, *self._mistakes(self.optimum), ""),
        ]
        for fit in self.learners:
            if fit.mistakes is None:
                rows.append((fit.learner, "broke down", "", ""))
                continue
            least, most = (_signed(fit.mistakes - bound) for bound in (self.optimum, self.lower))
            gap = least if self._is_proved else f"{least} to {most}"
            rows.append((fit.learner, *self._mistakes(fit.mistakes), gap))
        return rows

    def _mistakes(self, count: Rational) -> tuple[str, str]:
        return str(count), f"{float(Fraction(count) / (self.data.sample.total or 1)):.1%}"

    def _notes(self) -> list[str]:
        notes = []
        if not self._is_proved:
            notes.append(
                f"The search was stopped: the best halfspace makes from {self.lower} to "
                f"{self.optimum} mistakes."
            )
        for fit in self.learners:
            if fit.mistakes is None:
                notes.append(f"{fit.learner} broke down: {fit.error}")
            elif fit.mistakes < self.lower:
                notes.append(f"{fit.learner} beats every halfspace, so it is not one.")
        return [*map(printable, notes), _CAUTION]


def _signed(number: Rational) -> str:
    return f"+{number}" if number > 0 else str(number)
