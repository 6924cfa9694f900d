"""Times `chesskit.plies` beside other Python packages: `python benches/race.py GAMES.pgn`.

    pip install . pyarrow rust-pgn-reader-python-binding chess

Each makes the board, the move, the clock and the evaluation of every ply, on one thread, and keeps
them in memory. They run in turn, and a ratio is the median of the ratios of CPU time within each
round, which cancels most of a machine's changes of pace. Games with comments are timed a second
time without them, since there the replay and the rows are all the work.

The peers get the games already split, as texts in memory, while chesskit reads the file.
python-chess gets only the first games, so times are compared for each ply. It is under the GPL, and
is only run.
"""

import argparse
import io
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import chess.pgn
import pyarrow
import rust_pgn_reader_python_binding

import chesskit

FIELDS = ["record", "board_before", "uci", "clock", "cp_after", "mate_after"]
PYTHON_CHESS_GAMES = 500


def with_chesskit(path: Path) -> int:
    return int(pyarrow.table(chesskit.plies(path, FIELDS, threads=1)).num_rows)


def with_binding(games: list[str]) -> int:
    parsed = rust_pgn_reader_python_binding.parse_games_from_strings(games, num_threads=1)
    return parsed.num_moves


def with_python_chess(games: list[str]) -> int:
    rows = []
    for text in games:
        game = chess.pgn.read_game(io.StringIO(text))
        assert game is not None
        board = game.board()
        for node in game.mainline():
            # Its own bitboards are the cheapest form of a board that it has.
            men = (board.pawns, board.knights, board.bishops, board.rooks, board.queens)
            men_and_colors = (*men, board.kings, *board.occupied_co)
            rows.append((men_and_colors, node.move.uci(), node.clock(), node.eval()))
            board.push(node.move)
    return len(rows)


def seconds_per_ply(work: Callable[[], int]) -> float:
    start = time.process_time()
    plies = work()
    return (time.process_time() - start) / plies


def race(path: Path, round_count: int) -> None:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    games = re.split(r"(?m)^(?=\[Event )", text)[1:]
    if not games:
        sys.exit("no game starts with an Event tag")
    plies, their_plies = with_chesskit(path), with_binding(games)
    if plies != their_plies:
        sys.exit(f"the work differs: chesskit reads {plies} plies, and the binding {their_plies}")

    runners: dict[str, Callable[[], int]] = {
        "chesskit": lambda: with_chesskit(path),
        "rust-pgn-reader-python-binding": lambda: with_binding(games),
        "python-chess": lambda: with_python_chess(games[:PYTHON_CHESS_GAMES]),
    }
    rounds = [
        {name: seconds_per_ply(work) for name, work in runners.items()} for _ in range(round_count)
    ]
    print(f"{len(games):,} games, {plies:,} plies\n")
    print("| Package | Plies a second | Its time over chesskit's |\n|---|--:|--:|")
    for name in runners:
        speed = 1 / statistics.median(times[name] for times in rounds)
        ratio = statistics.median(times[name] / times["chesskit"] for times in rounds)
        print(f"| {name} | {speed:,.0f} | {ratio:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times chesskit.plies beside other packages.")
    parser.add_argument("games", type=Path, help="a plain PGN file of valid games, some 50 MB")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    race(arguments.games, arguments.rounds)
    bare, comments = re.subn(rb"\{[^}]*\} ?", b"", arguments.games.read_bytes())
    if comments:
        print(f"\nWithout their {comments:,} comments: ", end="")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "bare.pgn")
            path.write_bytes(bare)
            race(path, arguments.rounds)


if __name__ == "__main__":
    main()
