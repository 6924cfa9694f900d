"""Writes `options.json`: what each entry in the tables of `docs/pgn-extract.md` must give.

pgn-extract answers where the manual says that the two programs agree. python-chess answers where
they differ, and for the options that pgn-extract 19.04, which Debian has, lacks.
"""

import json
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import chess
from answers import FIXTURES, HERE, name_opening, pgn, read_games, table_of_openings
from chess.pgn import ChildNode, Game, GameNode
from chess.polyglot import zobrist_hash

FEW = FIXTURES / "games.pgn"
MANY = [FEW, HERE / "more.pgn", HERE / "sample.pgn"]
FRENCH = "rnbqkbnr/ppp2ppp/4p3/3p4/3PP3/8/PPP2PPP/RNBQKBNR w"
CENTRE = "*/*/*/???p????/???PP???/*/*/*"

# Our options, and pgn-extract's for the same games. `@TEXT` stands for a file that holds the text.
SAME_GAMES = {
    "filter": "",
    "filter --valid": "--nobadresults",
    "--where 'White~^Réti'": "-TwRéti",
    "--where 'Black~^Faul'": "-TbFaul",
    "--where 'player~^Anderssen'": "-TpAnderssen",
    "--where 'Date>=1900'": "-Tda1899",
    "--where 'ECO~^C3'": "-TeC3",
    "--where Result=1-0": "-Tr1-0",
    "--where Site~AUS": "--tagsubstr -t '@Site \"AUS\"'",
    "--where 'player~(?i)tarta[kc]o[vw]er'": "-S -TpTartakower",
    "--query SetUp": "--onlysetuptags",
    "--query 'not SetUp'": "--nosetuptags",
    "--where 'plies>=12' --where 'plies<=40'": "-pl12 -pu40",
    "--limit 2": "--stopafter 2",
    "--records 2..3": "--selectonly 2:3",
    "filter --records 1,3": "--selectonly 1,3",
    "filter --records 1,3 --invert": "--skipmatching 1,3",
    "--where ending=checkmate": "--checkmate",
    "--where ending=stalemate": "--stalemate",
    "--query 'holds(piece != \"pawn\" and not capture, 100)'": "--fifty",
    "--query 'promotion != \"queen\"'": "--underpromotion",
    f"--query 'position(\"{FRENCH}\")'": "-x '@e4 e6 d4 d5'",
    "--where polyglot_before=823c9b50fd114196": "-H823c9b50fd114196",
    "--query 'ply = 3 and moves(\"e4 ? d4\")'": "-P -v '@e4 * d4'",
    '--query \'ever(ply <= 4 and moves("d4")) and ever(ply <= 4 and moves("e4"))\'': (
        "-v '@e4 * d4 *'"
    ),
    "--query 'pattern(\"8/8/8/3p4/3PP3/8/8/8\")'": f"-t '@FENPattern \"{CENTRE}\"'",
    "--query 'flip(pattern(\"8/8/8/3p4/3PP3/8/8/8\"))'": f"-t '@FENPatternI \"{CENTRE}\"'",
    "--query 'holds(material(\"KRP*vKRP*\"), 3)'": "-y '@rp* rp*'",
    "filter --unique=moves": "-D",
    "filter --unique=end": "-D --fuzzydepth 0",
}

# Our options, and pgn-extract's for the same text.
SAME_TEXT = {
    "fmt": "",
    "fmt --width 100": "-w100",
    "fmt --layout one-line": "-w1000",
    "edit --ply-count": "--plycount",
    "edit --fix-results": "--fixresulttags",
    "fmt --strip tags": "--seven",
    "fmt --strip all-tags": "--notags",
    "fmt --strip comments,nags,variations": "-C -N -V",
    "fmt --strip move-numbers,results,checks": "--nomovenumbers --noresults --nochecks",
    "fmt --to-lang de": "-WsanBSLTDK",
    "fmt --notation lan": "-Wxolalg",
}

# The entries that only report, or that write files. The recipes and `tests/cli/` check those.
PRINT_NO_GAMES = [
    "fmt -o out.pgn",
    "validate",
    "validate -o log.txt",
    "validate --warn play-after-draw",
    "filter --split-every 1000 --out-dir parts",
    "filter --split-by ECO --out-dir by-eco --append",
    "filter --where 'ECO~^C' -o C.pgn",
]


def pgn_extract(options: str, games: str) -> str:
    with TemporaryDirectory() as directory:
        Path(directory, "games.pgn").write_text(games, encoding="utf-8")
        words = shlex.split(options)
        for place, word in enumerate(words):
            if word.startswith("@"):
                Path(directory, "argument").write_text(word[1:] + "\n")
                words[place] = "argument"
        command = ["/usr/games/pgn-extract", "--quiet", *words, "games.pgn"]
        return subprocess.check_output(command, encoding="utf-8", cwd=directory)


