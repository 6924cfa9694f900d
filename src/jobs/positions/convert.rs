//! The work on each record: from a game or a position line to the lines of its positions.

use super::{At, Shape};
use crate::{
    CastlingStyle, EnPassantMode, OnInvalid, Position, api,
    jobs::{
        Result,
        run::{Batch, Context, Job, Requirements, Tables, Verdict},
    },
    lint::{self, Finding, rules},
    query::Candidate,
    record::{Fingerprint, Game, Item, PositionLine},
    syntax::{Language, leaf, order::Order, sniff::Notation},
    write::{self, epd::Keep, fen::FenStyle},
};

#[derive(Default)]
pub(super) struct Lines {
    pub(super) text: Vec<u8>,
    /// For finding repeats: where each line starts, and the fingerprint of its position.
    pub(super) keys: Vec<(usize, Fingerprint)>,
    /// The input has operations or remarks that the lines lack, so they must not replace it.
    pub(super) omits_text: bool,
}

impl Batch for Lines {
    #[inline]
    fn len(&self) -> usize {
        self.text.len()
    }

    fn truncate(&mut self, len: usize) {
        self.text.truncate(len);
        self.keys
            .truncate(self.keys.partition_point(|(start, _)| *start < len));
    }

    #[inline]
    fn weight(&self) -> usize {
        self.text.len() + self.keys.weight()
    }

