//! Counting the moves of games, and making book entries of the counts.

use std::{array::from_fn, cmp::Reverse};

use super::BookEntry;
use crate::{
    board::{Color, MoveCode, Position},
    record::{Game, notes},
    replay::{Ply, Visitor},
    syntax::pgn::{Outcome, Token, TokenKind},
};

/// The NAGs for `?` and `??`.
const MISTAKES: [u16; 2] = [2, 4];

/// How some games went on from one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveCount {
    pub(crate) key: u64,
    pub(crate) code: MoveCode,
    pub(crate) games: u32,
    /// Two for each win of the mover's, and one for each draw. A game that marks the move as a
    /// mistake gives none.
    pub(crate) points: u32,
    /// Whether one of the games marks the move `?` or `??`.
    pub(crate) is_mistake: bool,
    /// Whether one of the games has no result, as in a repertoire.
    pub(crate) lacks_result: bool,
}

impl MoveCount {
    /// Adds the games of `other`, if that is the same move in the same position.
    #[inline]
    pub(crate) fn absorb(&mut self, other: &MoveCount) -> bool {
        let is_same = self.key == other.key && self.code == other.code;
        if is_same {
            self.games = self.games.saturating_add(other.games);
            self.points = self.points.saturating_add(other.points);
            self.is_mistake |= other.is_mistake;
            self.lacks_result |= other.lacks_result;
        }
        is_same
    }

    /// The weight before scaling. A move of a game without a result has not lost, so it gets 1 at
    /// least, unless it is marked as a mistake.
    pub(crate) fn weight(&self, is_uniform: bool) -> u32 {
        if is_uniform {
            u32::from(!self.is_mistake)
        } else {
            self.points
                .max(u32::from(self.lacks_result && !self.is_mistake))
        }
    }

    /// For a temporary file.
    pub(crate) fn to_bytes(self) -> [u8; 19] {
        let mut bytes = [0; 19];
        bytes[..8].copy_from_slice(&self.key.to_le_bytes());
        bytes[8..10].copy_from_slice(&self.code.0.to_le_bytes());
        bytes[10..14].copy_from_slice(&self.games.to_le_bytes());
        bytes[14..18].copy_from_slice(&self.points.to_le_bytes());
        bytes[18] = u8::from(self.is_mistake) | u8::from(self.lacks_result) << 1;
        bytes
    }

    pub(crate) fn from_bytes(bytes: [u8; 19]) -> MoveCount {
        MoveCount {
            key: u64::from_le_bytes(from_fn(|at| bytes[at])),
            code: MoveCode(u16::from_le_bytes(from_fn(|at| bytes[8 + at]))),
            games: u32::from_le_bytes(from_fn(|at| bytes[10 + at])),
            points: u32::from_le_bytes(from_fn(|at| bytes[14 + at])),
            is_mistake: bytes[18] & 1 != 0,
            lacks_result: bytes[18] & 2 != 0,
        }
    }
}

/// Sorts counts by position and move, and adds up those of the same move.
pub(crate) fn combine(counts: &mut Vec<MoveCount>) {
    // Most positions have one move, so sorting by the key alone does nearly all the work.
    counts.sort_unstable_by_key(|count| count.key);
    for position in counts.chunk_by_mut(|a, b| a.key == b.key) {
        position.sort_unstable_by_key(|count| count.code);
    }
    counts.dedup_by(|later, earlier| earlier.absorb(later));
}

/// The entries of one position, best first. If a weight would overflow, all are scaled alike, and
/// none that had points becomes 0.
pub(crate) fn weigh(counts: &mut [MoveCount], is_uniform: bool) -> impl Iterator<Item = BookEntry> {
    const MAX_WEIGHT: u64 = u16::MAX as u64;
    counts.sort_by_key(|count| Reverse((count.weight(is_uniform), count.games)));
    let best = counts
        .first()
        .map_or(0, |count| u64::from(count.weight(is_uniform)));
    counts.iter().map(move |count| {
        let mut weight = u64::from(count.weight(is_uniform));
        if best > MAX_WEIGHT && weight > 0 {
            weight = (weight * MAX_WEIGHT / best).max(1);
        }
        BookEntry {
            key: count.key,
            code: count.code,
            weight: weight as u16,
        }
    })
}

