"""The language server: it follows the editor's messages and decides when to analyse."""

from __future__ import annotations

import asyncio
import gc
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from leaklint import __version__
from leaklint.editors.documents import Documents, OpenFile
from leaklint.editors.protocol import Translator
from leaklint.editors.session import Session
from leaklint.running.jobs import import_engine

# After this pause in typing, the project is read again: an edit may have linked another file.
_IDLE_SECONDS = 1.0
# An edit must wait for a reread under way, so one that is slow needs a longer pause.
_PAUSE_PER_SECOND_OF_REREAD = 4
_WATCHED = "**/{*.py,*.ipynb,*.yaml,pyproject.toml,leaklint.toml,.gitignore}"
_QUICK_FIX = types.CodeActionKind.QuickFix


class Server(LanguageServer):
    def __init__(self) -> None:
        # With no filter on cells, markdown cells are sent too, and so are counted.
        notebooks = [types.NotebookDocumentFilterWithNotebook(notebook="*")]
        sync = types.NotebookDocumentSyncOptions(notebooks, save=True)
        super().__init__("leaklint", __version__, notebook_document_sync=sync)
        self._session = Session()
        # Messages are read while this works, so a burst of edits costs one more analysis.
        self._analyst = ThreadPoolExecutor(1)
        self._published: dict[str, types.PublishDiagnosticsParams] = {}
        self._publishing: asyncio.Task[None] | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._pause = _IDLE_SECONDS
        self._is_stale = self._must_reread = False

    @cached_property
    def documents(self) -> Documents:
        return Documents(self.workspace)

    def supports(self, capability: str) -> bool:
        value: object = self.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return bool(value)

    def refresh(self, *, afresh: bool = False) -> None:
        self._is_stale = True
        self._must_reread |= afresh
        if self._idle:
            self._idle.cancel()
        if self._publishing is None or self._publishing.done():
            self._publishing = asyncio.create_task(self._publish_until_current())

    def reread_when_idle(self) -> None:
        if self._idle:
            self._idle.cancel()
        reread = partial(self.refresh, afresh=True)
        self._idle = asyncio.get_running_loop().call_later(self._pause, reread)

    async def actions(self, uri: str, selection: types.Range) -> list[types.CodeAction]:
        files = self.documents.files()
        translator = self._translator(files)

        def work() -> list[types.CodeAction]:
            return [
                action
                for finding in self._session.findings(_texts(files))
                if translator.touches(finding, uri, selection)
                for action in translator.actions(finding, self._session.fix(finding))
            ]

        return await asyncio.wrap_future(self._analyst.submit(work))

    async def _publish_until_current(self) -> None:
        while self._is_stale:
            afresh, self._is_stale, self._must_reread = self._must_reread, False, False
            try:
                files, start = self.documents.files(), time.monotonic()
                work = self._analyst.submit(self._session.findings, _texts(files), afresh=afresh)
                findings = await asyncio.wrap_future(work)
                if afresh:
                    seconds = time.monotonic() - start
                    self._pause = max(_IDLE_SECONDS, seconds * _PAUSE_PER_SECOND_OF_REREAD)
                if not self._is_stale:
                    self._publish(self._translator(files).reports(findings))
                    if not afresh:
                        self.reread_when_idle()
            except Exception as error:
                logging.getLogger(__name__).exception("The open files were not analysed")
                text = f"leaklint could not analyse the open files: {error!r}"
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, text))

    def _publish(self, reports: dict[str, types.PublishDiagnosticsParams]) -> None:
        for uri in self._published.keys() - reports.keys():
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        for uri, report in reports.items():
            if report != self._published.get(uri):
                self.text_document_publish_diagnostics(report)
        self._published = reports

    def opened(self, item: types.TextDocumentItem) -> None:
        self.documents.open(item)
        # The editor forgot its diagnostics if it had the document open before.
        self._published.pop(item.uri, None)

    def _translator(self, files: dict[Path, OpenFile]) -> Translator:
        versioned = self.supports("workspace.workspace_edit.document_changes")
        return Translator(files, self.workspace.position_codec, versioned_edits=versioned)


def _texts(files: dict[Path, OpenFile]) -> dict[Path, str]:
    return {path: file.content for path, file in files.items()}


def _watch_files(ls: Server, _: types.InitializedParams) -> None:
    if ls.supports("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [types.FileSystemWatcher(_WATCHED)]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([watching]))


def _open_script(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.opened(params.text_document)
    ls.refresh(afresh=True)


def _change_script(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.documents.change(params.text_document, params.content_changes)
    ls.refresh()


def _close_script(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.documents.close(params.text_document)
    ls.refresh(afresh=True)


def _open_notebook(ls: Server, params: types.DidOpenNotebookDocumentParams) -> None:
    for cell in params.cell_text_documents:
        ls.opened(cell)
    ls.refresh(afresh=True)


def _change_notebook(ls: Server, params: types.DidChangeNotebookDocumentParams) -> None:
    if cells := params.change.cells:
        if cells.structure:
            for closed in cells.structure.did_close or ():
                ls.documents.close(closed)
            for opened in cells.structure.did_open or ():
                ls.opened(opened)
        for content in cells.text_content or ():
            ls.documents.change(content.document, content.changes)
        ls.refresh()


def _close_notebook(ls: Server, params: types.DidCloseNotebookDocumentParams) -> None:
    for cell in params.cell_text_documents:
        ls.documents.close(cell)
    ls.refresh(afresh=True)


async def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if params.context.only and _QUICK_FIX not in params.context.only:
        return []
    return await ls.actions(params.text_document.uri, params.range)


def serve() -> None:
    """Speak the protocol on standard input and output until the editor leaves."""
    server = Server()
    server.feature(types.INITIALIZED)(_watch_files)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_open_script)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_change_script)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_close_script)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)(_open_notebook)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)(_change_notebook)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)(_close_notebook)
    for saved in (types.TEXT_DOCUMENT_DID_SAVE, types.NOTEBOOK_DOCUMENT_DID_SAVE):
        server.feature(saved)(lambda _: server.refresh(afresh=True))
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda _: server.reread_when_idle())
    kinds = types.CodeActionOptions([_QUICK_FIX])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_code_actions)
    # Collections between keystrokes need not walk what the imports made.
    import_engine()
    gc.freeze()
    server.start_io()
