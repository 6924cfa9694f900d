//! The job that replays each game once, and notes all that the index will say of it.

use std::ops::Range;

use super::{
    bytes::put_string,
    parts::{GameResult, KINDS, Material, Opening, SQUARE_SETS, blockers, is_early, kind},
};
use crate::{
    Color,
    board::{Bitboard, MoveCode, MoveKind, Placement, Position, Role, Square},
    fields::{self, Record},
    jobs::{
        Result,
        input::{Extent, Source},
        results::rating,
        run::{Context, Job, Requirements, Verdict},
    },
    lint::{self, Finding},
    query::{Rights, board_of},
    record::{Chunk, Game, Item, Items, Place},
    replay::{LineFault, Ply, Visitor},
    syntax::{
        encoding::stored,
        leaf::is_line_end,
        pgn::{CommentKind, GameSyntax, Token, TokenKind},
        text::count_lines,
    },
};

/// A longer game is read at every search, so that no description can grow very large.
const MAX_LENGTH: usize = 256 << 10;

/// One item of the file.
#[derive(Default)]
pub(super) struct Described {
    /// As it is stored.
    pub(super) extent: Extent,
    /// It is only spaces and line ends, which belong to the item before.
    pub(super) is_blank: bool,
    /// It is a game that ends a line, and that no text after it could change.
    pub(super) is_finished: bool,
    /// It has a comment that a brace in some later text could still close.
    pub(super) opens_comment: bool,
    /// It starts with tags, at which any open comment ends.
    pub(super) ends_comment: bool,
    pub(super) game: Option<Box<Description>>,
}

/// A game of standard chess or Chess960 on which no search has any finding to report.
#[derive(Default)]
pub(super) struct Description {
    /// For each kind of man, the squares on which one has stood; and then those from which one has
    /// blocked a pawn.
    pub(super) squares: [u64; SQUARE_SETS],
    pub(super) materials: Vec<Material>,
    pub(super) openings: Vec<Opening>,
    /// The name and the value of each tag, as strings.
    pub(super) tags: Vec<u8>,
    pub(super) summary: Summary,
}

/// What is said of a game as a whole.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub(super) result: GameResult,
    pub(super) has_comments: bool,
    pub(super) has_variations: bool,
    /// Its encoding is guessed.
    pub(super) is_guessed: bool,
}

impl Description {
    /// About how much memory it takes, in bytes.
    pub(super) fn weight(&self) -> usize {
        size_of::<Description>()
            + self.materials.capacity() * size_of::<Material>()
            + self.openings.capacity() * size_of::<Opening>()
            + self.tags.capacity()
    }
}

/// It keeps its vectors from game to game, so that a description gets copies of just the right size.
#[derive(Clone, Default)]
pub(super) struct Describer {
    squares: [u64; SQUARE_SETS],
    materials: Vec<Material>,
    openings: Vec<Opening>,
    tags: Vec<u8>,
    /// The latest position is the last of `openings`.
    is_in_opening: bool,
    has_comments: bool,
    has_variations: bool,
    has_broken_variation: bool,
    /// The ranges of the current chunk that each have one guessed encoding, and the next item's offset.
    guessed: Vec<Range<usize>>,
    offset: usize,
}

impl Describer {
    fn describe(
        &mut self,
        item: &Item<'_>,
        game: &Game<'_>,
        place: Place<'_>,
    ) -> Option<Description> {
        let start = game.start().ok().filter(|start| !start.is_variant())?;
        self.start(&start)?;
        game.visit(&start, self)?;
        let mut findings = lint::loss_warnings(item);
        lint::warn_of_two_results(item, &mut findings);
        if !findings.is_empty() || self.has_broken_variation {
            return None;
        }
        self.tags.clear();
        for tag in &game.syntax.tags {
            put_string(&mut self.tags, tag.name.of(game.text));
            put_string(&mut self.tags, &tag.text(game.text));
        }
        let record = Record::new(item, place);
        let ratings = Color::ALL.map(|side| rating(&record, side));
        let summary = Summary {
            result: GameResult::new(game.known_outcome(), ratings, fields::year(&record))?,
            has_comments: self.has_comments,
            has_variations: self.has_variations,
            is_guessed: place.guess.is_some(),
        };
        Some(Description {
            squares: self.squares,
            materials: self.materials.clone(),
            openings: self.openings.clone(),
            tags: self.tags.clone(),
            summary,
        })
    }

    fn start(&mut self, position: &Position) -> Option<()> {
        self.squares = [0; SQUARE_SETS];
        self.materials.clear();
        self.materials.push(Material::of(position.placement())?);
        self.openings.clear();
        (
            self.has_comments,
            self.has_variations,
            self.has_broken_variation,
        ) = (false, false, false);
        self.note_all_men(position);
        self.note_opening(position);
        Some(())
    }

    #[inline(never)]
    fn note_all_men(&mut self, position: &Position) {
        let (board, blockers) = (position.placement(), blockers(position.placement()));
        for color in Color::ALL {
            for role in Role::ALL {
                let men = board.pieces(color, role);
                self.squares[kind(color, role)] |= men.0;
                self.squares[KINDS + kind(color, role)] |= (men & blockers).0;
            }
        }
    }

