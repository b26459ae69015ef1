import os
import select
import signal
import subprocess
import sys
from functools import partial
from multiprocessing import active_children
from multiprocessing.context import SpawnProcess
from time import sleep

import pytest

from minipnn.evaluation.parallel import compute_job_count, run_tasks
from tests.support import ROOT, run_python

UNGUARDED_SCRIPT = """
import os
from minipnn.evaluation.parallel import run_tasks
print(len(set(run_tasks([os.getpid] * 2, 2, serial_fallback={}))))
"""

SLEEPING_SCRIPT = """
from functools import partial
from minipnn.evaluation.parallel import run_tasks
task = partial(exec, 'import os, time; os.write(1, b"."); time.sleep(90)')
list(run_tasks([task] * 2, 2, serial_fallback=False))
"""


class PickleCounter:
    pickle_count = 0

    def __reduce__(self):
        PickleCounter.pickle_count += 1
        return PickleCounter, ()


class Unimportable:
    """Pickles but fails to unpickle, like a kernel whose module a worker cannot import."""

    def __reduce__(self):
        return __import__, ("only_in_the_parent",)


@pytest.mark.parametrize(
    ("cpu_count", "task_count", "expected"),
    [(None, 5, 1), (1, 5, 1), (2, 5, 3), (2, 30, 2), (8, 5, 5)],
)
def test_compute_job_count_leaves_no_cpu_idle(monkeypatch, cpu_count, task_count, expected):
    monkeypatch.setattr(os, "process_cpu_count", lambda: cpu_count)
    assert compute_job_count(task_count, cell_count=1) == expected


def test_run_tasks_distributes_round_robin_starting_with_parent():
    pids = list(run_tasks([os.getpid] * 5, 3, serial_fallback=False))
    assert (pids[0], len(set(pids)), pids[3:]) == (os.getpid(), 3, pids[:2])


def test_run_tasks_pickles_shared_data_once_per_worker(monkeypatch):
    monkeypatch.setattr(PickleCounter, "pickle_count", 0)
    shared_data = PickleCounter()
    assert all(run_tasks([partial(bool, shared_data) for _ in range(6)], 2, serial_fallback=False))
    assert PickleCounter.pickle_count == 1


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (partial(int, "invalid integer"), "invalid integer"),
        (partial(os._exit, 9), "A worker process terminated"),
        (partial(bool, Unimportable()), "cannot load the model: No module named"),
        (lambda: 1, "Cannot start worker processes"),
    ],
)
def test_run_tasks_raises_worker_error_and_stops_other_workers(task, message, capfd):
    with pytest.raises(ValueError, match=message):
        list(run_tasks([int, task, partial(sleep, 600)], 3, serial_fallback=False))
    assert (active_children(), capfd.readouterr().err) == ([], "")


def test_run_tasks_falls_back_to_serial_if_workers_cannot_start(monkeypatch):
    def raise_resource_error(process):
        raise BlockingIOError("Resource temporarily unavailable")

    monkeypatch.setattr(SpawnProcess, "start", raise_resource_error)
    assert set(run_tasks([os.getpid] * 4, 2, serial_fallback=True)) == {os.getpid()}


def test_run_tasks_falls_back_to_serial_if_workers_cannot_unpickle_tasks(capfd):
    tasks = [os.getpid, partial(bool, Unimportable())] * 2
    assert list(run_tasks(tasks, 2, serial_fallback=True)) == [os.getpid(), True] * 2
    assert (active_children(), capfd.readouterr().err) == ([], "")


def test_run_tasks_falls_back_to_serial_without_main_guard(write_file):
    assert run_python(write_file(UNGUARDED_SCRIPT.format(True), "script.py")) == (0, "1\n", "")


def test_run_tasks_reports_missing_main_guard(write_file):
    status, _, stderr = run_python(write_file(UNGUARDED_SCRIPT.format(False), "script.py"))
    assert status == 1
    assert '__name__ == "__main__"' in stderr
    assert "memory" not in stderr


@pytest.mark.skipif(os.name != "posix", reason="requires POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGKILL"])
def test_run_worker_exits_with_parent(signal_name):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "bufsize": 0, "cwd": ROOT}
    with subprocess.Popen([sys.executable, "-c", SLEEPING_SCRIPT], **options) as parent:
        assert parent.stdout.read(1) + parent.stdout.read(1) == b".."
        parent.send_signal(getattr(signal, signal_name))
        # The pipe reaches EOF only when every process that inherited it has exited.
        assert select.select([parent.stdout], [], [], 30)[0]
        assert parent.stdout.read() == b""
