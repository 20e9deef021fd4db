"""A learner behind the protocol's `sample_size`, `fit` and `predict`."""

from reprlib import repr as brief
from typing import Any

from halfspec._learners.adapter import Adapter, Setting
from halfspec._learners.batch import Batch
from halfspec._learners.conventions import Conventions
from halfspec._learners.program import Program, check_answered, violation
from halfspec._learners.targets import Command
from halfspec._run.faults import TargetError
from halfspec.oracles._arrays import Array


class ProtocolAdapter(Adapter):
    takes_seed = True

    def __init__(self, target: Command, conventions: Conventions) -> None:
        super().__init__(conventions)
        self._program = Program(target.arguments)
        for op in ("fit", "predict"):
            if op not in self._program.ops:
                raise TargetError(f'{target.name} does not list "{op}" among its operations')

    def sample_size(self, setting: Setting) -> object:
        if "sample_size" not in self._program.ops:
            return None
        accuracy = {"epsilon": str(setting.epsilon), "delta": str(setting.delta)}
        reply = self._program.ask("sample_size", {**_domain(setting), **accuracy})
        return None if "unsupported" in reply else reply_field("sample_size", reply, "samples")

    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        fields = {**_domain(setting), "seed": seed, "y": y.tolist()}
        check_answered("fit", self._program.ask("fit", fields, **x.protocol_field()))

    def _predict(self, x: Batch) -> Array:
        reply = self._program.ask("predict", {}, **x.protocol_field())
        return self.conventions.from_learner(reply_field("predict", reply, "y"), len(x))


def _domain(setting: Setting) -> dict[str, object]:
    named = {} if setting.hypotheses == "halfspace" else {"class": setting.hypotheses}
    return {
        **named,
        **(setting.task if setting.size or setting.margin else {}),
        "n": setting.n,
        "k": setting.k,
    }


def reply_field(op: str, reply: dict[str, Any], name: str) -> object:
    check_answered(op, reply)
    if reply.get(name) is None:
        raise violation(op, f'its reply {brief(reply)} has no "{name}"')
    return reply[name]
