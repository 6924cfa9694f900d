//! One game: where it starts, whether it is whole, and its main line.

use std::borrow::Cow;

use super::ReadOptions;
use crate::{
    board::{Position, Variant},
    replay::{self, DetectedLanguage, MainLine, Ply, Visitor},
    syntax::{
        Language, Span,
        fen::{self, Fen, FenError},
        leaf::whole,
        pgn::{
            self, GameSyntax, Outcome, Proof, Tag, TagName, Token, TokenKind, sound::SoundReader,
        },
        tag_value::{self, VariantTag},
    },
};

#[derive(Clone, Copy)]
pub(crate) struct Game<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) syntax: &'a GameSyntax,
    pub(crate) options: ReadOptions,
    pub(crate) site: Site,
}

/// Where a game stands in its input.
///
/// It fills a whole word. A `bool` here would leave seven bytes of padding in each `Item`, and
/// copying those stalls the processor for 8% of the time that a line of FEN takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Inside,
    /// Nothing but blanks follows.
    Last,
    /// In a row of a table. The tags made from other cells end at this offset.
    Cell(u32),
}

/// Why a game has no position to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoStart {
    OtherVariant,
    /// Two FEN or Variant tags disagree.
    Contradiction,
    SetUpWithoutFen,
    BadFen,
}

