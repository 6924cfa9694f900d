"""Every kind of source."""

import gzip
import io
import os
import zipfile
from collections.abc import Callable
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import chesskit
from support import GOOD, PUSHED, game

TEXT = game("1. e4") + game("1. d4 d5")
MOVES = ["e2e4", "d2d4", "d7d5"]


def moves(source: object, **options: object) -> list[str]:
    return pa.table(chesskit.plies(source, ["uci"], **options))["uci"].to_pylist()


def pipe(content: bytes) -> io.BufferedReader:
    reading, writing = os.pipe()
    os.write(writing, content)
    os.close(writing)
    return open(reading, "rb")


def test_paths(tmp_path: Path) -> None:
    plain, packed = tmp_path / "a.pgn", tmp_path / "é b.pgn.gz"
    plain.write_bytes(TEXT)
    packed.write_bytes(gzip.compress(TEXT))
    assert moves(plain) == moves(str(packed)) == MOVES
    assert moves([plain, str(packed)]) == moves(tmp_path.glob("*")) == moves(tmp_path) == MOVES * 2


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview, gzip.compress, io.BytesIO])
def test_bytes_and_files(kind: Callable[[bytes], object]) -> None:
    assert moves(kind(TEXT)) == MOVES


def test_an_archive_in_memory() -> None:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a.pgn", TEXT)
    assert moves(content.getvalue()) == MOVES


def test_a_file_is_read_from_where_it_stood_by_each_of_two_readers() -> None:
    file = io.BytesIO(GOOD + TEXT * 10_000)
    file.seek(len(GOOD))
    table = chesskit.plies(file, ["uci"])
    pairs = [(left["uci"], right["uci"]) for left, right in zip(table, table, strict=True)]
    assert pairs == [(move, move) for move in MOVES] * 10_000


def test_a_pipe_is_read_once_and_says_so() -> None:
    with pipe(TEXT) as file:
        plies = chesskit.plies(file, ["uci"])
        assert duckdb.sql("select count(*) from plies").fetchall() == [(3,)]
        with pytest.raises(ValueError, match="is a pipe"):
            pa.table(plies)


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_a_pipe_with_a_path_is_read_once_too() -> None:
    with pipe(TEXT) as file:
        table = chesskit.games(f"/dev/fd/{file.fileno()}")
        assert len(list(table)) == 2
        with pytest.raises(ValueError, match="is a pipe"):
            list(table)


def test_the_error_of_a_file_is_not_taken_for_its_end() -> None:
    class Failing(io.RawIOBase):
        def read(self, size: int = -1) -> bytes:
            if size:
                raise ConnectionResetError("the line\0 dropped")
            return b""

    with pytest.raises(ConnectionResetError):
        list(chesskit.games(Failing()))
    with pytest.raises(OSError, match="dropped"):
        pa.table(chesskit.games(Failing()))


CELLS = ["1. e4 *", None, "", "d2d4 d7d5"]
COLUMNS = {
    "string": pa.array(CELLS),
    "large": pa.array(CELLS, pa.large_string()),
    "view": pa.array(CELLS, pa.string_view()),
    "binary": pa.array(CELLS, pa.binary()),
    "dictionary": pa.array(CELLS).dictionary_encode(),
    "chunks": pa.chunked_array([CELLS[:1], [], CELLS[1:]], pa.string()),
    "slice": pa.array(["1. a3", *CELLS])[1:],
    "polars": pl.Series(CELLS),
    "categories": pl.Series(CELLS, dtype=pl.Categorical),
    "pandas": pd.Series(CELLS),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_column_of_games(kind: str) -> None:
    table = chesskit.plies(COLUMNS[kind], ["record", "uci"])
    for _ in range(2):
        assert pa.table(table).to_pydict() == {"record": [1, 4, 4], "uci": MOVES}


def test_a_column_without_games() -> None:
    assert moves(pa.array([None])) == []
    with pytest.warns(chesskit.DataWarning, match="no-records"):
        assert moves(pa.chunked_array([], pa.string())) == []


@pytest.mark.parametrize("frame", [pa.table, pl.DataFrame, pd.DataFrame])
def test_a_frame_gives_its_other_columns_as_fields(frame: Callable[..., object]) -> None:
    puzzles = frame({"id": ["p1"], "FEN": [PUSHED], "Moves": ["e7e5 g1f3"]})
    table = chesskit.plies(puzzles, ["id", "san"], column="FEN", moves_column="Moves")
    for _ in range(2):
        assert list(table) == [{"id": "p1", "san": "e5"}, {"id": "p1", "san": "Nf3"}]
    with pytest.raises(ValueError, match="id, FEN, Moves"):
        chesskit.plies(puzzles)
    with pytest.raises(ValueError, match="id, FEN, Moves"):
        chesskit.plies(puzzles, column="Nothing")


def test_a_stream_of_batches_is_read_once() -> None:
    batches = pa.table({"movetext": CELLS}).to_reader(max_chunksize=1)
    table = chesskit.plies(batches, ["uci"], column="movetext")
    assert [row["uci"] for row in table] == MOVES
    with pytest.raises(ValueError, match="is a pipe"):
        list(table)


def test_a_column_of_a_file(tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text("name,moves\nAlpha,e4\nBeta,d4 d5\n")
    assert moves(tmp_path / "a.csv", column="moves") == MOVES


def test_shards_hold_every_game_once(tmp_path: Path) -> None:
    path = tmp_path / "a.pgn"
    path.write_bytes(b"".join(game(Round=str(number)) for number in range(500)))
    for source in (path, path.read_bytes()):
        shards = [list(chesskit.games(source, ["Round"], shard=(n, 3))) for n in (1, 2, 3)]
        assert all(shards)
        assert [int(row["Round"]) for shard in shards for row in shard] == list(range(500))


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        ("missing.pgn", FileNotFoundError, "missing.pgn"),
        ([Path(__file__), "missing.pgn"], FileNotFoundError, "missing.pgn"),
        (GOOD.decode() * 100, FileNotFoundError, "for PGN text"),
        ("dumps/*.pgn", FileNotFoundError, "glob"),
        ([], ValueError, "empty"),
        ([GOOD], TypeError, "a list of bytes"),
        (7, TypeError, "not int"),
        (io.StringIO("1. e4 *"), TypeError, '"rb"'),
        (pa.array([1, 2]), TypeError, "Int64, not text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_call_refuses_a_bad_source(source: object, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        chesskit.games(source)
