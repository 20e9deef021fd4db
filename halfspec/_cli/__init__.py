"""The `halfspec` command. Each subcommand imports what it needs when it runs."""

import click

from halfspec._cli.audit import audit, compare, replay, samples
from halfspec._cli.gate import gate, serve, vectors
from halfspec._cli.measure import gap, tradeoff
from halfspec._cli.solve import check, degree, erm, generate, refute, val
from halfspec._cli.streams import ForgivingGroup
from halfspec._cli.verify import claims, explain, verify

_JOBS: dict[str, list[click.Command]] = {
    "Verify claims": [verify, explain, claims],
    "Audit a learner": [audit, replay, samples, compare],
    "Gate an implementation": [gate, vectors, serve],
    "Solve exactly": [erm, val, check, degree],
    "Measure and experiment": [gap, tradeoff, refute, generate],
}
_COMMANDS = [command for commands in _JOBS.values() for command in commands]
_SUMMARY_WIDTH = 100


class _ByJob(ForgivingGroup):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, commands in _JOBS.items():
            rows = [(f"{c.name:{width}}", c.get_short_help_str(_SUMMARY_WIDTH)) for c in commands]
            with formatter.section(job):
                formatter.write_dl(rows)


@click.group(
    cls=_ByJob,
    commands=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit codes: 0 done, 1 refuted or faulty, 2 bad usage or input, 3 no verdict.",
)
@click.version_option(package_name="halfspec")
def main() -> None:
    """Learning theory as checks that run."""
