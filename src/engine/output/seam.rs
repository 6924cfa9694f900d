//! What has to stand between two copied records that were not neighbours, so that they read back as
//! the same two.

use crate::{
    record::Item,
    syntax::{pgn::Outcome, text::line_ending},
    write,
};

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

    /// The three flags from the lowest bit on, and above them the missing marker, counted from 1.
    pub(crate) fn to_byte(self) -> u8 {
        let mut markers = Outcome::ALL.into_iter();
        let marker = markers.position(|marker| Some(marker) == self.missing_marker);
        u8::from(self.is_game)
            | u8::from(self.has_tags) << 1
            | u8::from(self.has_moves) << 2
            | marker.map_or(0, |index| index as u8 + 1) << 3
    }

    pub(crate) fn from_byte(byte: u8) -> Edges {
        let marker = usize::from(byte >> 3).checked_sub(1);
        Edges {
            is_game: byte & 1 != 0,
            has_tags: byte & 2 != 0,
            has_moves: byte & 4 != 0,
            missing_marker: marker.and_then(|index| Outcome::ALL.get(index).copied()),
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

    /// As `before`, but with CRLF if that is what the next record's `text` has.
    pub(crate) fn before_in_kind(&self, next: Edges, text: &[u8]) -> Vec<u8> {
        let separator = self.before(next);
        if separator.is_empty() || line_ending(text) != b"\r\n" || self.last_bytes.ends_with(b"\r")
        {
            return separator;
        }
        let lines: Vec<&[u8]> = separator.split(|&byte| byte == b'\n').collect();
        lines.join(&b"\r\n"[..])
    }

    /// The line end, or between games the blank line, that is still missing.
    pub(crate) fn blank_space(&self, next: Edges) -> &'static [u8] {
        write::separator(&self.last_bytes, next.is_game || self.last_record.is_game)
    }
}
