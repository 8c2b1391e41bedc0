import subprocess
import sys

import pytest
from lsprotocol import types

from tests.editors import samples
from tests.editors.client import Editor, applied, selection
from tests.editors.samples import CALLER, HELPER, IMPORTS, LEAKY, SCALING, TRAINING


@pytest.fixture(scope="module")
def editor():
    with Editor() as shared:
        yield shared


@pytest.fixture
def script(editor, write, tmp_path):
    """Opens a script that has never been saved."""
    opened = []

    def open_script(text, name="train.py"):
        opened.append(editor.open((tmp_path / name).as_uri(), text))
        return opened[-1]

    yield open_script
    for uri in opened:
        editor.close(uri)


def places(diagnostics):
    return [(found.code, found.range.start.line) for found in diagnostics]


def typing(text, *where):
    return types.TextEdit(selection(*where), text)


def shown(editor, uri):
    return places(editor.reports[uri].diagnostics) if uri in editor.reports else None


def test_a_leak_is_shown_with_its_related_places_until_it_is_removed(editor, script):
    uri = script(LEAKY, "my é.py")
    [leak] = editor.diagnostics(uri)
    assert (leak.code, leak.source, leak.range) == ("LK101", "leaklint", selection(6, 4, 6, 37))
    assert leak.severity == types.DiagnosticSeverity.Warning
    assert "line 8" in leak.message and "Split first" in leak.message
    related = [(r.location.uri, r.location.range.start.line) for r in leak.related_information]
    assert related == [(uri, 7), (uri, 8), (uri, 9)]
    editor.edit(uri, typing("", 6, 0, 7, 0))
    assert not editor.diagnostics(uri)


def test_closing_clears_the_diagnostics(editor, script):
    uri = script(LEAKY)
    assert editor.diagnostics(uri)
    editor.close(uri)
    editor.wait_until(lambda: shown(editor, uri) == [])


def test_half_typed_code_keeps_the_leak_in_view(editor, script):
    uri = script(LEAKY)
    codes = set()
    for column, character in enumerate("z = f(data['a'], \"b\")"):
        editor.edit(uri, typing(character + "\n" * (column == 0), 6, column))
        assert ("LK101", 7) in places(editor.diagnostics(uri))
        codes.update(found.code for found in editor.diagnostics(uri))
    assert codes == {"LK002", "LK101"}
    assert places(editor.diagnostics(uri)) == [("LK101", 7)]


def test_a_burst_of_edits_into_an_empty_file_ends_on_the_last(editor, script):
    uri = script("")
    assert not editor.diagnostics(uri)
    for number, line in enumerate(LEAKY.splitlines(True)):
        editor.edit(uri, typing(line, number))
    assert places(editor.diagnostics(uri)) == [("LK101", 6)]


def test_positions_count_utf_16_units_and_only_real_line_ends(editor, script):
    uri = script("# \u2028\n\f\n" + IMPORTS + "a = '😀'; " + SCALING + TRAINING)
    editor.edit(uri, typing("😀", 8, 7))
    assert editor.diagnostics(uri)[0].range == selection(8, 16, 8, 49)


def test_an_unsaved_helper_is_followed(editor, script, write):
    helper = write("helper.py", HELPER).as_uri()
    caller = script(CALLER)
    editor.settle(caller)
    assert shown(editor, helper) == [("LK101", 2)]
    script(HELPER, "helper.py")
    editor.edit(helper, typing("    return rows\n", 2, 0, 3, 0))
    assert not editor.diagnostics(helper)


def test_a_new_import_is_followed_after_a_pause(editor, script, write):
    write("caller.py", "import middle\n" + CALLER.replace("helper", "middle"))
    write("middle.py", "")
    helper, middle = script(HELPER, "helper.py"), script("x = 1\n", "middle.py")
    editor.settle(middle)
    assert shown(editor, helper) == []
    editor.edit(middle, typing("from helper import scale\n", 0))
    editor.wait_until(lambda: shown(editor, helper) == [("LK101", 2)])


def test_a_file_with_much_code_around_it(editor, script, write):
    write("caller.py", CALLER + "# padding\n" * 3000)
    harmless = "def scale(rows):\n    return rows\n"
    uri = script(harmless + LEAKY.replace("data.csv", "other.csv"), "helper.py")
    assert places(editor.diagnostics(uri)) == [("LK101", 8)]
    editor.edit(uri, typing(" - rows.mean()", 1, 15), typing("\n", 2))
    assert ("LK101", 9) in places(editor.diagnostics(uri))
    editor.wait_until(lambda: shown(editor, uri) == [("LK102", 1), ("LK101", 9)])
    # It now depends on its caller, so it is not analysed alone.
    editor.edit(uri, typing("\n", 0))
    assert places(editor.diagnostics(uri)) == [("LK102", 2), ("LK101", 10)]


