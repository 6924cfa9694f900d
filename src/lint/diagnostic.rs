//! A finding as a user sees it: with its line, its column and its surroundings.

use std::{fmt, ops::Range};

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Finding, Related, Repair, finding::Pending, related::Suspect};
use crate::{
    board::{Color, Position},
    record::{Fingerprint, Item},
    syntax::{
        leaf::{self, is_line_end},
        pgn::TagName,
        text::{Charset, count_columns, count_lines, excerpt, printable},
    },
};

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The text has one reading, but it is not written as the standard says, or is suspicious.
    Warning,
    /// The text is unreadable, has more than one meaning, or says something false.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Severity::Error {
            "error"
        } else {
            "warning"
        })
    }
}

/// Something that is wrong with an input, and where.
///
/// It displays as `line:column: severity[rule]: message`, and serialises to the keys of the command line's JSON findings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The line of the faulty token, from 1.
    pub line: u64,
    /// Its first character within the line, from 1.
    pub column: u64,
    /// The column after its last character on that line.
    pub end_column: u64,
    /// The number of the game or position line, from 1. `None` for text outside any record.
    pub record: Option<u64>,
    /// The name of the rule, such as `illegal-move`.
    pub rule: &'static str,
    /// How serious it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What was probably meant, or what to do.
    pub help: Option<String>,
    #[serde(flatten)]
    pub(crate) detail: Box<Detail>,
}

#[derive(Clone, Debug)]
pub(crate) struct Detail {
    /// A printable stretch of the line, and the token's bytes within it.
    pub(crate) excerpt: (String, Range<usize>),
    pub(crate) players: Option<String>,
    pub(crate) at_move: Option<(u32, Color)>,
    pub(crate) board: Option<Box<Position>>,
    /// Of the record's text.
    pub(crate) fingerprint: Fingerprint,
    pub(crate) is_fixable: bool,
    pub(super) pending: Option<Pending>,
    /// `None` unless the finding is about a move that cannot be played.
    repairs: Option<Vec<Repair>>,
    pub(super) related: Vec<Related>,
}

/// The keys that only some findings have.
impl Serialize for Detail {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_map(None)?;
        if let Some(repairs) = &self.repairs {
            keys.serialize_entry("repairs", repairs)?;
        }
        if !self.related.is_empty() {
            keys.serialize_entry("related", &self.related)?;
        }
        keys.end()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}:{}: {}[{}]: {}",
            self.line, self.column, self.severity, self.rule, self.message
        )
    }
}

impl std::error::Error for Diagnostic {}

impl Diagnostic {
    /// Whether the finding has a fix that can be applied without asking.
    pub fn is_fixable(&self) -> bool {
        self.detail.is_fixable
    }

    /// For a move that cannot be played, up to three ways to go on by changing one move, the likeliest first.
    pub fn repairs(&self) -> &[Repair] {
        self.detail.repairs.as_deref().unwrap_or_default()
    }

    /// The other places to look at: where the real mistake may be, or the other game of a tournament.
    pub fn related(&self) -> &[Related] {
        &self.detail.related
    }

    /// `start` is where the token starts, and `text` is the finding's record.
    pub(super) fn new(finding: Finding, start: Location, text: &[u8], about: &About) -> Diagnostic {
        let token = leaf::rest_of_line(finding.span.of(text)).1;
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
                    about.charset,
                ),
                players: about.players.clone(),
                at_move: finding.at_move,
                board: finding.board,
                fingerprint: about.fingerprint,
                is_fixable: !finding.fix.is_empty(),
                pending: finding.pending,
                repairs: finding.suspects.map(|_| Vec::new()),
                related: Vec::new(),
            }),
        }
    }

    /// `start` is where the suspect starts, and `text` is its record.
    fn add_suspect(&mut self, suspect: Suspect, start: Location, text: &[u8], charset: Charset) {
        let token = leaf::rest_of_line(suspect.span.of(text)).1;
        let (line, column) = (start.lines + 1, start.columns + 1);
        if let Some((ply, san)) = suspect.repair {
            self.detail.repairs.get_or_insert_default().push(Repair {
                ply,
                line,
                column,
                written: charset.decode(token).into_owned(),
                san,
            });
        }
        // A place is listed once, with the likeliest thing to say about it. The help speaks for the finding's own.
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
            excerpt: Some(line_excerpt(text, bytes, charset)),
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
    }
}

