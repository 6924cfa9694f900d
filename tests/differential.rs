//! Random games and positions, against cozy-chess as an independent implementation of the rules.

#[allow(dead_code, reason = "shared with other test binaries")]
mod support;

use std::collections::BTreeSet;

use chesskit::{CastlingStyle, EnPassantMode, Ending, Epd, Games, Position, Validator};
use cozy_chess::{Board, Piece, util};
use fastrand::Rng;

fn oracle_moves(board: &Board) -> Vec<cozy_chess::Move> {
    let mut moves = Vec::new();
    board.generate_moves(|some| {
        moves.extend(some);
        false
    });
    moves
}

/// The oracle stops the halfmove clock at 100, and names the en-passant square after every double
/// push.
fn assert_same(position: &Position, board: &Board) {
    let ours = position.to_fen(EnPassantMode::Always, CastlingStyle::Shredder);
    let capped = position.halfmove_clock().min(100).to_string();
    let mut fields: Vec<&str> = ours.split(' ').collect();
    fields[4] = &capped;
    assert_eq!(fields.join(" "), format!("{board:#}"));

    let ours: BTreeSet<String> = position
        .legal_moves()
        .into_iter()
        .map(|played| position.san(played).unwrap())
        .collect();
    let theirs: BTreeSet<String> = oracle_moves(board)
        .into_iter()
        .map(|played| util::display_san_move(board, played).to_string())
        .collect();
    assert_eq!(ours, theirs, "{position}");
    assert_eq!(position.is_check(), !board.checkers().is_empty());
    assert_eq!(
        position.ending() == Some(Ending::Checkmate),
        theirs.is_empty() && !board.checkers().is_empty()
    );
}

fn assert_round_trips(position: &Position) {
    let fen = |position: &Position| position.to_fen(EnPassantMode::Always, CastlingStyle::Shredder);
    for style in [CastlingStyle::XFen, CastlingStyle::Shredder] {
        assert_eq!(
            fen(
                &Position::from_chess960_fen(&position.to_fen(EnPassantMode::Always, style))
                    .unwrap()
            ),
            fen(position)
        );
    }
    let line = Epd::new(position.clone()).to_line(EnPassantMode::Always);
    assert_eq!(
        fen(&line.parse::<Epd>().unwrap().position),
        fen(position),
        "{line}"
    );
    for played in position.legal_moves() {
        assert_eq!(
            position.parse_move(&position.san(played).unwrap()),
            Ok(played)
        );
        assert_eq!(
            position.parse_move(&position.uci(played).unwrap()),
            Ok(played)
        );
    }
}

fn play_random_game(random: &mut Rng, mut board: Board, fen: &str) {
    let mut position: Position = fen.parse().unwrap();
    let mut pgn = format!("[SetUp \"1\"]\n[FEN \"{fen}\"]\n\n");
    for _ in 0..160 {
        assert_same(&position, &board);
        assert_round_trips(&position);
        let Some(played) = support::random_move(random, &position) else {
            break;
        };
        let theirs = util::parse_san_move(&board, &position.san(played).unwrap()).unwrap();
        pgn += &format!("{} ", util::display_san_move(&board, theirs));
        board.play(theirs);
        position.play(played).unwrap();
    }
    // What the oracle wrote is standard, and the replay loop's short cuts reach the same end.
    pgn += "*\n";
    Validator::new()
        .validate(pgn.as_bytes(), |diagnostic| panic!("{diagnostic} in {pgn}"))
        .unwrap();
    assert_same(
        Games::new(pgn.as_bytes()).next().unwrap().unwrap().end(),
        &board,
    );
}

#[test]
fn random_games_agree_move_for_move() {
    let mut random = Rng::with_seed(1);
    for _ in 0..40 {
        play_random_game(&mut random, Board::default(), &Board::default().to_string());
    }
}

#[test]
fn random_chess960_games_agree_move_for_move() {
    let mut random = Rng::with_seed(2);
    for _ in 0..60 {
        let board = Board::double_chess960_startpos(random.u32(..960), random.u32(..960));
        play_random_game(&mut random, board.clone(), &format!("{board:#}"));
    }
}