def test_bad_settings_are_shown_until_they_are_mended(editor, script, write):
    write("leaklint.toml", "ignor = []")
    uri = script(LEAKY)
    [problem] = editor.diagnostics(uri)
    assert problem.code == "LK003" and "the nearest is `ignore`" in problem.message
    assert not editor.actions(uri, 0)
    write("leaklint.toml", "ignore = ['LK101']")
    saved = types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(uri))
    editor.client.text_document_did_save(saved)
    editor.wait_until(lambda: shown(editor, uri) == [])


def test_documents_that_are_not_plain_files(editor, script, write, notebook, tmp_path):
    helper = write("helper.py", HELPER).as_uri()
    passed_over = [
        editor.open(f"git:{tmp_path}/train.py?HEAD", LEAKY),
        script(LEAKY, "site-packages/library.py"),
        script(notebook(LEAKY), "json.ipynb"),
    ]
    untitled = editor.open("untitled:Untitled-1", LEAKY)
    from_jupyterlab = script(CALLER, ".virtual_documents/model.ipynb")
    editor.settle(from_jupyterlab)
    assert (shown(editor, untitled), shown(editor, helper)) == ([("LK101", 6)], [("LK101", 2)])
    assert editor.reports.keys().isdisjoint(passed_over)
    editor.close(untitled)


@pytest.mark.parametrize(
    ("scaling", "line"),
    [
        (SCALING, 10),
        (f'# START_CELL_MAGIC("time", "")\n{SCALING}# END_CELL_MAGIC\n', 11),
        (f'get_ipython().run_line_magic("time", " {SCALING.strip()}")\n', 10),
    ],
)
def test_magics_as_jupyterlab_rewrites_them(editor, script, scaling, line):
    shell = 'get_ipython().run_cell_magic("bash", "", """echo one\necho two""")\n'
    text = f"{IMPORTS}{shell}\n\n{scaling}\n\n{TRAINING}"
    uri = script(text, ".virtual_documents/magics.ipynb")
    assert places(editor.diagnostics(uri)) == [("LK101", line)]


@pytest.mark.parametrize(
    ("statement", "ending"),
    [
        (SCALING, "(X)  # leaklint: ignore[LK101]\n"),
        ("X = StandardScaler().fit_transform(X)  # 😀 \n", "# 😀  # leaklint: ignore[LK101]\n"),
        ("X = StandardScaler() \\\n  .fit_transform(X)\n", "(X)  # leaklint: ignore[LK101]\n"),
        (SCALING[:-2] + ", s='''\n#''')\n", "#''')  # leaklint: ignore[LK101]\n"),
        (SCALING[:-1] + " # leaklint: ignore[LK004] why\n", "ignore[LK004, LK101] why\n"),
    ],
)
def test_ignore_here(editor, script, statement, ending):
    uri = script(IMPORTS + statement + TRAINING)
    action = editor.actions(uri, 6)[-1]
    assert action.title == "Ignore LK101 here"
    editor.edit(uri, *action.edit.changes[uri])
    assert editor.texts[uri].endswith(ending + TRAINING)
    assert not editor.diagnostics(uri)


def test_no_comment_is_offered_where_none_would_count(editor, script):
    uri = script(IMPORTS + SCALING[:-1] + "; s = '''\n'''\n" + TRAINING)
    assert editor.diagnostics(uri)
    assert not any("Ignore" in action.title for action in editor.actions(uri, 6))


def test_no_actions_away_from_a_finding(editor, script):
    uri = script(LEAKY)
    assert [bool(editor.actions(uri, line)) for line in (5, 6, 7)] == [False, True, False]


def test_the_quick_fix_repairs_the_leak_and_keeps_the_line_ends(editor, script, write):
    text = LEAKY.replace("\n", "\r\n")
    uri = script(text)
    fix, _ = editor.actions(uri, 6)
    assert fix.is_preferred and fix.diagnostics[0].code == "LK101"
    editor.edit(uri, *fix.edit.changes[uri])
    assert not editor.diagnostics(uri)
    assert [editor.texts[uri]] == samples.code_after_the_fix_option(write("train.py", text))
    assert editor.texts[uri].count("\n") == editor.texts[uri].count("\r\n")


