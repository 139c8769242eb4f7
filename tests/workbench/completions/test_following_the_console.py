import asyncio


async def test_a_kept_answer_goes_when_the_console_s_columns_change(desk, at_a_console, server, silkline_home):
    async def offered_once_the_model_knows(column):
        """On a busy machine the kernel's answer may come too late for one key."""
        for _ in range(300):
            if await at_a_console.offers("y = df.|") == [column]:
                return True
            await asyncio.sleep(0.1)
        return False

    server.install(silkline_home)
    server.say(*[lambda body: "matter" if "'matter'" in body["input_prefix"] else "mass"] * 9)
    await desk.console.run("import pandas as pd; df = pd.DataFrame({'mass': [1]})")
    assert await offered_once_the_model_knows("mass")
    await desk.console.run("df.columns = ['matter']")
    assert await offered_once_the_model_knows("matter")
