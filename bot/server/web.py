"""The HTTP endpoints."""

import logging
import re
from contextlib import suppress
from http import HTTPStatus
from itertools import product

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect

from bot.github.app import App
from bot.github.errors import TransientError
from bot.github.events import MalformedPayloadError, read_trigger
from bot.github.signature import is_signed
from bot.github.triggers import RepositoryTrigger
from bot.server import logs, metrics
from bot.server.pages import Pages
from bot.server.queue import QUEUES, STATES, Job, Queue
from bot.server.roster import Owners

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 25 * 1024 * 1024
# The address is the only key to a report, so it must not leak. The page runs in an origin of its own.
_REPORT_HEADERS = {
    "Content-Security-Policy": "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-store",
    "X-Robots-Tag": "noindex",
    "X-Content-Type-Options": "nosniff",
}


def web_app(secret: str, queue: Queue, owners: Owners, pages: Pages, github: App) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.exception_handler(TransientError)
    async def unavailable(_: Request, error: TransientError) -> Response:
        log.warning("%s", error)
        return PlainTextResponse("The database does not answer.\n", HTTPStatus.SERVICE_UNAVAILABLE)

    @app.post("/webhook")
    async def webhook(request: Request) -> Response:
        with metrics.WEBHOOK_SECONDS.time():
            body = await _read_body(request)
            return await run_in_threadpool(_accept, request.headers, body, secret, queue, owners)

    @app.get("/reports/{token}")
    def report(token: str) -> Response:
        if page := pages.read(token):
            return HTMLResponse(page, headers=_REPORT_HEADERS)
        gone = "There is no such report, or it has expired. Comment `/cozy check` for a new one.\n"
        return PlainTextResponse(gone, HTTPStatus.NOT_FOUND)

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/metrics")
    def figures() -> Response:
        with suppress(TransientError):  # The other figures matter most when the database is away.
            depths = queue.depths()
            for labels in product(QUEUES, STATES.values()):
                metrics.QUEUE_DEPTH.labels(*labels).set(depths[labels])
        for owner, remaining in github.quota.copy().items():
            metrics.QUOTA.labels(owner).set(remaining)
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return app


async def _read_body(request: Request) -> bytes:
    _limit_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            _limit_size(len(body))
    except ClientDisconnect:
        raise _refused("malformed", HTTPStatus.BAD_REQUEST, "The body was cut short.") from None
    return bytes(body)


def _limit_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise _refused("too_large", HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The body is over 25 MB.")


def _accept(headers: Headers, body: bytes, secret: str, queue: Queue, owners: Owners) -> Response:
    if not is_signed(body, headers.get("x-hub-signature-256", ""), secret):
        raise _refused("unsigned", HTTPStatus.UNAUTHORIZED, "X-Hub-Signature-256 is missing or wrong.")
    try:
        delivery = _header(headers, "X-GitHub-Delivery")
        trigger = read_trigger(_header(headers, "X-GitHub-Event"), headers.get("content-type", ""), body)
    except MalformedPayloadError as error:
        raise _refused("malformed", HTTPStatus.BAD_REQUEST, str(error)) from None
    if trigger is None:
        return _answered("ignored", HTTPStatus.OK)
    with logs.about(delivery, trigger):
        if isinstance(trigger, RepositoryTrigger) and owners.refuse(trigger.repository.owner):
            log.warning("%s is not in COZYBOT_ALLOWED_OWNERS", trigger.repository.owner)
            raise _refused("forbidden", HTTPStatus.FORBIDDEN, "This server does not work for this account.")
        try:
            queue.submit(Job(delivery, trigger))
        except TransientError as error:
            log.error("not stored: %s", error)
            raise _refused(
                "unstored", HTTPStatus.SERVICE_UNAVAILABLE, "The job could not be stored."
            ) from None
        log.info("queued")
    return _answered("queued", HTTPStatus.ACCEPTED)


def _header(headers: Headers, name: str) -> str:
    value = headers.get(name, "")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,100}", value):
        raise MalformedPayloadError(f"{name} is missing or malformed.")
    return value


def _answered(outcome: str, status: HTTPStatus) -> Response:
    metrics.DELIVERIES.labels(outcome).inc()
    return JSONResponse({"status": outcome}, status)


def _refused(outcome: str, status: HTTPStatus, reason: str) -> HTTPException:
    metrics.DELIVERIES.labels(outcome).inc()
    return HTTPException(status, reason)
