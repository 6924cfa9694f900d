"""`Position`, `Move` and `Game`. The rules themselves are tested in Rust."""

import copy
import pickle
from xml.etree import ElementTree

import pytest

import chesskit
from chesskit import Game, Node, Position
from support import FIXTURES, NORMAL, PUSHED, START

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def after(moves: str, **options: object) -> Position:
    position = Position(**options)
    for move in moves.split():
        position.play(move)
    return position


def test_a_position_says_what_it_holds() -> None:
    position = after("e4")
    assert (str(position), position.to_fen("always")) == (NORMAL, PUSHED)
    assert position.turn() == "black"
    assert (position.piece_at("e4"), position.piece_at("e2")) == (("white", "pawn"), None)
    assert (position.en_passant_square(), position.en_passant_square("always")) == (None, "e3")
    assert (position.halfmove_clock(), position.fullmove_number()) == (0, 1)
    assert position.polyglot_key() == 0x823C9B50FD114196
    moved = after("h4 a5 Rh2")
    assert not moved.has_castling_right("white", "king")
    assert moved.castling_rook("white", "queen") == "a1"
    mate = after("f3 e5 g4 Qh4")
    assert (mate.is_check(), mate.ending(), mate.outcome()) == (True, "checkmate", "0-1")


def test_published_move_counts() -> None:
    assert len(Position(KIWIPETE).legal_moves()) == 48
    assert Position(KIWIPETE).perft(3) == 97_862
    assert Position("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1").perft(5) == 674_624


def test_a_move_is_an_object_or_its_text() -> None:
    position = Position(KIWIPETE)
    move = position.parse_move("O-O")
    assert move in set(position.legal_moves())
    assert (str(move), position.uci("O-O"), position.san(move)) == ("e1g1", "e1g1", "O-O")
    assert (move.role(), move.origin(), move.destination()) == ("king", "e1", "g1")
    assert (move.is_castling(), move.castling_side(), move.promotion()) == (True, "king", None)
    assert after("e4 a6 e5 d5").parse_move("exd6").is_en_passant()
    assert position.parse_move("--").is_null()
    assert Position("8/P6k/8/8/8/8/8/K7 w - - 0 1").parse_move("a7a8n").promotion() == "knight"


def test_an_illegal_move_says_why_and_changes_nothing() -> None:
    position = Position()
    with pytest.raises(ValueError, match="blocked by the white pawn on e2"):
        position.play("Bc4")
    with pytest.raises(ValueError, match="not legal"):
        position.play(Position(KIWIPETE).parse_move("O-O"))
    with pytest.raises(TypeError, match="not int"):
        position.play(4)
    assert str(position) == START
    with pytest.raises(ValueError, match="king"):
        Position("8/8/8/8/8/8/8/8 w - - 0 1")


def test_repetition_ignores_the_counters() -> None:
    again = after("Nf3 Nf6 Ng1 Ng8")
    assert again != Position()
    assert len({again.repetition_key(), Position().repetition_key()}) == 1


def test_attackers_pins_and_pieces() -> None:
    """The answers are python-chess's."""
    kiwipete = Position(KIWIPETE)
    assert kiwipete.attackers("black", "d5") == ["b6", "e6", "f6"]
    assert kiwipete.attacks("h1") == ["e1", "f1", "g1", "h2"]
    assert kiwipete.pieces("white", "knight") == ["c3", "e5"]
    assert (kiwipete.pieces(role="queen"), kiwipete.king("black")) == (["f3", "e7"], "e8")
    assert (len(kiwipete.pieces()), len(kiwipete.pieces("black"))) == (32, 16)
    pins = Position("4r2k/8/8/b7/7q/8/3NBP2/r2QK3 w - - 0 1")
    assert (pins.pinned("white"), pins.pinner("d2")) == (["d1", "d2", "e2", "f2"], "a5")
    assert (pins.is_legal("Nf3"), pins.is_legal("Qxa1")) == (False, True)
    assert Position("4k3/8/8/1B6/8/8/8/4RK2 b - - 0 1").checkers() == ["e1", "b5"]


