"""The table of mistakes."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from halfspec._core.codec import to_json
from halfspec._core.junit import JunitCase
from halfspec._core.report import Report
from halfspec._core.text import printable, table
from halfspec._measure.fitting import Fit
from halfspec._read.dataset import Dataset
from halfspec._solve.words import rule_in_words, share_in_words
from halfspec.oracles import ErmResult
from halfspec.spec.arithmetic import Rational

_CAUTION = (
    "These are training mistakes. Fewer of them need not mean better predictions, which --cv tests."
)
_MOST_ROWS_SHOWN = 20


@dataclass(frozen=True)
class CrossValidation:
    """How the best halfspace of all the other folds did on each fold."""

    folds: int
    error: Fraction | None = None
    """None if the run was interrupted first."""
    unproved: int = 0
    """The folds for which it is only the best that was found."""


@dataclass(frozen=True)
class Gap(Report):
    """What `gap` found. It is true if the optimum is proved and no learner broke down."""

    job = "gap"

    data: Dataset
    best: ErmResult
    """The best halfspace that was found, and a bound on all of them."""
    learners: tuple[Fit, ...]
    rounded: tuple[str, ...] = ()
    """The features with more digits than floats hold. `data` has them as the learners did."""
    is_standardized: bool = False
    validation: CrossValidation | None = None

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
    def wrong_rows(self) -> list[int]:
        """The examples that `best` gets wrong, counted from 1."""
        sample = self.data.sample
        pairs = zip(sample.predictions(self.best.hypothesis), sample.labels, strict=True)
        return [row for row, (said, y) in enumerate(pairs, 1) if said != y]

    @property
    def cv_error(self) -> Fraction | None:
        """The best halfspace's error on the examples that were held out."""
        return self.validation.error if self.validation else None

    @property
    def verdict(self) -> str:
        if any(fit.error for fit in self.learners):
            return "error"
        is_whole = all(fit.has_run for fit in self.learners)
        is_validated = self.validation is None or self.cv_error is not None
        return "done" if self._is_proved and is_whole and is_validated else "inconclusive"

    def to_json(self) -> dict[str, Any]:
        shown = ("learner", "mistakes", "seconds", "error", "cv_error")
        learners = [
            {name: getattr(fit, name) for name in shown} | {"gap": self._gap(fit)}
            for fit in self.learners
        ]
        fields = {
            "status": self.best.status,
            "optimum": self.optimum,
            "lower": self.lower,
            "wrong_rows": self.wrong_rows,
            "cv_error": self.cv_error,
            "cv_unproved": self.validation.unproved if self.validation else None,
            "standardized": self.is_standardized,
            "rounded": self.rounded,
            "learners": learners,
        }
        return dict(to_json(fields | vars(self.best.hypothesis) | self.data.description()))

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
        from halfspec._measure.gap_plot import charts

        return {
            "reading": str(self.data).splitlines(),
            "rows": self._rows(),
            "rule": self._rule(),
            "notes": self._notes(),
            "charts": charts(self.data, self.best, self.learners),
        }

    def __str__(self) -> str:
        reading = "; ".join(str(self.data).splitlines())
        rows = table(self._rows(), right=[1, 2, 3, 4])
        return "\n\n".join([reading, rows, "\n".join(self._rule()), "\n".join(self._notes())])

    @property
    def _is_proved(self) -> bool:
        return self.best.status == "optimal"

    def _gap(self, fit: Fit) -> Rational | None:
        return fit.mistakes - self.optimum if self._is_proved and fit.mistakes is not None else None

    @property
    def _best_in_words(self) -> str:
        return "the best halfspace" if self._is_proved else "the best halfspace found"

    def _rows(self) -> list[tuple[str, ...]]:
        best = self._best_in_words + (" (proved)" if self._is_proved else "")
        rows: list[tuple[str, ...]] = [
            ("", "mistakes", "error", "gap", "held-out error"),
            (best, *self._mistakes(self.optimum), "", _percent(self.cv_error)),
        ]
        for fit in self.learners:
            if fit.mistakes is None:
                rows.append((fit.learner, "broke down" if fit.error else "not run", "", "", ""))
                continue
            least, most = (_signed(fit.mistakes - bound) for bound in (self.optimum, self.lower))
            gap = least if self._is_proved else f"{least} to {most}"
            rows.append((fit.learner, *self._mistakes(fit.mistakes), gap, _percent(fit.cv_error)))
        return rows if self.validation else [row[:-1] for row in rows]

    def _mistakes(self, count: Rational) -> tuple[str, str]:
        total = self.data.sample.total
        return share_in_words(count, total), _percent(Fraction(count) / (total or 1))

    def _rule(self) -> list[str]:
        rule, wrong = rule_in_words(self.best.hypothesis, self.data), self.wrong_rows
        rows = ", ".join(map(str, wrong[:_MOST_ROWS_SHOWN]))
        if len(wrong) > _MOST_ROWS_SHOWN:
            rows += f" and {len(wrong) - _MOST_ROWS_SHOWN:,} more, which the JSON lists"
        return [
            f"{self._best_in_words.capitalize()} says {rule}",
            f"It is wrong on these examples, from 1: {rows}." if wrong else "It is never wrong.",
        ]

    def _notes(self) -> list[str]:
        notes = []
        if self.rounded:
            notes.append(
                f"Floats cannot hold all the digits of {', '.join(map(repr, self.rounded[:5]))}"
                f"{' and others' if len(self.rounded) > 5 else ''}. The learners and the search "
                "both got the nearest floats, and every count here is on those."
            )
        if self.is_standardized:
            notes.append("The learners got standardized columns.")
        if not self._is_proved:
            notes.append(
                f"The search was stopped: the best halfspace makes from {self.lower} to "
                f"{self.optimum} mistakes."
            )
        for fit in self.learners:
            if fit.error:
                notes.append(f"{fit.learner} broke down: {fit.error}")
            elif fit.mistakes is not None and fit.mistakes < self.lower:
                notes.append(f"{fit.learner} beats every halfspace, so it is not one.")
        return [*map(printable, notes), self._on_predictions()]

    def _on_predictions(self) -> str:
        if self.validation is None:
            return _CAUTION
        folds, unproved = self.validation.folds, self.validation.unproved
        words = f"The held-out error is over {folds} folds, the same for all."
        if self.cv_error is None:
            return f"{words} The run was interrupted before the best halfspace had its own."
        if unproved:
            return f"{words} For {unproved} of them, the halfspace is only the best one found."
        return words


def _percent(share: Fraction | None) -> str:
    return "" if share is None else f"{float(share):.1%}"


def _signed(number: Rational) -> str:
    return f"+{number}" if number > 0 else str(number)
