"""What crosses to another process: by `pickle`, or by a fork."""

import copy
import io
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
import pytest

import chesskit
from chesskit import Game, Node, Position
from support import BAD, GOOD, NORMAL, PUSHED, START, game

T = TypeVar("T")


def again(value: T) -> T:
    return pickle.loads(pickle.dumps(value))


def test_a_table_is_pickled_as_its_call(tmp_path: Path) -> None:
    (tmp_path / "a.pgn").write_bytes(GOOD + game("1. d4") + BAD)
    fields, numbers = ["ply", "san"], iter([1, 2])
    table = chesskit.plies(tmp_path.glob("*.pgn"), fields, records=numbers, query="P[d4]")
    fields.append("uci")
    assert list(again(table)) == list(table) == [{"ply": 1, "san": "d4"}]
    assert [row["rule"] for row in again(chesskit.validate(tmp_path))] == ["illegal-move"]


def test_a_table_of_data_in_memory_is_pickled_with_it() -> None:
    assert list(again(chesskit.games(GOOD, "plies"))) == [{"plies": 2}]
    assert list(again(chesskit.positions(pa.array([START]), "fen"))) == [{"fen": START}]
    frame = pa.table({"text": [START], "name": ["a"]})
    assert list(again(chesskit.positions(frame, "name", column="text"))) == [{"name": "a"}]
    assert list(again(chesskit.normalize_fen([PUSHED, None]))) == [NORMAL, None]
    with pytest.raises(TypeError, match="open file"):
        pickle.dumps(chesskit.games(io.BytesIO(GOOD)))


@pytest.mark.parametrize(
    "position",
    [
        Position("r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQ d6 0 2"),
        Position("4k3/8/8/8/8/8/8/R5KR w HA - 0 1"),
        Position("4k3/8/8/8/8/8/8/4K3[PN] w - - 0 1", variant="crazyhouse"),
        Position("7k/P7/8/8/8/8/8/8 w - - 0 1", variant="antichess"),
    ],
    ids=repr,
)
def test_moves_keys_and_earlier_moves_are_pickled(position: Position) -> None:
    for move in [*position.legal_moves(), position.parse_move("--")]:
        assert {again(move), copy.deepcopy(move)} == {move}
        position.play(move)
        assert {again(position.repetition_key())} == {position.repetition_key()}
        restored = again(position)
        assert restored == position
        assert restored.undo() == position.undo() == move


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("*", {}),
        ('[B "a \\"b\\" \\\\"]\n[A "é"]\n\n{Two\nlines} 1. e4 $1 {a  b} (1. d4 ; }\n) 1-0', {}),
        ('[Result "+/-"]\n\n1. e4 { [%eval 0.3] [%clk 0:01:00] } *', {}),
        ("1. e4 d5 2. exd5 *", {"variant": "atomic"}),
        ('[FEN "4k3/8/8/8/8/8/8/4K2R w K - 0 1"]\n\n1. O-O *', {"chess960": True}),
    ],
)
def test_a_pickled_game_is_equal(text: str, options: dict[str, object]) -> None:
    [original] = chesskit.read_games(text.encode(), **options)
    assert again(original) == original
    assert str(again(original)) == str(original)


def test_only_the_start_is_a_node_of_a_pickled_game() -> None:
    original = Game("1. e4 *")
    assert again(Node.START) == Node.START
    with pytest.raises(TypeError, match="without its game"):
        pickle.dumps(original.last_node())
    copied, node = copy.deepcopy((original, original.last_node()))
    assert copied.san(node) == "e4"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    "reader",
    [
        "chesskit.read_games(path)",
        "iter(chesskit.games(path, ['White']))",
        "(row for batch in from_stream(chesskit.games(path, ['White'])) for row in batch[0])",
    ],
)
def test_a_child_reads_all_or_fails(reader: str, tmp_path: Path) -> None:
    (tmp_path / "a.pgn").write_bytes(GOOD * 1000)
    code = f"""
import os, signal, sys, chesskit, pyarrow
path, from_stream = sys.argv[1], pyarrow.RecordBatchReader.from_stream
fresh, begun = {reader}, {reader}
next(begun)
if not os.fork():
    signal.alarm(120)
    print(len(list(fresh)))
    try:
        list(begun)
    except Exception as error:
        print("before the process was forked" in str(error), flush=True)
    del fresh, begun
    os._exit(0)
print(os.wait()[1], len(list(fresh)), len(list(begun)))
"""
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "a.pgn"], capture_output=True)
    assert done.stdout.decode().split() == ["1000", "True", "0", "1000", "999"]
