"""A pair of commands that read svmlight files and write labels, as LIBLINEAR's do."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from halfspec._learners.adapter import SIGNS, Adapter, Setting
from halfspec._learners.batch import Batch
from halfspec._learners.options import Conventions
from halfspec._learners.targets import TrainPredict, fill
from halfspec._read.source import MOST_BYTES, quoted
from halfspec._run.faults import Fault, TargetError, ended
from halfspec._run.resident import stage
from halfspec.oracles._arrays import Array


class FileAdapter(Adapter):
    def __init__(self, target: TrainPredict, conventions: Conventions) -> None:
        super().__init__(conventions)
        self._target = target
        self.takes_seed = any("{seed}" in word for word in (*target.train, *target.predict))
        self._folder = Path(tempfile.mkdtemp())
        self._paths = {name: self._folder / name for name in ("train", "model", "test", "out")}

    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        # A model that an earlier fit left must not answer for this one.
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(exist_ok=True)
        self._values = {**setting.placeholders, **self._paths, "seed": seed}
        self._run("fit", self._target.train, "train", x, y.tolist())

    def _predict(self, x: Batch) -> object:
        self._paths["out"].unlink(missing_ok=True)
        self._run("predict", self._target.predict, "test", x, [1] * len(x))
        if not self._paths["out"].is_file():
            raise Fault("quit", "predict", "it exited with status 0, but did not write {out}")
        with self._paths["out"].open(encoding="utf-8-sig", errors="surrogateescape") as out:
            lines = out.read(MOST_BYTES).splitlines()
        return [self._number(line.strip()) for line in lines if line.strip()]

    def _run(self, name: str, template: Sequence[str], file: str, x: Batch, y: list[int]) -> None:
        sign = "+" if self.label_names == SIGNS else ""
        rows = zip(y, x.svmlight_features(), strict=True)
        data = "".join([f"{label:{sign}}{features}\n" for label, features in rows]).encode()
        path = self._paths[file]
        path.write_bytes(data)
        arguments = [fill(word, self._values) for word in template]
        with stage(name):
            try:
                status = subprocess.call(arguments)
            except OSError as error:
                if "{" in template[0]:  # The learner was to make this program.
                    raise
                raise TargetError(f"{arguments[0]} cannot be run: {error.strerror}") from error
        if status:
            raise replace(ended(name, status), is_fatal=False)
        if not (path.is_file() and path.read_bytes() == data):
            self._changed_input(name, "{" + file + "}")

    def _number(self, text: str) -> float:
        try:
            return float(text)
        except ValueError:
            raise self._labels.no_label(quoted(text)) from None
