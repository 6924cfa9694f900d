"""The functions that do what the commands do: their keywords, their results and the guard."""

import ast
import io
import json
import os
import re
import shutil
import signal
import threading
from pathlib import Path
from typing import Any

import pytest

import chesskit
from support import BAD, FIXTURES, GOOD, game, json_lines, run

# The commands that describe the program, and do nothing with chess.
MANUALS = {"explain", "completions", "man", "help"}
RENAMED = {"from": "notation", "lang": "language"}
# These say how to print, or are the function's own argument or its default.
NO_KEYWORD = {"color", "help", "output", "quiet", "no_config"}
# These functions return values, which their commands print in some format.
PRINTING = {
    "validate": {"format", "strict", "max_findings"},
    "stats": {"format"},
    "analyse": {"format"},
    "explore": {"format"},
    "standings": {"format"},
}
COMMANDS = sorted(set(re.findall(r"(?m)^  ([a-z]+)  ", run("--help").stdout.decode())) - MANUALS)

TEXT = (
    game("1. e4 {Open} e5 (1... c5) 2. Nf3 $1", White="Zeta", Date="2021.01.01")
    + game("1. e4 d5 2. Bb5 c6", Round="2")
    + game("1. d4 d5") * 2
)


def keywords(function: str) -> set[str]:
    with pytest.raises(TypeError, match="its options are") as caught:
        getattr(chesskit, function)(GOOD, no_such_option=1)
    return set(str(caught.value).split("its options are ")[1].split(", "))


def keywords_of_stub(function: str) -> set[str]:
    stub = ast.parse(Path(chesskit.__file__).with_name("_native.pyi").read_text())
    classes = {node.name: node for node in stub.body if isinstance(node, ast.ClassDef)}

    def keys(name: str) -> set[str]:
        if name not in classes:
            return set()
        own = {ast.unparse(it.target) for it in classes[name].body if isinstance(it, ast.AnnAssign)}
        return own.union(*(keys(ast.unparse(base)) for base in classes[name].bases))

    found: set[str] = set()
    for node in stub.body:
        if isinstance(node, ast.FunctionDef) and node.name == function:
            assert node.args.kwarg
            assert isinstance(node.args.kwarg.annotation, ast.Subscript)
            found |= keys(ast.unparse(node.args.kwarg.annotation.slice))
            found |= {argument.arg for argument in node.args.kwonlyargs}
    return found


@pytest.mark.parametrize("command", COMMANDS)
def test_a_function_has_the_flags_of_its_command_as_keywords(command: str) -> None:
    flags = re.findall(r"(?m)^ {2,6}(?:-\w, )?--([\w-]+)", run(command, "--help").stdout.decode())
    renamed = RENAMED | ({"from": "from_"} if "notation" in flags else {})
    wanted = {renamed.get(flag, flag).replace("-", "_") for flag in flags}
    functions = [command, "fix"] if command == "validate" else [command]
    found = set().union(*map(keywords, functions))
    assert found == wanted - NO_KEYWORD - PRINTING.get(command, set())
    for function in functions:
        assert keywords_of_stub(function) == keywords(function)


def test_the_commands_were_found() -> None:
    assert {"validate", "fmt", "perft"} <= set(COMMANDS)


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("fen --at 1..2 --ep-mode always --unique", dict(at="1..2", ep_mode="always", unique=True)),
        ("fen --at 1 --where White=Zeta --invert", dict(at=1, where="White=Zeta", invert=True)),
        ("epd --no-counters --moves a3 --records 2", dict(no_counters=True, moves="a3", records=2)),
        ("fmt --strip nags,tags --to-lang de", dict(strip=["nags", "tags"], to_lang="de")),
        ("fmt --notation uci --layout lines", dict(notation="uci", layout="lines")),
        ("fmt --split-variations --drop-plies 1", dict(split_variations=True, drop_plies=1)),
        ("filter --unique --valid", dict(unique=True, valid=True)),
        ("filter --unique=start --invert", dict(unique="start", invert=True)),
        ("edit --set Site=Here --ply-count", dict(set={"Site": "Here"}, ply_count=True)),
        ("edit --rename-tag Site=Place", dict(rename_tag={"Site": "Place"})),
        ("sort --by Date,plies:desc --limit 3", dict(by=["Date", "plies:desc"], limit=3)),
        ("export --per ply --format csv", dict(per="ply", format="csv")),
        ("export --fields White --format parquet", dict(fields="White", format="parquet")),
        ("merge --order games --max-plies 2", dict(order="games", max_plies=2)),
        ("book --uniform --side black", dict(uniform=True, side="black")),
    ],
)
def test_a_function_writes_what_its_command_writes(
    line: str, options: dict[str, Any], tmp_path: Path
) -> None:
    wanted = run(*line.split(), stdin=TEXT).stdout
    function = getattr(chesskit, line.split()[0])
    assert wanted
    assert function(TEXT, **options) == wanted
    file = io.BytesIO()
    assert function(io.BytesIO(TEXT), file, **options)["records"] > 0
    assert file.getvalue() == wanted
    (tmp_path / "in.pgn").write_bytes(TEXT)
    function(tmp_path / "in.pgn", tmp_path / "out", **options)
    assert (tmp_path / "out").read_bytes() == wanted


