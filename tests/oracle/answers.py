"""Writes the expected values in this folder, with python-chess and without chesskit.

The tests only read them. Run this again after a change to a recipe or a fixture.
"""

import json
import random
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import chess
import chess.pgn
from chess.pgn import Game

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
FIXTURES = ROOT / "fixtures"


def read_games(path: Path) -> list[Game]:
    with path.open(encoding="utf-8") as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def game_of(moves: str) -> Game:
    board = chess.Board()
    for san in moves.split():
        if not san.endswith("."):
            board.push_san(san)
    return Game.from_board(board)


def pgn(games: Iterable[Game], annotated: bool = True) -> str:
    def export(game: Game) -> str:
        exporter = chess.pgn.StringExporter(comments=annotated, variations=annotated)
        return game.accept(exporter) + "\n\n"

    return "".join(map(export, games))


def ending(board: chess.Board) -> str | None:
    endings = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "insufficient-material": board.is_insufficient_material(),
        "repetition": board.is_repetition(3),
        "fifty-moves": board.is_fifty_moves(),
    }
    return next((name for name, holds in endings.items() if holds), None)


def random_game(dice: random.Random, most_plies: int) -> Game:
    board = chess.Board()
    while board.ply() < most_plies and not ending(board):
        moves = list(board.legal_moves)
        # Left to chance, there would be next to no captures en passant.
        pawn_moves = [m for m in moves if board.piece_type_at(m.from_square) == chess.PAWN]
        board.push(dice.choice(pawn_moves if pawn_moves and dice.random() < 0.5 else moves))
    game = Game.from_board(board)
    if game.headers["Result"] == "*":
        game.headers["Result"] = dice.choice(["1-0", "0-1", "1/2-1/2", "*"])
    game.headers["Date"] = f"{dice.randint(2018, 2021)}.{dice.randint(1, 12):02}.15"
    for tag in ("WhiteElo", "BlackElo"):
        game.headers[tag] = str(dice.randint(900, 2900)) if dice.random() < 0.8 else "-"
    if dice.random() < 0.7:
        game.headers["ECO"] = dice.choice(["A00", "A00", "B01", "C20"])
    return game


def sample() -> list[Game]:
    """Short games, one with a pawn pinned against en passant, and two for each of the endings."""
    dice = random.Random(1)
    games = [random_game(dice, dice.randint(2, 90)) for _ in range(20)]
    pinned = game_of("e4 e5 f4 exf4 e5 Qe7 d4 d5")
    pinned.headers.update(Date="2020.02.15", WhiteElo="-", BlackElo="-")
    games.append(pinned)
    seen: Counter[str | None] = Counter()
    while len(seen) < 5 or min(seen.values()) < 2:
        game = random_game(dice, 1000)
        name = ending(game.end().board())
        seen[name] += 1
        if seen[name] <= 2:
            games.append(game)
    return games


