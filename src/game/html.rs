//! An owned game as HTML.

use super::Game;
use crate::{
    PgnOptions,
    write::{
        html::{Article, Moves},
        pgn::{PgnStyle, TagPair},
    },
};

impl Game {
    /// The game as one `<article class="ck-game">`, as on the page of `chesskit fmt --format html`.
    /// All its text is escaped. It heeds the notation and the language of `options`, and what they
    /// strip.
    ///
    /// The files in `src/write/html/assets/` style it, draw its pieces and replay it. For a whole
    /// page, use [`Format`](crate::jobs::Format).
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4! {<Best> by test} *".parse()?;
    /// let html = game.to_html(&Default::default());
    /// assert!(html.contains("1. e4!") && html.contains("&lt;Best&gt; by test"));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn to_html(&self, options: &PgnOptions) -> String {
        self.article(&options.style, &[], false).html.into_string()
    }

    /// `problems` and `is_limited` are those of `Article::with_moves`.
    pub(crate) fn article(
        &self,
        style: &PgnStyle,
        problems: &[String],
        is_limited: bool,
    ) -> Article {
        let tags = self.tags().map(|(name, value)| TagPair::new(name, value));
        let result = self.other_result.as_deref().unwrap_or(self.outcome.text());
        let mut moves = Moves::new(&self.start, style, None);
        self.tree.feed(&self.start, &mut moves);
        Article::new(tags, result, "Game", style).with_moves(
            &self.start,
            &moves,
            problems,
            is_limited,
        )
    }
}
