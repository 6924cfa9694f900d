"""Times chesskit's index beside SCID: `python benches/index.py GAMES.pgn`.

    cargo build --release
    apt-get install scid

GAMES.pgn is a plain file of valid games of standard chess. It is copied, so no index appears beside
it. All times are CPU times on one thread, and a search is the best of three. SCID searches inside
one open process, so chesskit's time is that of the whole command less that of `--version`.
SCID is under the GPL, and is only run.
"""

import argparse
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SCRIPT = Path(__file__).with_name("index.tcl")


@dataclass
class Search:
    row: str
    # A line for the script: the name of one of its searches, and the argument.
    theirs: str
    ours: list[str]


def run(*command: str | Path) -> tuple[float, str]:
    """The CPU seconds of a command, and its output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), done.stdout.decode()


def searches(chesskit: str, games: Path, player: str) -> list[Search]:
    count = ["filter", "--count", "--query"]
    found = [
        Search("Material", "rook_ending\t", [*count, 'material("KRP*vKRP*")']),
        Search("A pattern", "outpost\t", [*count, 'pattern("8/8/3p4/3Np3/8/8/8/8")']),
        Search("A player", f"white\t{player}", [*count, f'White ~ "{player}"']),
    ]
    for moves in ["e4", "e4 c5", "d4 Nf6 c4 e6"]:
        fen = run(chesskit, "fen", "startpos", "--moves", moves)[1].strip()
        explore = ["explore", "--format", "json", "--moves", moves]
        found.append(Search("The opening tree", f"tree\t{fen}", explore))
    for ply in [10, 20, 40, 80]:
        fens = run(chesskit, "fen", "--at", str(ply), games)[1].splitlines()
        for fen in random.Random(ply).sample(fens, min(len(fens), 20)):
            # SCID compares the men and the turn, and no rights.
            query = f'position("{" ".join(fen.split()[:2])}")'
            found.append(Search(f"A position at ply {ply}", f"board\t{fen}", [*count, query]))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description="Times chesskit's index beside SCID.")
    parser.add_argument("games", type=Path)
    parser.add_argument("--player", default="Carlsen", help="a part of some names, in letters")
    parser.add_argument("--chesskit", default="target/release/chesskit")
    arguments = parser.parse_args()
    chesskit = arguments.chesskit
    scid = shutil.which("tkscid", path=os.environ["PATH"] + ":/usr/games")
    if not scid:
        sys.exit("SCID's program tkscid is not installed")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        games, base, jobs = folder / "games.pgn", folder / "base", folder / "jobs.tsv"
        shutil.copyfile(arguments.games, games)
        rows = {
            "Building, in seconds": [
                (
                    run(scid, SCRIPT, "import", base, games)[0],
                    run(chesskit, "index", "-j1", games)[0],
                )
            ]
        }
        sizes = [sum(it.stat().st_size for it in folder.glob(its)) for its in ["base.*", "*.ckx"]]
        rows["Size, in MB"] = [(sizes[0] / 1e6, sizes[1] / 1e6)]

        wanted = searches(chesskit, games, arguments.player)
        jobs.write_text("".join(search.theirs + "\n" for search in wanted))
        answers = run(scid, SCRIPT, "search", base, jobs)[1].splitlines()
        start = min(run(chesskit, "--version")[0] for _ in range(15))
        for search, answer in zip(wanted, answers, strict=True):
            theirs, count = answer.split()
            ours, output = min(run(chesskit, *search.ours, "-j1", games) for _ in range(3))
            if search.ours[0] == "filter" and output.strip() != count:
                print(f"{search.ours[-1]}: SCID finds {count}, and chesskit {output.strip()}")
            times = 1000 * float(theirs), 1000 * max(ours - start, 1e-4)
            rows.setdefault(f"{search.row}, in ms", []).append(times)

    print("| Job | SCID | chesskit | Ratio |\n|---|--:|--:|--:|")
    for row, pairs in rows.items():
        peer, own = (statistics.mean(column) for column in zip(*pairs, strict=True))
        print(f"| {row} | {peer:.1f} | {own:.1f} | {peer / own:.1f} |")


if __name__ == "__main__":
    main()
