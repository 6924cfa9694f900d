//! The text of a game that has taken in what its copies have.

use crate::{
    Game,
    game::Joined,
    lint::loss_warnings,
    record::{Item, Items, ReadOptions},
    syntax::{leaf::skip_blank, sniff::Notation, text::line_ending},
    write::pgn::PgnStyle,
};

/// The best copy of a game, and what the others add to it.
pub(super) struct BestCopy<'a> {
    text: &'a [u8],
    options: ReadOptions,
    /// It is read only once a copy has another text, and the reading may fail.
    joined: Option<Option<Joined>>,
}

impl<'a> BestCopy<'a> {
    pub(super) fn new(text: &'a [u8], options: ReadOptions) -> BestCopy<'a> {
        BestCopy {
            text,
            options,
            joined: None,
        }
    }

    /// Adds what a copy has. Returns false if the copy cannot be joined, and so has to stay.
    pub(super) fn add(&mut self, text: &[u8], options: ReadOptions) -> bool {
        if text.trim_ascii() == self.text.trim_ascii() {
            return true;
        }
        let first = || read(self.text, self.options, true).map(Joined::new);
        let joined = self.joined.get_or_insert_with(first);
        let (Some(joined), Some(copy)) = (joined, read(text, options, false)) else {
            return false;
        };
        joined.add(&copy);
        true
    }

    /// The game in export format, with the line ends that it had.
    /// `None` if the copies have added nothing, so that it keeps its bytes.
    pub(super) fn finish(self) -> Option<Vec<u8>> {
        let game = self.joined.flatten()?.finish()?;
        let mut style = PgnStyle::default();
        style.moves.language = self.options.language.unwrap_or(style.moves.language);
        let text = crate::write::to_string(|out| game.write(out, &style));
        let text = match line_ending(self.text) {
            b"\r\n" => text.replace('\n', "\r\n"),
            _ => text,
        };
        // A byte-order mark may stand before the tags.
        let front = &self.text[..self.text.len() - skip_blank(self.text).len()];
        Some([front, text.as_bytes()].concat())
    }
}

/// `None` also for a game to be rewritten that has a sign of lost moves, which that would erase.
fn read(text: &[u8], options: ReadOptions, is_rewritten: bool) -> Option<Game> {
    match Items::default().first(text, Notation::Pgn, options) {
        Item::Game(game) if !is_rewritten || loss_warnings(&Item::Game(game)).is_empty() => {
            Game::from_record(&game)
        }
        _ => None,
    }
}
