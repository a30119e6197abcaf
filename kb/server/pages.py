"""The site's pages as they are served: with their buttons, and with the script that keeps them live."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from kb.model.address import ID, canonical, record_of
from kb.model.problems import KbError
from kb.reasoning.report import Report
from kb.server.views import render
from kb.server.workspace import Workspace

_ACTIONS = '<div id="kb-actions"></div>'


class Pages:
    def __init__(self, workspace: Workspace, state: Callable[[], str]) -> None:
        self.workspace, self.state = workspace, state

    def site(self, request: Request) -> Response:
        # The state is read first, so that a page never claims to be newer than it is.
        state, site, path = self.state(), self.workspace.site, request.path_params["path"]
        address = path.removesuffix("index.html").strip("/")
        subject = address.removeprefix("read/")
        try:
            found = site.get(path)
        except KbError as error:
            return Response(str(error).encode(errors="replace"), 500, media_type="text/plain")
        if found is None and not path.endswith("/") and site.get(f"{path}/"):
            return RedirectResponse(f"/{quote(address)}/")
        if found is None:
            return self._missing(path, record_of(subject), state)
        if found[1] != "text/html":
            return Response(found[0], media_type=found[1])
        buttons = render("actions", **_actions(self.workspace.shown.report, subject))
        return _live(found[0].decode(errors="replace").replace(_ACTIONS, buttons, 1), state)

    def editor(self, request: Request) -> Response:
        state, record_id, path = self.state(), canonical(request.path_params["id"]), request.scope["path"]
        if not ID.fullmatch(record_id):
            return self._missing(path, "", state)
        page = self.workspace.site.frame(f"Edit {record_id}", render("editor", id=record_id), path)
        return _live(page, state, editing=True)

    def _missing(self, path: str, record_id: str, state: str) -> Response:
        """It is live too, so the page appears when its record does."""
        project = self.workspace.project
        broken = record_id if record_id in project.report.unloaded else ""
        title = f"{broken} has errors" if broken else "No such page"
        page = self.workspace.site.frame(title, render("missing", title=title, broken=broken), path)
        return _live(page, state, status=200 if broken else 404)


def _live(page: str, state: str, *, editing: bool = False, status: int = 200) -> Response:
    page = page.replace("</head>", render("head", state=state, editing=editing) + "</head>", 1)
    return HTMLResponse(page.encode(errors="replace"), status)


def _actions(report: Report, address: str) -> dict[str, Any]:
    """What can be done from the page at an address. Any other page is an index of some sort."""
    if address not in report.records and address not in report.statements:
        folder, _, rest = address.partition("/")
        kind = rest.partition("/")[0].upper() if folder == "records" else ""
        is_index = folder in ("", "records", "claims", "tags", "work")
        return {
            "record": None,
            "is_index": is_index,
            "kind": kind,
            "everything": folder in ("", "claims", "work"),
        }
    record, statements = report.records[record_of(address)], report.select([address])
    bearings = {b.address: b for b in (*record.bearings_in, *record.bearings) if b.correction == "open"}
    return {
        "record": record,
        "address": address,
        "checkable": any(statement.checks for statement in statements),
        "changed": [statement for statement in statements if statement.changed or statement.suspect],
        "corrections": [
            b for b in bearings.values() if b.bearing.suggest and address in (record.id, b.target)
        ],
    }
