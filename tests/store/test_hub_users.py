import keyring
from keyring.backend import KeyringBackend

from silkline.store.home import silkline_home
from silkline.store.keys import Keys

NAMES = ["ada", "ben@example.org", "../user-ada"]


class SharedKeyring(KeyringBackend):
    priority = 0
    saved = {}

    def set_password(self, service, username, password):
        self.saved[service, username] = password

    def get_password(self, service, username):
        return self.saved.get((service, username))


def test_users_of_one_os_account_have_their_own_folders_and_keys(monkeypatch):
    shared, homes = silkline_home(), set()
    monkeypatch.setattr(keyring.core, "_keyring_backend", SharedKeyring())
    for name in NAMES:
        monkeypatch.setenv("JUPYTERHUB_USER", name)
        homes.add(silkline_home())
        assert Keys(silkline_home()).put("one account", f"key-of-{name}") == "the system's keyring"
    assert [home.parent for home in homes] == [shared] * len(NAMES)
    for name in NAMES:
        monkeypatch.setenv("JUPYTERHUB_USER", name)
        assert Keys(silkline_home()).get("one account") == f"key-of-{name}"
