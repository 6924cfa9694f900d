//! The import format of PGN, and the ways in which real files depart from it.
//!
//! The parser never fails. Every byte that is not blank ends up in exactly one tag or token, so
//! what it cannot read is reported and not skipped.

mod boundary;
mod comment;
mod game;
mod glyph;
mod limits;
mod marker;
mod markup;
mod movetext;
mod parser;
mod prelude;
mod skim;
pub(crate) mod sound;
mod tags;
mod token;

pub(crate) use boundary::{is_boundary_in_excerpt, last_boundary, next_likely_start};
pub(crate) use game::GameSyntax;
pub(crate) use glyph::DIAGRAM;
pub(crate) use limits::{MAX_DEPTH, MAX_ODD_WORDS, MAX_TAGS, MAX_TOKENS};
pub use marker::Outcome;
pub(crate) use marker::{Score, outcome, score};
pub(crate) use markup::{Markup, find_markup, without_markup};
pub(crate) use movetext::bare_moves;
pub(crate) use parser::{Finality, Proof, SectionKind, Shortcut};
pub(crate) use prelude::{starts_game, tokens as token_kinds};
pub(crate) use tags::{Tag, TagFlaw, TagName, starts_with_tag, unescape};
pub(crate) use token::{CommentKind, ConflictMark, NagForm, Token, TokenKind, Wrapper};
