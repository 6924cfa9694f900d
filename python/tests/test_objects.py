"""`Position`, `Move` and `Game`. The rules themselves are tested in Rust."""

import copy
import pickle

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


def test_variants() -> None:
    house = after("e4 d5 exd5 Nf6", variant="crazyhouse")
    assert (house.variant(), house.pocket("white", "pawn")) == ("crazyhouse", 1)
    assert house.parse_move("P@e4").is_drop()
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