def distribution(values: list[int], size: int, last: int) -> dict[str, object]:
    return {
        "count": len(values),
        "min": min(values),
        "mean": round(sum(values) / len(values), 1),
        "max": max(values),
        "bucket_size": size,
        "buckets": Counter(min(value // size * size, last) for value in values),
    }


def table_of_openings() -> dict[str, str]:
    lines = (ROOT / "src/openings/lichess.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if "\t1. " in line)
    return {game_of(moves).end().board().epd(): f"{eco} {name}" for eco, name, moves in rows}


def opening(game: Game, table: dict[str, str]) -> str:
    positions = [node.board().epd() for node in list(game.mainline())[:40]]
    return [table[position] for position in positions if position in table][-1]


def name_opening(game: Game, table: dict[str, str]) -> None:
    game.headers["ECO"], game.headers["Opening"] = opening(game, table).split(" ", 1)


def stats(games: list[Game]) -> dict[str, object]:
    en_passant: Counter[str] = Counter()
    promotions: Counter[str] = Counter()
    for game in games:
        board = game.board()
        for move in game.mainline_moves():
            en_passant["played"] += board.is_en_passant(move)
            board.push(move)
            en_passant["double_pushes"] += board.ep_square is not None
            en_passant["capturable"] += board.has_pseudo_legal_en_passant()
            en_passant["legal"] += board.has_legal_en_passant()
            if move.promotion:
                promotions[chess.piece_name(move.promotion)] += 1
    lengths = [game.end().ply() for game in games]
    ratings = [game.headers[tag] for game in games for tag in ("WhiteElo", "BlackElo")]
    dates = sorted(game.headers["Date"] for game in games)
    table = table_of_openings()
    openings = Counter(game.headers.get("ECO") or opening(game, table) for game in games)
    commonest = sorted(openings.items(), key=lambda item: (-item[1], item[0]))[:10]
    return {
        "records": len(games),
        "games": len(games),
        "positions": 0,
        "invalid": 0,
        "variants": {"standard": len(games)},
        "plies": sum(lengths),
        "results": Counter(game.headers["Result"] for game in games),
        "lengths": distribution(lengths, 20, 200),
        "ratings": distribution([int(elo) for elo in ratings if elo != "-"], 200, 3400),
        "dates": {"first": dates[0], "last": dates[-1], "years": Counter(d[:4] for d in dates)},
        "openings": [{"name": name, "games": count} for name, count in commonest],
        "endings": Counter(filter(None, (ending(game.end().board()) for game in games))),
        "promotions": promotions,
        "en_passant": en_passant,
    }


def board_after(game: Game, plies: int) -> chess.Board:
    return list(game.mainline())[plies - 1].board()


def training_rows(games: list[Game]) -> str:
    rows = (
        {
            "record": record,
            "fen_before": node.parent.board().fen(),
            "uci": node.uci(),
            "clock": node.clock(),
            "cp_after": node.eval(),
            "Result": game.headers["Result"],
        }
        for record, game in enumerate(games, 1)
        for node in game.mainline()
    )
    return "\n".join(json.dumps(row, separators=(",", ":")) for row in rows)


def mended_incoming() -> str:
    """With full names and results. Its first game is a poorer copy of Réti's in `games.pgn`."""
    text = (FIXTURES / "incoming.pgn").read_text(encoding="utf-8")
    for row in (FIXTURES / "names.tsv").read_text(encoding="utf-8").splitlines():
        old, new = row.split("\t")
        text = text.replace(f'"{old}"', f'"{new}"')
    copy = read_games(FIXTURES / "incoming.pgn")[0]
    assert list(copy.mainline_moves()) == list(
        read_games(FIXTURES / "games.pgn")[1].mainline_moves()
    )
    return text.replace("*", copy.end().board().result())


def curating() -> list[dict[str, str]]:
    """What each file holds after the steps of that page. An edit keeps a game's own text."""
    table = table_of_openings()
    incoming = read_games(FIXTURES / "incoming.pgn")
    texts = []
    for game, text in zip(incoming, mended_incoming().split("[Event ")[1:], strict=True):
        name_opening(game, table)
        tags = "".join(f'[{tag} "{game.headers[tag]}"]\n' for tag in ("ECO", "Opening"))
        texts.append("[Event " + text.replace("]\n\n", f"]\n{tags}\n") + "\n")
    games = read_games(FIXTURES / "games.pgn")
    files = {f"openings/{game.headers['ECO']}.pgn": pgn([game]) for game in games}
    files[f"openings/{incoming[1].headers['ECO']}.pgn"] = texts[1]
    files["incoming.pgn"] = "".join(texts)
    # Réti's game gains the one tag that only its copy has, and the new game is the oldest.
    games[1].headers["Opening"] = incoming[0].headers["Opening"]
    files["all.pgn"] = texts[1] + pgn(games)
    return [{"file": name, "text": text} for name, text in files.items()]


def recipes() -> list[dict[str, str]]:
    """For a part of each command, what it prints or what a file then holds."""
    games = read_games(FIXTURES / "games.pgn")
    french = game_of("e4 e6 d4 d5").end().board()
    without_commands = read_games(FIXTURES / "clocks.pgn")
    for node in without_commands[0].mainline():
        node.set_clock(None)
        node.set_eval(None)
    german = game_of("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O")
    german.headers["Result"] = "1/2-1/2"
    fens = (FIXTURES / "positions.fen").read_text().splitlines()
    incoming = mended_incoming()
    new_game = read_games(FIXTURES / "incoming.pgn")[1]
    new_text = incoming[incoming.rindex("[Event ") :]
    with_plies = [(game.end().ply(), pgn([game])) for game in games]
    with_plies.append((new_game.end().ply(), new_text + "\n"))

    printed = {
        "--not-in games.pgn incoming.pgn": new_text,
        "--limit 10 all.pgn": "".join(text for _, text in sorted(with_plies, reverse=True)),
        "chesskit fen games.pgn": "\n".join(game.end().board().fen() for game in games),
        "--strip comments,nags,variations games.pgn": pgn(games, annotated=False),
        "--strip commands clocks.pgn": pgn(without_commands),
        "fmt < german.pgn": pgn([german]),
        "--where 'Date>=1900' games.pgn": pgn(
            game for game in games if game.headers["White"].startswith("Réti")
        ),
        "--where ending=checkmate games.pgn": pgn(
            game for game in games if game.end().ply() <= 40 and game.end().board().is_checkmate()
        ),
        "'e4 e6 d4 d5')\" games.pgn": pgn(
            game for game in games if any(n.board().epd() == french.epd() for n in game.mainline())
        ),
        "--fields uci games.pgn": "uci\n"
        + "\n".join(" ".join(node.uci() for node in game.mainline()) for game in games),
    }
    files = {
        "incoming.pgn": incoming,
        "all.pgn": pgn(games) + new_text,
        "book.epd": "\n".join(board_after(game, 8).epd() for game in games),
        "positions.fen": "\n".join(f if f[0] == "#" else chess.Board(f).fen() for f in fens),
        "merged.pgn.zst": pgn(games),
        "broken.pgn": (FIXTURES / "late-capture.pgn").read_text(),
        "parts/000001.pgn": pgn(games),
        "rows.jsonl.zst": training_rows(games),
    } | {f"openings/{game.headers['ECO']}.pgn": pgn([game]) for game in games}
    return [{"command_end": end, "text": text} for end, text in printed.items()] + [
        {"file": name, "text": text} for name, text in files.items()
    ]


def main() -> None:
    games = sample()
    (HERE / "sample.pgn").write_text(pgn(games), encoding="utf-8")
    pages = {"stats": stats(games), "recipes": recipes(), "curating": curating()}
    for name, answers in pages.items():
        (HERE / f"{name}.json").write_text(json.dumps(answers, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
