"""Times `chesskit analyse` beside a python-chess loop: `python benches/analysis.py GAMES.pgn`.

    pip install . chess

Both have one engine search the position after each move, with the same nodes and a cleared hash.
The engine's share is its CPU time over the time on the clock, so use an idle Unix machine.
python-chess is under the GPL, and is only run.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import chess.engine
import chess.pgn

import chesskit


def with_python_chess(games: Path, output: Path, program: str, nodes: int) -> None:
    engine = chess.engine.SimpleEngine.popen_uci(program)
    with engine, games.open(encoding="utf-8") as source, output.open("w") as out:
        while game := chess.pgn.read_game(source):
            board = game.board()
            for node in game.mainline():
                board.push(node.move)
                if not board.is_game_over():
                    # Naming a new game clears the hash.
                    info = engine.analyse(board, chess.engine.Limit(nodes=nodes), game=object())
                    node.set_eval(info["score"])
            print(game, end="\n\n", file=out)
        engine.quit()


def with_chesskit(games: Path, output: Path, program: str, nodes: int) -> None:
    chesskit.analyse(games, output, engine=program, nodes=nodes, overwrite=True, threads=1)


def cpu_seconds() -> tuple[float, float]:
    """Those of this process, and those of its children that have ended."""
    times = os.times()
    return times.user + times.system, times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description="Times chesskit analyse beside python-chess.")
    parser.add_argument("games", type=Path, help="a plain PGN file of a few valid games")
    parser.add_argument("--engine", default=shutil.which("stockfish") or "/usr/games/stockfish")
    parser.add_argument("--nodes", type=int, default=100_000)
    arguments = parser.parse_args()
    runners: dict[str, Callable[[Path, Path, str, int], None]] = {
        "chesskit": with_chesskit,
        "python-chess": with_python_chess,
    }
    print("| Program | Seconds | Its own CPU | The engine's CPU | The engine's share |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, work in runners.items():
            start, before = time.perf_counter(), cpu_seconds()
            work(arguments.games, Path(folder, f"{name}.pgn"), arguments.engine, arguments.nodes)
            seconds = time.perf_counter() - start
            own, engine = (new - old for new, old in zip(cpu_seconds(), before, strict=True))
            print(f"| {name} | {seconds:.1f} | {own:.2f} | {engine:.1f} | {engine / seconds:.1%} |")


if __name__ == "__main__":
    main()
