"""When the user's code may be run again."""

from pathlib import Path

from silkline.protocol.cards import Layer
from silkline.protocol.errors import NeedsConsent, Refused
from silkline.protocol.evidence import Evidence
from silkline.protocol.locks import current_locks
from silkline.protocol.settings import Settings


def require_permission(layer: Layer, settings: Settings, consent: bool) -> None:
    """For a re-run that the user asked for."""
    if layer != "guard":
        return
    if settings.require_os_sandbox:
        who = "administrator refuses" if current_locks().require_os_sandbox else "settings refuse"
        raise Refused(
            f"No OS sandbox works on this computer, and your {who} re-runs without one.",
            "`silkline doctor` says how to get one.",
        )
    if not consent:
        raise NeedsConsent(
            "No OS sandbox works on this computer.",
            "Only Silkline's own guard would hold back what the code writes and sends.",
        )


def may_check_unasked(layer: Layer, settings: Settings, evidence: Evidence) -> bool:
    """The standing permission covers a project's files, and what is typed in a console that works there."""
    if evidence.run is None or evidence.environment is None:
        return False
    source = evidence.sources.get(evidence.run.passage.source)
    return has_standing_permission(layer, settings, source.path if source and source.path else evidence.environment.cwd)


def has_standing_permission(layer: Layer, settings: Settings, place: str) -> bool:
    real = Path(place).resolve()
    return layer != "guard" and any(real.is_relative_to(Path(one).resolve()) for one in settings.auto_check_projects)
