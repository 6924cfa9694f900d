//! Rewriting records in the canonical form of their own notation.

mod page;
mod select;
mod settings;
mod shape;
mod sink;

use std::{ops::Range, path::PathBuf, sync::Arc};

pub(crate) use self::settings::FormatSettings;
use self::{
    select::Selected,
    shape::{Cuts, Shape},
    sink::FormatWriter,
};
use super::{Revision, baseline};
use crate::{
    Database, Error, Output, PgnLayout, PgnOptions, Report, Severity,
    jobs::{
        Result,
        output::{self, Content, Edges, Rewriter},
        run::{Batch, Context, Job, Recorder, Requirements, Verdict},
    },
    lint::{self, Finding, Levels, Settings, rules},
    record::Item,
    syntax::{Language, order::Order},
    write::pgn::Strip,
};

pub(super) const UNUSED_WIDTH: (&str, &str) = ("width", "unless the layout is `wrapped`");

/// Writes records in canonical form, as `chesskit fmt` does. One with errors is copied as it is,
/// and reported at the levels of the [rules](Database::rules).
///
/// Formatting erases the signs of lost moves, such as a gap in the move numbers. So with a revision,
/// or if the output replaces an input, a game with such a sign is copied and reported too.
///
/// Where an input has been [configured](Database::configure), the settings under `[fmt]` decide
/// what has not been set in the job.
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
    /// Ends every line of a game after this many plies, as
    /// [`Game::truncate`](crate::Game::truncate).
    pub max_plies: Option<usize>,
    /// Starts each game after this many plies. `max_plies` still counts from the old start.
    pub drop_plies: usize,
    /// Whether each line of a game becomes a game of its own.
    pub split_variations: bool,
    /// A comment for the first position of each game at which the selection holds.
    pub mark: Option<String>,
    /// With a revision, the output gets a patch or the names of the inputs that would change.
    pub revision: Option<Revision>,
    /// Whether to convert records in other encodings to UTF-8.
    pub to_utf8: bool,
    /// A file of findings that are known. Their records are copied without a word.
    pub baseline: Option<PathBuf>,
    /// Whether to write one HTML page, with a board that replays the games. By default an output
    /// whose name ends in `.html` gets one. A page of more than 50 MB is refused.
    pub html: Option<bool>,
}

impl Format {
    /// Formats the records of `database`.
    pub fn run(self, mut database: Database, output: Output<'_>) -> Result<Report> {
        let is_page = self.html.unwrap_or(output.is_page());
        if is_page && self.revision.is_some() {
            let text = "a page of HTML is a new file, so it neither replaces an input nor is \
                compared with one";
            return Err(Error::request(text));
        }
        if self.revision.is_some() && (!database.selection.is_empty() || database.limit.is_some()) {
            return Err(Error::request(
                "a revision takes whole inputs, and so no selection and no limit",
            ));
        }
        Revision::check(self.revision, &database)?;
        let baseline = baseline::open(self.baseline.as_deref(), false, &mut database)?;
        let own = FormatSettings::of(&self);
        let inputs = database.inputs.iter();
        let shapes = inputs.map(|input| Shape::of(&self, &own.or(input.format)));
        let shapes = shapes.collect::<Result<Arc<[Shape]>>>()?;
        if let Some(mark) = &self.mark {
            shapes
                .iter()
                .try_for_each(|shape| shape.check_mark(mark, &database.selection))?;
        }
        self.note_unused(&shapes, is_page, &mut database);
        let keeps_games_apart = shapes.iter().all(Shape::keeps_games_apart);
        if self.revision == Some(Revision::Write) && !keeps_games_apart {
            let text = "without tags and results, games may run together, so no file is rewritten";
            return Err(Error::request(text));
        }
        let content = if self.revision.is_some() || !keeps_games_apart {
            Content::Other
        } else {
            Content::Records
        };
        let out = if is_page {
            output.open_page(&database)?
        } else {
            output.open(&database, content)?
        };
        let job = Formatter {
            shapes,
            mark: self.mark,
            repairs: database.options.record.repair,
            to_utf8: self.to_utf8,
            revision: self.revision,
            is_in_place: self.revision.is_some() || out.replaces_input(),
            recorder: Recorder::default(),
        };
        if is_page {
            return page::run(job, database, baseline, out);
        }
        let mut sink = FormatWriter::new(out, self.revision.map(Rewriter::new), baseline);
        sink.lists_files = self.revision == Some(Revision::Check);
        let shapes = job.shapes.iter();
        sink.to_utf8 = shapes.map(|it| self.to_utf8 || it.needs_utf8()).collect();
        let mut log = database.run(job, &mut sink)?;
        sink.cuts.note(&mut log);
        sink.out.finish(&mut log)?;
        Ok(log.report)
    }