impl<'a> Game<'a> {
    /// A game of which only the tags have been read. Its text may run on past its end.
    #[inline]
    pub(super) fn of_header(
        text: &'a [u8],
        syntax: &'a GameSyntax,
        options: ReadOptions,
    ) -> Game<'a> {
        Game {
            text,
            syntax,
            options,
            site: Site::Inside,
        }
    }

    #[inline]
    pub(crate) fn ends_input(&self) -> bool {
        self.site == Site::Last
    }

    /// Where the text of its own cell starts, if the game is in a table.
    #[inline]
    pub(crate) fn cell_start(&self) -> Option<u32> {
        match self.site {
            Site::Cell(start) => Some(start),
            Site::Inside | Site::Last => None,
        }
    }

    /// Tries to prove that the moves after the tags have no fault.
    #[inline]
    pub(super) fn prove(
        &self,
        movetext: &[u8],
        reader: &mut Option<Box<SoundReader>>,
    ) -> Option<Proof> {
        if self.rules()?.variant != Variant::Standard
            || !self.options.language.is_none_or(Language::is_english)
        {
            return None;
        }
        replay::prove(
            movetext,
            &self.start().ok()?,
            reader.get_or_insert_default(),
        )
        // The proof holds only for the result in the marker, and rules go by the tag.
        .filter(|proof| {
            let marker = proof.outcome.text().as_bytes();
            self.raw(TagName::Result).is_none_or(|tag| tag == marker)
        })
    }

    /// Whether the game is a table's cell with moves and no tags of its own.
    #[inline]
    pub(crate) fn is_bare_cell(&self) -> bool {
        self.cell_start().is_some_and(|start| {
            let last_tag = self.syntax.tags.last();
            last_tag.is_none_or(|tag| tag.span.start() < start as usize)
        })
    }

    #[inline]
    pub(crate) fn tag(&self, name: TagName) -> Option<&'a Tag> {
        self.syntax.tag(name)
    }

    /// The value as written, with its escapes.
    #[inline]
    pub(crate) fn raw(&self, name: TagName) -> Option<&'a [u8]> {
        self.tag(name).map(|tag| tag.value.of(self.text))
    }

    /// The value of a tag that a user has named. The exact name wins over one in another letter
    /// case.
    pub(crate) fn value(&self, name: &[u8]) -> Option<Cow<'a, [u8]>> {
        let tags = || self.syntax.tags.iter();
        let tag = tags()
            .find(|tag| tag.name.of(self.text) == name)
            .or_else(|| tags().find(|tag| tag.name.of(self.text).eq_ignore_ascii_case(name)))?;
        Some(tag.text(self.text))
    }

    /// The rules that the Variant tag names, or else those of the options. `None` if the tag names
    /// unknown ones.
    #[inline]
    pub(crate) fn rules(&self) -> Option<VariantTag> {
        let mut rules = VariantTag {
            variant: self.options.variant,
            chess960: self.options.chess960,
        };
        if let Some(text) = self.raw(TagName::Variant) {
            let tag = VariantTag::of(text)?;
            rules.chess960 |= tag.chess960;
            if tag.variant != rules.variant && !tag_value::is_unknown(text) {
                rules.variant = tag.variant;
            }
        }
        Some(rules)
    }

    /// The options under which the FEN tag is read.
    pub(crate) fn fen_options(&self) -> ReadOptions {
        let VariantTag { variant, chess960 } = self.rules().unwrap_or_default();
        ReadOptions {
            variant,
            chess960,
            ..self.options
        }
    }

    /// The FEN tag's value, unless it is empty, and its fields. Their spans count from the value's
    /// start.
    #[inline]
    pub(crate) fn fen(&self) -> Option<(Span, Result<Fen, FenError>)> {
        let value = self.tag(TagName::Fen)?.value;
        let text = value.of(self.text);
        (!text.trim_ascii().is_empty())
            .then(|| (value, fen::parse_as(text, self.fen_options().variant)))
    }

    #[inline]
    pub(crate) fn start(&self) -> Result<Position, NoStart> {
        if self.is_contradicted(TagName::Variant) || self.is_contradicted(TagName::Fen) {
            return Err(NoStart::Contradiction);
        }
        let rules = self.rules().ok_or(NoStart::OtherVariant)?;
        match self.fen() {
            Some((_, fen)) => fen
                .ok()
                .and_then(|fen| self.fen_options().position(&fen.setup).ok())
                .ok_or(NoStart::BadFen),
            None if self.raw(TagName::SetUp) == Some(b"1") => Err(NoStart::SetUpWithoutFen),
            None if rules.chess960 => Ok(Position::initial(rules.variant).into_chess960()),
            None if rules.variant == Variant::Standard => Ok(Position::default()),
            None => Ok(Position::initial(rules.variant)),
        }
    }

    #[inline]
    fn is_contradicted(&self, name: TagName) -> bool {
        let differs = |first: &[u8]| {
            self.syntax
                .tags
                .iter()
                .any(|tag| tag.known == name && tag.value.of(self.text) != first)
        };
        self.raw(name).is_some_and(differs)
    }

    #[inline]
    pub(crate) fn result_tag(&self) -> Option<Outcome> {
        whole(pgn::outcome, self.raw(TagName::Result)?.trim_ascii())
    }

    #[inline]
    pub(crate) fn marker(&self) -> Option<Outcome> {
        if let TokenKind::Marker(outcome) = self.syntax.tokens[self.syntax.marker?].kind {
            outcome
        } else {
            None
        }
    }

    /// The result in the Result tag or, failing that, in the marker.
    pub(crate) fn outcome(&self) -> Outcome {
        self.result_tag()
            .or_else(|| self.marker())
            .unwrap_or(Outcome::Open)
    }

    /// As `outcome`, but a Result tag of `*` gives way to the marker too.
    pub(crate) fn known_outcome(&self) -> Outcome {
        match self.outcome() {
            Outcome::Open => self.marker().unwrap_or(Outcome::Open),
            outcome => outcome,
        }
    }

    /// The value for a Result tag. A result that PGN has no marker for, such as a forfeit, stays as
    /// it is written.
    pub(crate) fn result_text(&self) -> Cow<'a, [u8]> {
        if self.result_tag().is_none() {
            let tag = self.tag(TagName::Result).map(|tag| tag.text(self.text));
            if let Some(text) = tag.filter(|text| !tag_value::is_unknown(text)) {
                return text;
            }
            if let Some(marker) = self.syntax.marker.map(|index| self.syntax.tokens[index])
                && marker.kind == TokenKind::Marker(None)
            {
                return marker.span.of(self.text).into();
            }
        }
        self.outcome().text().as_bytes().into()
    }

    #[inline]
    pub(crate) fn detect_language(&self, tokens: &[Token], start: &Position) -> DetectedLanguage {
        match self.options.language {
            None if self.syntax.has_foreign_letter => replay::detect_language(tokens, start),
            language => DetectedLanguage::certain(language.unwrap_or(Language::ENGLISH)),
        }
    }

    /// Replays the game from `start`. `None` if the main line cannot be replayed, in which case the
    /// linter says why and what the visitor has seen must be discarded.
    #[inline(always)]
    pub(crate) fn visit(&self, start: &Position, visitor: &mut impl Visitor) -> Option<MainLine> {
        if self.damage().is_some() {
            return None;
        }
        let detected = self.detect_language(&self.syntax.tokens, start);
        replay::replay(&self.syntax.tokens, start, detected.language, visitor)
            .filter(|_| !detected.is_main_line_ambiguous)
    }

    /// Whether the main line can be replayed from the game's own start.
    pub(crate) fn is_playable(&self) -> bool {
        self.start()
            .is_ok_and(|start| self.visit(&start, &mut ()).is_some())
    }

    /// As `visit`, for a consumer of the main line's moves alone.
    #[inline(always)]
    pub(crate) fn main_line(&self, start: &Position, each: impl FnMut(&Ply)) -> Option<MainLine> {
        self.visit(start, &mut replay::EachPly(each))
    }
}
