"""API keys, in the system's keyring or, where there is none, in owner-only files."""

import hashlib
from pathlib import Path

from silkline.protocol.errors import BadInput, Unavailable, Unwritable
from silkline.store.home import hub_user_suffix
from silkline.store.private import write_private


class Keys:
    """Each account with a key has a file, which is empty when the keyring holds the key.

    So the keyring, which may ask for a password and blocks meanwhile, is opened only when it has something to give.
    """

    def __init__(self, home: Path) -> None:
        self._folder = home / "keys"

    def get(self, account: str) -> str:
        key = self.in_file(account)
        return "" if key is None else key or _from_keyring(account)

    def in_file(self, account: str) -> str | None:
        try:
            return self._file(account).read_text(encoding="ascii")
        except FileNotFoundError:
            return None

    def put(self, account: str, key: str) -> str:
        """Returns where it went, for people."""
        import keyring

        try:
            keyring.set_password(_service(), account, key)
            in_keyring = keyring.get_password(_service(), account) == key  # the null backend takes it and keeps nothing
        except Exception:  # each backend fails in its own way
            in_keyring = False
        try:
            write_private(self._file(account), "" if in_keyring else key, draft_suffix=".key")
        except OSError as error:
            raise Unwritable(f"The key cannot be saved in {self._folder}: {error.strerror}.") from error
        return "the system's keyring" if in_keyring else f"a file in {self._folder} that only you can read"

    def remove(self, account: str) -> None:
        file = self._file(account)
        if file.exists() and not file.stat().st_size:
            import keyring

            if _from_keyring(account):
                keyring.delete_password(_service(), account)
        file.unlink(missing_ok=True)

    def _file(self, account: str) -> Path:
        return self._folder / f"{hashlib.sha256(account.encode()).hexdigest()[:32]}.key"


def clean_key(typed: str) -> str:
    key = typed.strip().strip("\"'").removeprefix("Bearer ")
    if not all("!" <= character <= "~" for character in key):
        raise BadInput("The key holds a space or a character that no key has.", "Copy it again.")
    return key


def _service() -> str:
    return f"silkline{hub_user_suffix()}"


def _from_keyring(account: str) -> str:
    import keyring

    try:
        return keyring.get_password(_service(), account) or ""
    except Exception as error:  # each backend fails in its own way
        raise Unavailable("The system's keyring is locked or missing.", "Unlock it, or enter the key again.") from error
