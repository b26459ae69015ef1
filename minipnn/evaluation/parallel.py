"""Independent tasks, distributed round-robin over this process and its worker processes.

A worker receives all its tasks in one message, so data that they share is pickled once per worker.
"""

__lazy_modules__ = ["threading"]

import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from math import ceil
from threading import Thread
from typing import Any

from minipnn.data import checks

# multiprocessing is imported inside functions, because Python 3.14 ignores __lazy_modules__ and
# would pay for the import at every start-up.
type Connection = Any  # multiprocessing.connection.Connection
type Tasks = Sequence[Callable[[], Any]]

GC_THRESHOLD = 50_000  # in minipnn's own processes, which allocate many rows but few cycles
WORKER_NAME = "minipnn worker"
SINGLE_PROCESS_HINT = "Use --jobs 1 (in Python, jobs=1) to run in a single process."
MAIN_GUARD_HINT = 'one exited during start-up. Guard the script with if __name__ == "__main__":.'


def count_cpus() -> int:
    """Return the number of CPUs that this process can use."""
    return os.process_cpu_count() or 1


def compute_job_count(task_count: int, cell_count: int) -> int:
    """Return a process count that leaves no CPU idle, within the memory limit.

    On two CPUs, five tasks take three rounds in two processes, but two and a half in three. Each
    process holds its own copy of `cell_count` cells.
    """
    round_count = max(task_count // count_cpus(), 1)
    return min(ceil(task_count / round_count), ceil(checks.MAX_CELLS / 2 / max(cell_count, 1)))


def run_tasks(tasks: Tasks, job_count: int, serial_fallback: bool) -> Iterator[Any]:
    """Yield each task's result in order, using `job_count` processes including this one.

    If the workers cannot start, run every task in this process if `serial_fallback` is true, and
    raise ValueError otherwise.
    """
    job_count = min(job_count, len(tasks))
    with ExitStack() as cleanup:
        try:
            tasks_by_worker = [tasks[offset::job_count] for offset in range(1, job_count)]
            connections = start_workers(tasks_by_worker, cleanup) if tasks_by_worker else []
        except Exception as error:  # The operating system and pickle raise many exception types.
            if not serial_fallback:
                has_exited = isinstance(error, EOFError | ConnectionError)
                cause = MAIN_GUARD_HINT if has_exited else f"{error}."
                raise ValueError(
                    f"Cannot start worker processes: {cause} {SINGLE_PROCESS_HINT}"
                ) from error
            cleanup.close()
            job_count = 1
        for index, task in enumerate(tasks):
            job_index = index % job_count  # Job 0 is this process.
            yield receive_result(connections[job_index - 1]) if job_index else task()


def start_workers(tasks_by_worker: list[Tasks], cleanup: ExitStack) -> list[Connection]:
    """Start the workers, send each its tasks, and return a connection to each.

    The start method is "spawn", which behaves the same on every platform.
    """
    import multiprocessing.connection

    is_worker = multiprocessing.current_process().name == WORKER_NAME
    if is_worker and not multiprocessing.parent_process():
        raise SystemExit(1)  # This worker is importing a main module that has no __main__ guard.
    context = multiprocessing.get_context("spawn")
    process_by_connection = {}
    with defer_interrupts():
        for _ in tasks_by_worker:
            connection, child_connection = map(cleanup.enter_context, context.Pipe())
            process = context.Process(
                target=run_worker, name=WORKER_NAME, args=[child_connection], daemon=True
            )
            process.start()
            cleanup.callback(process.join)
            cleanup.callback(process.kill)  # After Ctrl-C or an error, do not wait for its tasks.
            child_connection.close()
            process_by_connection[connection] = process
    for (connection, process), tasks in zip(process_by_connection.items(), tasks_by_worker):
        # On Windows the pipe stays open if a worker exits during start-up, so wait on both.
        if connection not in multiprocessing.connection.wait([connection, process.sentinel]):
            raise EOFError
        connection.recv()
        connection.send(tasks)
    for connection in process_by_connection:
        if error := connection.recv():  # for example, a class that is defined only in a notebook
            raise ImportError(f"they cannot load the model: {error}")
    return list(process_by_connection)


def receive_result(connection: Connection) -> Any:
    """Return the result of a worker's next task, or raise that task's exception."""
    try:
        result = connection.recv()
    except EOFError, OSError:
        raise ValueError(
            f"A worker process terminated, possibly out of memory. {SINGLE_PROCESS_HINT}"
        ) from None
    if isinstance(result, Exception):
        raise result
    return result


def run_worker(connection: Connection) -> None:
    """Receive tasks from the parent process, and send each result or the first exception."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    gc.set_threshold(GC_THRESHOLD)
    with suppress(OSError):  # The parent has exited.
        try:
            connection.send(None)  # Acknowledge start-up.
            tasks = connection.recv()
            connection.send(None)  # Acknowledge that the tasks were unpickled.
            Thread(target=exit_on_disconnect, args=[connection], daemon=True).start()
            for task in tasks:
                connection.send(task())
        except Exception as error:
            connection.send(error)


def exit_on_disconnect(connection: Connection) -> None:
    """Exit when the parent's end of the pipe closes, which happens even if the parent is killed."""
    with suppress(OSError):
        connection.poll(timeout=None)
    os._exit(1)


@contextmanager
def defer_interrupts() -> Iterator[None]:
    """Block SIGINT. Workers inherit the mask, so Ctrl-C at their start-up prints no traceback."""
    from multiprocessing import resource_tracker

    with ExitStack() as cleanup:
        if os.name == "posix":
            resource_tracker.ensure_running()  # Starting it later would unblock SIGINT.
            previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, previous_mask)
        yield
