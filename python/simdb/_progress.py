"""Shows the progress of a call."""

import sys
import time
from collections.abc import Callable
from typing import Any, TypeAlias

from .reports import Progress

Watcher: TypeAlias = bool | Callable[[Progress], object] | None

_DELAY = 0.5  # seconds; a quicker call shows nothing


class Meter:
    """Passes progress to the user's function, or draws it: with tqdm if that is installed, or else as a line."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher, self._start = watcher, time.monotonic()
        self._stage, self._width = "", 0
        self._bar: Any = None

    def update(self, progress: Progress) -> None:
        if callable(self._watcher):
            self._watcher(progress)
        elif self._watcher or (self._watcher is None and time.monotonic() - self._start > _DELAY and _is_watched()):
            self._draw(progress)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
        self._bar, self._width = None, 0

    def _draw(self, p: Progress) -> None:
        if p.stage != self._stage:
            self.close()
            self._stage, self._bar = p.stage, _new_bar(p)
        loss = f"loss {p.loss:.4g}" if p.loss else ""
        if self._bar is not None:
            self._bar.total = p.total or None
            self._bar.set_postfix_str(loss, refresh=False)
            self._bar.update(p.done - self._bar.n)
            return
        line = f"{p.stage}: {p.done:,}" + (f" of {p.total:,}" if p.total else "") + f" {loss}"
        print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
        self._width = max(self._width, len(line))


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _new_bar(p: Progress) -> Any:
    try:
        from tqdm.auto import tqdm
    except ImportError:
        return None
    return tqdm(desc=p.stage, total=p.total or None, initial=p.done, unit="", leave=False)
