"""The Python in the docstrings, the README and the manual, and the recipes beside it."""

import doctest
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import chesskit
from support import COMMAND, NORMAL, PUSHED, ROOT, game

# Sixteen plies of the Ruy Lopez. Black is under 30 seconds after the fourteenth, and only then.
MOVES = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O"
GAMES = 240


def lichess_game(number: int) -> bytes:
    clocks = ["0:00:20" if ply == 14 else "0:02:00" for ply in range(1, 17)]
    pairs = zip(MOVES.split(), clocks, strict=True)
    elo = "1550" if number % 2 else "2500"
    return game(
        " ".join(f"{move} {{ [%clk {clock}] }}" for move, clock in pairs),
        Site=f"game-{number}",
        WhiteElo=elo,
        BlackElo=elo,
        TimeControl="300+3",
    )


def as_lichess_packs(text: bytes) -> bytes:
    """Frames cut in mid-game, each after a skippable frame that holds its length."""
    parts = (text[start : start + 5000] for start in range(0, len(text), 5000))
    frames = [pa.compress(part, "zstd", asbytes=True) for part in parts]
    return b"".join(struct.pack("<III", 0x184D2A50, 4, len(frame)) + frame for frame in frames)


@pytest.fixture
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A working directory with the files that the recipes name."""
    dump = b"".join(lichess_game(number) for number in range(GAMES))
    (tmp_path / "dump.pgn.zst").write_bytes(as_lichess_packs(dump))
    scored = "1. e4 {book} d5 {-0.40/12 0.5s} 2. exd5 {+0.50/12 0.5s} Nf6 {-0.70/5 0.1s}"
    scored += " 3. Bb5+ {+0.60/12 0.5s} c6 {-0.60/12 0.5s}"
    (tmp_path / "engines.pgn").write_bytes(game(scored))
    (tmp_path / "puzzles.csv").write_text(f"PuzzleId,FEN,Moves,Rating\np1,{PUSHED},e7e5 g1f3,900\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(COMMAND.parent), prepend=os.pathsep)
    return tmp_path


def blocks(page: str, language: str) -> str:
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found
    return "".join(found)


def run_python(page: str) -> dict[str, object]:
    names: dict[str, object] = {}
    exec(blocks(page, "python"), names)
    return names


def test_docstrings() -> None:
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    names = {name: getattr(chesskit, name) for name in chesskit.__all__}
    for name, item in names.items():
        assert item.__doc__
        runner.run(parser.get_doctest(item.__doc__, dict(names), name, None, None))
    results = runner.summarize()
    assert (results.failed, results.attempted > 10) == (0, True)


def test_the_python_page(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)
    results = doctest.testfile("docs/python.md", module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 10) == (0, True)


@pytest.mark.usefixtures("folder")
def test_the_readme() -> None:
    assert run_python("README.md")["frame"].shape == (GAMES // 2 * 16, 3)


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
def test_the_commands_for_data_work(folder: Path) -> None:
    subprocess.run(["sh", "-ec", blocks("docs/data.md", "sh")], check=True)
    moves = pq.read_table("training.parquet")["uci"].to_pylist()
    assert moves == ["f1e1", "b7b5", "a4b3"] * (GAMES // 2)
    # After d5 a capture is best, before Bb5+ a check is, and after it the king is in check.
    assert pl.read_parquet("tuning.parquet").rows() == [(NORMAL, 40, "*")]
    assert pl.read_csv("puzzles-san.csv").rows() == [("p1", 900, NORMAL, "1... e5 2. Nf3")]
    original = (folder / "puzzles.csv").read_text()
    assert (folder / "normalised.csv").read_text() == original.replace(PUSHED, NORMAL)


@pytest.mark.usefixtures("folder")
def test_the_python_for_data_work() -> None:
    names = run_python("docs/data.md")
    assert names["planes"].shape == (len(names["moves"]), 12, 8, 8)
    # Before the last move of a game, White's king is on g1 and Black's on e8.
    assert names["planes"][-1, 5, 0, 6]
    assert names["planes"][-1, 11, 7, 4]
    boards = names["batch"]["board_before"]
    assert (names["to_planes"](boards.slice(2, 3)) == names["planes"][2:5]).all()
    first = next(names["batches"](is_training=False))
    # White starts with 20 moves, plays e2 to e4, and has castled by the tenth ply.
    assert (first["mask"][0].sum(), first["move"][0]) == (20, 64 * 12 + 28)
    assert first["white_to_move"][:2].tolist() == [True, False]
    assert first["castling"][9].tolist() == [False, False, True, True]
    sizes = [sum(len(part["move"]) for part in names["batches"](it)) for it in (False, True)]
    assert (sum(sizes), sizes[0] < sizes[1]) == (GAMES * 16, True)
    assert names["puzzles"]["solution"].to_list() == [["Nf3"]]
    assert names["frame"]["FEN"].to_list() == [NORMAL]


def test_dask_makes_a_data_set_on_two_workers(folder: Path) -> None:
    (folder / "recipe.py").write_text(blocks("docs/scaling.md", "python"))
    done = subprocess.run([sys.executable, "recipe.py"], stdout=subprocess.PIPE, check=True)
    assert done.stdout.decode().split() == [str(GAMES * 16), "rows"]
    parts = sorted((folder / "plies").iterdir())
    assert [pq.read_metadata(part).num_rows > 0 for part in parts] == [True] * 8
    rows = pl.scan_parquet("plies").select("Site", "ply").collect().rows()
    assert rows == [(f"game-{n}", ply) for n in range(GAMES) for ply in range(1, 17)]
    assert duckdb.sql("select count(*) from 'plies/part-*.parquet'").fetchall() == [(GAMES * 16,)]
