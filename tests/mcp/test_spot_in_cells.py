from silkline.protocol import messages as m
from tests.e2e.lab.lab import notebook_text
from tests.mcp.agents import over_http

CELLS = ["%precision 3\nN = 6", "def share(n):\n    return N / n", "while True: pass", "def share(n): return n"]


async def test_an_agent_runs_a_notebooks_function_by_its_name_or_its_cell(user, tmp_path):
    (tmp_path / "study.ipynb").write_text(notebook_text(CELLS))
    call = {"function": "share", "inputs": {"n": "2"}}
    async with over_http(await user.open_http()) as agent:
        _, latest = await user.answering(agent.does("run_function", path="study.ipynb", **call))
        await user.do(m.ChangeSettings(auto_check=True))
        earlier = await agent.does("run_function", path="study.ipynb, cell 2", **call)
        assert (latest["value"], earlier["value"]) == ("2", "3.0")
        edges = await agent.does("find_edge_cases", path="study.ipynb, cell 2", **call)
        assert [one["error"]["line"] for one in edges["cases"] if one["error"]][:1] == [2]
        assert "outside" in await agent.fails("run_function", path="../other.ipynb", **call)
