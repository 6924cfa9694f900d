//! What an engine is asked about a position, and what it answers.

use std::fmt::{self, Write};

use crate::{
    CastlingStyle, Color, EnPassantMode, Evaluation, History, Move, Position, Variant, write,
};

/// Higher scores would be read back as codes for mates.
const MAX_CENTIPAWNS: i64 = 32_000;

/// The rules that an engine has to be set to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Rules {
    pub(super) variant: Variant,
    pub(super) is_chess960: bool,
}

impl Rules {
    pub(super) fn of(position: &Position) -> Rules {
        Rules {
            variant: position.variant(),
            is_chess960: position.is_chess960(),
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = if self.is_chess960 { "960" } else { "" };
        write!(formatter, "{}{suffix}", self.variant.name())
    }
}

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// The best line.
    Best,
    /// The two best lines, with more effort, to tell whether only one move is good.
    TwoBest,
}

/// One search. All its text is written from the board, so no text of a game reaches an engine.
#[derive(Clone, Debug)]
pub(super) struct Search {
    pub(super) position: Position,
    pub(super) goal: Goal,
    /// What follows `position fen`: a FEN, and the moves that lead from it to `position`.
    pub(super) setup: String,
}

impl Search {
    /// Only the moves since the last capture or pawn move can bear on a repetition. So the search
    /// starts there, and is the same for all games that share those.
    pub(super) fn new(history: &History, goal: Goal) -> Search {
        let mut earlier = history.clone();
        let mut moves = Vec::new();
        loop {
            let position = earlier.position();
            let is_fresh = position.halfmove_clock() == 0 && position.can_make_progress();
            // Engines take no null moves.
            let last = earlier.moves_backwards().next();
            match last.filter(|last| !is_fresh && !last.is_null()) {
                Some(last) => {
                    earlier.undo();
                    moves.push(uci(earlier.position(), last));
                }
                None => break,
            }
        }
        let mut setup = fen_for_engine(earlier.position());
        if !moves.is_empty() {
            moves.reverse();
            setup += " moves ";
            setup += &moves.join(" ");
        }
        let position = history.position().clone();
        Search {
            position,
            goal,
            setup,
        }
    }

    /// The text that tells this search from all others, in the cache too.
    pub(super) fn key(&self) -> String {
        let lines = match self.goal {
            Goal::Best => 1,
            Goal::TwoBest => 2,
        };
        format!("{} {lines} {}", Rules::of(&self.position), self.setup)
    }
}

/// The number of the move is the lowest that fits the clock, since it has no bearing on the score.
fn fen_for_engine(position: &Position) -> String {
    let castling = match position.is_chess960() {
        true => CastlingStyle::Shredder,
        false => CastlingStyle::XFen,
    };
    let fen = position.to_fen(EnPassantMode::Legal, castling);
    let (start, _) = fen.rsplit_once(' ').unwrap_or_default();
    format!("{start} {}", position.halfmove_clock().div_ceil(2) + 1)
}

fn uci(position: &Position, played: Move) -> String {
    write::to_string(|text| write::san::uci(text, position, played))
}

/// The legal move that an engine means by `text`.
pub(super) fn read_move(position: &Position, text: &str) -> Option<Move> {
    let played = position.parse_move(text).ok();
    played.filter(|played| !played.is_null())
}

/// A line that an engine expects, with its score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    /// From the side of the player to move, as in UCI.
    pub(super) score: Evaluation,
    pub(super) depth: u32,
    /// In UCI, with spaces between them.
    pub(super) moves: String,
}

impl Line {
    /// The moves from `start` on, as far as they are legal.
    pub(super) fn moves(&self, start: &Position) -> impl Iterator<Item = Move> {
        let mut position = start.clone();
        self.moves.split(' ').map_while(move |text| {
            let played = read_move(&position, text)?;
            position.apply(played);
            Some(played)
        })
    }
}

/// Reads a score as UCI has it: `cp 31` or `mate -2`.
pub(super) fn read_score(unit: &str, count: &str) -> Option<Evaluation> {
    let count = i64::from(count.parse::<i32>().ok()?);
    match unit {
        "cp" => Some(Evaluation::Centipawns(
            count.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS),
        )),
        "mate" => Some(Evaluation::MateIn(count)),
        _ => None,
    }
}

/// Turns White's score into that of `side`, or back.
pub(super) fn for_side(side: Color, score: Evaluation) -> Evaluation {
    match (side, score) {
        (Color::White, _) => score,
        (Color::Black, Evaluation::Centipawns(count)) => Evaluation::Centipawns(-count),
        (Color::Black, Evaluation::MateIn(moves)) => Evaluation::MateIn(-moves),
    }
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Answer {
    /// It starts with the move that the engine chose.
    pub(super) best: Line,
    /// The best line that starts with another move, if that was asked for and there is one.
    pub(super) second: Option<Line>,
}

impl Answer {
    /// As the cache has it: `cp 31 depth 18 pv e2e4 e7e5`, and after a comma the second line.
    pub(super) fn to_text(&self) -> String {
        let mut text = String::new();
        for line in [&self.best].into_iter().chain(&self.second) {
            let (unit, count) = match line.score {
                Evaluation::Centipawns(count) => ("cp", count),
                Evaluation::MateIn(moves) => ("mate", moves),
            };
            let comma = if text.is_empty() { "" } else { ", " };
            let Line { depth, moves, .. } = line;
            // Writing to a string cannot fail.
            let _ = write!(text, "{comma}{unit} {count} depth {depth} pv {moves}");
        }
        text
    }

    pub(super) fn from_text(text: &str) -> Option<Answer> {
        let mut lines = text.split(", ").map(|line| {
            let words = Vec::from_iter(line.splitn(6, ' '));
            let [unit, count, "depth", depth, "pv", moves] = words[..] else {
                return None;
            };
            Some(Line {
                score: read_score(unit, count)?,
                depth: depth.parse().ok()?,
                moves: moves.to_owned(),
            })
        });
        Some(Answer {
            best: lines.next()??,
            second: lines.next().flatten(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;

    fn key(pgn: &str) -> String {
        let game: Game = pgn.parse().unwrap();
        Search::new(&game.history(game.last_node()).unwrap(), Goal::Best).key()
    }

    #[test]
    fn a_search_starts_after_the_last_capture_or_pawn_move() {
        assert_eq!(
            key("1. e4 e5 2. Nf3 Nc6 *"),
            "standard 1 rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 1 moves g1f3 b8c6"
        );
        assert_eq!(key("1. e4 e5 2. d4 *"), key("1. d3 e6 2. e4 e5 3. d4 *"));
        assert_ne!(key("1. Nf3 d5 2. Nc3 *"), key("1. Nc3 d5 2. Nf3 *"));
    }

    #[test]
    fn a_null_move_is_not_sent() {
        assert!(key("1. Nf3 -- 2. Ng1 *").ends_with("/RNBQKB1R w KQkq - 2 2 moves f3g1"));
    }
}