def test_moves_capture_and_check() -> None:
    """The answers are python-chess's."""
    position = Position("5k2/1P6/8/3pP3/8/8/8/4K2R w K d6 0 2")
    moves = position.legal_moves()
    assert [str(move) for move in moves if move.is_capture()] == ["e5d6"]
    assert [str(move) for move in moves if position.is_capture(move)] == ["e5d6"]
    checks = sorted(str(move) for move in moves if position.gives_check(move))
    assert checks == ["b7b8q", "b7b8r", "e1g1", "h1f1", "h1h8"]
    assert after("f3 e5 g4 Qh4").is_checkmate()
    assert Position("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1").is_stalemate()


def test_moves_are_taken_back() -> None:
    position = after("e4 d5 exd5")
    assert [str(move) for move in position.moves()] == ["e2e4", "d7d5", "e4d5"]
    assert [position.undo().is_capture() for _ in range(3)] == [True, False, False]
    assert position == Position()
    with pytest.raises(ValueError, match="no move"):
        position.undo()


def test_the_draws_that_need_no_claim_end_a_game() -> None:
    assert Position("4k3/8/8/8/8/8/8/4K3 w - - 0 60").outcome() == "1/2-1/2"
    outcomes = [Position(f"4k3/8/8/8/8/8/8/R3K3 w - - {n} 99").outcome() for n in (149, 150)]
    assert outcomes == [None, "1/2-1/2"]
    third = Game("Nf3 Nf6 Ng1 Ng8 " * 2 + "*").end()
    assert (third.repetitions(), third.ending(), third.outcome()) == (3, "repetition", None)
    assert after("Nf3 Nf6 Ng1 Ng8 " * 4).outcome() == "1/2-1/2"


def test_a_notebook_gets_a_picture() -> None:
    image = ElementTree.fromstring(after("e4")._repr_svg_())
    assert "white pawn on e4" in image.itertext()
    assert len(image.findall(".//*[@class='last-move']")) == 2
    assert after("e4").to_svg("black") != after("e4").to_svg()


def test_variants() -> None:
    house = after("e4 d5 exd5 Nf6", variant="crazyhouse")
    assert (house.variant(), house.pocket("white", "pawn")) == ("crazyhouse", 1)
    drop = house.parse_move("P@e4")
    assert (drop.is_drop(), drop.origin(), drop.destination()) == (True, None, "e4")
    checks = after("e4 d5 Bb5", variant="three-check")
    assert (checks.checks_given("white"), checks.checks_given("black")) == (1, 0)
    assert Game(house).tag("Variant") == "Crazyhouse"
    assert Position(chess960=True).is_chess960()
    assert Position(KIWIPETE, chess960=True).uci("O-O") == "e1h1"


@pytest.mark.parametrize(
    "position",
    [Position(PUSHED), Position(KIWIPETE, chess960=True), after("e4 d5 exd5", variant="atomic")],
    ids=repr,
)
def test_a_position_survives_copying(position: Position) -> None:
    copies = [position.copy(), copy.deepcopy(position), pickle.loads(pickle.dumps(position))]
    assert [*copies, eval(repr(position))] == [position] * 4
    copies[0].play(position.legal_moves()[0])
    assert copies[0] != position


def test_a_game_is_walked() -> None:
    game = Game('[White "Alpha"]\n\n{Start} 1. e4! {Best} e5 (1... c5) 2. Nf3 1-0')
    first, second, third = game.main_nodes()
    assert (game.tags(), game.tag("Black"), game.outcome()) == ([("White", "Alpha")], None, "1-0")
    assert [game.san(node) for node in game.next_moves(first)] == ["e5", "c5"]
    assert (game.parent(second), game.parent(first), game.last_node()) == (first, Node.START, third)
    assert (str(game.played(third)), game.played(Node.START)) == ("g1f3", None)
    assert (game.comments_before(first), game.comments(first)) == (["Start"], ["Best"])
    assert game.nags(first) == [1]
    assert (str(game.start()), str(game.position(first))) == (START, NORMAL)
    assert game.end() == after("e4 e5 Nf3")
    assert [game.san(node) for node in game.main_nodes()] == ["e4", "e5", "Nf3"]


