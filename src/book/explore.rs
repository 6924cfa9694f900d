//! The moves that one game has from a position.

use crate::{
    board::{Identity, Move, Position},
    record::Game,
    replay::{Ply, Visitor},
};

/// Each different move that `game` plays from `position`, by whatever order of moves it got there.
/// `None` if the game cannot be replayed.
pub(crate) fn next_moves(
    game: &Game<'_>,
    start: &Position,
    position: &Identity,
    in_variations: bool,
) -> Option<Vec<Move>> {
    let mut finder = Finder {
        position,
        in_variations,
        is_there: start.identity() == *position,
        moves: Vec::new(),
    };
    game.visit(start, &mut finder)?;
    Some(finder.moves)
}

struct Finder<'a> {
    position: &'a Identity,
    in_variations: bool,
    /// Whether the main line stands in that position.
    is_there: bool,
    moves: Vec<Move>,
}

impl Visitor for Finder<'_> {
    #[inline]
    fn ply(&mut self, ply: &Ply) {
        let was_there = if ply.depth == 0 {
            std::mem::replace(&mut self.is_there, ply.after.identity() == *self.position)
        } else {
            self.in_variations && ply.before().identity() == *self.position
        };
        if was_there && !self.moves.contains(&ply.played()) {
            self.moves.push(ply.played());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::{game, with_record};

    #[test]
    fn transpositions_count_and_repetitions_do_not() {
        let position = game("1. d4 d5 2. Nf3 *").end().clone();
        let text = b"1. Nf3 d5 2. d4 Nf6 (2... e6) 3. Ng1 Ng8 4. Nf3 Nf6 *";
        let found = |in_variations| {
            let moves = with_record(text, |game| {
                next_moves(
                    game,
                    &Position::default(),
                    &position.identity(),
                    in_variations,
                )
            });
            let sans = moves
                .unwrap()
                .into_iter()
                .map(|played| position.san(played).unwrap());
            sans.collect::<Vec<_>>()
        };
        assert_eq!(found(false), ["Nf6"]);
        assert_eq!(found(true), ["Nf6", "e6"]);
    }
}
