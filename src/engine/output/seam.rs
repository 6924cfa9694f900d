//! What has to stand between two copied records that were not neighbours, so that they read back as
//! the same two.

use crate::{record::Item, syntax::pgn::Outcome, write};

/// How a record starts and ends, as far as its neighbours are concerned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edges {
    is_game: bool,
    has_tags: bool,
    has_moves: bool,
    /// For a game without a termination marker, the one that would fit.
    missing_marker: Option<Outcome>,
}

impl Edges {
    #[inline]
    pub(crate) fn of(item: &Item<'_>) -> Edges {
        let Item::Game(game) = item else {
            return Edges::default();
        };
        Edges {
            is_game: true,
            has_tags: !game.syntax.tags.is_empty(),
            has_moves: game.syntax.plies > 0,
            missing_marker: game.syntax.marker.is_none().then(|| game.outcome()),
        }
    }
}

/// The end of what has been written to one file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seam {
    /// Enough to hold two CRLFs.
    last_bytes: Vec<u8>,
    last_record: Edges,
}

impl Seam {
    const KEPT: usize = 4;

    #[inline]
    pub(crate) fn wrote(&mut self, bytes: &[u8]) {
        self.last_bytes
            .extend_from_slice(&bytes[bytes.len().saturating_sub(Seam::KEPT)..]);
        self.last_bytes
            .drain(..self.last_bytes.len().saturating_sub(Seam::KEPT));
    }

    /// Call it after `wrote` has seen the record's text.
    #[inline]
    pub(crate) fn wrote_record(&mut self, edges: Edges) {
        self.last_record = edges;
    }

    /// What to write before a record that did not follow the last one in its input.
    pub(crate) fn before(&self, next: Edges) -> Vec<u8> {
        let last = self.last_record;
        // Without a marker, moves would join the tags before them, and so would more tags.
        match last.missing_marker {
            Some(outcome) if !last.has_moves || !next.has_tags => [
                write::separator(&self.last_bytes, false),
                outcome.text().as_bytes(),
                b"\n\n",
            ]
            .concat(),
            _ => self.blank_space(next).to_vec(),
        }
    }

    /// The line end, or between games the blank line, that is still missing.
    pub(crate) fn blank_space(&self, next: Edges) -> &'static [u8] {
        write::separator(&self.last_bytes, next.is_game || self.last_record.is_game)
    }
}
