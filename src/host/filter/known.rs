//! Reading the files whose records a filter is to drop.

use std::path::PathBuf;

use super::{
    key::{Index, Key},
    report::Files,
};
use crate::{
    Database, Error, Input, Message, NoticeKind,
    jobs::{
        Result,
        input::Source,
        message::Notice,
        run::{Context, Entry, Job, Log, Requirements, Sink, Tables, Verdict},
    },
    lint::{self, Finding},
    record::{Item, Sameness, Unread},
    syntax::sniff::Notation,
};

/// The records that a filter compares its input with.
pub(super) struct Known {
    pub(super) index: Index,
    pub(super) files: Files,
}

/// The records of `paths`, which are read as `database` is. `notices` gets what a user should know.
pub(super) fn read(
    paths: &[PathBuf],
    sameness: Sameness,
    keeps_numbers: bool,
    database: &Database,
    notices: &mut Vec<Notice>,
) -> Result<Known> {
    let mut known = database
        .alike(paths.iter().map(Input::path))
        .options(database.options)
        .threads(database.threads);
    known.control = database.control();
    known.control.expect_more(known.size().unwrap_or(0));
    let mut records = Known {
        index: Index::new(keeps_numbers),
        files: Files::default(),
    };
    let report = known.run(KeyReader(sameness), &mut records)?.report;
    for message in report.messages {
        match message {
            Message::Notice { kind, text } => notices.push(Notice { kind, text }),
            // With the wrong file, every game would pass for new.
            other => return Err(Error::Request(other.to_string())),
        }
    }
    if report.records == 0 {
        let text = "the files to compare with hold no records";
        notices.push(Notice::new(NoticeKind::NoEffect, text));
    }
    Ok(records)
}

#[derive(Clone)]
struct KeyReader(Sameness);

impl Job for KeyReader {
    type Batch = ();
    type Note = Option<Key>;

    fn requirements(&self) -> Requirements {
        Requirements {
            tables: Tables::Read,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, KeyReader>,
    ) -> Result<(Verdict, Option<Key>, Vec<Finding>)> {
        let findings = match item {
            Item::Unread {
                reason: Unread::NotChess(_),
                ..
            }
            | Item::Between {
                is_whole_input: true,
                ..
            } => lint::fatal_findings(item),
            _ => Vec::new(),
        };
        let key = item
            .is_record()
            .then(|| Key::of(item, context.place.row, self.0));
        Ok((Verdict::Ignored, key, findings))
    }
}

impl Sink<KeyReader> for Known {
    fn start(&mut self, source: &Source, _: Option<Notation>, _: &mut Log) -> Result<()> {
        self.files.start_source(&source.name);
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, KeyReader>, _: &mut Log) -> Result<()> {
        self.files.reach(entry.number);
        if let Some(key) = &entry.note {
            self.index.insert(key, entry.number)?;
        }
        Ok(())
    }
}
