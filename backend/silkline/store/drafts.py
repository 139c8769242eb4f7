"""Questions that have been typed and not sent. Each function is one transaction, as in `chats`."""

from sqlite3 import Connection

from silkline.protocol.chat import Draft


def save(db: Connection, box: str, project: str | None, draft: Draft) -> None:
    if draft.text:
        db.execute("REPLACE INTO drafts VALUES (?, ?, ?)", [box, project, draft.model_dump_json()])
    else:
        db.execute("DELETE FROM drafts WHERE box = ?", [box])


def load(db: Connection, project: str | None) -> list[tuple[str, Draft, bool]]:
    """Each box with its draft and whether it is a stored chat's. Other projects' boxes come only if they are."""
    rows = db.execute(
        """SELECT box, body, box IN (SELECT id FROM chats) AS is_stored FROM drafts
        WHERE is_stored OR project IS NULL OR project = ?""",
        [project],
    )
    return [(box, Draft.model_validate_json(body), bool(is_stored)) for box, body, is_stored in rows]
