//! A finding as a user sees it: with its line, its column and its surroundings.

use std::{fmt, ops::Range, sync::Arc};

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Related, Remedy, Repair, TextEdit, finding::Pending};
use crate::{
    board::{Color, Position},
    record::Fingerprint,
};

/// How serious a [`Diagnostic`] is.
///
/// ```
/// use chesskit::{Severity, Validator};
///
/// let mut worst = None;
/// let pgn = "1. nf3 Ke7 *";
/// Validator::new().validate(pgn.as_bytes(), |found| worst = worst.max(Some(found.severity)))?;
/// assert_eq!(worst, Some(Severity::Error));
/// # Ok::<(), std::io::Error>(())
/// ```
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
/// It displays as `line:column: severity[rule]: message`, and serialises to the keys of the command
/// line's JSON findings.
///
/// ```
/// let mut found = Vec::new();
/// let pgn = "1. e4 e5\n2. Ke3 *";
/// chesskit::Validator::new().validate(pgn.as_bytes(), |diagnostic| found.push(diagnostic))?;
/// assert_eq!((found[0].rule, found[0].line, found[0].column), ("illegal-move", 2, 4));
/// assert_eq!(found[0].byte_range(), 12..15);
/// # Ok::<(), std::io::Error>(())
/// ```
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
    pub(crate) players: Option<Arc<str>>,
    pub(crate) at_move: Option<(u32, Color)>,
    pub(crate) board: Option<Box<Position>>,
    /// Of the record's bytes, as they are stored.
    pub(crate) fingerprint: Fingerprint,
    pub(crate) is_fixable: bool,
    pub(super) bytes: Range<u64>,
    pub(super) edits: Vec<TextEdit>,
    /// Those that the message or the help may name.
    pub(crate) remedies: Vec<Remedy>,
    pub(super) pending: Option<Pending>,
    /// `None` unless the finding is about a move that cannot be played.
    pub(super) repairs: Option<Vec<Repair>>,
    pub(super) related: Vec<Related>,
    pub(super) corrections: Vec<(String, Vec<TextEdit>)>,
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
    /// The faulty bytes, counted from the start of the input once it is decompressed. For UTF-16 or
    /// a declared encoding, they are bytes of the text as UTF-8. The range is empty where something
    /// is missing. In Parquet and Arrow, they count from the start of the cell.
    pub fn byte_range(&self) -> Range<u64> {
        self.detail.bytes.clone()
    }

    /// The changes that fix it, to be made all together. There are none unless it
    /// [is fixable](Diagnostic::is_fixable). [`TextEdit`] has an example.
    pub fn edits(&self) -> &[TextEdit] {
        &self.detail.edits
    }

    /// Whether the finding has a fix that can be applied without asking.
    pub fn is_fixable(&self) -> bool {
        self.detail.is_fixable
    }

    /// For a move that cannot be played, up to three ways to go on by changing one move, the
    /// likeliest first.
    pub fn repairs(&self) -> &[Repair] {
        self.detail.repairs.as_deref().unwrap_or_default()
    }

    /// For a move that cannot be played, each guess at the mistake in words, with the edits that
    /// would correct it. The likeliest is first. Beyond the [repairs](Diagnostic::repairs), there
    /// are moves that are swapped, repeated or missing, and guesses that lead to a second mistake.
    ///
    /// ```
    /// let pgn = "1. d4 d5 2. Nf3 Nf6 3. Nfd2 e6 4. e3 c5 5. Ne5 Nc6 6. Ndf3 Bd6 *";
    /// let mut found = Vec::new();
    /// chesskit::Validator::new().validate(pgn.as_bytes(), |diagnostic| found.push(diagnostic))?;
    /// let (words, edits) = &found[0].corrections()[0];
    /// assert_eq!(words, "play `3. Nbd2` instead of `Nfd2`");
    /// assert_eq!((edits[0].range.clone(), &edits[0].replacement[..]), (23..27, &b"Nbd2"[..]));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn corrections(&self) -> &[(String, Vec<TextEdit>)] {
        &self.detail.corrections
    }

    /// The other places to look at: where the real mistake may be, or the other game of a
    /// tournament.
    pub fn related(&self) -> &[Related] {
        &self.detail.related
    }

    /// A printable stretch of its line, and the faulty bytes within that.
    pub fn excerpt(&self) -> (&str, Range<usize>) {
        (&self.detail.excerpt.0, self.detail.excerpt.1.clone())
    }

    /// The players of its game, as in `Tal vs ?`.
    pub fn players(&self) -> Option<&str> {
        self.detail.players.as_deref()
    }

    /// The number and the side of the move that it is about.
    pub fn at_move(&self) -> Option<(u32, Color)> {
        self.detail.at_move
    }

    /// The position that explains it, such as the one in which a move is illegal.
    pub fn position(&self) -> Option<&Position> {
        self.detail.board.as_deref()
    }

    /// A hash of its record's bytes, which stays the same wherever the record moves.
    pub fn record_hash(&self) -> u64 {
        self.detail.fingerprint.0 as u64
    }

    /// Puts a front end's words in place of the library's. [`Remedy`] has an example.
    pub fn respell(&mut self, spell: impl Fn(&Remedy) -> String) {
        for remedy in std::mem::take(&mut self.detail.remedies) {
            let (old, new) = (remedy.to_string(), spell(&remedy));
            for text in self.help.iter_mut().chain([&mut self.message]) {
                *text = text.replace(&old, &new);
            }
        }
    }
}
