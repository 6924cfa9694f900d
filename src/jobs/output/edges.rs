//! What has to be known of a record in order to write another beside it.

use crate::{
    record::{Item, Items, ReadOptions},
    syntax::{
        pgn::{CommentKind, Outcome, Token, TokenKind},
        sniff::Notation,
    },
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Text between records, or more of a record that is too large to parse.
    #[default]
    Text,
    Game,
    Position,
    /// The start of a record that has not been parsed.
    Unread,
}

/// How a record starts and ends, as far as its neighbours are concerned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edges {
    pub(crate) kind: Kind,
    pub(crate) has_tags: bool,
    pub(crate) has_moves: bool,
    pub(crate) has_open_comment: bool,
    /// For a game without a termination marker, the marker that fits its result.
    pub(crate) missing_marker: Option<Outcome>,
}

impl Edges {
    #[inline]
    pub(crate) fn of(item: &Item<'_>) -> Edges {
        let only = |kind| Edges {
            kind,
            ..Edges::default()
        };
        match item {
            Item::Game(game) => Edges {
                kind: Kind::Game,
                has_tags: !game.syntax.tags.is_empty(),
                has_moves: game.syntax.plies > 0,
                has_open_comment: game.syntax.is_damaged && has_open_comment(&game.syntax.tokens),
                missing_marker: game.syntax.marker.is_none().then(|| game.outcome()),
            },
            Item::Position(_) => only(Kind::Position),
            _ if item.is_record() => only(Kind::Unread),
            _ => only(Kind::Text),
        }
    }

    /// `None` unless `text` reads as exactly one game.
    pub(crate) fn of_only_game(text: &[u8]) -> Option<Edges> {
        match records_in(text)[..] {
            [edges] => Some(edges),
            _ => None,
        }
    }

    /// The edges of `text`, which is the canonical form of the record.
    pub(crate) fn formatted_as(self, text: &[u8]) -> Edges {
        Edges {
            has_tags: text.starts_with(b"["),
            has_open_comment: false,
            missing_marker: None,
            ..self
        }
    }

    /// Whether the record's end is certain, so that no text after it can become part of it.
    pub(crate) fn is_finished(self) -> bool {
        self.missing_marker.is_none() && !self.has_open_comment
    }

    /// Packs the edges for a temporary file. From the lowest bit on: the kind, the three flags, and
    /// the missing marker, counted from 1.
    pub(crate) fn to_byte(self) -> u8 {
        let mut markers = Outcome::ALL.into_iter();
        let marker = markers.position(|marker| Some(marker) == self.missing_marker);
        self.kind as u8
            | u8::from(self.has_tags) << 2
            | u8::from(self.has_moves) << 3
            | u8::from(self.has_open_comment) << 4
            | marker.map_or(0, |index| index as u8 + 1) << 5
    }

    pub(crate) fn from_byte(byte: u8) -> Edges {
        let marker = usize::from(byte >> 5).checked_sub(1);
        Edges {
            kind: [Kind::Text, Kind::Game, Kind::Position, Kind::Unread][usize::from(byte & 3)],
            has_tags: byte & 4 != 0,
            has_moves: byte & 8 != 0,
            has_open_comment: byte & 16 != 0,
            missing_marker: marker.and_then(|index| Outcome::ALL.get(index).copied()),
        }
    }
}

pub(crate) fn has_open_comment(tokens: &[Token]) -> bool {
    let unclosed = TokenKind::Comment(CommentKind::Unclosed);
    tokens.iter().any(|token| token.kind == unclosed)
}

pub(crate) fn for_each_item(mut text: &[u8], notation: Notation, mut visit: impl FnMut(&Item<'_>)) {
    let mut items = Items::default();
    while !text.is_empty() {
        let item = items.first(text, notation, ReadOptions::default());
        visit(&item);
        text = &text[item.text().len().max(1)..];
    }
}

pub(crate) fn records_in(pgn: &[u8]) -> Vec<Edges> {
    let mut records = Vec::new();
    for_each_item(pgn, Notation::Pgn, |item| {
        records.extend(item.is_record().then(|| Edges::of(item)));
    });
    records
}