/// The lexer and the resolver each have a short path. It must accept exactly the moves that the
/// oracle has.
#[test]
fn a_game_accepts_a_plain_move_exactly_if_it_is_legal() {
    let mut random = Rng::with_seed(3);
    for plies in 0..120 {
        let (moves, end) =
            support::random_line(&mut random, &Position::default(), plies, &mut |_, _| {
                String::new()
            });
        let board = Board::from_fen(
            &end.to_fen(EnPassantMode::Always, CastlingStyle::XFen),
            false,
        )
        .unwrap();
        let legal = oracle_moves(&board);
        for (letter, piece) in [
            ("N", Piece::Knight),
            ("B", Piece::Bishop),
            ("R", Piece::Rook),
            ("Q", Piece::Queen),
            ("K", Piece::King),
        ] {
            for to in cozy_chess::Square::ALL
                .into_iter()
                .skip(plies % 4)
                .step_by(4)
            {
                let is_step = |played: &&cozy_chess::Move| {
                    played.to == to && board.color_on(to) != Some(board.side_to_move())
                };
                let ways = legal
                    .iter()
                    .filter(is_step)
                    .filter(|played| board.piece_on(played.from) == Some(piece))
                    .count();
                let capture = if random.bool() { "x" } else { "" };
                let pgn = format!("{moves}{letter}{capture}{to} {{{}}} *", " ".repeat(60));
                assert_eq!(
                    Games::new(pgn.as_bytes()).next().unwrap().is_ok(),
                    ways == 1,
                    "{pgn}"
                );
            }
        }
    }
}

/// Black has just been able to push a pawn past White's, among sliders that often pin the capturer.
fn before_a_double_push(random: &mut Rng) -> (String, String) {
    let mut squares = ['1'; 64];
    let file = random.usize(..8);
    squares[48 + file] = 'p';
    for beside in [file.wrapping_sub(1), file + 1]
        .into_iter()
        .filter(|&beside| beside < 8 && random.u8(..4) > 0)
    {
        squares[32 + beside] = 'P';
    }
    for piece in ['K', 'k', 'r', 'b', 'q'] {
        let is_free =
            |square: &usize| squares[*square] == '1' && ![40 + file, 32 + file].contains(square);
        let square = std::iter::repeat_with(|| {
            if random.u8(..3) == 0 {
                random.usize(32..40)
            } else {
                random.usize(..64)
            }
        })
        .find(is_free)
        .unwrap();
        squares[square] = piece;
    }
    let mut board = squares
        .chunks(8)
        .rev()
        .map(|rank| rank.iter().collect::<String>())
        .collect::<Vec<_>>()
        .join("/");
    for gap in (2..=8).rev() {
        board = board.replace(&"1".repeat(gap), &gap.to_string());
    }
    (
        format!("{board} b - - 0 1"),
        format!("{}5", char::from(b'a' + file as u8)),
    )
}

#[test]
fn the_conventions_part_where_the_capture_is_pinned() {
    let (mut random, mut pinned) = (Rng::with_seed(4), 0);
    for _ in 0..12_000 {
        let (fen, push) = before_a_double_push(&mut random);
        let (Ok(mut board), Ok(mut position)) =
            (Board::from_fen(&fen, false), fen.parse::<Position>())
        else {
            continue;
        };
        let Ok(double_push) = util::parse_san_move(&board, &push) else {
            continue;
        };
        board.play(double_push);
        position.play(position.parse_move(&push).unwrap()).unwrap();
        assert_same(&position, &board);

        let passed: cozy_chess::Square = push.replace('5', "6").parse().unwrap();
        let capturers = cozy_chess::get_pawn_attacks(passed, cozy_chess::Color::Black)
            & board.colored_pieces(cozy_chess::Color::White, Piece::Pawn);
        let is_legal = oracle_moves(&board)
            .iter()
            .any(|played| played.to == passed && capturers.has(played.from));
        let field = |mode| {
            position
                .en_passant_square(mode)
                .map(|square| square.to_string())
        };
        assert_eq!(field(EnPassantMode::Always), Some(passed.to_string()));
        assert_eq!(
            field(EnPassantMode::Capturable).is_some(),
            !capturers.is_empty(),
            "{position:?}"
        );
        assert_eq!(
            field(EnPassantMode::Legal).is_some(),
            is_legal,
            "{position:?}"
        );
        pinned += usize::from(!capturers.is_empty() && !is_legal);
    }
    assert!(
        pinned > 100,
        "only {pinned} positions tell capturable from legal"
    );
}
