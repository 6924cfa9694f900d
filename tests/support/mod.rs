//! Seeded random games, for the tests and the benchmark.

use std::fmt::Write;

use chesskit::{Color, Move, Position, Variant};
use fastrand::Rng;

/// A legal move, with the rare kinds made common.
pub fn random_move(random: &mut Rng, position: &Position) -> Option<Move> {
    let moves = position.legal_moves();
    let rare = moves
        .iter()
        .find(|played| played.is_castling() || played.is_en_passant())
        .filter(|_| random.bool());
    rare.copied().or_else(|| random.choice(moves))
}

/// Movetext of up to `plies` plies without its marker, and the position at its end. `annotate` may
/// add text after each move, given the position before it.
pub fn random_line(
    random: &mut Rng,
    start: &Position,
    plies: usize,
    annotate: &mut dyn FnMut(&mut Rng, &Position) -> String,
) -> (String, Position) {
    let (mut text, mut position, mut needs_number) = (String::new(), start.clone(), true);
    for _ in 0..plies {
        let Some(played) = random_move(random, &position) else {
            break;
        };
        match position.turn() {
            Color::White => write!(text, "{}. ", position.fullmove_number()).unwrap(),
            Color::Black if needs_number => {
                write!(text, "{}... ", position.fullmove_number()).unwrap()
            }
            Color::Black => {}
        }
        let annotation = annotate(random, &position);
        write!(text, "{} {annotation}", position.san(played).unwrap()).unwrap();
        needs_number = !annotation.is_empty();
        position.play(played).unwrap();
    }
    (text, position)
}

/// A game with its tags, as `random_line` makes it.
pub fn random_game(
    random: &mut Rng,
    plies: usize,
    annotate: &mut dyn FnMut(&mut Rng, &Position) -> String,
) -> String {
    random_game_of(Variant::Standard, random, plies, annotate)
}

/// As `random_game`, with a Variant tag unless it is standard chess.
pub fn random_game_of(
    variant: Variant,
    random: &mut Rng,
    plies: usize,
    annotate: &mut dyn FnMut(&mut Rng, &Position) -> String,
) -> String {
    let (moves, end) = random_line(random, &Position::initial(variant), plies, annotate);
    let result = match end.outcome() {
        Some(outcome) => outcome.to_string(),
        None => ["1-0", "0-1", "1/2-1/2"][random.usize(..3)].to_owned(),
    };
    let rules = match variant {
        Variant::Standard => String::new(),
        _ => format!("[Variant \"{}\"]\n", variant.title()),
    };
    let (white, black, elo) = (random.u16(..500), random.u16(..500), random.u16(1000..2800));
    format!(
        "[Event \"Generated\"]\n[Site \"?\"]\n[Date \"2020.01.{:02}\"]\n[Round \"-\"]\n[White \"Player {white}\"]\n\
         [Black \"Player {black}\"]\n[Result \"{result}\"]\n{rules}[WhiteElo \"{elo}\"]\n\n\
         {moves}{result}\n\n",
        random.u8(1..32)
    )
}
