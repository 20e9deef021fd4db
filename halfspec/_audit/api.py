"""`audit` and `replay`."""

from dataclasses import replace

from halfspec._audit.kinds import claims, claims_with_data, options_of, read_scenario
from halfspec._audit.options import AuditOptions, AuditRunOptions, ReplayOptions
from halfspec._audit.result import Audit
from halfspec._audit.scenarios import Saved
from halfspec._audit.session import Session
from halfspec._core.naming import OptionError, named
from halfspec._core.options import keywords
from halfspec._learners.options import LearnerOptions
from halfspec._read.options import DataReading
from halfspec._read.source import PathLike


@keywords
def audit(
    learner: object,
    claim: AuditOptions,
    handling: LearnerOptions,
    reading: DataReading,
    running: AuditRunOptions,
) -> Audit:
    """Test the claim that Pr[Err(h) > OPT + ε] ≤ δ on every distribution, or another in its place.

    The learner is a class, a factory, an estimator, a function, a TARGET as the command takes it,
    a `Command` or a `TrainPredict`, and so is the reference in `against`. `data` is anything that
    `read_data` takes.
    """
    guarantees, data = claims_with_data(claim, reading)
    return Session(learner, guarantees, claim, handling, running, data).audit()


@keywords
def replay(
    saved: PathLike | Saved,
    learner: object,
    changes: ReplayOptions,
    handling: LearnerOptions,
    running: AuditRunOptions,
) -> Audit:
    """Test a learner on a counterexample, or on its file, with fresh randomness.

    The claim is the saved one, but for what is given here. A sample size that came from the first
    learner's `sample_size` is asked of this one anew, if it has one.
    """
    scenario = saved if isinstance(saved, Saved) else read_scenario(saved)
    was, given = scenario.guarantee, changes.given()
    if changes.mistakes is not None and was.samples:
        raise OptionError(f"{named('mistakes')} is for a saved sequence, not a {was.subject}")
    options = options_of(was.to_json())
    if changes.against is not None or changes.laws:
        options = replace(options, against=None, laws=None)

    # A default size stands only for the claim that it was worked out for.
    is_default_stale = was.samples_from != "learner" and given.keys() - {"proper", "erm", "against"}
    origin = "given" if changes.samples or is_default_stale else was.samples_from
    guarantees = claims(replace(options, **given), origin=origin)
    # Only the caller's own options can name a reference to run, and never the file.
    session = Session(learner, guarantees, changes, handling, running)
    return session.run("replay", lambda auditor: auditor.replay(scenario))
