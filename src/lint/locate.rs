//! Turning findings into diagnostics, by working out their lines, columns and byte ranges.

use std::{ops::Range, sync::Arc};

use super::{
    Diagnostic, Finding, Related, Repair, TextEdit, diagnostic::Detail, excerpt::line_excerpt,
    finding::Edit, related::Suspect,
};
use crate::{
    record::{Fingerprint, Item},
    syntax::{
        Span,
        encoding::{Guess, StoredOffsets, stored},
        leaf,
        order::Order,
        pgn::TagName,
        text::{count_columns, count_lines, excerpt},
    },
};

impl Diagnostic {
    /// `start` is where the token starts, and `record_start` is the first byte of its record.
    pub(super) fn new(
        finding: Finding,
        start: Location,
        record_start: u64,
        about: &mut About<'_>,
    ) -> Diagnostic {
        let text = about.text;
        let token = leaf::rest_of_line(finding.span.of(text)).1;
        let edits = about.stored_edits(finding.fix, record_start);
        Diagnostic {
            line: start.lines + 1,
            column: start.columns + 1,
            end_column: start.columns + 1 + count_columns(token).max(1),
            record: None,
            rule: finding.rule.name,
            severity: finding.severity,
            message: finding.message,
            help: finding.help,
            detail: Box::new(Detail {
                excerpt: line_excerpt(
                    text,
                    finding.span.start()..finding.span.start() + token.len(),
                ),
                players: about.players.clone(),
                at_move: finding.at_move,
                board: finding.board,
                fingerprint: about.fingerprint,
                is_fixable: !edits.is_empty(),
                bytes: about.stored_range(finding.span, record_start),
                edits,
                remedies: finding.remedies,
                pending: finding.pending,
                repairs: finding.suspects.map(|_| Vec::new()),
                related: Vec::new(),
                corrections: Vec::new(),
            }),
        }
    }

    /// `start` is where the suspect starts, and `text` is its record.
    fn add_suspect(&mut self, suspect: Suspect, start: Location, text: &[u8]) {
        let token = leaf::rest_of_line(suspect.span.of(text)).1;
        let line = start.lines + 1;
        let column = start.columns + 1;
        if let Some((ply, san)) = suspect.repair {
            self.detail.repairs.get_or_insert_default().push(Repair {
                ply,
                line,
                column,
                written: String::from_utf8_lossy(token).into_owned(),
                san,
            });
        }
        // A place is listed once, with the likeliest thing to say about it. The help speaks for the
        // finding's own.
        let is_here = |other: &Related| (other.line, other.column) == (line, column);
        if (self.line, self.column) == (line, column) || self.detail.related.iter().any(is_here) {
            return;
        }
        let bytes = suspect.span.start()..suspect.span.start() + token.len();
        self.detail.related.push(Related {
            file: None,
            line,
            column,
            end_column: column + count_columns(token).max(1),
            record: None,
            message: suspect.label,
            excerpt: Some(line_excerpt(text, bytes)),
            is_likeliest: suspect.is_likeliest,
        });
    }

    /// Moves a diagnostic that was located within a chunk to its place in the input.
    pub(super) fn shift(&mut self, chunk_start: Location) {
        let indent = |line: u64| if line == 1 { chunk_start.columns } else { 0 };
        for repair in self.detail.repairs.iter_mut().flatten() {
            repair.column += indent(repair.line);
            repair.line += chunk_start.lines;
        }
        for related in &mut self.detail.related {
            related.column += indent(related.line);
            related.end_column += indent(related.line);
            related.line += chunk_start.lines;
        }
        self.column += indent(self.line);
        self.end_column += indent(self.line);
        self.line += chunk_start.lines;
        let edits = self.detail.edits.iter_mut().map(|edit| &mut edit.range);
        let guessed = self.detail.corrections.iter_mut().flat_map(|it| &mut it.1);
        let edits = edits.chain(guessed.map(|edit| &mut edit.range));
        for range in edits.chain([&mut self.detail.bytes]) {
            *range = chunk_start.bytes + range.start..chunk_start.bytes + range.end;
        }
    }
}

/// What all the diagnostics of one record share.
pub(crate) struct About<'a> {
    text: &'a [u8],
    guess: Guess,
    offsets: StoredOffsets<'a>,
    players: Option<Arc<str>>,
    fingerprint: Fingerprint,
}

