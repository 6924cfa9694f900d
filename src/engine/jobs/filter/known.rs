//! Reading the files whose records a filter is to drop.

use std::path::PathBuf;

use super::index::{Index, Key};
use crate::{
    engine::{
        Database, Error, Input, Message, Notice, NoticeKind, Result,
        run::{Context, Entry, Handled, Job, Log, Sink, Tables, Verdict},
    },
    lint,
    record::{Item, Sameness, Unread},
};

/// The records of `paths`, which are read as `database` is. `notices` gets what a user should know.
pub(super) fn read(
    paths: &[PathBuf],
    sameness: Sameness,
    database: &Database,
    notices: &mut Vec<Notice>,
) -> Result<Index> {
    let mut known = database
        .alike(paths.iter().map(Input::path))
        .options(database.options)
        .threads(database.threads);
    known.control = database.control();
    known.control.expect_more(known.size().unwrap_or(0));
    let mut index = Index::default();
    let report = known.run(KeyReader(sameness), &mut index)?.report;
    for message in report.messages {
        match message {
            Message::Notice(notice) => notices.push(notice),
            // With the wrong file, every game would pass for new.
            other => return Err(Error::Request(other.to_string())),
        }
    }
    if report.records == 0 {
        let text = "the files to compare with hold no records";
        notices.push(Notice::new(NoticeKind::NoEffect, text));
    }
    Ok(index)
}

#[derive(Clone)]
struct KeyReader(Sameness);

impl Job for KeyReader {
    type Batch = ();
    type Note = Option<Key>;

    fn tables(&self) -> Tables {
        Tables::Read
    }

    fn item(&mut self, item: &Item<'_>, _: &mut Context<'_, KeyReader>) -> Handled<Option<Key>> {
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
        let key = item.is_record().then(|| Key::of(item, self.0));
        Handled::new(Verdict::Ignored, key, findings)
    }
}

impl Sink<KeyReader> for Index {
    fn entry(&mut self, entry: Entry<'_, KeyReader>, _: &mut Log) -> Result<()> {
        if let Some(key) = &entry.note {
            self.insert(key)?;
        }
        Ok(())
    }
}