def select(options: str) -> list[int]:
    """The numbers of the games that pgn-extract selects."""
    texts = [text for path in MANY for text in path.read_text("utf-8").split("[Event ")[1:]]
    games = (f'[Number "{number}"]\n[Event {text}\n' for number, text in enumerate(texts, 1))
    return [int(n) for n in re.findall(r'Number "(\d+)', pgn_extract(options, "".join(games)))]


def boards(game: Game) -> list[chess.Board]:
    return [game.board()] + [node.board() for node in game.mainline()]


def queens(game: Game) -> list[list[int]]:
    """White's and Black's number of queens in each position."""
    return [[len(b.pieces(chess.QUEEN, side)) for side in chess.COLORS] for b in boards(game)]


def plain_comment(node: GameNode) -> str:
    return re.sub(r"\[%.*?\]", "", "".join(node.comments)).strip()


def is_won_by_higher_rating(game: Game) -> bool:
    white, black = (game.headers.get(tag, "-") for tag in ("WhiteElo", "BlackElo"))
    if "-" in (white, black) or white == black:
        return False
    return game.headers["Result"] == ("1-0" if int(white) > int(black) else "0-1")


def selections() -> dict[str, list[int]]:
    games = [game for path in MANY for game in read_games(path)]
    known = [list(game.mainline_moves()) for game in read_games(FIXTURES / "incoming.pgn")]
    unique = select("-D")
    starts = [game.board().epd() for game in games]
    tests: dict[str, Callable[[Game], bool]] = {
        "filter --where Result=0-1 --invert": lambda g: g.headers["Result"] != "0-1",
        "--query 'Date < 1900 or ECO = \"B15\"'": lambda g: (
            g.headers["Date"] < "1900" or g.headers.get("ECO") == "B15"
        ),
        '--query \'winner = "white" and WhiteElo > BlackElo'
        ' or winner = "black" and BlackElo > WhiteElo\'': is_won_by_higher_rating,
        "--query has_comments": lambda g: any(map(plain_comment, g.mainline())),
        "--where ending=insufficient-material": lambda g: boards(g)[-1].is_insufficient_material(),
        "--where ending=repetition": lambda g: boards(g)[-1].is_repetition(3),
        "--query 'not ply and A != a'": lambda g: (
            len({chess.popcount(men) for men in g.board().occupied_co}) == 2
        ),
        "filter --positions positions.fen": lambda g: any(
            board.epd() in listed_positions() for board in boards(g)
        ),
        "--query 'moves(\"Bxh7 Kxh7 Ng5\")'": lambda g: (
            "Bxh7 Kxh7 Ng5" in " ".join(node.san().rstrip("+") for node in g.mainline())
        ),
        "--query 'A[d4] and not P[c]'": lambda g: any(
            b.color_at(chess.D4) and not b.pieces(chess.PAWN, chess.WHITE) & chess.BB_FILE_C
            for b in boards(g)
        ),
        # pgn-extract's -z wants three positions too, but misses a promoted queen in one game.
        "--query 'flip(holds(Q = 0 and q = 1, 3))'": lambda g: any(
            counts in ([0, 1], [1, 0]) and len(list(run)) >= 3 for counts, run in groupby(queens(g))
        ),
        "--query 'A + a = 23'": lambda g: any(len(b.piece_map()) == 23 for b in boards(g)),
        "--query 'check and side = \"black\"'": lambda g: any(
            b.is_check() and b.turn == chess.WHITE for b in boards(g)[1:]
        ),
        "--query 'check and ply >= 10 and ply <= 20'": lambda g: any(
            b.is_check() for b in boards(g)[10:21]
        ),
        # The only games with the same moves are between other players.
        "filter --unique=twins": lambda g: True,
        "filter --unique=moves --invert": lambda g: games.index(g) + 1 not in unique,
        "filter --unique=moves --not-in incoming.pgn": lambda g: (
            games.index(g) + 1 in unique and list(g.mainline_moves()) not in known
        ),
        "filter --unique=start": lambda g: starts.index(g.board().epd()) == games.index(g),
    }
    by_python_chess = {
        ours: [number for number, game in enumerate(games, 1) if test(game)]
        for ours, test in tests.items()
    }
    return {ours: select(theirs) for ours, theirs in SAME_GAMES.items()} | by_python_chess


def listed_positions() -> list[str]:
    lines = (FIXTURES / "positions.fen").read_text().splitlines()
    return [chess.Board(line).epd() for line in lines if line[0] != "#"]


def rewritten(change: Callable[[Game], object]) -> str:
    games = read_games(FEW)
    for game in games:
        change(game)
    return pgn(games)


def mark_first_check(game: Game) -> None:
    next(node for node in game.mainline() if node.board().is_check()).comments = ["MATCH"]


def tag_lost_queen(game: Game) -> None:
    if [0, 1] in queens(game):
        game.headers["MaterialMatch"] = "White"


def lines(rows: Iterable[object]) -> str:
    compact = partial(json.dumps, separators=(",", ":"), ensure_ascii=False)
    return "\n".join(row if isinstance(row, str) else compact(row) for row in rows)


