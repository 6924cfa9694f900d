//! Putting visitors together, so that one replay serves them all.

use super::{LineFault, Ply, Visitor};
use crate::{board::Position, syntax::pgn::Token};

impl Clone for Ply {
    #[inline(always)]
    fn clone(&self) -> Ply {
        Ply {
            after: self.after.clone(),
            ..*self
        }
    }

    /// This copies once. `clone` and a move would copy twice.
    #[inline(always)]
    fn clone_from(&mut self, source: &Ply) {
        let Ply {
            index,
            depth,
            number,
            written,
            origins,
            undo,
            after,
        } = self;
        (*index, *depth, *number) = (source.index, source.depth, source.number);
        (*written, *origins) = (source.written, source.origins);
        *undo = source.undo;
        after.clone_from(&source.after);
    }
}

/// Wants nothing.
impl Visitor for () {
    #[inline(always)]
    fn ply(&mut self, _: &Ply) {}
}

/// Calls the function for each ply of the main line.
pub(crate) struct EachPly<F>(pub(crate) F);

impl<F: FnMut(&Ply)> Visitor for EachPly<F> {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        if ply.depth == 0 {
            self.0(ply);
        }
    }
}

pub(crate) struct Both<'a, A, B>(pub(crate) &'a mut A, pub(crate) &'a mut B);

impl<A: Visitor, B: Visitor> Visitor for Both<'_, A, B> {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        self.0.ply(ply);
        self.1.ply(ply);
    }

    #[inline(always)]
    fn token(&mut self, index: usize, token: &Token, depth: usize, position: &Position) {
        self.0.token(index, token, depth, position);
        self.1.token(index, token, depth, position);
    }

    fn fault(
        &mut self,
        fault: LineFault,
        index: usize,
        resume: usize,
        depth: usize,
        position: &Position,
    ) {
        self.0.fault(fault, index, resume, depth, position);
        self.1.fault(fault, index, resume, depth, position);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        replay::replay,
        syntax::{Language, pgn::GameSyntax},
    };

    #[test]
    fn both_visitors_see_the_main_line_in_one_replay() {
        let tokens = GameSyntax::of("1. e4 (1. d4) d5 2. exd5 *").0.tokens;
        let mut plies = 0;
        let mut captures = 0;
        let mut count_plies = EachPly(|_: &Ply| plies += 1);
        let mut count_captures = EachPly(|ply: &Ply| captures += u32::from(ply.undo.is_capture()));
        let mut both = Both(&mut count_plies, &mut count_captures);
        replay(&tokens, &Position::default(), Language::ENGLISH, &mut both).unwrap();
        assert_eq!((plies, captures), (3, 1));
    }
}
