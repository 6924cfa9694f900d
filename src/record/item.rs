//! A chunk as a sequence of items: records, and whatever lies between them.

use super::{Chunk, Game, MAX_RECORD, PositionLine, Site, chunks::ChunkContent, line::LineSyntax};
use crate::{
    board::{Position, Setup, SetupFault, Variant},
    syntax::{
        Language, leaf,
        pgn::{GameSyntax, SectionKind, Shortcut, Token, sound::SoundReader},
        sniff::{NotChess, Notation},
    },
};

/// The choices that change what a record means, and how much of it is kept.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadOptions {
    /// With `None`, the language is detected for each game.
    pub(crate) language: Option<&'static Language>,
    /// The rules for a position line, and for a game whose Variant tag names none.
    pub(crate) variant: Variant,
    pub(crate) chess960: bool,
    /// Drop castling and en-passant rights that the board rules out.
    pub(crate) repair: bool,
    /// A game whose moves can be proved to have no fault gets no tokens. Only the linter can use
    /// such a game, and only under the rules that are on by default or are for tournaments.
    pub(crate) proves_moves: bool,
}

impl ReadOptions {
    #[inline(always)]
    pub(crate) fn position(self, setup: &Setup) -> Result<Position, Vec<SetupFault>> {
        match setup.position(self.chess960) {
            Err(faults) if self.repair => {
                let chess960 = self.chess960 || setup.castling.names_files();
                setup.without_stale_rights(&faults).position(chess960)
            }
            position => position,
        }
    }
}