def tree(first: ChildNode) -> dict[str, object]:
    moves = [
        {
            "san": node.san(),
            "uci": node.uci(),
            "nags": sorted(node.nags),
            "comments": node.comments,
            "variations": [
                tree(other) for other in node.parent.variations[1:] if node.is_main_variation()
            ],
        }
        for node in [first, *first.mainline()]
    ]
    return {"comments": [], "moves": moves}


def first_quiet(game: Game) -> str:
    """The first position from ply 10 on that ends two plies without a capture or a check."""
    is_quiet = [False] + [not set(node.san()) & set("x+#") for node in game.mainline()]
    ply = next(n for n in range(10, len(is_quiet)) if is_quiet[n - 1] and is_quiet[n])
    return boards(game)[ply].fen()


def texts() -> dict[str, str]:
    text, games, openings = FEW.read_text("utf-8"), read_games(FEW), table_of_openings()
    every_board = [board for game in games for board in boards(game)]
    nodes = [node for game in games for node in game.mainline()]
    players = [{side: game.headers[side] for side in ("White", "Black")} for game in games]
    starts = [n for n, line in enumerate(text.splitlines(), 1) if line.startswith("[Event ")]
    flat = pgn_extract("-w1000", text)
    split = pgn_extract("--splitvariants", text)
    return {ours: pgn_extract(theirs, text) for ours, theirs in SAME_TEXT.items()} | {
        # A game that is cut short has no result in its tag either.
        "fmt --max-plies 8": pgn_extract("--plylimit 8", text).replace('"1-0"', '"*"'),
        "fmt --max-plies 20": pgn_extract("--plylimit 20", text).replace('"1-0"', '"*"'),
        # This variation ends in mate, which gives it a result.
        "fmt --split-variations": split.replace("*", "1-0"),
        "fmt --drop-plies 10": re.sub(
            r'(\[SetUp "1"\]\n)(\[FEN .*\n)', r"\2\1", pgn_extract("--dropply 10", text)
        ),
        "fmt --notation uci": pgn_extract("-Wlalg --nochecks", text),
        # On a line of its own, each of Black's moves has a number too.
        "fmt --layout lines": re.sub(
            r"(?<!\.)\b(\d+)\. (\S+) (?=[A-Za-h])", r"\1. \2 \1... ", flat
        ),
        # The position comes before a move's own comment.
        "fmt --fen-comments": re.sub(
            r"(\{[^/}]*\}) (\{.*?\})",
            r"\2 \1",
            pgn_extract("--fencomments --nofauxep -w9999", text),
        ),
        "fmt --query check --mark MATCH": rewritten(mark_first_check),
        "edit --drop-tag ECO": rewritten(lambda game: game.headers.pop("ECO")),
        "edit --query 'Q = 0 and q = 1' --set MaterialMatch=White": rewritten(tag_lost_queen),
        "edit --opening": rewritten(lambda game: name_opening(game, openings)),
        "fen --ep-mode=always": lines(boards(game)[-1].fen(en_passant="fen") for game in games),
        "fen --ep-mode=legal": lines(boards(game)[-1].fen() for game in games),
        "fen --at all --ep-mode=always": lines(b.fen(en_passant="fen") for b in every_board),
        "epd --at all --ep-mode=always": lines(epd(board) for board in every_board),
        "fen --at first-match --query 'comment ~ \"queen\"'": lines(
            node.board().fen() for node in nodes if "queen" in plain_comment(node)
        ),
        "fen --at first-match --query 'ply >= 10 and holds(not capture and not check, 2)'": lines(
            map(first_quiet, games)
        ),
        "export --format csv --fields uci": lines(
            ["uci"] + [" ".join(node.uci() for node in game.mainline()) for game in games]
        ),
        "export --fields White,Black,movetext": lines(
            names | {"movetext": game.board().variation_san(game.mainline_moves())}
            for names, game in zip(players, games, strict=True)
        ),
        "export --fields file,line,White,Black": lines(
            {"file": "games.pgn", "line": line} | names
            for names, line in zip(players, starts, strict=True)
        ),
        "export --per ply --fields san,polyglot_before": lines(
            {"san": node.san(), "polyglot_before": f"{zobrist_hash(node.parent.board()):016x}"}
            for node in nodes
        ),
        "export --fields tags,tree": lines(
            {"tags": dict(game.headers), "tree": tree(game.variations[0])} for game in games
        ),
    }


def epd(board: chess.Board) -> str:
    """The standard orders operations by name. Those of a new game's counters are left out."""
    text = board.epd(en_passant="fen")
    if (board.halfmove_clock, board.fullmove_number) == (0, 1):
        return text
    return f"{text} fmvn {board.fullmove_number}; hmvc {board.halfmove_clock};"


def main() -> None:
    answers = {"games": selections(), "texts": texts(), "print_no_games": PRINT_NO_GAMES}
    sections = (f'"{name}": {json.dumps(part)}' for name, part in answers.items())
    (HERE / "options.json").write_text("{" + ",\n".join(sections) + "}\n")


if __name__ == "__main__":
    main()
