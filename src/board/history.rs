//! A position that remembers the moves that led to it.

use std::{fmt, iter::successors, sync::Arc};

use super::{Ending, Move, Position, Undo};

/// A [`Position`] with the moves that led to it, which can be taken back. It knows repetitions.
///
/// A clone shares the earlier moves, and so costs the same however many there are.
///
/// ```
/// use chesskit::{Ending, History};
///
/// let mut history = History::default();
/// for text in ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(2) {
///     history.play(history.position().parse_move(text)?)?;
/// }
/// assert_eq!(history.ending(), Some(Ending::Repetition));
/// history.undo();
/// assert_eq!((history.repetitions(), history.ending()), (2, None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct History {
    position: Position,
    latest: Option<Arc<Step>>,
}

struct Step {
    undo: Undo,
    earlier: Option<Arc<Step>>,
}

/// Frees the earlier steps in a loop, since a long game would overflow the stack.
impl Drop for Step {
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some(mut step) = earlier.and_then(Arc::into_inner) {
            earlier = step.earlier.take();
        }
    }
}

impl History {
    /// A history without moves.
    pub fn new(start: Position) -> History {
        History {
            position: start,
            latest: None,
        }
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn apply(&mut self, played: Move) {
        let undo = self.position.apply(played);
        let earlier = self.latest.take();
        self.latest = Some(Arc::new(Step { undo, earlier }));
    }

    /// Takes back the last move and returns it, if there is one.
    ///
    /// ```
    /// let mut history = chesskit::History::default();
    /// let e4 = history.position().parse_move("e4")?;
    /// history.play(e4)?;
    /// assert_eq!((history.undo(), history.undo()), (Some(e4), None));
    /// assert_eq!(history.position(), &chesskit::Position::default());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self) -> Option<Move> {
        let step = self.latest.take()?;
        self.position = self.position.before(&step.undo);
        self.latest = step.earlier.clone();
        Some(step.undo.played())
    }

    /// The moves that have been played, the last one first.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 Nf6 *".parse()?;
    /// let history = game.history(game.last_node()).unwrap();
    /// let squares = history.moves_backwards().map(|played| played.destination().to_string());
    /// assert!(squares.eq(["f6", "e4"]));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn moves_backwards(&self) -> impl Iterator<Item = Move> {
        self.steps().map(|step| step.undo.played())
    }

    /// How often the position has stood, this time included.
    pub fn repetitions(&self) -> usize {
        let identity = self.position.identity();
        let mut position = self.position.clone();
        let mut count = 1;
        for step in self.steps() {
            // No position from before a capture or a pawn move can recur.
            if position.halfmove_clock() == 0 && position.can_make_progress() {
                break;
            }
            position = position.before(&step.undo);
            count += usize::from(position.identity() == identity);
        }
        count
    }

    /// As [`Position::ending`], but with [`Ending::Repetition`].
    pub fn ending(&self) -> Option<Ending> {
        match self.position.ending() {
            None | Some(Ending::FiftyMoves) if self.repetitions() >= 3 => Some(Ending::Repetition),
            ending => ending,
        }
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        successors(self.latest.as_deref(), |step| step.earlier.as_deref())
    }
}

impl fmt::Debug for History {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("History")
            .field("position", &self.position)
            .field("plies", &self.steps().count())
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Outcome, Variant};

    fn play(history: &mut History, moves: &str) {
        for text in moves.split_whitespace() {
            history.apply(history.position.parse_move(text).unwrap());
        }
    }

    #[test]
    fn the_fifth_repetition_ends_the_game_and_the_third_only_allows_a_claim() {
        let mut history = History::default();
        for count in 2..=5 {
            play(&mut history, "Nf3 Nf6 Ng1 Ng8");
            assert_eq!(history.repetitions(), count);
            assert_eq!(history.ending(), (count >= 3).then_some(Ending::Repetition));
            assert_eq!(history.outcome(), (count == 5).then_some(Outcome::Draw));
        }
    }

    #[test]
    fn in_crazyhouse_a_position_recurs_after_captures() {
        let fen = "4k3/8/8/3n4/8/4N3/8/4K3[] w - - 0 1";
        let start = Position::from_variant_fen(Variant::Crazyhouse, fen).unwrap();
        let mut history = History::new(start);
        play(&mut history, "Nxd5 Kd7 Kd1 Kd6 Ke1 Kxd5 N@e3+ Kd6 Kd1 Kd7");
        play(&mut history, "Kd2 Ke8 Ke1 N@d5");
        assert_eq!(history.repetitions(), 2);
    }

    #[test]
    fn every_move_of_every_variant_can_be_taken_back() {
        let mut random = fastrand::Rng::with_seed(3);
        for variant in Variant::ALL.repeat(5) {
            let mut history = History::new(Position::initial(variant));
            let mut earlier = Vec::new();
            while earlier.len() < 200
                && let Some(played) = random.choice(history.position.legal_moves())
            {
                earlier.push((played, history.position.clone()));
                history.apply(played);
            }
            while let Some(played) = history.undo() {
                assert_eq!(Some((played, history.position.clone())), earlier.pop());
            }
            assert!(earlier.is_empty());
        }
    }

    #[test]
    fn a_long_history_is_dropped_with_little_stack() {
        let long = || play(&mut History::default(), &"Nf3 Nf6 Ng1 Ng8 ".repeat(10_000));
        let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(long);
        thread.unwrap().join().unwrap();
    }
}
