"""The cells that a kernel has sent already, so that each is sent and read once however many errors follow."""

from typing import Any

from silkline.protocol.evidence import Evidence, Passage


class KnownCells:
    """It must be given every report, in order. Successive errors share these sources: copy one to change it."""

    def __init__(self) -> None:
        self._sources: dict[str, Any] = {}
        self._passages: dict[str, Passage] = {}
        self.seconds: dict[str, float] = {}  # of cells that we saw run before the hook was there to time them

    def evidence(self, told: dict[str, Any]) -> Evidence:
        """From a whole report, or one that `runtime.kernel` has abridged. Raises ValidationError."""
        self._sources = {name: source or self._sources.get(name) for name, source in told["sources"].items()}
        if (run := told.get("run")) and (history := run.get("history")) and isinstance(history[0], str):
            self._passages = {name: self._passages.get(name) or Passage(source=name) for name in history}
            run = {**run, "history": [self._passages[name] for name in history]}
        evidence = Evidence.model_validate({**told, "sources": self._sources, "run": run})
        for name in self.seconds.keys() & evidence.sources.keys():
            if (source := evidence.sources[name]).seconds is None:
                evidence.sources[name] = source.model_copy(update={"seconds": self.seconds[name]})
        self._sources = dict(evidence.sources)
        return evidence
