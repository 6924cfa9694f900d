//! The methods of a `History` that need more than the rules.

use crate::{Color, History, Move, Outcome, ParseError, write::svg};

impl History {
    /// As [`Position::play`](crate::Position::play), and remembers the move.
    pub fn play(&mut self, played: Move) -> Result<(), ParseError> {
        self.position().allows(played)?;
        self.apply(played);
        Ok(())
    }

    /// As [`Position::outcome`](crate::Position::outcome), and a draw if the position has stood five times.
    ///
    /// ```
    /// let mut history = chesskit::History::default();
    /// while history.outcome().is_none() {
    ///     history.play(history.position().legal_moves()[0])?;
    /// }
    /// assert!(history.ending().is_some());
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn outcome(&self) -> Option<Outcome> {
        let by_repetition = || (self.repetitions() >= 5).then_some(Outcome::Draw);
        self.position().outcome().or_else(by_repetition)
    }

    /// As [`Position::to_svg`](crate::Position::to_svg), with the last move marked.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 *".parse()?;
    /// let history = game.history(game.last_node()).unwrap();
    /// assert!(history.to_svg(chesskit::Color::Black).contains("last-move"));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn to_svg(&self, bottom: Color) -> String {
        svg::image(self.position(), self.moves_backwards().next(), bottom)
    }
}
