"""Runs independent jobs in local processes or on a Dask cluster, with identical results."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from edge_agent.core.errors import PlantwatchError

Item = TypeVar("Item")
Result = TypeVar("Result")

START_UP_S = 4.0  # approximate library import time of a local process
CHUNKS_PER_WORKER = 16  # balances the load while keeping the dispatch overhead low
MAX_DEFAULT_WORKERS = 8  # each local process uses about 400 MB
CLUSTER_TIMEOUT_S = 30
WORKER_DIED_MESSAGE = "a worker died, probably out of memory: run fewer workers on each machine"


@dataclass(frozen=True, slots=True)
class _Pool:
    executor: Executor
    worker_count: int
    start_up_s: float


_active_pool: ContextVar[_Pool | None] = ContextVar("pool", default=None)


@contextmanager
def open_worker_pool(count: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Run `map_in_workers` on the cluster at `scheduler`, or on `count` local processes.

    `count` defaults to the core count, up to MAX_DEFAULT_WORKERS.
    """
    with _connect_cluster(scheduler) if scheduler else _start_processes(count) as pool:
        token = _active_pool.set(pool)
        try:
            yield
        finally:
            _active_pool.reset(token)


def map_in_workers(
    job: Callable[[Item], Result], items: Sequence[Item], *, may_be_short: bool = False
) -> Iterator[Result]:
    """Map `job` over `items` in order, on the active worker pool if there is one.

    `job` must seed its own random state. With `may_be_short`, jobs run in this process until the
    estimated remaining time exceeds twice the pool's start-up time.
    """
    pool, done_count = _active_pool.get(), 0
    if pool is None or (pool.start_up_s and len(items) < 2):
        yield from map(job, items)
        return
    start_s = time.monotonic()
    while may_be_short and pool.start_up_s and done_count < len(items):
        elapsed_s = time.monotonic() - start_s
        if (
            done_count
            and elapsed_s > 1
            and elapsed_s * (len(items) / done_count - 1) > 2 * pool.start_up_s
        ):
            break
        yield job(items[done_count])
        done_count += 1
    chunk_size = 1 + (len(items) - done_count) // (pool.worker_count * CHUNKS_PER_WORKER)
    chunks = [
        items[start : start + chunk_size] for start in range(done_count, len(items), chunk_size)
    ]
    for results in pool.executor.map(partial(_run_chunk, job), chunks):
        yield from results


def _run_chunk(job: Callable[[Item], Result], chunk: Sequence[Item]) -> list[Result]:
    return [job(item) for item in chunk]


@contextmanager
def _start_processes(count: int | None) -> Iterator[_Pool | None]:
    import loky

    count = count or min(loky.cpu_count(), MAX_DEFAULT_WORKERS)
    if count == 1:
        yield None
        return
    # There is one process per core, so extra threads would only add contention.
    single_thread_env = dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1"
    )
    executor = loky.ProcessPoolExecutor(count, env=single_thread_env)
    try:
        yield _Pool(executor, count, START_UP_S)
    except BrokenExecutor as error:
        raise PlantwatchError(WORKER_DIED_MESSAGE) from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _connect_cluster(scheduler: str) -> Iterator[_Pool]:
    try:
        from distributed import Client, KilledWorker
    except ModuleNotFoundError as error:
        raise PlantwatchError('a Dask cluster needs: pip install ".[trainer,cluster]"') from error
    try:
        client = Client(scheduler, timeout=CLUSTER_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PlantwatchError(f"no Dask scheduler at {scheduler}: {error}") from error
    with closing(client):
        try:
            client.wait_for_workers(1, timeout=CLUSTER_TIMEOUT_S)
        except TimeoutError as error:
            raise PlantwatchError(f"the Dask scheduler at {scheduler} has no workers") from error
        thread_counts = client.nthreads().values()
        if max(thread_counts) > 1:
            # PyTorch's random state is per process, so concurrent jobs would not be reproducible.
            raise PlantwatchError("start the Dask workers with --nthreads 1 --nworkers CORES")
        try:
            yield _Pool(client.get_executor(pure=False), len(thread_counts), 0)
        except KilledWorker as error:  # Dask has already retried the job on other workers
            raise PlantwatchError(WORKER_DIED_MESSAGE) from error
