"""What every job hands back."""

from abc import ABC, abstractmethod
from html import escape
from typing import Any, ClassVar

from halfspec._core.junit import JunitCase, junit
from halfspec._core.text import printable

EXIT_CODES = {"passed": 0, "done": 0, "refuted": 1, "failed": 1, "error": 1, "inconclusive": 3}
"""For each verdict. A job that measures, and judges nothing, ends as "done"."""
JUNIT_KINDS = {"refuted": "failure", "failed": "failure", "error": "error", "inconclusive": "error"}


class Report(ABC):
    """A subclass has a verdict, JSON and text. Its truth, JUnit, page and exit code follow."""

    job: ClassVar[str]
    """It names the JUnit suite, and the page's template in `_pages/templates`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # IPython would prefer a dataclass's own `__repr__` to a method that it inherits.
        cls._repr_pretty_ = Report._repr_pretty_  # type: ignore[method-assign]

    @property
    @abstractmethod
    def verdict(self) -> str:
        """A key of `EXIT_CODES`."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""

    def junit_cases(self) -> list[JunitCase]:
        return [JunitCase(self.job, JUNIT_KINDS.get(self.verdict), self.verdict, str(self))]

    def page_fields(self) -> dict[str, Any]:
        """What the template needs beside `report`, which is the JSON."""
        return {}

    def to_junit(self) -> str:
        """What `--junit` writes."""
        return junit(f"halfspec.{self.job}", self.junit_cases())

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]

    @property
    def passed(self) -> bool:
        return self.exit_code == 0

    def _repr_html_(self) -> str:
        """A notebook shows the report, as a terminal does."""
        return f"<pre>{escape(str(self), quote=False)}</pre>"

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(printable(str(self), keep_lines=True))

    def __bool__(self) -> bool:
        """`assert audit(...)` must be able to fail."""
        return self.passed
