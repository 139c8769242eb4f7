import contextlib
import time

import psutil

QUIET_SHARE = 0.1  # of one core; an idle Spyder uses a little


def cpu_seconds(processes):
    total = 0.0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:2])
    return total


def wait_until_quiet(longest=30):
    """For a second in which what this benchmark started is idle, such as Spyder's language server and spare kernel."""
    for _ in range(longest):
        started = psutil.Process().children(recursive=True)
        before = cpu_seconds(started)
        time.sleep(1)
        if abs(cpu_seconds(started) - before) < QUIET_SHARE:
            return
