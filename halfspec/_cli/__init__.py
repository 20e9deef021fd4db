"""The `halfspec` command. Each subcommand imports what it needs when it runs."""

from importlib import import_module

import click

from halfspec._cli.streams import ForgivingGroup

_JOBS = {
    "Verify claims": ["verify", "explain", "claims"],
    "Audit a learner": ["audit", "replay", "samples", "compare"],
    "Gate an implementation": ["gate", "vectors", "serve"],
    "Solve exactly": ["erm", "val", "check", "degree"],
    "Measure and experiment": ["gap", "tradeoff", "refute", "generate"],
}
_FILES = {
    "verify": _JOBS["Verify claims"],
    "audit": _JOBS["Audit a learner"],
    "gate": _JOBS["Gate an implementation"],
    "solve": [*_JOBS["Solve exactly"], "refute", "generate"],
    "measure": ["gap", "tradeoff"],
}
_SUMMARY_WIDTH = 100


class _ByJob(ForgivingGroup):
    def list_commands(self, context: click.Context) -> list[str]:
        return [name for names in _JOBS.values() for name in names]

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        """Only its own file is loaded. An unknown name loads all, for click to suggest one."""
        for file in [file for file in _FILES if name in _FILES[file]] or _FILES:
            module = import_module(f"{__name__}.{file}")
            self.commands.update({each: getattr(module, each) for each in _FILES[file]})
        return super().get_command(context, name)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        summaries = {
            name: command.get_short_help_str(_SUMMARY_WIDTH)
            for name in self.list_commands(context)
            if (command := self.get_command(context, name))
        }
        width = max(map(len, summaries))
        for job, names in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{name:{width}}", summaries[name]) for name in names])


@click.group(
    cls=_ByJob,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit codes: 0 done, 1 refuted or faulty, 2 bad usage or input, 3 no verdict.",
)
@click.version_option(package_name="halfspec")
def main() -> None:
    """Learning theory as checks that run."""
