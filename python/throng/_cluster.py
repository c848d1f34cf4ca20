"""Shares jobs among the workers of a Ray cluster."""

import os
from collections import Counter, deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._bundle import Bundle
from ._errors import Error, GpuError, InputError
from ._jobs import Job, Row
from ._worker import Worker

# Ray reports usage unless told not to, and it reads this when it is imported.
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

try:
    import ray
    from ray.exceptions import RayError
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
except ImportError as error:
    raise ImportError("running on Ray needs it installed: pip install 'throng[ray]'") from error

# How often a job, or the start of a worker, may fail before the sweep does.
ATTEMPTS = 4
# Seconds that idle workers get to remove their files.
CLOSING_TIME = 5


@contextmanager
def connection(address: str) -> Iterator[None]:
    """A connection that the caller has made already is used, and left open."""
    if ray.is_initialized():
        yield
        return
    local: dict[str, Any] = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"} if address == "local" else {}
    ray.init(address, **local)
    try:
        yield
    finally:
        ray.shutdown()


def worker_options() -> list[dict[str, Any]]:
    """One worker for each GPU or, in a cluster that has none, for each node."""
    if cards := int(ray.cluster_resources().get("GPU", 0)):
        return [{"num_gpus": 1, "num_cpus": 0}] * cards
    known = ray.nodes()  # type: ignore[no-untyped-call]
    nodes = [node["NodeID"] for node in known if node["Alive"] and node["Resources"].get("CPU")]
    return [{"num_cpus": 1, "scheduling_strategy": NodeAffinitySchedulingStrategy(node, soft=True)} for node in nodes]


class Pool:
    """Hands each job to a worker that has started, so that none waits for a GPU that has left the cluster."""

    def __init__(self, jobs: dict[str, Job], bundle: Bundle) -> None:
        self._jobs, self._waiting = jobs, deque(jobs)
        self._bundle = ray.put(bundle)
        self._options = worker_options()[: len(jobs)]
        if not self._options:
            raise GpuError("the Ray cluster has no GPU and no CPU to run on")
        self._actors: dict[int, Any] = {}
        self._idle: list[int] = []
        # For each call that is under way: its worker, and its job unless the worker is starting.
        self._calls: dict[Any, tuple[int, str | None]] = {}
        self._failures: Counter[int | str] = Counter()

    def _start(self, worker: int) -> None:
        self._actors[worker] = ray.remote(Worker).options(**self._options[worker]).remote(self._bundle)
        self._calls[self._actors[worker].start.remote()] = worker, None

    def _retry(self, worker: int, key: str | None, cause: Exception) -> None:
        culprit = worker if key is None else key
        self._failures[culprit] += 1
        if self._failures[culprit] == ATTEMPTS:
            what = "a worker could not start" if key is None else self._jobs[key].label
            raise GpuError(f"{what}, in {ATTEMPTS} attempts: {cause}") from None
        if key is not None:
            self._waiting.appendleft(key)
        ray.kill(self._actors[worker])
        self._start(worker)

    def results(self) -> Iterator[tuple[str, Row]]:
        for worker in range(len(self._options)):
            self._start(worker)
        while self._waiting or any(key is not None for _, key in self._calls.values()):
            while self._waiting and self._idle:
                worker, next_key = self._idle.pop(), self._waiting.popleft()
                self._calls[self._actors[worker].run.remote(self._jobs[next_key])] = worker, next_key
            (finished,), _ = ray.wait(list(self._calls))
            worker, key = self._calls.pop(finished)
            try:
                result = ray.get(finished)
            except RayError as error:
                result = error
            if isinstance(result, InputError) and key is not None:
                raise InputError(f"{self._jobs[key].label}: {result}")
            if isinstance(result, RayError | Error):
                self._retry(worker, key, result)
                continue
            self._idle.append(worker)
            if key is not None:
                row, files = result
                for name, data in files.items():
                    Path(name).parent.mkdir(parents=True, exist_ok=True)
                    Path(name).write_bytes(data)
                yield key, row

    def close(self) -> None:
        if closing := [actor.close.remote() for actor in self._actors.values()]:
            ray.wait(closing, num_returns=len(closing), timeout=CLOSING_TIME)
        for actor in self._actors.values():
            ray.kill(actor)


def run_on_ray(jobs: dict[str, Job], bundle: Bundle, address: str) -> Generator[tuple[str, Row], None, None]:
    """Yields each job's key and result, as they finish."""
    with connection(address):
        pool = Pool(jobs, bundle)
        try:
            yield from pool.results()
        finally:
            pool.close()