/// What all the diagnostics of one record share.
pub(super) struct About {
    charset: Charset,
    players: Option<String>,
    fingerprint: Fingerprint,
}

impl About {
    pub(super) fn of(item: &Item<'_>) -> About {
        let players = match item {
            Item::Game(game) => {
                let name = |side: TagName| {
                    game.tag(side)
                        .map_or("?".to_owned(), |tag| excerpt(&tag.text(game.text)))
                };
                Some(format!(
                    "{} vs {}",
                    name(TagName::White),
                    name(TagName::Black)
                ))
            }
            _ => None,
        };
        About {
            charset: Charset::of(item.text()),
            players,
            fingerprint: Fingerprint::of_text(item.text()),
        }
    }
}

/// As much of the token's line as fits a terminal, with `...` where it is cut.
fn line_excerpt(text: &[u8], token: Range<usize>, charset: Charset) -> (String, Range<usize>) {
    const SIDE: usize = 44;
    let decode = |bytes: &[u8]| {
        charset
            .decode(bytes)
            .chars()
            .filter(|&character| character != '\u{feff}')
            .collect::<Vec<char>>()
    };
    let window = &text[token.start.saturating_sub(8 * SIDE)..token.start];
    let before = decode(
        window
            .rsplit(|&byte| is_line_end(byte))
            .next()
            .unwrap_or_default(),
    );
    let rest = leaf::rest_of_line(&text[token.start..text.len().min(token.start + 12 * SIDE)]).1;
    let (inside, after) = (
        decode(&rest[..token.len().min(rest.len())]),
        decode(&rest[token.len().min(rest.len())..]),
    );

    let inside_shown = inside.len().min(2 * SIDE);
    let room = (2 * SIDE + 4).saturating_sub(inside_shown).max(16);
    let before_shown = before.len().min(room - after.len().min(room / 3));
    let after_shown = if inside_shown < inside.len() {
        0
    } else {
        after.len().min(room - before_shown)
    };
    let mut line: Vec<char> = if before_shown < before.len() {
        vec!['.'; 3]
    } else {
        Vec::new()
    };
    line.extend(&before[before.len() - before_shown..]);
    let start = line.len();
    line.extend(inside[..inside_shown].iter().chain(&after[..after_shown]));
    line.extend(if inside_shown + after_shown < inside.len() + after.len() {
        &['.'; 3][..]
    } else {
        &[]
    });

    let line = printable(&line.into_iter().collect::<String>());
    let byte_offset = |characters: usize| {
        line.char_indices()
            .nth(characters)
            .map_or(line.len(), |(offset, _)| offset)
    };
    let span = byte_offset(start)..byte_offset(start + inside_shown);
    (line, span)
}

/// How far some text reaches: its line ends, and the characters after the last of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Location {
    lines: u64,
    columns: u64,
}

impl Location {
    fn after(text: &[u8]) -> Location {
        let last_line = memchr::memrchr2(b'\n', b'\r', text).map_or(text, |at| &text[at + 1..]);
        Location {
            lines: count_lines(text),
            columns: count_columns(last_line),
        }
    }

    pub(super) fn then(self, next: Location) -> Location {
        Location {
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
}

impl Locator {
    fn advance(&mut self, chunk: &[u8], to: usize) -> Location {
        self.location = self.location.then(Location::after(&chunk[self.offset..to]));
        self.offset = to;
        self.location
    }

    /// Locates the sorted findings of the item that starts at `offset`.
    #[cold]
    pub(crate) fn locate(
        &mut self,
        chunk: &[u8],
        offset: usize,
        item: &Item<'_>,
        findings: Vec<Finding>,
        out: &mut Vec<Diagnostic>,
    ) {
        let about = About::of(item);
        // Suspects lie before their findings, and are few.
        let before_item = self.clone();
        for mut finding in findings {
            let start = self.advance(chunk, offset + finding.span.start());
            let suspects = finding.suspects.as_mut().map(std::mem::take);
            let mut diagnostic = Diagnostic::new(finding, start, item.text(), &about);
            for suspect in suspects.into_iter().flatten() {
                let start = before_item
                    .clone()
                    .advance(chunk, offset + suspect.span.start());
                diagnostic.add_suspect(suspect, start, item.text(), about.charset);
            }
            out.push(diagnostic);
        }
    }

    /// How far the whole chunk reaches.
    pub(crate) fn finish(mut self, chunk: &[u8]) -> Location {
        self.advance(chunk, chunk.len())
    }
}
