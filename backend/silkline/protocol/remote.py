"""The mark on evidence from another machine, where a path does not mean the file that has it here."""

from silkline.protocol.evidence import Evidence, Source

ELSEWHERE = "The kernel is on another machine or in a container, so its code cannot be run again here."
_MARK = "<remote>"


def mark_remote(evidence: Evidence) -> None:
    """Its files lose their paths. Like a cell's, their code is then found only by its text, in the editor."""
    for source in evidence.sources.values():
        mark_remote_source(source)
    evidence.sources = {source.name: source for source in evidence.sources.values()}
    errors, run = [evidence.error, *evidence.related], evidence.run
    frames = [frame for error in errors for frame in error.frames]
    passages = [run.passage, *run.history] if run else []
    for place in (*frames, *passages, *(error.syntax for error in errors if error.syntax)):
        place.source = _marked(place.source)  # type: ignore[attr-defined]
    if evidence.environment:
        evidence.environment.remote = True


def mark_remote_source(source: Source) -> Source:
    source.name, source.path = _marked(source.name), None
    return source


def kernel_path(source: Source) -> str | None:
    """The file's path on the machine that ran it. It is for questions to the kernel, never for opening."""
    return source.name.removeprefix(_MARK) if source.name.startswith(_MARK) and not source.partial else source.path


def _marked(name: str) -> str:
    return name if name.startswith("<") else _MARK + name
