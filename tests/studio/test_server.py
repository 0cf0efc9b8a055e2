"""Whom the studio answers, and what it will show."""

import json
import re
import subprocess
import sys
from urllib.parse import quote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sectiongate.studio.server import Studio
from tests.studio.client import Client
from tests.support import edit, run, write_book


def test_the_command_prints_an_address_that_works(slab):
    command = [sys.executable, "-m", "sectiongate", "studio", slab, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = urlsplit(re.search(r"http://\S+", process.stdout.readline())[0])
            studio = type("Started", (), {"server_port": address.port, "token": address.path.strip("/")})
            assert address.hostname == "127.0.0.1"
            assert b"sectiongate studio" in Client(studio).get("").content
        finally:
            process.terminate()


def test_a_taken_port_and_a_wrong_file_get_a_message(slab, start):
    taken = run("studio", slab, "--no-browser", "--port", start(slab).server_port)
    assert (taken.exit_code, "cannot listen on port" in taken.output) == (2, True)
    for wrong in (slab / "book.xlsx", slab / "nowhere/gate.toml"):
        refused = run("studio", wrong, "--no-browser")
        assert (refused.exit_code, "Name the project's folder" in refused.output) == (2, True)


def test_it_listens_on_loopback_with_a_new_token_each_time(slab):
    with Studio(slab) as one, Studio(slab) as other:
        assert one.socket.getsockname()[0] == "127.0.0.1"
        assert one.token != other.token
        assert len(one.token) >= 32


def test_only_its_own_page_is_answered(slab, connect):
    client = connect(slab)
    state = f"/{client.token}/state"
    assert client.send("POST", state, "{}").status == 200
    assert client.get("", Origin=None, Host=f"localhost:{client.port}").status == 200
    refused = [
        client.send("GET", "/"),
        client.send("GET", "/app.js"),
        client.send("POST", "/state", "{}"),
        client.send("POST", f"/{client.token[:-1]}/state", "{}"),
        client.send("POST", f"/{connect(slab).token}/state", "{}"),
        client.send("POST", state, "{}", Origin=None),
        client.send("POST", state, "{}", Origin="null"),
        client.send("POST", state, "{}", Origin="http://elsewhere.invalid"),
        client.send("POST", state, "{}", Host="elsewhere.invalid", Origin="http://elsewhere.invalid"),
        client.get("", Origin=None, Host=f"elsewhere.invalid:{client.port}"),
    ]
    assert [answer.status for answer in refused] == [403] * len(refused)
    assert not any(client.token.encode() in answer.content for answer in refused)
    assert "default-src 'none'" in client.get("").headers["Content-Security-Policy"]


def test_no_address_is_a_path_and_no_link_changes_anything(slab, connect):
    client = connect(slab)
    for name in ("gate.toml", "../server.py", "%2e%2e/server.py", "save", "check", "state"):
        assert client.get(name).status == 404
    for name in ("_start", "__init__", "document", "tile"):
        assert client.post(name).status == 404


@pytest.fixture
def outside(slab):
    """A folder beside the project, with a picture and a workbook in it."""
    folder = slab.parent / "outside"
    folder.mkdir()
    Image.new("L", (40, 40)).save(folder / "scan.png")
    write_book(folder / "other.xlsx", {"S": {"A1": "Confidential", "B1": 1200, "B2": 300}})
    return folder


def refuses_everything_of(client, picture, workbook):
    client.edit(["sources", "book"], workbook)
    answers = [
        client.post("sheets"),
        client.post("window", source="book", sheet="S", corner=[0, 0], rows=5, columns=5),
        client.post("find", source="book", sheet="S", text="Conf", after=[0, 0]),
    ]
    assert "Confidential" not in json.dumps(client.ask("save"))
    answers += [client.post("list_parts"), client.post("check")]
    client.edit(["sources", "book"], "book.xlsx")
    client.edit(["drawings", "section"], {"image": picture})
    client.ask("save")
    answers += [
        client.get(f"thumbnail?image={quote(picture)}"),
        client.get(f"tile?image={quote(picture)}&dpi=200&level=0&x=0&y=0"),
        client.post("drawing", name="section"),
        client.post("check"),
    ]
    assert ["outside the project" in answer.message for answer in answers] == [True] * len(answers)


def test_files_outside_the_project_are_not_shown(slab, outside, connect):
    client = connect(slab)
    refuses_everything_of(client, "../outside/scan.png", "..\\outside\\other.xlsx")
    client.edit(["drawings"], None)
    refuses_everything_of(client, str(outside / "scan.png"), str(outside / "other.xlsx"))


def test_links_that_lead_out_of_the_project_are_not_followed(slab, outside, connect):
    try:
        (slab / "scan.png").symlink_to(outside / "scan.png")
        (slab / "linked").symlink_to(outside, target_is_directory=True)
    except OSError:
        pytest.skip("this account may not make symbolic links")
    client = connect(slab)
    assert (client.ask("pictures"), client.ask("files")["workbooks"]) == ([], ["book.xlsx"])
    refuses_everything_of(client, "scan.png", "linked/other.xlsx")


def test_opening_a_project_runs_none_of_its_code(slab, connect):
    edit(slab / "model.py", "def build", f"open({str(slab / 'ran')!r}, 'w').close()\ndef build")
    client = connect(slab)
    for request in ("state", "files", "sheets", "pictures", "result", "unaccepted"):
        client.ask(request)
    assert not (slab / "ran").exists()
    client.finish("list_parts")
    assert (slab / "ran").exists()
    assert client.ask("state")["modelParts"] == ["slab"]


def test_bad_requests_get_a_message(slab, connect, capfd):
    client = connect(slab)
    for body in (
        "",
        "[]",
        "{",
        '{"text": 5}',
        "[" * 100_000,
        b"\xff",
        b'{"text": "\xff"}',
        '{"text": "\\ud800"}',
    ):
        answer = client.send("POST", f"/{client.token}/millimetres", body)
        assert (answer.status, "malformed" in answer.message) == (400, True)
    too_long = client.send("POST", f"/{client.token}/state", **{"Content-Length": str(2**30)})
    assert too_long.status == 413
    assert client.get("tile?image=a.png&dpi=nan&level=0&x=0&y=0").status == 400
    assert "not a length" in client.post("millimetres", text="30 deg").message
    assert "another window" in client.post("edit", revision="old", changes=[[["scope"], "x"]]).message
    assert "Traceback" not in capfd.readouterr().err


WORDS = """schema scope draft sources book frames sheets list geometry python host mutation skip parameters
span cell unit choices parts opening width equals moves_with when unchecked drawings section image frame
anchors roles pipe trace box calibration exaggeration dpi relations lofts mm drawing.png culvert.xlsx
book:Culvert!B2 터널 {frame}"""
NAMES = st.sampled_from([*WORDS.split(), "", "a\0b", "a\nb"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 2000) | st.sampled_from([0.5, 1e300, 2**70]) | NAMES,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
STEMS = st.sampled_from(
    [
        [],
        *([name] for name in ("sources", "frames", "geometry", "parameters", "parts", "drawings")),
        ["parameters", "span"],
        ["parts", "opening"],
        ["drawings", "section"],
        ["drawings", "section", "anchors"],
        ["drawings", "section", "roles", "pipe"],
    ]
)


def test_no_edit_however_odd_breaks_the_studio(culvert, connect):
    client = connect(culvert)
    sound = client.ask("state")["text"]
    cell = {"source": "book", "sheet": "Culvert", "cell": [1, 1]}

    @given(STEMS, st.lists(NAMES | st.integers(-1, 4), max_size=1), VALUES)
    def try_out(stem, rest, value):
        revision = client.ask("rewrite", revision=client.revision(), text=sound)["revision"]
        answers = [
            client.post("edit", revision=revision, changes=[[stem + rest, value]]),
            *map(client.post, ("sheets", "pictures")),
            client.post("drawing", name="section"),
            client.post("suggest", **cell),
            client.post("preview", parameter=value, frames=None),
        ]
        assert {answer.status for answer in answers} <= {200, 400, 422}
        client.ask("state")

    try_out()
