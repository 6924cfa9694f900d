//! Rewriting records in the canonical form of their own notation.

mod sink;

use std::ops::Range;

use self::sink::FormatWriter;
use super::{Baseline, Revision};
use crate::{
    PgnOptions, Severity,
    engine::{
        Database, Error, Input, NoticeKind, Output, Report, Result,
        input::Access,
        output::{Content, Edges, Guard, Rewriter, once_each},
        run::{Batch, Context, Handled, Job, Verdict},
    },
    lint::{self, Finding, Levels, Settings, rules},
    record::{Fingerprint, Game, Item, Items, ReadOptions, Sameness, Unread},
    syntax::{leaf, sniff::Notation, text::Charset},
    write::{self, pgn::PgnStyle, san::MoveNotation},
};

/// Writes records in canonical form, as `chesskit fmt` does. One with errors is copied as it is, and
/// reported at the levels of the [rules](Database::rules).
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::Format};
///
/// let mut text = Vec::new();
/// let report = Format::default().run(Database::new([Input::text("1.e4 d5 2.Bb5 *")]), Output::writer(&mut text))?;
/// assert!(text.ends_with(b"1. e4 d5 2. Bb5+ *\n\n"));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Format {
    /// How to write games, and the en-passant and castling fields of positions.
    pub options: PgnOptions,
    /// With one, the output gets a patch or the names of the inputs that would change.
    pub revision: Option<Revision>,
    /// Whether to write as UTF-8 the records that are not, taking them for Windows-1252.
    pub to_utf8: bool,
    /// The findings that are known. Their records are copied without a word.
    pub baseline: Option<Baseline>,
}

impl Format {
    /// Formats the records of `database`.
    pub fn run(self, mut database: Database, output: Output<'_>) -> Result<Report> {
        if self.revision.is_some() && (!database.selection.is_empty() || database.limit.is_some()) {
            return Err(Error::Request(
                "a revision takes whole inputs, and so no selection and no limit".to_owned(),
            ));
        }
        if self.revision == Some(Revision::Write) {
            if database.inputs.iter().any(Input::is_stream) {
                return Err(Error::Request(
                    "only files can be rewritten in place".to_owned(),
                ));
            }
            once_each(&mut database.inputs);
        }
        let content = if self.revision.is_some() {
            Content::Other
        } else {
            Content::Records
        };
        let out = output.open(&Guard::new(&database), content)?;
        let mut sink = FormatWriter::new(out, self.revision.map(Rewriter::new), self.baseline);
        sink.lists_files = self.revision == Some(Revision::Check);
        let job = Formatter {
            style: self.options.style,
            repairs: database.options.record.repair,
            to_utf8: self.to_utf8,
            revision: self.revision,
        };
        let mut log = database.run(job, &mut sink)?;
        if self.revision.is_none() && log.report.has_games && log.report.has_positions {
            log.notice(NoticeKind::Remark, super::filter::MIXED_NOTATIONS);
        }
        sink.out.finish(&mut log)?;
        Ok(log.report)
    }
}

#[derive(Default)]
struct Texts {
    new: Vec<u8>,
    /// Only for a revision.
    old: Vec<u8>,
}

impl Batch for Texts {
    fn len(&self) -> usize {
        self.new.len()
    }

    fn truncate(&mut self, len: usize) {
        self.new.truncate(len);
    }

    fn weight(&self) -> usize {
        self.new.len() + self.old.len()
    }

    fn clear(&mut self) {
        Batch::clear(&mut self.new);
        Batch::clear(&mut self.old);
    }
}

struct Note {
    old: Range<usize>,
    /// Nothing but blank lines, or more of a record that is too large. It continues what came before.
    is_continuation: bool,
    /// The new text is the old, and not a canonical form.
    is_copy: bool,
    edges: Edges,
}

#[derive(Clone)]
struct Formatter {
    style: PgnStyle,
    repairs: bool,
    to_utf8: bool,
    revision: Option<Revision>,
}

/// What the linter has to say about an item that is to be formatted.
#[derive(Default)]
struct Review {
    /// These keep it from being formatted.
    obstacles: Vec<Finding>,
    /// These have to be said because formatting removes their evidence.
    remarks: Vec<Finding>,
}

impl Formatter {
    /// Under the default rules, so that the settings change what is said but not what is written.
    fn review(&self, item: &Item<'_>) -> Review {
        let mut review = Review::default();
        let evidence_is_lost = [
            &rules::results::MISSING_MARKER,
            &rules::moves::WRONG_MOVE_NUMBER,
        ];
        for finding in lint::check(item, &Settings::default()) {
            if self.repairs && rules::is_repairable(finding.rule) {
                review.remarks.push(finding.repaired());
            } else if finding.severity == Severity::Error || finding.is_fatal {
                review.obstacles.push(finding);
            } else if evidence_is_lost.contains(&finding.rule) {
                review.remarks.push(finding);
            }
        }
        if let (Item::Game(game), false) = (item, review.obstacles.is_empty()) {
            let stripped = self.style.strip.text_of(game);
            review
                .obstacles
                .retain(|finding| finding.is_fatal || !stripped.contains(finding.span));
        }
        if review.obstacles.is_empty() {
            for warning in lint::loss_warnings(item) {
                if !review.remarks.iter().any(|said| said.rule == warning.rule) {
                    review.remarks.push(warning);
                }
            }
        }
        review
    }

