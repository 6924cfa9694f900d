"""Rows, as pyarrow, Polars, pandas and DuckDB get them from a Table and from a Parquet file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import chesskit
from support import FIXTURES, GOOD, NORMAL, ROOT, START, game, json_lines, run

Rows = list[dict[str, Any]]

ANNOTATED = game("1. e4 $1 {[%eval 0.3] [%clk 0:00:59.5]} d5", White="Réti", WhiteElo="2400")
BLACK_MEN = [7] * 8 + [10, 8, 9, 11, 12, 9, 8, 10]
ROWS: Rows = [
    {
        "White": "Réti",
        "WhiteElo": 2400,
        "capture": False,
        "clock": 59.5,
        "cp_after": 30,
        "nags": [1],
        # The keys are the first two examples in the description of the Polyglot format.
        "polyglot_before": 0x463B96181691FC9C,
        "board_before": bytes([4, 2, 3, 5, 6, 3, 2, 4] + [1] * 8 + [0] * 32 + BLACK_MEN),
    },
    {
        "White": "Réti",
        "WhiteElo": 2400,
        "capture": False,
        "clock": None,
        "cp_after": None,
        "nags": [],
        "polyglot_before": 0x823C9B50FD114196,
        "board_before": bytes(
            [4, 2, 3, 5, 6, 3, 2, 4, 1, 1, 1, 1, 0, 1, 1, 1] + [0] * 12 + [1] + [0] * 19 + BLACK_MEN
        ),
    },
]
FIELDS = list(ROWS[0])


def from_duckdb(relation: duckdb.DuckDBPyRelation) -> Rows:
    return [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]


def from_pandas(frame: pd.DataFrame) -> Rows:
    return pa.Table.from_pandas(frame).to_pylist()


def through_sql(plies: chesskit.Table) -> Rows:
    return from_duckdb(duckdb.sql("select * from plies"))


TABLE_READERS: dict[str, Callable[[chesskit.Table], Rows]] = {
    "a loop": list,
    "pyarrow": lambda table: pa.table(table).to_pylist(),
    "polars": lambda table: pl.DataFrame(table).to_dicts(),
    "pandas": lambda table: from_pandas(pd.DataFrame.from_arrow(table)),
    "duckdb": through_sql,
}
FILE_READERS: dict[str, Callable[[Path], Rows]] = {
    "pyarrow": lambda path: pq.read_table(path).to_pylist(),
    "polars": lambda path: pl.read_parquet(path).to_dicts(),
    "pandas": lambda path: from_pandas(pd.read_parquet(path)),
    "duckdb": lambda path: from_duckdb(duckdb.read_parquet(str(path))),
}


@pytest.mark.parametrize("reader", TABLE_READERS)
def test_a_table_is_read_and_read_again(reader: str) -> None:
    table = chesskit.plies(ANNOTATED, fields=FIELDS)
    assert TABLE_READERS[reader](table) == ROWS
    assert TABLE_READERS[reader](table) == ROWS


@pytest.mark.parametrize("reader", TABLE_READERS)
def test_a_table_may_be_empty(reader: str) -> None:
    assert TABLE_READERS[reader](chesskit.plies(ANNOTATED, FIELDS, query="checkmate")) == []


@pytest.mark.parametrize("reader", FILE_READERS)
def test_a_parquet_file_is_read(reader: str, tmp_path: Path) -> None:
    path = tmp_path / "rows.parquet"
    run("export", "--per", "ply", "--fields", ",".join(FIELDS), "-o", path, stdin=ANNOTATED)
    assert FILE_READERS[reader](path) == ROWS


def test_types_follow_from_the_fields_alone() -> None:
    types = [pa.string(), pa.int64(), pa.bool_(), pa.float64(), pa.int64()]
    types += [pa.list_(pa.int64()), pa.uint64(), pa.binary(64)]
    for source in (GOOD + ANNOTATED, ANNOTATED):
        table = chesskit.plies(source, fields=FIELDS)
        assert pa.schema(table).types == pa.table(table).schema.types == types
        assert table.column_names == FIELDS


@pytest.mark.filterwarnings("ignore::chesskit.DataWarning")
@pytest.mark.parametrize(
    ("function", "per", "pattern", "fields"),
    [
        (chesskit.games, "game", "*.pgn", "record,file,line,White,Event,plies,san,movetext"),
        (chesskit.plies, "ply", "*.pgn", "record,ply,uci,fen_after,clock,nags,comment"),
        (chesskit.positions, "game", "*.epd", "record,fen,bm_uci,id"),
    ],
)
def test_odd_files_give_the_rows_of_json_lines(
    function: Callable[..., chesskit.Table], per: str, pattern: str, fields: str, tmp_path: Path
) -> None:
    paths = sorted((ROOT / "grammar-tests/cases").glob(pattern))
    arguments = ["export", "--per", per, "--fields", fields, *paths]
    expected = json_lines(*arguments)
    assert len(expected) > 5
    assert pa.table(function(paths, fields)).to_pylist() == expected
    run(*arguments, "-o", tmp_path / "rows.parquet")
    assert pq.read_table(tmp_path / "rows.parquet").to_pylist() == expected


def test_many_rows_keep_their_order(tmp_path: Path) -> None:
    """More than one batch of a stream, and more than one row group of a file."""
    shuffle = " ".join(["Nf3 Nf6 Ng1 Ng8"] * 25)
    path = tmp_path / "many.pgn"
    path.write_bytes(f"{shuffle} *\n\n".encode() * 11_000)
    run("export", "--per", "ply", "--fields", "record,ply", path, "-o", tmp_path / "many.parquet")
    assert pq.read_metadata(tmp_path / "many.parquet").num_row_groups > 1
    expected = pl.int_range(1_100_000, eager=True)
    for rows in (chesskit.plies(path, "record,ply"), pq.read_table(tmp_path / "many.parquet")):
        frame = pl.DataFrame(rows)
        assert ((frame["record"] - 1) * 100 + frame["ply"] - 1).equals(expected)


def records(source: bytes, **options: object) -> list[int]:
    return [row["record"] for row in chesskit.games(source, ["record"], **options)]


def test_games_are_selected() -> None:
    text = game(WhiteElo="2500") + game("1. e4 d5 2. exd5", WhiteElo="900") + game("1. d4 (1. e4)")
    assert records(text, where="WhiteElo>=1000") == [1]
    assert records(text, where=["WhiteElo>0", "plies=3"]) == [2]
    assert records(text, query="capture") == [2]
    assert records(text, query="P[e4]") == [1, 2]
    assert records(text, query="P[e4]", in_variations=True) == [1, 2, 3]
    assert records(text, records=[3, 1]) == [1, 3]
    assert records(text, records=range(2, 10**12)) == [2, 3]
    assert records(text, limit=2, where=None) == [1, 2]


def test_a_sample_follows_its_seed() -> None:
    text = b"".join(game(Round=str(number)) for number in range(400))
    first = records(text, sample=0.5, seed=1)
    assert 150 < len(first) < 250
    assert first == records(text, sample=0.5, seed=1) != records(text, sample=0.5, seed=2)


def test_invert_takes_the_other_games() -> None:
    text = b"".join(game(Round=str(number)) for number in range(40))
    parts = records(text, sample=0.5) + records(text, sample=0.5, invert=True)
    assert sorted(parts) == list(range(1, 41))
    with pytest.raises(ValueError, match="nothing to invert"):
        records(text, invert=True)


def test_games_are_compared_with_a_repertoire(tmp_path: Path) -> None:
    path = tmp_path / "own.pgn"
    path.write_text("1. e4 c5 (1... e6) *")
    found = chesskit.plies(b"1. e4 e5 *", ["repertoire_moves"], query="deviation", repertoire=path)
    assert list(found) == [{"repertoire_moves": ["c5", "e6"]}]
    with pytest.raises(ValueError, match="needs a repertoire"):
        list(chesskit.plies(b"1. e4 e5 *", ["deviation"]))
    path.write_text("1. e4 c5 (1... e4) *")
    with pytest.raises(ValueError, match="illegal-move"):
        chesskit.plies(b"1. e4 e5 *", ["deviation"], repertoire=path)


def test_a_position_has_a_board_unless_its_table_has_one() -> None:
    fen = "7k/8/8/8/8/8/8/K7 w - - 0 1"
    squares = pa.table(chesskit.positions(fen.encode(), ["board"]))["board"]
    assert squares.to_pylist() == [bytes([6, *[0] * 62, 12])]
    own = pa.table({"fen": [fen], "board": ["top"], "score": [35]})
    rows = chesskit.positions(own, ["board", "score"], column="fen")
    assert list(rows) == [{"board": "top", "score": 35}]


def test_options_say_how_to_read_and_write(tmp_path: Path) -> None:
    def value(source: bytes, field: str, **options: object) -> object:
        [row] = chesskit.games(source, [field], **options)
        return row[field]

    assert value(b"1. e4 *", "fen_end") == NORMAL
    assert " e3 " in value(b"1. e4 *", "fen_end", ep_mode="always")
    assert value(GOOD, "fen_start", castling="shredder") == START.replace("KQkq", "HAha")
    assert value(b"1. e4 e5 2. Re2 *", "san", language="fr") == ["e4", "e5", "Ke2"]
    russian = '[White "Таль"]\n\n1. e4 *'.encode("cp1251")
    assert value(russian, "White", encoding="windows-1251") == "Таль"
    assert value(b"1. e4 d5 2. exd5 Qxd5 3. P@e4 *", "plies", variant="crazyhouse") == 5
    assert records(b"e2e4 e7e5\nd4\n", notation="lines") == [1, 2]
    (tmp_path / "own.tsv").write_text("X01\tOur Game\t1. e4 e5\n")
    assert value(GOOD, "opening_name", openings=tmp_path / "own.tsv") == "Our Game"


def test_position_lines_have_their_own_columns() -> None:
    table = pa.table(chesskit.positions(FIXTURES / "suite.epd"))
    assert (table.column_names, table.num_rows) == (["record", "fen", "polyglot", "operations"], 2)
    with pytest.raises(ValueError, match=r"chesskit\.positions"):
        pa.table(chesskit.games(FIXTURES / "suite.epd"))


def test_the_variant_holds_for_a_query() -> None:
    horde = "rnbqkbnr/pppppppp/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP w kq - 0 1"
    table = chesskit.games(b"1. a5 *", ["plies"], variant="horde", query=f'position("{horde}")')
    assert list(table) == [{"plies": 1}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_openings_are_read_in_any_encoding_and_container(encoding: str, tmp_path: Path) -> None:
    text = "A04\tRéti-Eröffnung\t1. Nf3\n".encode(encoding)
    for stored in (text, pa.compress(text, "gzip", asbytes=True)):
        (tmp_path / "names").write_bytes(stored)
        table = chesskit.games(b"1. Nf3 *", ["opening_name"], openings=tmp_path / "names")
        assert list(table) == [{"opening_name": "Réti-Eröffnung"}]
