"""The memory of the backend, the kernel and the panel in Chromium, as errors go by.

python -m tests.benchmarks.endurance [--errors N]

One cell in five goes into IPython's history, which IPython itself keeps for ever.
"""

import argparse
import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright, expect

from tests.benchmarks.tables import print_table
from tests.kernels.consoles import until
from tests.scale.rig import MB, open_rig

BATCH, DISTINCT, READINGS = 50, 500, 10


async def batch(rig, page, numbers):
    for number in numbers:
        key = f"Mass{number % DISTINCT}"
        request = rig.console.client.execute(f"rates[{key!r}]", store_history=number % 5 == 0, stop_on_error=False)
    await rig.console.shown(request)
    rig.console.heard.clear()
    for _ in numbers:
        await rig.console.client.get_shell_msg()
    await until(lambda: rig.panel.cards and f"'{key}'" in rig.panel.card.error.message)
    await expect(page.locator(".headline")).to_contain_text(f"'{key}'", timeout=60_000)


async def reading(rig, tools):
    await tools.send("HeapProfiler.collectGarbage")
    page = {one["name"]: one["value"] for one in (await tools.send("Performance.getMetrics"))["metrics"]}
    counts = (f"{page[name]:.0f}" for name in ("Nodes", "JSEventListeners"))
    return [*rig.memory_mb().values(), page["JSHeapUsedSize"] / MB, *counts]


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", type=int, default=10_000)
    errors, rows = parser.parse_args().errors, []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project").resolve()
        folder.mkdir()
        async with open_rig(folder, Path(scratch, "home")) as rig, async_playwright() as playwright:
            await rig.attach()
            await rig.run("%xmode Minimal\nrates = {'mass': 1, 'speed': 2}")
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = await browser.new_page(viewport={"width": 580, "height": 330})
            await page.goto(rig.url)
            tools = await page.context.new_cdp_session(page)
            await tools.send("Performance.enable")
            for done in range(BATCH, errors + 1, BATCH):
                await batch(rig, page, range(done - BATCH, done))
                if done % (errors // READINGS) < BATCH:
                    rows.append([f"{done:,}", *await reading(rig, tools)])
                    print(*rows[-1], file=sys.stderr)
    print_table("Memory", ["Errors", "Backend, MB", "Kernel, MB", "Page's heap, MB", "Nodes", "Listeners"], rows)


if __name__ == "__main__":
    asyncio.run(main())
