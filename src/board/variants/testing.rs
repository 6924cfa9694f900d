//! What the tests of the variants share.

use crate::{Ending, Outcome, Position, Variant};

pub(super) fn position(variant: Variant, fen: &str) -> Position {
    Position::from_variant_fen(variant, fen).unwrap()
}

pub(super) fn after(start: Position, moves: &str) -> Position {
    crate::board::testing::play(&start, moves)
}

/// Why `text` cannot be played.
pub(super) fn refusal(position: &Position, text: &str) -> String {
    position.parse_move(text).unwrap_err().to_string()
}

#[track_caller]
pub(super) fn assert_ends(position: &Position, ending: Ending, result: &str) {
    assert_eq!(position.ending(), Some(ending));
    assert_eq!(position.outcome().map(Outcome::text), Some(result));
    assert_eq!(position.legal_moves(), []);
}

/// `counts` start at depth 1.
#[track_caller]
pub(super) fn assert_perft(position: &Position, counts: &[u64]) {
    for (depth, &count) in (1..).zip(counts) {
        assert_eq!(position.perft(depth), count, "{position} at depth {depth}");
    }
}