    fn game(&self, game: &Game<'_>, text: &mut Vec<u8>) -> Option<()> {
        // Figurines and Cyrillic need UTF-8, and one game cannot be in two encodings.
        let moves = self.style.moves;
        let needs_utf8 = self.to_utf8
            || moves.notation == MoveNotation::Figurine
            || moves.language.is_cyrillic();
        if needs_utf8 && Charset::of(game.text) != Charset::Utf8 {
            let decoded = Charset::Windows1252.decode(game.text);
            let mut items = Items::default();
            let Item::Game(game) = items.first(decoded.as_bytes(), Notation::Pgn, game.options)
            else {
                return None;
            };
            write::pgn::game(text, &game, &game.start().ok()?, &self.style);
        } else {
            write::pgn::game(text, game, &game.start().ok()?, &self.style);
        }
        Some(())
    }

    /// A warning, if `written` is in a language that its own moves do not give away.
    fn misleading_letters(&self, item: &Item<'_>, written: &[u8]) -> Option<Finding> {
        let language = self.style.moves.language;
        let Item::Game(game) = item else { return None };
        let mut items = Items::default();
        let reread = items.first(
            written,
            Notation::Pgn,
            ReadOptions {
                language: None,
                ..game.options
            },
        );
        let [before, after] =
            [item, &reread].map(|item| Fingerprint::of_record(item, Sameness::MovesAlone));
        if before == after {
            return None;
        }
        let message = format!(
            "in {}, this game reads back as the same moves only with `--lang {}`",
            language.name, language.codes[0]
        );
        Some(Finding::new(
            &rules::spelling::FOREIGN_LETTERS,
            rules::input::first_line(game.text),
            message,
        ))
    }

    /// `None` if there is nothing to go by but the item's own bytes.
    fn canonical(&self, item: &Item<'_>, text: &mut Vec<u8>) -> Option<()> {
        match item {
            Item::Game(game) => self.game(game, text)?,
            Item::Position(line) => {
                write::epd::canonical(text, line, &line.position()?, self.style.positions);
                text.push(b'\n');
            }
            // Only the sink knows whether blank lines end a record that was copied.
            Item::Between {
                notation: Notation::Pgn,
                tokens: [],
                ..
            }
            | Item::Unread { .. } => return None,
            Item::Between {
                text: between,
                notation: Notation::Pgn,
                tokens,
                ..
            } => write::pgn::between_games(text, between, tokens, &self.style),
            Item::Between { text: line, .. } => {
                let remark = leaf::skip_blank(line).trim_ascii_end();
                if remark.is_empty() || !self.style.strip.comments {
                    text.extend(remark.iter().chain(b"\n"));
                }
            }
        }
        Some(())
    }

    /// Appends the new text, and sets `note.is_copy` if it is the old.
    fn write(
        &self,
        item: &Item<'_>,
        text: &mut Vec<u8>,
        note: &mut Note,
    ) -> (Verdict, Vec<Finding>) {
        let Review {
            obstacles,
            mut remarks,
        } = self.review(item);
        let start = text.len();
        if obstacles.is_empty() && self.canonical(item, text).is_some() {
            if !self.style.moves.language.is_english() {
                remarks.extend(self.misleading_letters(item, &text[start..]));
            }
            remarks.sort_by_key(|finding| finding.span.start());
            return (
                if item.is_record() {
                    Verdict::Taken
                } else {
                    Verdict::Ignored
                },
                remarks,
            );
        }
        // Only the start of an input that is not chess has been read, so there is no copying it.
        if matches!(
            item,
            Item::Unread {
                reason: Unread::NotChess(_),
                ..
            }
        ) && self.revision.is_none()
        {
            return (Verdict::LeftOut, obstacles);
        }
        text.extend_from_slice(item.text());
        note.is_copy = true;
        (
            if obstacles.is_empty() {
                Verdict::Ignored
            } else {
                Verdict::Copied
            },
            obstacles,
        )
    }
}

/// Drops the findings that the user has allowed, and softens those that are only to warn.
fn apply_levels(findings: &mut Vec<Finding>, levels: &Levels) {
    findings.retain_mut(|finding| match levels.of(finding.rule).severity() {
        Some(severity) => {
            finding.severity = finding.severity.min(severity);
            true
        }
        None => false,
    });
}

impl Job for Formatter {
    type Batch = Texts;
    type Note = Note;

    fn access(&self) -> Access {
        match self.revision {
            Some(Revision::Write) => Access::Rewrite,
            Some(_) => Access::Diff,
            None => Access::Read,
        }
    }

    fn decodes_text(&self) -> bool {
        self.to_utf8
    }

    fn drops_unselected(&self) -> bool {
        true
    }

    fn item(&mut self, item: &Item<'_>, context: &mut Context<'_, Formatter>) -> Handled<Note> {
        let is_unselected = item.is_record() && context.selects(item) == Some(false);
        let texts = context.out.batch();
        let old_start = texts.old.len();
        if self.revision.is_some() {
            texts.old.extend_from_slice(item.text());
        }
        let mut note = Note {
            old: old_start..texts.old.len(),
            is_continuation: matches!(
                item,
                Item::Between { tokens: [], .. }
                    | Item::Unread {
                        reason: Unread::Overflow,
                        ..
                    }
            ),
            is_copy: false,
            edges: Edges::of(item),
        };
        if is_unselected {
            return Handled::new(Verdict::Ignored, note, Vec::new());
        }
        let start = texts.new.len();
        let (verdict, mut findings) = self.write(item, &mut texts.new, &mut note);
        if self.to_utf8 {
            super::filter::recode_as_utf8(&mut texts.new, start);
        }
        apply_levels(&mut findings, &context.source.settings.levels);
        Handled::new(verdict, note, findings)
    }
}
