"""The index from Python."""

from pathlib import Path

import pytest

import chesskit
from support import game


def test_an_index_is_made_used_and_found_out_of_date(tmp_path: Path) -> None:
    path = tmp_path / "games.pgn"
    path.write_bytes(game("1. e4 c5") * 30 + game("1. d4 d5") * 2)
    assert chesskit.index(path)["records"] == 32
    assert chesskit.index(path, check=True) is True
    for no_index in (False, True):
        rows = chesskit.games(path, fields=["record"], query="P[d4]", no_index=no_index)
        assert [row["record"] for row in rows] == [31, 32]
        assert [row["games"] for row in chesskit.explore(path, no_index=no_index)] == [30, 2]

    path.write_bytes(game("1. d4 d5"))
    with pytest.warns(chesskit.DataWarning, match=r"out of date.*chesskit\.index"):
        assert len(list(chesskit.games(path, query="P[d4]"))) == 1
    with pytest.warns(chesskit.DataWarning, match="out of date"):
        assert chesskit.index(path, check=True) is False


def test_only_a_file_can_have_an_index() -> None:
    with pytest.raises(OSError, match="only a file"):
        chesskit.index(game("1. e4"))
