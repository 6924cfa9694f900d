//! The tag section: the roster in its order, and then the other tags in ASCII order.

use std::borrow::Cow;

use super::{PgnLayout, PgnStyle};
use crate::{
    board::Position,
    record::Game,
    syntax::{
        self,
        pgn::{Outcome, TagName},
        tag_value::{VariantTag, is_unknown},
    },
    write::{fen, quoted},
};

pub(crate) struct TagPair<'a> {
    pub(crate) known: TagName,
    pub(crate) name: &'a [u8],
    /// Without escapes.
    pub(crate) value: Cow<'a, [u8]>,
}

impl<'a> TagPair<'a> {
    pub(crate) fn new(name: &'a str, value: &'a str) -> TagPair<'a> {
        let mut roster = TagName::ROSTER.into_iter();
        let in_roster = roster
            .find(|(_, known)| *known == name)
            .map(|(known, _)| known);
        TagPair {
            known: in_roster
                .or(TagName::of_setup(name))
                .unwrap_or(TagName::Other),
            name: name.as_bytes(),
            value: value.as_bytes().into(),
        }
    }

    #[inline]
    pub(crate) fn all_of(game: &Game<'a>) -> impl Iterator<Item = TagPair<'a>> + use<'a> {
        let text = game.text;
        game.syntax.tags.iter().map(move |tag| TagPair {
            known: tag.known,
            name: tag.name.of(text),
            value: tag.text(text),
        })
    }
}

impl TagName {
    /// FEN, SetUp or Variant, in any letter case.
    pub(crate) fn of_setup(name: &str) -> Option<TagName> {
        let mut setup = TagName::SETUP.into_iter();
        setup
            .find(|(_, known)| known.eq_ignore_ascii_case(name))
            .map(|(known, _)| known)
    }

    /// The standard's spelling, if this is FEN, SetUp or Variant.
    pub(super) fn setup_name(self) -> Option<&'static str> {
        let mut setup = TagName::SETUP.into_iter();
        setup
            .find(|(known, _)| *known == self)
            .map(|(_, name)| name)
    }
}

/// All of a game but its movetext.
pub(crate) struct Header<'a> {
    /// In the order of the input.
    pub(crate) tags: Vec<TagPair<'a>>,
    pub(crate) outcome: Outcome,
    /// For the Result tag. It differs from `outcome` if PGN has no marker for it.
    pub(crate) result: Cow<'a, [u8]>,
    pub(crate) start: &'a Position,
    pub(crate) is_declared_chess960: bool,
}

impl<'a> Header<'a> {
    pub(super) fn of(game: &Game<'a>, start: &'a Position) -> Header<'a> {
        Header {
            tags: TagPair::all_of(game).collect(),
            outcome: game.outcome(),
            result: game.result_text(),
            start,
            is_declared_chess960: game.fen_options().chess960,
        }
    }

    pub(super) fn write(&self, out: &mut Vec<u8>, style: &PgnStyle) {
        let mut roster: [Option<&[u8]>; 7] = [None; 7];
        let mut others: Vec<(&[u8], &[u8])> = Vec::with_capacity(self.tags.len());
        let fen = self.canonical_fen(style);
        for tag in &self.tags {
            match roster.get_mut(tag.known as usize) {
                Some(place @ None) => *place = Some(&tag.value),
                Some(Some(first)) if **first == *tag.value => {}
                _ if style.strip.has_tag(tag.known) => {}
                _ => {
                    let name = tag.known.setup_name().map_or(tag.name, str::as_bytes);
                    match &fen {
                        Some(fen) if tag.known == TagName::Fen => others.push((name, fen)),
                        _ => others.push((name, &tag.value)),
                    }
                }
            }
        }
        if fen.is_some() && self.tags.iter().all(|tag| tag.known != TagName::SetUp) {
            others.push((b"SetUp", b"1"));
        }
        let variant = self.missing_variant();
        if let Some(variant) = &variant {
            others.retain(|(name, _)| *name != b"Variant");
            others.push((b"Variant", variant.as_bytes()));
        }
        others.sort_by_key(|(name, _)| *name);
        others.dedup();

        let end = if style.layout == PgnLayout::OneLine {
            b"] "
        } else {
            b"]\n"
        };
        for ((known, name), written) in TagName::ROSTER.into_iter().zip(roster) {
            if !style.strip.all_tags {
                write_tag(out, name.as_bytes(), self.roster_value(known, written), end);
            }
        }
        for (name, value) in others {
            write_tag(out, name, value, end);
        }
    }

    /// The Variant tag of a game whose variant only the reader's options have named.
    fn missing_variant(&self) -> Option<String> {
        let is_named = |tag: &TagPair<'_>| tag.known == TagName::Variant && !is_unknown(&tag.value);
        if !self.start.is_variant() || self.tags.iter().any(is_named) {
            return None;
        }
        let rules = VariantTag {
            variant: self.start.variant(),
            chess960: self.is_declared_chess960,
        };
        Some(rules.text())
    }

    fn roster_value<'v>(&'v self, known: TagName, written: Option<&'v [u8]>) -> &'v [u8] {
        match (known, written) {
            (TagName::Result, _) => &self.result,
            (TagName::Date, None) => b"????.??.??",
            (_, text) => text.unwrap_or(b"?"),
        }
    }

    /// The FEN tag's value in canonical form, with whatever followed its fields.
    fn canonical_fen(&self, style: &PgnStyle) -> Option<Vec<u8>> {
        let tag = self.tags.iter().find(|tag| tag.known == TagName::Fen)?;
        let written = syntax::fen::parse_as(&tag.value, self.start.variant()).ok()?;
        let style = style
            .positions
            .of(&written, self.start, self.is_declared_chess960);
        let mut text = Vec::new();
        fen::fen(&mut text, self.start, style);
        let rest = tag.value[written.end..].trim_ascii_end();
        fen::keep_apart(&mut text, rest);
        text.extend_from_slice(rest);
        Some(text)
    }
}

fn write_tag(out: &mut Vec<u8>, name: &[u8], value: &[u8], end: &[u8; 2]) {
    out.push(b'[');
    out.extend_from_slice(name);
    out.push(b' ');
    quoted(out, value);
    out.extend_from_slice(end);
}
