"""What the tests share. They run against the installed package."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"
COMMAND = Path(sys.executable).with_name("chesskit")

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
PUSHED = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1"
NORMAL = PUSHED.replace("e3", "-")


def game(moves: str = "1. e4 e5", **tags: str) -> bytes:
    """A game of ten lines, with its moves on the ninth, if no further tags are given."""
    roster = {"Event": "Test", "Site": "?", "Date": "2020.01.01", "Round": "1"}
    roster |= {"White": "Alpha", "Black": "Beta", "Result": "*"} | tags
    header = "".join(f'[{name} "{value}"]\n' for name, value in roster.items())
    return f"{header}\n{moves} *\n\n".encode()


GOOD = game()
BAD = game("1. e4 e5 2. Ke3")


def run(*arguments: object, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([COMMAND, *map(str, arguments)], input=stdin, capture_output=True)


def json_lines(*arguments: object, stdin: bytes = b"") -> list[dict[str, Any]]:
    return [json.loads(line) for line in run(*arguments, stdin=stdin).stdout.splitlines()]
