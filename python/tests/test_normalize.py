"""`normalize_fen`."""

from collections.abc import Callable

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import chesskit
from support import NORMAL, PUSHED, START

CELLS = [None, PUSHED, "", START, None]
EXPECTED = [None, NORMAL, "", START, None]
KINDS: dict[str, Callable[[list[str | None]], object]] = {
    "list": list,
    "iterator": iter,
    "array": pa.array,
    "chunks": lambda cells: pa.chunked_array([cells[:2], cells[2:]]),
    "dictionary": lambda cells: pa.array(cells).dictionary_encode(),
    "polars": pl.Series,
    "pandas": pd.Series,
    "numpy with NaN": lambda cells: pd.Series(cells).to_numpy(),
}


@pytest.mark.parametrize("kind", KINDS)
def test_any_column_keeps_its_length_and_its_nulls(kind: str) -> None:
    assert pa.array(chesskit.normalize_fen(KINDS[kind](CELLS))).equals(pa.array(EXPECTED))


def test_the_result_goes_back_into_a_frame() -> None:
    column = chesskit.normalize_fen(CELLS)
    assert (len(column), column[1], column[-1], list(column)) == (5, NORMAL, None, EXPECTED)
    assert pl.Series(column).to_list() == EXPECTED
    frame = pd.DataFrame({"fen": CELLS}, index=[9, 8, 7, 6, 5])
    frame["fen"] = chesskit.normalize_fen(frame["fen"])
    assert pa.array(frame["fen"]).to_pylist() == EXPECTED


def test_nothing_but_nulls() -> None:
    assert list(chesskit.normalize_fen([])) == []
    assert list(chesskit.normalize_fen(pa.array([None, None]))) == [None, None]


def test_the_conventions() -> None:
    pinned = "k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 2"
    for mode, squares in {"always": "e3 d6", "capturable": "- d6", "legal": "- -"}.items():
        fens = chesskit.normalize_fen([PUSHED, pinned], ep_mode=mode)
        assert [fen.split()[3] for fen in fens] == squares.split()


def test_the_options() -> None:
    assert chesskit.normalize_fen([START], castling="shredder")[0].split()[2] == "HAha"
    stale = "4k3/8/8/8/8/8/8/4K2R w KQ - 0 1"
    assert chesskit.normalize_fen([stale], repair=True)[0] == stale.replace("KQ", "K")
    lichess = "4k3/8/8/8/8/8/8/4K3/Nq w - - 0 9"
    pockets = chesskit.normalize_fen([lichess], variant="crazyhouse")
    assert pockets[0] == "4k3/8/8/8/8/8/8/4K3[Nq] w - - 0 9"


@pytest.mark.parametrize("bad", ["8/8 w", "1. e4 e5 *", f"{START}\n{START}", "# a remark"])
def test_a_bad_cell_moves_no_other(bad: str) -> None:
    cells = [START, bad, PUSHED]
    with pytest.warns(chesskit.DataWarning, match=r"replaced by null\s+<column>:2:"):
        assert list(chesskit.normalize_fen(cells)) == [START, None, NORMAL]
    with pytest.warns(chesskit.DataWarning, match="kept unconverted"):
        assert list(chesskit.normalize_fen(cells, on_invalid="keep")) == [START, bad, NORMAL]
    with pytest.raises(ValueError, match="<column>:2:"):
        chesskit.normalize_fen(cells, on_invalid="stop")


def test_a_long_column_keeps_its_order() -> None:
    cells = [None if n % 7 == 0 else f"{PUSHED[:-1]}{n % 999 + 1}" for n in range(150_000)]
    expected = [cell and cell.replace("e3", "-") for cell in cells]
    assert chesskit.normalize_fen(cells, threads=3).to_pylist() == expected


@pytest.mark.parametrize("column", [START, [1], pa.array([1.5]), pa.table({"fen": [START]})])
def test_what_is_no_column_of_text_is_refused(column: object) -> None:
    with pytest.raises(TypeError):
        chesskit.normalize_fen(column)
