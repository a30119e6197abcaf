"""The routes."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator
from dataclasses import asdict
from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from kb.model.problems import KbError
from kb.server.api import Api
from kb.server.decider import Decider
from kb.server.drafts import SaveConflict
from kb.server.guards import MAX_BODY, Guards
from kb.server.pages import Pages
from kb.server.runs import Runner
from kb.server.workspace import Workspace

_TICK = 0.05
"""Seconds between looks at the state, for each open page."""


class _Json(JSONResponse):
    def render(self, content: object) -> bytes:
        """As ASCII, which can also carry a file name that is not UTF-8."""
        return json.dumps(content, allow_nan=False).encode()


def application(workspace: Workspace, runner: Runner, decider: Decider) -> Starlette:
    token = secrets.token_urlsafe(32)
    calls = Api(workspace, runner, decider).calls

    def state() -> str:
        return json.dumps({**workspace.state, "token": token, "run": runner.state})

    async def call(request: Request) -> Response:
        if request.path_params["name"] not in calls:
            return _Json({"error": f"the calls are {', '.join(calls)}"}, 404)
        model, answer = calls[request.path_params["name"]]
        try:
            asked = model.model_validate_json(await request.body())
        except ValidationError as error:
            fault = error.errors()[0]
            return _Json({"error": ": ".join(map(str, (*fault["loc"], fault["msg"])))}, 400)
        except ClientDisconnect:
            return Response(status_code=400)
        try:
            return _Json(await run_in_threadpool(answer, asked))
        except SaveConflict as conflict:
            return _Json({"error": "the file has changed on disk", "conflict": conflict.versions}, 409)
        except KbError as error:
            return _Json({"error": str(error), "problems": list(map(asdict, error.problems))}, 422)

    async def news() -> AsyncIterator[str]:
        told = ""
        while not workspace.closing.is_set():
            if (now := state()) != told:
                told = now
                yield f"data: {now}\n\n"
            await asyncio.sleep(_TICK)

    pages = Pages(workspace, state)
    return Starlette(
        routes=[
            Route("/_kb/api/{name}", call, methods=["POST"]),
            Route("/_kb/events", lambda _: StreamingResponse(news(), media_type="text/event-stream")),
            Mount("/_kb/static", StaticFiles(directory=Path(__file__).with_name("static"))),
            Route("/_kb/edit/{id}/", pages.editor),
            Route("/{path:path}", pages.site),
        ],
        middleware=[Middleware(Guards, token), Middleware(RequestBodyLimitMiddleware, MAX_BODY)],
    )
