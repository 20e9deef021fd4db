"""Finished cells, a file each, so that an interrupted run resumes."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from halfspec._core.output import write_whole
from halfspec._core.stored import StoredFormat
from halfspec._measure.trials import Point


@dataclass(frozen=True)
class _StoredCell:
    key: dict[str, Any]
    point: Point


_FORMAT = StoredFormat("halfspec-tradeoff-cell", "a cell of the tradeoff", {1: _StoredCell})


class Store:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder and folder / "cells"
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)

    def load(self, key: dict[str, Any]) -> Point | None:
        """None if the cell is missing or damaged. It is then measured again."""
        if self._folder:
            with suppress(OSError, ValueError):
                cell = _FORMAT.read(json.loads((self._folder / _name(key)).read_bytes()))
                return cell.point if cell.key == key else None
        return None

    def save(self, key: dict[str, Any], point: Point) -> None:
        if self._folder:
            document = _FORMAT.document(_StoredCell(key, point))
            write_whole(self._folder / _name(key), json.dumps(document) + "\n")


def _name(key: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()[:20] + ".json"
