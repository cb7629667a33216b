"""The explorer's web application. It answers only its own page, on this machine."""

import threading
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from storyplanner.explorer.actions import Actions, Edit, Export, Start
from storyplanner.planner import StoryplannerError

T = TypeVar("T")

MAX_REQUEST_BYTES = 4_000_000

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


def _json(value: Any) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def create_app(actions: Actions) -> FastAPI:
    app = FastAPI(openapi_url=None)
    one_at_a_time = threading.Lock()  # scorers aren't asked to be safe across threads

    @app.middleware("http")
    async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        own = f"http://{request.headers.get('host')}"
        if request.headers.get("origin", own) != own:
            return _refusal(403, "Only the explorer's own page may use it.")
        if request.method == "POST":
            length = request.headers.get("content-length", "")
            if request.headers.get("content-type", "").partition(";")[0] != "application/json":
                return _refusal(415, "Send JSON.")
            if not length.isdigit() or int(length) > MAX_REQUEST_BYTES or "transfer-encoding" in request.headers:
                return _refusal(413, f"A request must state its size, and may be up to {MAX_REQUEST_BYTES:,} bytes.")
        response = await call_next(request)
        response.headers.update(_HEADERS)
        return response

    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    app.add_exception_handler(StoryplannerError, lambda _, error: _refusal(400, str(error)))

    async def answer(request: Request, kind: type[T], work: Callable[[T], Any]) -> Any:
        try:
            asked = msgspec.json.decode(await request.body(), type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise StoryplannerError(f"The request can't be read: {error}.") from error

        def locked() -> Any:
            with one_at_a_time:
                return work(asked)

        return await run_in_threadpool(locked)

    @app.get("/api/choices")
    def choices() -> Response:
        return _json(actions.choices())

    @app.post("/api/start")
    async def start(request: Request) -> Response:
        return _json(await answer(request, Start, actions.start))

    @app.post("/api/edit")
    async def edit(request: Request) -> Response:
        return _json(await answer(request, Edit, actions.edit))

    @app.post("/api/export")
    async def export(request: Request) -> Response:
        return _json(dict(zip(("text", "type", "suffix"), await answer(request, Export, actions.export), strict=True)))

    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app
