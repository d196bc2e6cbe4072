"""Runs services in this process until it is told to stop."""

import asyncio
import contextlib
import logging
import signal
import socket
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial

import uvicorn
from more_itertools import map_reduce

from journey_runtime.failures.retries import retry_transient, supervise, wait_for_wakeup
from journey_runtime.jobs.republish import republish_job
from journey_runtime.jobs.stalls import revive_stalled
from journey_runtime.jobs.worker import Worker
from journey_runtime.observability.logs import current_service
from journey_runtime.observability.telemetry import current_telemetry
from journey_runtime.outbox.relay import relay_outbox
from journey_runtime.replica import Replica
from journey_runtime.server.application import build_application
from journey_runtime.server.backlog import report_backlogs
from journey_runtime.server.pruning import prune_hourly
from journey_runtime.settings import BadSettings, variable

log = logging.getLogger(__name__)


class _HttpServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._stopping = asyncio.Event()

    def stop(self) -> None:
        self.should_exit = True
        self._stopping.set()

    async def main_loop(self) -> None:
        """uvicorn's own wakes ten times a second, which is much of what an idle service costs."""
        while not await self.on_tick(0):
            await wait_for_wakeup(self._stopping, 1)

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Several may share a process, so none of them takes its signals."""
        yield


async def run_until_signalled(runtimes: Sequence[Replica]) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    try:
        async with asyncio.TaskGroup() as group:
            running = [group.create_task(serve(runtime)) for runtime in runtimes]
            await stop.wait()
            for task in running:
                task.cancel()
    except* BadSettings as faults:
        error: BaseException = faults
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        raise error from None


async def serve(runtime: Replica) -> None:
    """Runs one service until it is cancelled. It answers /healthz while it waits for its stores."""
    current_service.set(runtime.name)
    current_telemetry.set(runtime.telemetry)
    async with runtime, asyncio.TaskGroup() as group:
        listener = _listen(runtime)
        application = build_application(runtime)
        server = _HttpServer(
            uvicorn.Config(
                application,
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=5,
                # Longer than clients keep an idle connection, so none is closed under a request.
                timeout_keep_alive=75,
            )
        )
        answering = asyncio.create_task(server.serve([listener]))
        try:
            if runtime.telemetry.exporting:
                group.create_task(supervise(partial(report_backlogs, runtime)))
            if runtime.service.routes:
                group.create_task(supervise(runtime.tokens.follow))
            if runtime.service.calls:
                group.create_task(supervise(runtime.client.renew_certificate))
            await retry_transient(runtime.open)
            for task in _background_tasks(runtime):
                group.create_task(supervise(task))
            log.info("started on %s", runtime.settings.listen)
            await asyncio.shield(answering)
        finally:
            runtime.stopping.set()
            server.stop()
            await asyncio.wait([answering])
            listener.close()


def _background_tasks(runtime: Replica) -> list[Callable[[], Awaitable[None]]]:
    service = runtime.service
    tasks: list[Callable[[], Awaitable[None]]] = [partial(task, runtime) for task in service.tasks]
    if service.migrations is not None:
        tasks += [partial(relay_outbox, runtime), partial(prune_hourly, runtime)]
    tasks += [partial(revive_stalled, runtime, stall) for stall in service.stalls]
    republishing = [republish_job(service.republish)] if service.republish else []
    if jobs := [*service.jobs, *republishing]:
        tasks.append(Worker(runtime, jobs).run)
    if service.subscriptions:
        from journey_runtime.consumer.polling import consume

        lanes = map_reduce(service.subscriptions, lambda subscription: subscription.event.lane)
        for lane, subscriptions in lanes.items():
            runtime.starting.add(lane)
            tasks.append(partial(consume, runtime, lane, subscriptions))
    return tasks


def _listen(runtime: Replica) -> socket.socket:
    host, _, port = runtime.settings.listen.rpartition(":")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), int(port)), family=family, backlog=1024)
    except OSError as error:
        setting = variable("listen", runtime.name)
        raise BadSettings(f"{setting} is wrong: can't listen on {host}:{port} ({error}).") from None