    /// Only the man that has moved and an enemy just in front of him can have become blockers.
    #[inline(always)]
    fn note_arrival(&mut self, board: &Placement, mover: Color, role: Role, to: Square) {
        let (arrived, blockers) = (Bitboard::of(to), blockers(board));
        self.squares[kind(mover, role)] |= arrived.0;
        self.squares[KINDS + kind(mover, role)] |= (arrived & blockers).0;
        let ahead = Bitboard(match mover {
            Color::White => arrived.0 << 8,
            Color::Black => arrived.0 >> 8,
        });
        if let Some(blocker) = (ahead & blockers)
            .first()
            .and_then(|square| board.at(square))
        {
            self.squares[KINDS + kind(blocker.color(), blocker.role())] |= ahead.0;
        }
    }

    #[inline(always)]
    fn note_opening(&mut self, position: &Position) {
        self.is_in_opening = is_early(position.placement());
        if self.is_in_opening {
            self.add_opening(position);
        }
    }

    #[inline(never)]
    fn add_opening(&mut self, position: &Position) {
        let board = board_of(position.placement());
        self.openings
            .push(Opening::new(&board, Rights::of(position)));
    }

    fn note_material(&mut self, ply: &Ply, mover: Color) {
        let Some(mut material) = self.materials.last().copied() else {
            return;
        };
        if let Some(captured) = ply.undo.captured {
            material.remove(captured.color(), captured.role());
        }
        if let Some(role) = ply.played().promotion() {
            material.remove(mover, Role::Pawn);
            material.add(mover, role);
        }
        self.materials.push(material);
    }
}

impl Visitor for Describer {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        if ply.depth > 0 {
            return;
        }
        let (played, mover) = (ply.played(), !ply.after.turn());
        if played.kind == MoveKind::Normal && played.promotion.is_none() {
            self.note_arrival(ply.after.placement(), mover, played.role, played.to);
        } else {
            self.note_all_men(&ply.after);
        }
        if ply.undo.is_capture() || played.promotion.is_some() {
            self.note_material(ply, mover);
        }
        if let (true, Some(before)) = (self.is_in_opening, self.openings.last_mut()) {
            before.next = MoveCode::of(played);
        }
        self.note_opening(&ply.after);
    }

    #[inline]
    fn token(&mut self, _: usize, token: &Token, depth: usize, _: &Position) {
        self.has_comments |= token.is_comment();
        self.has_variations |= depth > 0;
    }

    fn fault(&mut self, _: LineFault, _: usize, _: usize, _: usize, _: &Position) {
        self.has_broken_variation = true;
    }
}

impl Job for Describer {
    type Batch = ();
    type Note = Described;

    fn requirements(&self) -> Requirements {
        Requirements::default()
    }

    fn revise(&mut self, chunk: &mut Chunk, _: &Source, _: &mut ()) -> Option<Described> {
        (self.guessed, self.offset) = (chunk.guessed_ranges().collect(), 0);
        None
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, Described, Vec<Finding>)> {
        let (text, place) = (item.text(), context.place);
        let bytes = stored(place.guess, text);
        let range = self.offset..self.offset + text.len();
        self.offset = range.end;
        // Text is cut once before it is decoded and once after. A search cuts a game alone, so the
        // two cuts have to agree.
        let found = self
            .guessed
            .binary_search_by_key(&range.start, |it| it.start);
        let is_cut_alike = place.guess.is_none()
            || (found.is_ok_and(|at| self.guessed[at] == range) && decodes_alone(&bytes, text));
        let mut described = Described {
            extent: Extent {
                bytes: bytes.len() as u64,
                lines: count_lines(text),
                records: item.is_record().into(),
            },
            is_blank: item.is_filler() && text.trim_ascii().is_empty(),
            ..Described::default()
        };
        let is_unclosed = |token: &Token| token.kind == TokenKind::Comment(CommentKind::Unclosed);
        match item {
            Item::Game(game) => {
                let syntax = game.syntax;
                described.opens_comment =
                    syntax.is_damaged && syntax.tokens.iter().any(is_unclosed);
                described.ends_comment = text.starts_with(b"[")
                    && matches!(syntax.tags[..], [a, b, ..] if a.flaw.is_none() && b.flaw.is_none());
                described.is_finished = is_closed(syntax)
                    && text.last().copied().is_some_and(is_line_end)
                    && is_cut_alike;
                if described.is_finished && text.len() <= MAX_LENGTH {
                    described.game = self.describe(item, game, place).map(Box::new);
                }
            }
            Item::Between { tokens, .. } => {
                described.opens_comment = tokens.iter().any(is_unclosed)
            }
            _ => {}
        }
        Ok((Verdict::Ignored, described, Vec::new()))
    }
}

/// Whether a game ends in a usual marker, with at most comments after it.
fn is_closed(game: &GameSyntax) -> bool {
    let last = game.tokens.iter().rposition(|token| !token.is_comment());
    game.is_finished() && last == game.marker
}

/// Whether the stored bytes give the same text without their neighbours, as a search reads them.
fn decodes_alone(bytes: &[u8], text: &[u8]) -> bool {
    let mut chunk = Chunk::default();
    chunk.set_text(bytes);
    chunk.decode(&mut Items::default());
    chunk.text() == text
}