def test_a_node_has_a_clock_and_an_evaluation() -> None:
    game = Game("1. e4 {[%clk 0:02:58.5] [%eval 0.3]} (1. d4 {[%eval #-3]}) e5 {-0.20/13 0.4s} *")
    e4, d4 = game.next_moves(Node.START)
    assert (game.clock(e4), game.clock(d4)) == (178.5, None)
    scores = [game.evaluation(node) for node in (Node.START, e4, d4, game.last_node())]
    assert scores == [None, ("cp", 30), ("mate", -3), ("cp", 20)]


@pytest.mark.parametrize(
    "method",
    [
        *("san", "played", "parent", "next_moves", "position", "comments", "comments_before"),
        *("nags", "clock", "evaluation", "remove_move", "promote_variation", "clear_comments"),
    ],
)
def test_a_node_of_another_game_or_of_a_removed_move_is_refused(method: str) -> None:
    game = Game("1. e4 e5 2. Nf3 *")
    removed = game.last_node()
    game.remove_move(removed)
    for node in (Game("1. e4 e5 *").last_node(), removed):
        with pytest.raises(ValueError, match="removed, or is of another game"):
            getattr(game, method)(node)
    assert movetext(game) == "1. e4 e5 *"


def movetext(game: Game) -> str:
    return game.to_pgn(strip=["all-tags"], width=0).strip()


def test_a_game_is_edited() -> None:
    game = Game()
    first = game.add_move(Node.START, "e4")
    open_game = game.add_moves(first, "e5 Nf3")
    sicilian = game.add_move(first, game.position(first).parse_move("c5"))
    game.add_nag(sicilian, 5)
    game.add_comment(sicilian, "Sharp")
    game.add_comment_before(first, "Ours")
    assert movetext(game) == "{ Ours } 1. e4 e5 (1... c5 $5 { Sharp }) 2. Nf3 *"
    game.promote_variation(sicilian)
    game.remove_nag(sicilian, 5)
    game.clear_comments(sicilian)
    assert movetext(game) == "{ Ours } 1. e4 c5 (1... e5 2. Nf3) *"
    game.promote_to_main_line(open_game)
    game.remove_move(sicilian)
    game.set_outcome("1/2-1/2")
    assert movetext(game) == "{ Ours } 1. e4 e5 2. Nf3 1/2-1/2"
    assert "Sg1-f3" in game.to_pgn(notation="lan", language="de")

    game.set_tag("Whte", 'Al "the" Pha')
    assert game.rename_tag("Whte", "White")
    assert '[White "Al \\"the\\" Pha"]' in str(game)
    assert game.remove_tag("White") == 'Al "the" Pha'


def test_a_refused_edit_changes_nothing() -> None:
    game = Game("1. e4 e5 *")
    before = copy.deepcopy(game)
    with pytest.raises(ValueError, match="Ke3"):
        game.add_moves(game.last_node(), "Nf3 Nc6 Ke3")
    with pytest.raises(ValueError, match="White"):
        game.set_tag("White", "two\nlines")
    with pytest.raises(ValueError, match="another game"):
        Game().position(game.last_node())
    assert game == before
    with pytest.raises(ValueError, match="more than one game"):
        Game("1. e4 *\n\n1. d4 *")


def test_games_are_read_from_a_source_and_pickled() -> None:
    games = list(chesskit.read_games(FIXTURES / "games.pgn"))
    assert len(games) == 3
    assert [str(game) for game in pickle.loads(pickle.dumps(games))] == [str(it) for it in games]
    [selected] = chesskit.read_games(b"1. e4 *\n\n1. d4 *", query="P[d4]")
    assert movetext(selected) == "1. d4 *"
