//! Putting records in order. They keep their bytes.

mod piece;
mod sink;

use std::{ops::Range, str::FromStr};

use self::sink::Gatherer;
use crate::{
    Database, Error, NoticeKind, Output, Report,
    fields::{FactsVisitor, Field, FieldWatch, Needs, Per, Record, View},
    jobs::{
        Result,
        copying::{copied_text, damage_warnings},
        output::{Content, Edges},
        run::{Context, Job, Requirements, Verdict},
    },
    lint::{self, Finding},
    query::Selection,
    record::Item,
    syntax::text::excerpt,
};

/// A field to sort by, and the direction.
#[derive(Clone)]
struct SortKey {
    field: Field,
    is_descending: bool,
}

impl FromStr for SortKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<SortKey> {
        let (name, is_descending) = match text.trim().rsplit_once(':') {
            None | Some(("tag", _)) => (text, false),
            Some((name, order)) if order.eq_ignore_ascii_case("asc") => (name, false),
            Some((name, order)) if order.eq_ignore_ascii_case("desc") => (name, true),
            Some((_, order)) => {
                let order = excerpt(order.as_bytes());
                let text = format!("the direction is `asc` or `desc`, and not `{order}`");
                return Err(Error::Request(text));
            }
        };
        let field =
            Field::parse(name, Per::Game).map_err(|error| Error::Request(error.to_string()))?;
        Ok(SortKey {
            field,
            is_descending,
        })
    }
}

/// Writes the selected records in order, as `chesskit sort` does.
///
/// Values compare as in a [condition](crate::Selection::condition). Absent and unknown ones come
/// last, and equal records keep their order. A [limit](Database::limit) counts in the new order.
/// What does not fit into 64 MiB goes to a temporary file.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::Sort};
///
/// let mut job = Sort::default();
/// job.by.push("plies:desc".to_owned());
/// let mut text = Vec::new();
/// let database = Database::new([Input::text("1.e4 *\n\n1.d4 d5 *\n\n")]);
/// let report = job.run(database, Output::writer(&mut text))?;
/// assert_eq!(text, b"1.d4 d5 *\n\n1.e4 *\n\n");
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sort {
    /// Fields such as `Date` or `WhiteElo:desc`. Each decides between the records that those before
    /// it find equal.
    pub by: Vec<String>,
    /// Whether to replace each input file by its own result, in place of writing to the output. A
    /// file that would be emptied, or would lose a record that cannot be judged, stays as it is.
    pub write: bool,

    /// Whether to convert records in other encodings to UTF-8.
    pub to_utf8: bool,
}

impl Sort {
    /// Reads all of `database`, and then writes it.
    pub fn run(self, mut database: Database, output: Output<'_>) -> Result<Report> {
        if self.by.is_empty() {
            return Err(Error::request("there is no field to sort by"));
        }
        let keys = self
            .by
            .iter()
            .map(|key| key.parse())
            .collect::<Result<Vec<SortKey>>>()?;
        if self.write {
            let job = Sort {
                write: false,
                ..self
            };
            return database.rewrite_each(|file, output| job.clone().run(file, output));
        }
        let mut out = output.open(&database, Content::Records)?;
        out.encodings.to_utf8 = self.to_utf8;
        let limit = database.limit.take();
        let control = database.control();
        let fields: Vec<Field> = keys.iter().map(|key| key.field.clone()).collect();
        let field_watch = FieldWatch::default().with(&fields);
        let job = KeyMaker {
            needs: Needs::of(&fields),
            field_watch: field_watch.clone(),
            keys,
            to_utf8: self.to_utf8,
        };
        let mut sink = Gatherer::new(std::mem::take(&mut out.encodings));
        let mut log = database.run(job, &mut sink)?;
        for missing in field_watch.missing() {
            // Like other options for games, a field of games has no effect on position lines.
            if !missing.is_for_games {
                return Err(Error::Request(missing.message));
            }
            let text = format!("{}, which only games have", missing.message);
            log.notice(NoticeKind::NoEffect, text);
        }
        sink.write(&mut out, limit, control, &mut log)?;
        out.finish(&mut log)?;
        Ok(log.report)
    }
}

/// An item's part of the batch is its key, if it is a record, and then its text.
#[derive(Default)]
struct KeyedItem {
    key: Range<usize>,
    edges: Edges,
}

#[derive(Clone)]
struct KeyMaker {
    keys: Vec<SortKey>,
    to_utf8: bool,
    needs: Needs,
    field_watch: FieldWatch,
}

impl KeyMaker {
    /// Appends the key of a record that is to be written.
    fn record(
        &self,
        record: &Record<'_>,
        selection: &Selection,
        out: &mut Vec<u8>,
    ) -> (Verdict, Vec<Finding>) {
        let item = record.item;
        self.field_watch.count(record);
        let Some(candidate) = selection.screen(record) else {
            return (Verdict::Ignored, Vec::new());
        };
        let needs_replay = self.needs.has(Needs::FACTS);
        let is_decided = candidate.is_decided();
        let mut facts = None;
        let matches = if needs_replay {
            let mut visitor = FactsVisitor::new(self.needs, &selection.options.openings);
            candidate.replay(&mut visitor).map(|replayed| {
                facts = Some(visitor.finish(replayed.start, replayed.line));
                replayed.matches
            })
        } else {
            candidate.matches()
        };
        let handled = match matches {
            Some(matches) if !matches.is_any() => return (Verdict::Ignored, Vec::new()),
            None if !is_decided => return (Verdict::LeftOut, lint::fatal_findings(item)),
            None => (Verdict::Copied, lint::fatal_findings(item)),
            Some(_) if matches!(item, Item::Unread { .. }) => {
                (Verdict::Copied, lint::fatal_findings(item))
            }
            Some(_) => (Verdict::Taken, damage_warnings(item)),
        };
        let view = View {
            facts: facts.as_ref(),
            ..View::new(record, &selection.options)
        };
        for key in &self.keys {
            key.field.sort_key(&view, key.is_descending, out);
        }
        handled
    }
}

impl Job for KeyMaker {
    type Batch = Vec<u8>;
    type Note = KeyedItem;

    fn requirements(&self) -> Requirements {
        Requirements {
            // Every thread has several chunks under way, and all of them count towards the memory.
            read_size: 128 << 10,
            needs_numbers: self.needs.has(Needs::NUMBERS),
            drops_unselected: true,
            decodes_text: self.to_utf8,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, KeyMaker>,
    ) -> Result<(Verdict, KeyedItem, Vec<Finding>)> {
        let out = &mut *context.batch;
        let start = out.len();
        let (verdict, findings) = match item {
            _ if item.is_record() => {
                self.record(&Record::new(item, context.place), context.selection, out)
            }
            _ if item.is_not_chess() => (Verdict::LeftOut, lint::fatal_findings(item)),
            _ => copied_text(item),
        };
        let note = KeyedItem {
            key: start..out.len(),
            edges: Edges::of(item),
        };
        let is_unselected = item.is_record() && verdict == Verdict::Ignored;
        if verdict != Verdict::LeftOut && !is_unselected {
            out.extend_from_slice(item.text());
        }
        Ok((verdict, note, findings))
    }
}