def test_a_function_answers_as_its_command_does() -> None:
    assert [chesskit.stats(TEXT)] == json_lines("stats", "--format=json", stdin=TEXT)
    moves = json_lines("explore", "--format=json", "--moves=e4", stdin=TEXT)
    assert len(moves) == 2
    assert chesskit.explore(TEXT, moves="e4") == moves
    event = FIXTURES / "tournament.pgn"
    assert chesskit.stats(event, by="White") == json_lines(
        "stats", "--format=json", "--by=White", event
    )
    ranking = json_lines("standings", "--format=json", "--crosstable", event)
    assert ranking
    assert chesskit.standings(event, crosstable=True) == ranking
    book = chesskit.book(TEXT, uniform=True)
    assert {row["san"] for row in chesskit.explore(book, book=True)} == {"e4", "d4"}
    shown = run("show", "--game=2", "--at=3", "--flip", stdin=TEXT).stdout.decode()
    assert chesskit.show(TEXT, game=2, at=3, flip=True) == shown
    shown = run("show", "--where=Round=2", "--moves=a3", stdin=TEXT).stdout.decode()
    assert chesskit.show(TEXT, where="Round=2", moves="a3") == shown
    image = io.BytesIO()
    chesskit.show("startpos", svg=image)
    assert image.getvalue() == run("show", "startpos", "--svg=-").stdout
    assert chesskit.filter(TEXT, count=True, unique=True) == 3


@pytest.mark.skipif(
    not (shutil.which("stockfish") or shutil.which("/usr/games/stockfish")),
    reason="it needs Stockfish",
)
def test_an_analysis_is_that_of_the_command() -> None:
    text = game("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6")
    wanted = run("analyse", "--nodes=2000", stdin=text).stdout
    assert b"[%eval #1]" in wanted
    assert chesskit.analyse(text, nodes=2000) == wanted
    assert len(chesskit.analyse(text, io.BytesIO(), nodes=2000)["players"]) == 2
    [row] = chesskit.analyse(b"6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;", suite=True, depth=3)
    assert row["solved"]


def test_perft_gives_the_published_counts() -> None:
    assert chesskit.perft("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", depth=3) == 2812
    assert chesskit.perft(depth=1, moves="f3 e5 g4 Qh4") == 0
    assert chesskit.perft(depth=2, divide=True)["e2e4"] == 20
    assert chesskit.perft(suite=FIXTURES / "perft.epd", depth=2)["wrong"] == []
    result = chesskit.perft(suite=b"4k3/8/8/8/8/8/8/4K3 w - - D1 6;")
    assert result["checked"] == 1
    assert "5 paths, not 6" in result["wrong"][0]


def test_files_are_checked_patched_and_rewritten(tmp_path: Path) -> None:
    path = tmp_path / "a.pgn"
    path.write_bytes(TEXT)
    assert chesskit.fix(path, diff=True) == run("validate", "--diff", path).stdout
    assert chesskit.fmt(path, diff=True) == run("fmt", "--diff", path).stdout
    assert chesskit.fmt(path, check=True)["files"] == 1
    assert path.read_bytes() == TEXT
    assert list(chesskit.validate(path, fix=True)) == []
    assert path.read_bytes() == chesskit.fix(TEXT) == TEXT.replace(b"Bb5", b"Bb5+")
    assert chesskit.edit(path, write=True, drop_tag="Round")["changed"] == 4
    assert chesskit.fmt(path, write=True, strip="nags")["notes"] == ["1 NAG stripped"]
    assert b"Round" in path.read_bytes()
    assert b"$1" not in path.read_bytes()
    with pytest.warns(chesskit.DataWarning, match="loses 1 record"):
        assert chesskit.filter(path, write=True, unique=True)["selected"] == 3
    assert chesskit.sort(path, write=True, by="White")["files"] == 1
    assert [row["White"] for row in chesskit.games(path, "White")] == ["Alpha", "Alpha", "Zeta"]
    with pytest.raises(ValueError, match="needs files"):
        chesskit.fmt(TEXT, write=True)