impl<'a> About<'a> {
    #[cold]
    pub(crate) fn of(item: &Item<'a>, guess: Guess) -> About<'a> {
        let players = match item {
            Item::Game(game) => {
                let name = |side: TagName| {
                    game.tag(side)
                        .map_or("?".to_owned(), |tag| excerpt(&tag.text(game.text)))
                };
                let (white, black) = (name(TagName::White), name(TagName::Black));
                Some([&white, " vs ", &black].concat().into())
            }
            _ => None,
        };
        About {
            text: item.text(),
            guess,
            offsets: StoredOffsets::new(guess, item.text()),
            players,
            fingerprint: Fingerprint::of_text(&stored(guess, item.text())),
        }
    }

    /// The stored bytes of a span. `record_start` is the first byte of the record.
    fn stored_range(&mut self, span: Span, record_start: u64) -> Range<u64> {
        let mut byte = |offset| record_start + self.offsets.of(offset) as u64;
        byte(span.start())..byte(span.end())
    }

    fn stored_edits(&mut self, edits: Vec<Edit>, record_start: u64) -> Vec<TextEdit> {
        let mut stored_edits = Vec::new();
        for Edit { span, replacement } in edits {
            let range = self.stored_range(span, record_start);
            let replacement = stored(self.guess, &replacement).into_owned();
            stored_edits.push(TextEdit { range, replacement });
        }
        stored_edits.order_by_key(|edit| (edit.range.start, edit.range.end));
        stored_edits
    }
}

/// How far some text reaches: its bytes, its line ends, and the characters after the last of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Location {
    bytes: u64,
    lines: u64,
    columns: u64,
}

impl Location {
    pub(crate) fn new(bytes: u64, lines: u64, columns: u64) -> Location {
        Location {
            bytes,
            lines,
            columns,
        }
    }

    fn after(text: &[u8]) -> Location {
        let last_line = memchr::memrchr2(b'\n', b'\r', text).map_or(text, |at| &text[at + 1..]);
        Location {
            bytes: text.len() as u64,
            lines: count_lines(text),
            columns: count_columns(last_line),
        }
    }

    pub(super) fn then(self, next: Location) -> Location {
        Location {
            bytes: self.bytes + next.bytes,
            lines: self.lines + next.lines,
            columns: next.columns + if next.lines == 0 { self.columns } else { 0 },
        }
    }
}

/// Counts lines through one chunk, once, and only as far as it is asked to.
#[derive(Clone, Default)]
pub(crate) struct Locator {
    offset: usize,
    location: Location,
    /// The lengths of the decoded items so far: as text, and as they are stored.
    decoded_length: u64,
    stored_length: u64,
}

impl Locator {
    /// For a chunk whose places count on from `start`.
    pub(crate) fn at(start: Location) -> Locator {
        Locator {
            location: start,
            stored_length: start.bytes,
            ..Locator::default()
        }
    }

    fn advance(&mut self, chunk: &[u8], to: usize) -> Location {
        self.location = self.location.then(Location::after(&chunk[self.offset..to]));
        self.offset = to;
        self.location
    }

    /// Takes note of an item that was decoded, since byte ranges count the stored bytes.
    pub(crate) fn count_stored(&mut self, text: &[u8], stored: &[u8]) {
        self.decoded_length += text.len() as u64;
        self.stored_length += stored.len() as u64;
    }

    pub(crate) fn stored_offset(&self, offset: usize) -> u64 {
        offset as u64 + self.stored_length - self.decoded_length
    }

    /// Locates the sorted findings of the item that starts at `offset`.
    #[cold]
    pub(crate) fn locate(
        &mut self,
        chunk: &[u8],
        offset: usize,
        mut about: About<'_>,
        findings: Vec<Finding>,
        out: &mut Vec<Diagnostic>,
    ) {
        let record_start = self.stored_offset(offset);
        // Suspects lie before their findings, and are few.
        let before_item = self.clone();
        for mut finding in findings {
            let start = self.advance(chunk, offset + finding.span.start());
            let suspects = finding.suspects.as_mut().map(std::mem::take);
            let mut diagnostic = Diagnostic::new(finding, start, record_start, &mut about);
            for mut suspect in suspects.into_iter().flatten() {
                if let Some((words, edits)) = suspect.correction.take() {
                    let edits = about.stored_edits(edits, record_start);
                    diagnostic.detail.corrections.push((words, edits));
                }
                let start = before_item
                    .clone()
                    .advance(chunk, offset + suspect.span.start());
                diagnostic.add_suspect(suspect, start, about.text);
            }
            out.push(diagnostic);
        }
    }

    /// How far the whole chunk reaches.
    pub(crate) fn finish(mut self, chunk: &[u8]) -> Location {
        Location {
            bytes: self.stored_offset(chunk.len()),
            ..self.advance(chunk, chunk.len())
        }
    }
}

/// As `Locator::locate`, for the record of a table's row, where `locate` knows each offset's place.
#[cold]
pub(crate) fn locate_in_row(
    mut about: About<'_>,
    findings: Vec<Finding>,
    mut locate: impl FnMut(usize) -> Location,
    out: &mut Vec<Diagnostic>,
) {
    for mut finding in findings {
        // Tables are not fixed.
        finding.fix.clear();
        let start = locate(finding.span.start());
        let end = locate(finding.span.end());
        let suspects = finding.suspects.as_mut().map(std::mem::take);
        let mut diagnostic = Diagnostic::new(finding, start, 0, &mut about);
        diagnostic.detail.bytes = start.bytes..end.bytes.max(start.bytes);
        for suspect in suspects.into_iter().flatten() {
            let start = locate(suspect.span.start());
            diagnostic.add_suspect(suspect, start, about.text);
        }
        out.push(diagnostic);
    }
}