    fn note_unused(&self, shapes: &[Shape], is_page: bool, database: &mut Database) {
        let PgnOptions { style, chosen } = self.options;
        if is_page {
            output::page::note_unused(&self.options, database);
        } else if chosen.width
            && shapes
                .iter()
                .all(|shape| shape.style.layout != PgnLayout::Wrapped)
        {
            database.unused.push(UNUSED_WIDTH);
        }
        // Position lines have comments, and no other part.
        let of_games = Strip {
            comments: false,
            ..style.strip
        };
        database.expect_games(&[
            ("width", chosen.width),
            ("notation", chosen.notation),
            (
                "to_lang",
                style.moves.language.codes != Language::ENGLISH.codes,
            ),
            ("layout", chosen.layout),
            ("fen_comments", style.has_fen_comments),
            ("max_plies", self.max_plies.is_some()),
            ("drop_plies", self.drop_plies > 0),
            ("split_variations", self.split_variations),
            ("mark", self.mark.is_some()),
            ("strip", of_games != Strip::default()),
        ]);
    }
}

#[derive(Default)]
struct Texts {
    new: Vec<u8>,
    /// The old text, which is kept only for a revision.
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

#[derive(Default)]
struct FormattedItem {
    old: Range<usize>,
    /// The item continues the one before: it is blank lines, or more of an oversized record.
    is_continuation: bool,
    /// The new text is the old, and not a canonical form.
    is_copy: bool,
    was_ascii: bool,
    edges: Edges,
    cuts: Option<Box<Cuts>>,
}

#[derive(Clone)]
struct Formatter {
    /// One shape for each input.
    shapes: Arc<[Shape]>,
    mark: Option<String>,
    repairs: bool,
    to_utf8: bool,
    revision: Option<Revision>,
    /// Whether the new text takes the place of the old, or is compared with it as if it did.
    is_in_place: bool,
    recorder: Recorder,
}

/// What the linter has to say about an item that is to be formatted.
#[derive(Default)]
struct Review {
    /// The findings that keep the item from being formatted.
    obstacles: Vec<Finding>,
    /// The findings that must be reported because formatting removes their evidence.
    remarks: Vec<Finding>,
}

impl Formatter {
    /// Checks the item under the default rules, so that the settings change what is reported but
    /// not what is written.
    fn review(&self, item: &Item<'_>, strip: Strip) -> Review {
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
            let stripped = strip.text_of(game);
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
        if self.is_in_place {
            let signs = review
                .remarks
                .extract_if(.., |remark| is_sign_of_lost_moves(remark, item, strip));
            review.obstacles.extend(signs);
            review
                .obstacles
                .order_by_key(|finding| finding.span.start());
        }
        review
    }

    /// Appends the new text, and sets `note.is_copy` if it is the old.
    fn write(
        &self,
        item: &Item<'_>,
        shape: &Shape,
        selected: Selected<'_, '_>,
        out: &mut Context<'_, Formatter>,
        note: &mut FormattedItem,
    ) -> (Verdict, Vec<Finding>) {
        let Review {
            obstacles,
            mut remarks,
        } = self.review(item, shape.style.strip);
        if obstacles.is_empty()
            && let Some(cuts) = shape.write(item, selected, out, &mut remarks)
        {
            note.cuts = (cuts != Cuts::default()).then(|| Box::new(cuts));
            remarks.order_by_key(|finding| finding.span.start());
            let verdict = if item.is_record() {
                Verdict::Taken
            } else {
                Verdict::Ignored
            };
            return (verdict, remarks);
        }
        // An input that is not chess cannot be copied, since only its start has been read.
        if item.is_not_chess() && self.revision.is_none() {
            return (Verdict::LeftOut, obstacles);
        }
        out.batch.new.extend_from_slice(item.text());
        note.is_copy = true;
        let verdict = if obstacles.is_empty() {
            Verdict::Ignored
        } else {
            Verdict::Copied
        };
        (verdict, obstacles)
    }
}

/// Whether a remark points to text that may be all that shows that moves were lost.
fn is_sign_of_lost_moves(remark: &Finding, item: &Item<'_>, strip: Strip) -> bool {
    match item {
        // Bare moves are typed without a marker, and a stripped marker is missing afterwards too.
        Item::Game(game) if *remark.rule == rules::results::MISSING_MARKER => {
            !game.syntax.tags.is_empty() && !strip.results && !game.board_gives_result()
        }
        Item::Position(_) => false,
        _ => !rules::is_repairable(remark.rule),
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
    type Note = FormattedItem;

    fn requirements(&self) -> Requirements {
        Requirements {
            access: Revision::access(self.revision),
            decodes_text: self.to_utf8 || self.shapes.iter().any(Shape::needs_utf8),
            drops_unselected: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Formatter>,
    ) -> Result<(Verdict, FormattedItem, Vec<Finding>)> {
        let mut note = FormattedItem {
            is_continuation: item.is_filler(),
            edges: Edges::of(item),
            was_ascii: item.text().is_ascii(),
            ..FormattedItem::default()
        };
        let mut recorder = std::mem::take(&mut self.recorder);
        let shape = &self.shapes[context.source.input];
        let selected = self.select_with(item, context, &mut recorder);
        let written = selected.map(|it| self.write(item, shape, it, context, &mut note));
        self.recorder = recorder;
        let Some((verdict, mut findings)) = written else {
            return Ok((Verdict::Ignored, note, Vec::new()));
        };
        if self.revision.is_some() {
            let old = &mut context.batch.old;
            note.old = old.len()..old.len() + item.text().len();
            old.extend_from_slice(item.text());
        }
        apply_levels(&mut findings, &context.source.settings.levels);
        Ok((verdict, note, findings))
    }
}
