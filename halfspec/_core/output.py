"""Output files, which are replaced only by complete ones."""

import os
from pathlib import Path


def write_whole(path: str | os.PathLike[str], text: str | bytes) -> None:
    target = Path(path).resolve()
    draft = target.with_name(f".halfspec-{os.getpid()}.tmp")
    try:
        draft.write_bytes(text if isinstance(text, bytes) else text.encode())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
