import sys

import pytest

from silkline.protocol import models as m
from silkline.workbench.models.feature import Models
from silkline.workbench.parts import Parts


class Panel:
    """The feature, and the latest of each kind of event that it has sent."""

    def __init__(self, parts):
        self.models, self.events = Models(parts), []
        parts.board.subscribe(self.events.append)
        self.events += self.models.catch_up()

    def latest(self, kind):
        return next(one for one in reversed(self.events) if isinstance(one, kind))

    @property
    def state(self):
        return self.latest(m.ModelsChanged)

    @property
    def questions(self):
        return self.latest(m.SendQuestionsChanged).questions

    async def do(self, command):
        return (await self.models.carry_out(command))["models"]

    async def add(self, server, key=None, **fields):
        await self.do(m.SaveProfile(profile=m.Profile(url=server.base_url, **fields), key=key))
        return self.state.providers[-1].profile


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("SPYDER_CONFDIR", str(tmp_path / "spyder"))
    return tmp_path


@pytest.fixture
async def panel(silkline_home, user_home):
    parts = Parts.assemble(silkline_home, user_home, sys.executable)
    yield Panel(parts)
    await parts.close()
