"""`analyse` with an engine that fails, and under Ctrl-C."""

import os
import re
import sys
from pathlib import Path

import pytest

import chesskit
from support import game

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the engine is a shell script")

# It answers only in the position after 1. e4. In any other it does what the test says.
ENGINE = """#!/bin/sh
echo $$ > "$0.pid"
while read -r command rest; do
    case $command in
        uci) echo "option name Hash type spin default 1 min 1 max 8"; echo uciok ;;
        isready) echo readyok ;;
        position) position=$rest ;;
        go) case $position in
            *" b "*) echo "info depth 1 score cp -31"; echo "bestmove e7e5" ;;
            *) {otherwise} ;;
        esac ;;
    esac
done
"""


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TMPDIR", str(tmp_path))


def engine(folder: Path, otherwise: str) -> Path:
    path = folder / "engine"
    path.write_text(ENGINE.format(otherwise=otherwise))
    path.chmod(0o755)
    return path


def test_scores_are_written_and_options_are_checked(tmp_path: Path) -> None:
    program = engine(tmp_path, "exit")
    text = chesskit.analyse(game("1. e4"), engine=program, option={"Hash": 2})
    assert b"1. e4 { [%eval 0.31] }" in text
    with pytest.raises(ValueError, match="from 1 to 8"):
        chesskit.analyse(game("1. e4"), engine=program, option={"Hash": 9})


@pytest.mark.parametrize(
    ("otherwise", "error"),
    [("exit", ChildProcessError), ("kill -INT $PPID; sleep 60", KeyboardInterrupt)],
)
def test_a_stopped_run_leaves_only_a_cache_and_names_it(
    tmp_path: Path, otherwise: str, error: type[BaseException]
) -> None:
    program, output = engine(tmp_path, otherwise), tmp_path / "out.pgn"
    with pytest.warns(chesskit.DataWarning) as caught, pytest.raises(error):
        chesskit.analyse(game("1. e4 e5"), output, engine=program, threads=1)
    [cache] = re.findall(r"(\S+) keeps the searches", str(caught[0].message))
    assert {path.name for path in tmp_path.iterdir()} == {"engine", "engine.pid", Path(cache).name}
    assert "cp -31" in Path(cache).read_text()
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "engine.pid").read_text()), 0)