def test_a_baseline_lets_known_findings_pass(tmp_path: Path) -> None:
    path, baseline = tmp_path / "a.pgn", tmp_path / "known.json"
    path.write_bytes(BAD)
    with pytest.raises(FileNotFoundError):
        chesskit.validate(path, baseline=baseline)
    chesskit.validate(path, baseline=baseline, update_baseline=True)
    assert run("validate", path, "--baseline", baseline).returncode == 0
    path.write_bytes(BAD + game("1. e5"))
    assert [row["record"] for row in chesskit.validate(path, baseline=baseline)] == [2]


def test_records_are_split_and_duplicates_listed(tmp_path: Path) -> None:
    folder, report = tmp_path / "parts", tmp_path / "dropped.jsonl"
    counts = chesskit.filter(TEXT, out_dir=folder, split_by="White", unique=True, report=report)
    assert (counts["files"], counts["selected"]) == (2, 3)
    assert sorted(path.name for path in folder.iterdir()) == ["Alpha.pgn", "Zeta.pgn"]
    assert json.loads(report.read_text())["record"] == 4
    with pytest.raises(FileExistsError, match="overwrite=True"):
        chesskit.filter(TEXT, out_dir=folder, split_by="White")
    assert chesskit.filter(TEXT, not_in=folder) == b""
    with pytest.raises(ValueError, match="directory"):
        chesskit.filter(TEXT, split_by="White")


def test_the_guard_keeps_an_input_however_it_is_given(tmp_path: Path) -> None:
    path, table = tmp_path / "a.pgn", tmp_path / "openings.tsv"
    path.write_bytes(GOOD)
    table.write_text("B00\tKing's Pawn\t1. e4\n")
    with pytest.raises(ValueError, match="is an input"):
        chesskit.export(path, path, format="csv")
    with path.open("rb") as file, pytest.raises(ValueError, match="is an input"):
        chesskit.fen(file, path)
    with path.open("ab") as file, pytest.raises(ValueError, match="both an input and the output"):
        chesskit.filter(path, file)
    with pytest.raises(ValueError, match="is an input"):
        chesskit.export(path, table, openings=table)
    with pytest.raises(TypeError, match='"wb"'):
        chesskit.fmt(path, io.StringIO())  # type: ignore[call-overload]
    assert path.read_bytes() == GOOD
    assert table.read_text().startswith("B00")


def test_what_is_left_out_or_unused_is_a_warning(tmp_path: Path) -> None:
    with pytest.warns(chesskit.DataWarning, match="(?s)1 invalid record left out.*illegal-move"):
        assert chesskit.fen(BAD + GOOD).count(b"\n") == 1
    with pytest.warns(chesskit.DataWarning, match="copied unchanged"):
        assert chesskit.fmt(BAD) == BAD
    with pytest.warns(chesskit.DataWarning, match="illegal-move"):
        assert chesskit.fix(BAD) == BAD
    with pytest.warns(chesskit.DataWarning, match="`width` has no effect"):
        chesskit.fmt(GOOD, layout="lines", width=40)
    with pytest.raises(ValueError, match="illegal-move"):
        chesskit.fen(GOOD + BAD, tmp_path / "a.fen", on_invalid="stop")
    with pytest.raises(ValueError, match="2 invalid records could not be used"):
        chesskit.fen(BAD + GOOD + BAD, tmp_path / "a.fen", on_invalid="fail")
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_stops_a_job_and_leaves_no_file(tmp_path: Path) -> None:
    class Endless:
        reads = 0

        def read(self, size: int) -> bytes:
            self.reads += 1
            if self.reads == 5:
                signal.raise_signal(signal.SIGINT)
            return GOOD * 100 if size else b""

    with pytest.raises(KeyboardInterrupt):
        chesskit.fmt(Endless(), tmp_path / "a.pgn")
    assert list(tmp_path.iterdir()) == []
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        chesskit.perft(depth=12)