    fn clear(&mut self) {
        self.truncate(0);
        self.omits_text = false;
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Conversion {
    Plain,
    /// Under the convention `always`, a FEN with `-` whose last move may have been a double push.
    MayHaveLostSquare,
    /// The record has none of the chosen plies.
    TooShort,
    /// A row of a table that is written as it was.
    Unchanged,
    #[default]
    NotSelected,
}

#[derive(Clone)]
pub(super) struct Convert {
    pub(super) shape: Shape,
    pub(super) style: FenStyle,
    /// The user has chosen no style of castling, so an EPD line may take whichever reads back
    /// correctly.
    pub(super) is_style_free: bool,
    pub(super) at: At,
    pub(super) moves: Vec<String>,
    pub(super) language: &'static Language,
    pub(super) has_keys: bool,
    pub(super) repairs: bool,
    /// Each line is to become the new cell of its record's row.
    pub(super) writes_table: bool,
}

impl Convert {
    #[inline(always)]
    fn write(
        &self,
        lines: &mut Lines,
        position: &Position,
        source: Option<(&PositionLine<'_>, Keep)>,
    ) {
        if self.has_keys {
            lines
                .keys
                .push((lines.text.len(), Fingerprint::of_position(position)));
        }
        let text = &mut lines.text;
        match self.shape {
            Shape::Fen => {
                let board = match source {
                    Some((line, Keep::All)) => line.canonical_board(),
                    _ => None,
                };
                match board {
                    Some(board) => write::fen::fen_with_board(text, board, position, self.style),
                    None => write::fen::fen(text, position, self.style),
                }
            }
            Shape::Epd { has_counters } => {
                let style = if self.is_style_free {
                    self.style.unambiguous(position)
                } else {
                    self.style
                };
                write::epd::epd(text, position, style, source, has_counters);
            }
        }
        text.push(b'\n');
    }

    /// Writes the positions that `at` chooses on the way through the moves to play.
    fn write_after_moves(
        &self,
        lines: &mut Lines,
        start: &Position,
        line: Option<&PositionLine<'_>>,
        at: &At,
    ) -> Result<(), String> {
        let is_chosen = |ply: usize| match at {
            At::End | At::Match | At::FirstMatch => ply == self.moves.len(),
            At::Plies(plies) => plies.contains(&(ply as u32)),
        };
        if is_chosen(0) {
            self.write(lines, start, line.map(|line| (line, Keep::All)));
        }
        let mut position = start.clone();
        for (index, word) in self.moves.iter().enumerate() {
            let played = api::parse_move(&position, word, self.language)
                .map_err(|error| format!("in the moves to play, {error}"))?;
            position = position.after(played);
            if is_chosen(index + 1) {
                self.write(lines, &position, line.map(|line| (line, Keep::Labels)));
            }
        }
        Ok(())
    }

    /// `None` if the game cannot be replayed. `failure` gets the first of the moves to play that is
    /// illegal.
    #[inline(always)]
    fn game(
        &self,
        out: &mut Context<'_, Convert>,
        game: &Game<'_>,
        candidate: Candidate<'_>,
        failure: &mut Option<String>,
    ) -> Option<Conversion> {
        let mut write = |position: &Position| {
            if self.moves.is_empty() {
                self.write(out.batch, position, None);
                out.pass_on_if_large(game, || Conversion::Plain);
            } else if failure.is_none() {
                *failure = self
                    .write_after_moves(out.batch, position, None, &At::End)
                    .err();
            }
        };
        if self.at == At::End {
            let replayed = candidate.replay(&mut ())?;
            if !replayed.matches.is_any() {
                return Some(Conversion::NotSelected);
            }
            write(&replayed.line.end);
            return Some(Conversion::Plain);
        }
        let matches = candidate.matches()?;
        if !matches.is_any() {
            return Some(Conversion::NotSelected);
        }
        let start = game.start().ok()?;
        let At::Plies(plies) = &self.at else {
            let mut is_wanted = true;
            let mut write_match = |position: &Position| {
                if is_wanted {
                    write(position);
                }
                is_wanted = self.at == At::Match;
            };
            if matches.has(0) {
                write_match(&start);
            }
            matches.each_ply(game, &start, |ply| write_match(&ply.after))?;
            return Some(Conversion::Plain);
        };
        let mut has_written = plies.contains(&0) && matches.has(0);
        if has_written {
            write(&start);
        }
        let main_line = matches.each_ply(game, &start, |ply| {
            if ply.depth == 0 && plies.contains(&ply.number) {
                has_written = true;
                write(&ply.after);
            }
        })?;
        Some(if has_written {
            Conversion::Plain
        } else if main_line.plies < *plies.start() {
            Conversion::TooShort
        } else {
            Conversion::NotSelected
        })
    }

    #[inline(always)]
    fn line(
        &self,
        lines: &mut Lines,
        line: &PositionLine<'_>,
        position: &Position,
        failure: &mut Option<String>,
    ) -> Conversion {
        if matches!(self.shape, Shape::Fen) && line.has_more_than_fen() {
            lines.omits_text = true;
        }
        if !self.moves.is_empty() {
            *failure = self
                .write_after_moves(lines, position, Some(line), &self.at)
                .err();
            let is_short =
                matches!(&self.at, At::Plies(plies) if self.moves.len() < *plies.start() as usize);
            return if is_short {
                Conversion::TooShort
            } else {
                Conversion::Plain
            };
        }
        self.same_position(lines, line, position)
    }

    /// The short way for a sound line without operations, where there is nothing to select, play or
    /// repair. A line takes so little time that the general way would add a sixth.
    #[inline(always)]
    fn bare_line(
        &self,
        line: &PositionLine<'_>,
        context: &mut Context<'_, Convert>,
    ) -> Option<Conversion> {
        let is_bare = line.operations.list.is_empty() && self.moves.is_empty();
        if !is_bare || self.repairs || !context.selection.is_empty() {
            return None;
        }
        if self.may_copy_fen()
            && let Some(fen) = line.canonical_fen()
        {
            context.batch.text.extend_from_slice(fen);
            context.batch.text.push(b'\n');
            return Some(Conversion::Plain);
        }
        line.with_position(
            #[inline(always)]
            |position| self.same_position(context.batch, line, position),
        )
    }

    /// Whether a canonical FEN is written as it is, and nothing else is asked of its position.
    #[inline(always)]
    fn may_copy_fen(&self) -> bool {
        matches!(self.shape, Shape::Fen)
            && self.style.castling == CastlingStyle::XFen
            && self.style.en_passant != EnPassantMode::Always
            && !self.has_keys
    }

    #[inline(always)]
    fn same_position(
        &self,
        lines: &mut Lines,
        line: &PositionLine<'_>,
        position: &Position,
    ) -> Conversion {
        self.write(lines, position, Some((line, Keep::All)));
        if self.style.en_passant == EnPassantMode::Always && position.may_have_lost_en_passant() {
            return Conversion::MayHaveLostSquare;
        }
        Conversion::Plain
    }
}

impl Job for Convert {
    type Batch = Lines;
    type Note = Conversion;

    fn requirements(&self) -> Requirements {
        Requirements {
            read_size: match &self.at {
                At::Plies(plies) if plies.end().saturating_sub(*plies.start()) > 8 => 96 << 10,
                At::Match => 96 << 10,
                _ => 256 << 10,
            },
            tables: if self.writes_table {
                Tables::Copied
            } else {
                Tables::Read
            },
            drops_unselected: true,
            ..Requirements::default()
        }
    }

    #[inline(always)]
    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Convert>,
    ) -> Result<(Verdict, Conversion, Vec<Finding>)> {
        if let Item::Position(line) = item
            && let Some(note) = self.bare_line(line, context)
        {
            return Ok((Verdict::Taken, note, Vec::new()));
        }
        let mut note = None;
        let mut failure = None;
        let (mut verdict, mut findings) = context.take_with(item, |out, candidate| {
            note = match item {
                Item::Game(game) => self.game(out, game, candidate, &mut failure),
                _ if !candidate.matches()?.is_any() => Some(Conversion::NotSelected),
                Item::Position(line) => line
                    .with_position(|position| self.line(out.batch, line, position, &mut failure)),
                _ => None,
            };
            Some(note? != Conversion::NotSelected)
        });
        if let (Verdict::Taken, Some(message)) = (verdict, failure) {
            context.discard();
            let span = rules::input::first_line(item.text());
            verdict = Verdict::LeftOut;
            findings = vec![Finding::new(&rules::moves::ILLEGAL_MOVE, span, message)];
        }
        if verdict == Verdict::Taken {
            if self.repairs {
                findings.extend(repairs(item));
                findings.order_by_key(|finding| finding.span.start());
            }
        } else if self.writes_table {
            if let Some(kept) = unchanged_row(item, verdict, context) {
                return Ok((kept, Conversion::Unchanged, findings));
            }
        } else if context.on_invalid == OnInvalid::Keep {
            let is_unusable_record = verdict == Verdict::LeftOut && item.is_record();
            if is_unusable_record
                || matches!(
                    item,
                    Item::Between {
                        notation: Notation::Positions,
                        ..
                    }
                )
                || (context.place.row.is_some() && !item.is_record())
            {
                copy_as_one_line(&mut context.batch.text, item);
            }
            // A game on one line is no longer the same game if it has a `;` comment.
            if is_unusable_record && matches!(item, Item::Position(_)) {
                verdict = Verdict::Copied;
            }
        } else if !item.is_record() && !leaf::skip_blank(item.text()).is_empty() {
            context.batch.omits_text = true;
        }
        Ok((verdict, note.unwrap_or(Conversion::Plain), findings))
    }

    #[inline(always)]
    fn merges(&self, earlier: &Conversion, later: &Conversion) -> bool {
        // Repeats are counted record by record.
        earlier == later && !self.has_keys
    }
}

/// The verdict on a row that has given no position, if it stays in its table.
fn unchanged_row(
    item: &Item<'_>,
    verdict: Verdict,
    context: &Context<'_, Convert>,
) -> Option<Verdict> {
    if item.is_record() {
        let is_kept = verdict == Verdict::LeftOut && context.on_invalid == OnInvalid::Keep;
        is_kept.then_some(Verdict::Copied)
    } else if context.place.row.is_some() {
        // Its cell is empty.
        (context.selects(item) == Some(true)).then_some(Verdict::Taken)
    } else {
        Some(Verdict::Ignored)
    }
}

/// The rights that have been dropped, since the board rules them out.
fn repairs(item: &Item<'_>) -> Vec<Finding> {
    if matches!(item, Item::Game(game) if game.fen().is_none()) {
        return Vec::new();
    }
    let rights = [
        &rules::position::STALE_CASTLING,
        &rules::position::INVALID_EN_PASSANT,
    ];
    let findings = lint::check(item, &lint::Settings::default());
    findings
        .into_iter()
        .filter(|finding| rights.contains(&finding.rule))
        .map(Finding::repaired)
        .collect()
}

/// A game's lines are joined, so that the output still has one line for each record.
fn copy_as_one_line(text: &mut Vec<u8>, item: &Item<'_>) {
    let lines = item.text().split(|&byte| leaf::is_line_end(byte));
    let lines: Vec<&[u8]> = lines.filter(|line| !line.is_empty()).collect();
    text.extend_from_slice(&lines.join(&b' '));
    text.push(b'\n');
}