/// The texts of a chunk's items, put end to end, are the chunk.
pub(crate) enum Item<'a> {
    Game(Game<'a>),
    Position(PositionLine<'a>),
    /// Blank lines, remarks and stray text. Only PGN has tokens here.
    Between {
        text: &'a [u8],
        notation: Notation,
        tokens: &'a [Token],
        is_whole_input: bool,
    },
    Unread {
        text: &'a [u8],
        reason: Unread,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unread {
    /// The start of a record that is past a limit on its size.
    Oversized,
    /// A further part of an oversized record, or of an input that is not chess.
    Continued,
    /// The start of an input that is not chess.
    NotChess(NotChess),
    /// A row of a table from which no record can be read. It still counts as a record.
    Row(super::RowFault),
}

impl<'a> Item<'a> {
    #[inline]
    pub(crate) fn text(&self) -> &'a [u8] {
        match self {
            Item::Game(game) => game.text,
            Item::Position(line) => line.text,
            Item::Between { text, .. } | Item::Unread { text, .. } => text,
        }
    }

    #[inline]
    pub(crate) fn is_record(&self) -> bool {
        matches!(
            self,
            Item::Game(_)
                | Item::Position(_)
                | Item::Unread {
                    reason: Unread::Oversized | Unread::Row(_),
                    ..
                }
        )
    }

    /// Whether the item has nothing to check: blank lines, a remark among position lines, or a
    /// further part of an unread text.
    #[inline]
    pub(crate) fn is_filler(&self) -> bool {
        matches!(
            self,
            Item::Between { tokens: [], .. }
                | Item::Unread {
                    reason: Unread::Continued,
                    ..
                }
        )
    }

    /// Whether the item is the start of an input that is not chess.
    #[inline]
    pub(crate) fn is_not_chess(&self) -> bool {
        matches!(
            self,
            Item::Unread {
                reason: Unread::NotChess(_),
                ..
            }
        )
    }
}

/// A question about a game of which only the tags have been read.
pub(crate) type TagTest<'a> = &'a dyn Fn(&Game<'_>) -> bool;

/// The parser's scratch space, which each item borrows until the next is asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Items {
    game: GameSyntax,
    line: LineSyntax,
    /// It is large, and only a validation needs it.
    sound: Option<Box<SoundReader>>,
}

impl Items {
    /// The item that starts at `offset`, which is 0 or the end of the item before.
    #[inline(always)]
    pub(crate) fn at<'a>(
        &'a mut self,
        chunk: &'a Chunk,
        offset: usize,
        options: ReadOptions,
    ) -> Option<Item<'a>> {
        self.at_or_skimmed(chunk, offset, options, None)
    }

    /// As `at`, but the moves of a game may be left unparsed if `tags_suffice` is true for its
    /// tags.
    #[inline(always)]
    pub(crate) fn at_or_skimmed<'a>(
        &'a mut self,
        chunk: &'a Chunk,
        offset: usize,
        options: ReadOptions,
        tags_suffice: Option<TagTest<'_>>,
    ) -> Option<Item<'a>> {
        let (text, later) = chunk.text().split_at(chunk.guess_at(offset).1);
        let text = text.get(offset..).filter(|text| !text.is_empty())?;
        let item = match chunk.content {
            ChunkContent::Unread(reason) => Item::Unread { text, reason },
            ChunkContent::Records(Notation::Positions) => self.line(text, options),
            ChunkContent::Records(Notation::Pgn) => self.section(
                text,
                chunk.is_first && offset == 0,
                chunk.is_last && leaf::skip_blank(later).is_empty(),
                options,
                tags_suffice,
            ),
        };
        if item.text().len() > MAX_RECORD && !matches!(item, Item::Unread { .. }) {
            return Some(Item::Unread {
                text: item.text(),
                reason: Unread::Oversized,
            });
        }
        Some(item)
    }

    /// The first item of a text that stands alone.
    pub(crate) fn first<'a>(
        &'a mut self,
        text: &'a [u8],
        notation: Notation,
        options: ReadOptions,
    ) -> Item<'a> {
        match notation {
            Notation::Pgn => self.section(text, false, false, options, None),
            Notation::Positions => self.line(text, options),
        }
    }

    #[inline(always)]
    fn section<'a>(
        &'a mut self,
        text: &'a [u8],
        starts_input: bool,
        is_last_chunk: bool,
        options: ReadOptions,
        tags_suffice: Option<TagTest<'_>>,
    ) -> Item<'a> {
        let may_skim = |syntax: &GameSyntax| {
            tags_suffice.is_some_and(|test| test(&Game::of_header(text, syntax, options)))
        };
        let mut prove = |syntax: &GameSyntax, movetext: &[u8]| {
            Game::of_header(text, syntax, options).prove(movetext, &mut self.sound)
        };
        let shortcut = match tags_suffice {
            Some(_) => Shortcut::Skim(&may_skim),
            None if options.proves_moves => Shortcut::Prove(&mut prove),
            None => Shortcut::None,
        };
        let section = self.game.parse_with(text, shortcut);
        if self.game.is_proved
            && let Some(reader) = &self.sound
        {
            self.game.proved_moves.extend_from_slice(reader.moves());
        }
        let (text, rest) = text.split_at(section.length);
        let ends_input = is_last_chunk && leaf::skip_blank(rest).is_empty();
        match section.kind {
            SectionKind::Game => Item::Game(Game {
                text,
                syntax: &self.game,
                options,
                site: if ends_input { Site::Last } else { Site::Inside },
            }),
            SectionKind::BetweenGames => Item::Between {
                text,
                notation: Notation::Pgn,
                tokens: &self.game.tokens,
                is_whole_input: starts_input && ends_input,
            },
            SectionKind::Oversized => Item::Unread {
                text,
                reason: Unread::Oversized,
            },
        }
    }

    #[inline(always)]
    fn line<'a>(&'a mut self, text: &'a [u8], options: ReadOptions) -> Item<'a> {
        let (rest, mut content) = leaf::rest_of_line(text);
        let text = &text[..text.len() - leaf::line_end(rest).map_or(rest, |(rest, ())| rest).len()];
        while let [shorter @ .., last] = content
            && (leaf::is_space(*last) || *last == 0)
        {
            content = shorter;
        }
        match if content.first().is_some_and(u8::is_ascii_graphic) {
            content
        } else {
            leaf::skip_blank(content)
        } {
            [] | [b'#', ..] => Item::Between {
                text,
                notation: Notation::Positions,
                tokens: &[],
                is_whole_input: false,
            },
            _ => Item::Position(self.line.parse(text, content, options)),
        }
    }
}