/// Which moves of a game are counted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BookRules {
    pub(crate) max_plies: Option<usize>,
    pub(crate) side: Option<Color>,
    pub(crate) in_variations: bool,
}

impl BookRules {
    /// Appends a count for each different move of the game, and returns how many plies it has left
    /// out. `None` if the game cannot be replayed, and what was appended must then be discarded.
    pub(crate) fn count(
        self,
        game: &Game<'_>,
        start: &Position,
        counts: &mut Vec<MoveCount>,
    ) -> Option<u64> {
        let first = counts.len();
        let is_mistake =
            |token: &Token| matches!(token.kind, TokenKind::Nag(nag, _) if MISTAKES.contains(&nag));
        let mut counter = Counter {
            rules: self,
            outcome: game.known_outcome(),
            first_ply: ply_index(start),
            key: start.polyglot_key(),
            before: start.clone(),
            counts,
            left_out: 0,
            game,
            has_mistakes: game.syntax.tokens.iter().any(is_mistake),
        };
        game.visit(start, &mut counter)?;
        let left_out = counter.left_out;
        remove_repeats(counts, first);
        Some(left_out)
    }
}

/// A game counts once for a move, even if it comes back to the position.
fn remove_repeats(counts: &mut Vec<MoveCount>, first: usize) {
    // One bit for each key seen. Most games set none twice, and then need no sorting.
    let mut seen = [0u64; 512];
    let may_repeat = counts[first..].iter().any(|count| {
        let word = &mut seen[(count.key >> 6) as usize % 512];
        let bit = 1 << (count.key % 64);
        let was_seen = *word & bit != 0;
        *word |= bit;
        was_seen
    });
    if may_repeat {
        let mut own = counts.split_off(first);
        // If the game marks the move anywhere, that count is the one that stays.
        own.sort_unstable_by_key(|count| (count.key, count.code, !count.is_mistake));
        own.dedup_by_key(|count| (count.key, count.code));
        counts.append(&mut own);
    }
}

/// The plies before this position, by its move number.
fn ply_index(position: &Position) -> u64 {
    2 * u64::from(position.fullmove_number()) + u64::from(position.turn() == Color::Black)
}

struct Counter<'a> {
    rules: BookRules,
    outcome: Outcome,
    first_ply: u64,
    /// The latest position of the main line, and its key.
    before: Position,
    key: u64,
    counts: &'a mut Vec<MoveCount>,
    left_out: u64,
    game: &'a Game<'a>,
    /// Whether the game has any `?` or `??`. Most have none, and need no search for each move.
    has_mistakes: bool,
}

