"""The Arrow types that go in with a frame, and those that a reader asks for."""

import datetime
import io
import json
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import chesskit
from support import GOOD, START, game

COLUMNS = {
    "Rating": [999, 2500],
    "Score": [0.5, None],
    "Rated": [True, False],
    "Day": [datetime.date(1969, 1, 31), None],
    "Local": [datetime.datetime(2020, 1, 31, 9, 5, 3, 250), None],
    "Utc": [datetime.datetime(2020, 1, 31, 9, 5, tzinfo=datetime.timezone.utc), None],
}
FRAME = {"fen": [START] * 2} | COLUMNS


def test_the_columns_of_a_frame_keep_their_types(tmp_path: Path) -> None:
    frame = pa.table(FRAME)
    pq.write_table(frame, tmp_path / "a.parquet")
    stored = (tmp_path / "a.parquet").read_bytes()
    for source in (frame, pl.DataFrame(FRAME), tmp_path / "a.parquet", stored, io.BytesIO(stored)):
        table = chesskit.positions(source, list(COLUMNS), column="fen")
        assert pa.table(table).to_pydict() == COLUMNS
        assert list(table) == frame.drop_columns("fen").to_pylist()


def test_finding_the_types_of_a_pipe_loses_no_row() -> None:
    class Pipe:
        def __init__(self) -> None:
            line = json.dumps({"fen": START, "Rating": 999}) + "\n"
            self.read = io.BytesIO(line.encode() * 2).read

    for source in (Pipe(), pa.table(FRAME | {"Rating": [999, 999]}).to_reader()):
        table = chesskit.positions(source, ["Rating"], column="fen")
        assert pa.table(table).to_pydict() == {"Rating": [999, 999]}
        with pytest.raises(ValueError, match="has been read"):
            list(table)


def test_a_frame_may_have_columns_of_nothing_but_nulls() -> None:
    frame = pl.DataFrame({"fen": [START], "unused": [None], "nested": [[None]]})
    rows = chesskit.positions(frame, ["fen", "unused"], column="fen")
    assert [row["fen"] for row in rows] == [START]
    assert list(chesskit.normalize_fen(frame["unused"])) == [None]


def test_a_frame_that_nests_too_deep_is_refused() -> None:
    kind = pa.int8()
    for _ in range(2000):
        kind = pa.list_(kind)
    frame = pa.table({"fen": [START], "deep": pa.nulls(1, kind)})
    with pytest.raises(ValueError, match="nests more than 64 deep"):
        chesskit.positions(frame, column="fen")


def test_a_duration_is_kept() -> None:
    frame = pa.table({"fen": [START], "took": [datetime.timedelta(seconds=5.5)]})
    assert list(chesskit.positions(frame, ["took"], column="fen")) == [{"took": 5.5}]


def read_as(table: chesskit.Table, schema: pa.Schema) -> pa.Table:
    return pa.RecordBatchReader.from_stream(table, schema=schema).read_all()


def test_a_reader_gets_the_types_that_it_asks_for() -> None:
    schema = pa.schema(
        {
            "White": pa.large_string(),
            "Black": pa.dictionary(pa.int32(), pa.string()),
            "plies": pa.int16(),
            "san": pa.large_list(pa.string_view()),
        }
    )
    table = read_as(chesskit.games(GOOD, schema.names), schema)
    assert table.schema == schema
    assert table.to_pylist() == [
        {"White": "Alpha", "Black": "Beta", "plies": 2, "san": ["e4", "e5"]}
    ]
    fens = pa.array(chesskit.normalize_fen([START, None]), type=pa.large_string())
    assert (fens.type, fens.to_pylist()) == (pa.large_string(), [START, None])


@pytest.mark.parametrize(
    ("field", "wanted", "reason"),
    [
        ("clock", ("clock", pa.int64()), "a number would change"),
        ("WhiteElo", ("WhiteElo", pa.int8()), "2500"),
        ("White", ("White", pa.int64()), "Alpha"),
        ("White", ("Black", pa.string()), "the table has White"),
    ],
)
def test_a_request_never_changes_a_value(field: str, wanted: tuple, reason: str) -> None:
    table = chesskit.plies(game("1. e4 {[%clk 0:00:01.5]}", WhiteElo="2500"), [field])
    with pytest.raises(ValueError, match=reason):
        read_as(table, pa.schema([wanted]))