def test_a_notebook_as_its_cells_are_edited_and_moved(editor, write, notebook, tmp_path):
    path = tmp_path / "model.ipynb"
    prose, query = {"cell_type": "markdown"}, {"cell_type": "code", "language": "sql"}
    content = notebook(prose, "%pip list\n" + IMPORTS, query | {"source": "a b"}, SCALING, TRAINING)
    cells = editor.open_notebook(path, content)
    [leak] = editor.diagnostics(cells[3])
    assert leak.range == selection(0, 4, 0, 37) and "line 1 of cell 5" in leak.message
    assert leak.related_information[0].location.uri == cells[4]
    assert not editor.diagnostics(cells[1]) and not editor.diagnostics(cells[2])

    editor.edit(cells[3], typing("\n\n", 0), notebook=path)
    assert places(editor.diagnostics(cells[3])) == [("LK101", 2)]
    last, new = f"{cells[0]}-last", f"{cells[0]}-new"
    editor.splice_cells(path, 3, removed=[cells[3]])
    editor.splice_cells(path, 4, added={last: SCALING})
    editor.settle(last)
    assert shown(editor, last) == shown(editor, cells[3]) == []
    editor.splice_cells(path, 2, added={new: SCALING})
    assert places(editor.diagnostics(new)) == [("LK101", 0)]
    editor.close(path.as_uri(), editor.texts.keys() & {*cells, last, new})
    editor.wait_until(lambda: shown(editor, new) == [])


def test_a_quick_fix_across_cells(editor, write, notebook, tmp_path):
    path = tmp_path / "model.ipynb"
    cells = editor.open_notebook(path, notebook(IMPORTS, SCALING, TRAINING))
    fix, _ = editor.actions(cells[1], 0)
    for uri, edits in fix.edit.changes.items():
        editor.edit(uri, *edits, notebook=path)
        editor.settle(uri)
    assert not any(editor.diagnostics(cell) for cell in cells)
    saved = write(path.name, notebook(IMPORTS, SCALING, TRAINING))
    assert [editor.texts[cell] for cell in cells] == samples.code_after_the_fix_option(saved)
    editor.close(path.as_uri(), cells)


def test_a_capable_editor_gets_versioned_edits_and_watches_files(write, tmp_path):
    workspace = types.WorkspaceClientCapabilities(
        workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True),
        did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(True),
    )
    general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    with Editor(tmp_path, workspace=workspace, general=general) as editor:
        uri = editor.open("untitled:Untitled-1", LEAKY.replace("X = S", "é = X = S"))
        assert editor.diagnostics(uri)[0].range.start.character == len("é = X = ".encode())
        editor.edit(uri, typing("", 6, 0, 6, 0))
        [change] = editor.actions(uri, 6)[-1].edit.document_changes
        assert change.text_document.version == 2
        assert "ignore[LK101]" in applied(editor.texts[uri], change.edits)

        assert editor.registrations[0].method == types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        settings = write("leaklint.toml", "ignore = ['LK1']").as_uri()
        event = types.FileEvent(settings, types.FileChangeType.Created)
        editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
        editor.wait_until(lambda: shown(editor, uri) == [])


def test_without_pygls_the_command_says_what_to_install():
    program = "import sys; sys.modules['pygls'] = None; from leaklint.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "server"], capture_output=True, text=True)
    assert done.returncode == 2 and 'pip install ".[server]"' in done.stderr


@pytest.mark.parametrize(
    "setting", ['exclude = ["scratch_*.ipynb"]', 'per-file-ignores = {"*.ipynb" = ["LK1"]}']
)
def test_a_notebook_sent_as_a_script_has_the_notebooks_settings(editor, script, write, setting):
    write("leaklint.toml", setting)
    assert not editor.diagnostics(script(LEAKY, ".virtual_documents/scratch_1.ipynb"))


def test_a_notebook_sent_as_a_script_replaces_its_saved_copy(editor, script, write, notebook):
    write("leaklint.toml", "")
    write("model [1].ipynb", notebook(CALLER))
    write("helper.py", HELPER)
    script(CALLER.replace("X = scale(X)\n", ""), ".virtual_documents/model [1].ipynb")
    assert not editor.diagnostics(script(HELPER, "helper.py"))


def test_a_notebook_sent_as_a_script_can_still_be_run_by_another(editor, script, write, notebook):
    write("leaklint.toml", "")
    write("load.ipynb", notebook(IMPORTS))
    script(IMPORTS, ".virtual_documents/load.ipynb")
    text = 'get_ipython().run_line_magic("run", " load.ipynb")\n' + SCALING + TRAINING
    assert places(editor.diagnostics(script(text, ".virtual_documents/b.ipynb"))) == [("LK101", 1)]