impl Visitor for Counter<'_> {
    #[inline]
    fn ply(&mut self, ply: &Ply) {
        let number = ply_index(&ply.after) - self.first_ply;
        let is_too_late = self.rules.max_plies.is_some_and(|max| number > max as u64);
        if is_too_late || (ply.depth > 0 && !self.rules.in_variations) {
            self.left_out += 1;
            return;
        }
        let played = ply.played();
        let mover = !ply.after.turn();
        let key = if ply.depth == 0 {
            let next = self.before.polyglot_key_after(self.key, played, &ply.after);
            self.before.clone_from(&ply.after);
            std::mem::replace(&mut self.key, next)
        } else {
            ply.before().polyglot_key()
        };
        if played.is_null() || self.rules.side == Some(!mover) {
            self.left_out += 1;
            return;
        }
        let is_mistake = self.has_mistakes
            && notes::nags(self.game, ply)
                .iter()
                .any(|nag| MISTAKES.contains(nag));
        let points = match self.outcome {
            _ if is_mistake => 0,
            Outcome::Win(winner) if winner == mover => 2,
            Outcome::Draw => 1,
            _ => 0,
        };

        self.counts.push(MoveCount {
            key,
            code: MoveCode::of(played),
            games: 1,
            points,
            is_mistake,
            lacks_result: self.outcome == Outcome::Open,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Square, game::tests::with_record};

    fn counts(rules: BookRules, text: &str) -> (Vec<MoveCount>, u64) {
        let mut counts = Vec::new();
        let left_out = with_record(text.as_bytes(), |game| {
            rules.count(game, &Position::default(), &mut counts)
        });
        (counts, left_out.unwrap())
    }

    /// The keys are the examples of the format's specification.
    #[test]
    fn keys_follow_en_passant_and_castling_rights() {
        let (found, _) = counts(
            BookRules::default(),
            "1. e4 d5 2. e5 f5 3. Ke2 Kf7 4. a3 0-1",
        );
        let expected = [
            (0x463b_9618_1691_fc9c, 0),
            (0x823c_9b50_fd11_4196, 2),
            (0x0756_b944_61c5_0fb0, 0),
            (0x662f_afb9_65db_29d4, 2),
            (0x22a4_8b5a_8e47_ff78, 0),
            (0x652a_607c_a3f2_42c1, 2),
            (0x00fd_d303_c946_bdd9, 0),
        ];
        assert!(
            found
                .iter()
                .map(|count| (count.key, count.points))
                .eq(expected)
        );
    }

    #[test]
    fn a_game_counts_once_for_a_move_that_it_repeats() {
        let text = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. e4 1/2-1/2";
        assert_eq!(counts(BookRules::default(), text).0.len(), 5);
    }

    #[test]
    fn the_rules_choose_the_moves() {
        let text = "1. e4 (1. d4 d5 2. c4) e5 2. Nf3 *";
        let rules = BookRules {
            max_plies: Some(2),
            side: Some(Color::Black),
            in_variations: true,
        };
        let (found, left_out) = counts(rules, text);
        let codes: Vec<u16> = found.iter().map(|count| count.code.0).collect();
        assert_eq!((codes, left_out), (vec![51 << 6 | 35, 52 << 6 | 36], 4));
        assert_eq!(counts(BookRules::default(), text).1, 3);
    }

    #[test]
    fn a_mark_belongs_to_the_move_of_its_own_line() {
        let rules = BookRules {
            in_variations: true,
            side: Some(Color::White),
            ..BookRules::default()
        };
        for (text, expected) in [
            ("1. e4 (1. f3?) (1. g4 {a} $4) (1. b4?!) f6? 1-0", "f3 g4"),
            ("1. f3 (1. e4) $2 ($2 1. g4 e5 2. d4) 1-0", "f3 g4"),
            ("1. f3 (1. f3?) *", "f3"),
        ] {
            let (mut found, _) = counts(rules, text);
            found.retain(|count| count.weight(false) == 0);
            found.sort_by_key(|count| count.code);
            let destination =
                |count: &MoveCount| Square::at(u32::from(count.code.0 % 64)).to_string();
            assert_eq!(
                Vec::from_iter(found.iter().map(destination)).join(" "),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn weights_are_scaled_only_if_one_would_overflow() {
        let weights = |points: [u32; 4]| {
            let mut counts = points.map(|points| MoveCount {
                key: 1,
                code: MoveCode(1),
                games: 1,
                points,
                is_mistake: false,
                lacks_result: false,
            });
            weigh(&mut counts, false)
                .map(|entry| entry.weight)
                .collect::<Vec<_>>()
        };
        assert_eq!(weights([0, 65_535, 1, 100]), [65_535, 100, 1, 0]);
        assert_eq!(weights([0, 131_070, 1, 100]), [65_535, 50, 1, 0]);
    }
}
