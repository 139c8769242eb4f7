"""Attaching to kernels in awkward states, and following them through their lives."""

import asyncio
import os
import signal
import sys

import pytest

from silkline.kernels.watch import KernelWatch
from silkline.protocol.errors import Unavailable
from tests.kernels.consoles import IPYKERNEL, KERNEL_PYTHON, SPYDER, started, until, watching

STATE = """
(lambda shell, sys: print(
    sorted(name for name in shell.user_ns if not name.startswith('_i')), shell.user_ns['_'], sys.path,
    len(shell.history_manager.input_hist_raw) - shell.execution_count,
    id(sys.last_value), id(sys.last_traceback),
))(get_ipython(), __import__('sys'))
"""


@pytest.mark.parametrize("module", [IPYKERNEL, SPYDER])
async def test_attaching_reports_the_last_error_and_changes_nothing(module, tmp_path):
    async with started(module, tmp_path) as console:
        await console.run("6 * 7")
        await console.run("open = compile = exec = eval = None; rows = [1]; rows[3]")
        before = await console.run(STATE)
        console.heard.clear()
        async with watching(console.file) as watched:
            evidence = (await watched.next()).evidence
            await watched.watch.ask("evidence", failure=evidence.id)
            assert await console.run(STATE) == before
        assert (evidence.error.type, evidence.run.seconds) == ("IndexError", None)
        shown = [message for message in console.heard if message["msg_type"] not in ("status", "iopub_welcome")]
        assert {message["parent_header"]["session"] for message in shown} == {console.client.session.session}
        assert shown[0]["content"]["execution_count"] == 4

        # With no backend left, the hook's threads end and errors show as ever.
        threads = "import threading; print(any(t.name == 'silkline' for t in threading.enumerate()))"
        while await console.run(threads) != "False\n":
            await asyncio.sleep(0.05)
        assert "ZeroDivisionError" in await console.run("1 / 0")


async def test_a_busy_kernels_errors_never_get_each_others_evidence(tmp_path):
    async with started(IPYKERNEL, tmp_path) as console:
        console.client.execute("input(); raise ValueError('first')", stop_on_error=False)
        console.client.execute("raise ValueError('second')")
        await console.client.get_stdin_msg(timeout=60)
        async with watching(console.file, "busy") as watched:
            with pytest.raises(Unavailable):
                await watched.watch.ask("evidence")
            console.client.input("")
            first, second = await watched.next(), await watched.next()
            assert first.evidence is None and "first" in first.text
            assert second.evidence.error.message == "second" and "second" in second.text
            assert await watched.messages_from(console) == []


async def test_it_follows_restarts_and_notices_death(tmp_path):
    async with started(IPYKERNEL, tmp_path) as console, watching(console.file) as watched:
        for new_ports in (False, True):
            watched.states.clear()
            await console.manager.restart_kernel(now=True, newports=new_ports)
            await console.connect()
            await watched.reaches("idle")
            assert "lost" in watched.states
            await console.run("raise ValueError('restarted')")
            assert await watched.messages_from(console) == ["restarted"]

        # A forked worker outlives the kernel, and keeps its ZMQ sockets open.
        await console.run("import os, time, warnings; warnings.simplefilter('ignore')")
        worker = int(await console.run("print(os.fork() or time.sleep(120))"))
        try:
            os.kill(console.manager.provisioner.pid, signal.SIGKILL)
            await watched.reaches("lost")
        finally:
            os.kill(worker, signal.SIGKILL)
        with pytest.raises(Unavailable):
            await watched.watch.ask("evidence")


async def test_it_waits_for_a_connection_file_that_is_not_ready(tmp_path):
    (tmp_path / "connection.json").write_text('{"shell_port": 12')
    async with watching(tmp_path / "connection.json", "connecting") as watched:
        await asyncio.sleep(0.5)
        async with started(IPYKERNEL, tmp_path):
            await watched.reaches("idle")


async def test_a_kernel_that_cannot_load_the_runtime_still_gives_tracebacks(tmp_path):
    async with started(IPYKERNEL, tmp_path) as console:
        await console.run("import sys; sys.modules['_silkline_runtime'] = None")
        async with watching(console.file) as watched:
            assert await console.run("print(hasattr(sys, 'last_value'))") == "False\n"
            await console.run("1 / 0", silent=True)
            await console.run("raise KeyboardInterrupt")
            await console.run("raise ValueError('plain')")
            failure = await watched.next()
            assert failure.evidence is None and "plain" in failure.text


OTHER_LANGUAGE = """
from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

class Echo(Kernel):
    implementation, implementation_version, banner = "echo", "1", ""
    language_info = {"name": "echo"}

    async def do_execute(self, code, silent, *args, **kwargs):
        with open("executed", "a") as log:
            log.write(repr(code))
        self.send_response(self.iopub_socket, "error", {"ename": "E", "evalue": code, "traceback": [code]})
        return {"status": "ok", "execution_count": 1}

IPKernelApp.launch_instance(kernel_class=Echo)
"""


async def test_a_kernel_of_another_language_is_left_alone(tmp_path):
    (tmp_path / "echo.py").write_text(OTHER_LANGUAGE)
    argv = [KERNEL_PYTHON, "echo.py", "-f", "{connection_file}"]
    async with started("", tmp_path, argv) as console, watching(console.file) as watched:
        watched.states.clear()
        await console.run("hello")
        await until(lambda: watched.states == ["busy", "idle"])
        assert watched.failures.empty()
        assert (tmp_path / "executed").read_text() == "'hello'"


STOPPED_BACKEND = """
import asyncio, sys, time
from silkline.kernels.watch import KernelWatch

def stop_reading(state):
    if state == "idle":
        print(flush=True)
        sys.stdin.read()

async def main():
    KernelWatch(sys.argv[1], print, stop_reading).start()
    await asyncio.Future()

asyncio.run(main())
"""


async def test_a_backend_that_stops_reading_does_not_hold_up_the_kernel(tmp_path):
    async with started(IPYKERNEL, tmp_path) as console:
        pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
        backend = await asyncio.create_subprocess_exec(sys.executable, "-c", STOPPED_BACKEND, console.file, **pipes)
        try:
            await backend.stdout.readline()
            # Each report holds this cell's text: far more in all than a socket's buffer.
            padding = ("#" * 99 + "\n") * 2000
            loop = "for _ in range(100):\n    try: 1 / 0\n    except Exception: get_ipython().showtraceback()\n"
            await console.run("%xmode Minimal")
            assert (await console.run(loop + padding + "print('done')")).endswith("done\n")
        finally:
            backend.kill()
            await backend.wait()


async def test_a_faulty_callback_does_not_end_the_watching(tmp_path):
    faults = []
    asyncio.get_running_loop().set_exception_handler(lambda loop, context: faults.append(context["exception"]))
    async with started(IPYKERNEL, tmp_path) as console:
        states = []
        watch = KernelWatch(console.file, lambda failure: 1 / 0, states.append)
        watch.start()
        await until(lambda: "idle" in states)
        await console.run("[][0]")
        await console.run("[][1]")
        await until(lambda: len(faults) == 2)
        await watch.close()
        assert "lost" not in states
