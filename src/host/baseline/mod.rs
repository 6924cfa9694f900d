//! The file of known findings, which do not fail a run.
//!
//! An entry is keyed on the rule and on a hash of the record's text, so it holds wherever the
//! record moves. Its file and its description are for people, and for deciding which entries a run
//! is in a position to call stale.

mod entries;
mod file;
mod names;

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use self::{
    entries::{Entries, Entry},
    names::Names,
};
use super::output::FileState;
use crate::{
    Error, NoticeKind,
    jobs::{
        Result,
        baseline::{Baseline, KnownFindings},
        counted,
        input::display_name,
        run::Log,
    },
    lint::Diagnostic,
    syntax::order::Order,
};

const STALE_SHOWN: usize = 20;

struct BaselineFile {
    path: PathBuf,
    /// How the file was before it was read, so that an update does not undo another.
    state: Option<FileState>,
    /// The stored entries, sorted by hash, and after them those that an update has found.
    entries: Entries,
    stored: usize,
    is_updating: bool,
    names: Names,
}

/// The file has to exist, unless it is to be updated. Then every finding passes, and a validation
/// that reads all its inputs writes them to the file.
pub(crate) fn open_baseline(path: &Path, is_updating: bool) -> Result<Baseline> {
    Ok(Box::new(BaselineFile::read(path, is_updating)?))
}

impl BaselineFile {
    fn read(path: &Path, is_updating: bool) -> Result<BaselineFile> {
        let name = display_name(path);
        let state = FileState::at(path);
        let mut entries = match file::read(path, is_updating) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound && is_updating => {
                Entries::default()
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(Error::MissingBaseline(name));
            }
            Err(error) => {
                return Err(Error::Settings(format!(
                    "cannot read the baseline {name}: {error}"
                )));
            }
        };
        entries.list.order_by_key(|entry| (entry.hash, entry.about));
        Ok(BaselineFile {
            path: path.to_owned(),
            state,
            stored: entries.list.len(),
            entries,
            is_updating,
            names: Names::new(path),
        })
    }

    fn add(&mut self, file: &str, diagnostic: &Diagnostic) -> io::Result<()> {
        let hash = diagnostic.record_hash();
        let kind = self.entries.kind(file, diagnostic.rule);
        // The findings of one record come together. Copies of it are merged when the file is
        // written.
        let found = self.entries.list[self.stored..].iter_mut().rev();
        if let Some(entry) = found
            .take_while(|entry| entry.hash == hash)
            .take(64)
            .find(|entry| entry.kind == kind)
        {
            entry.count = entry.count.saturating_add(1);
            return Ok(());
        }
        let about = match &diagnostic.detail.players {
            Some(players) => format!("{players}: {}", diagnostic.message),
            None => diagnostic.message.clone(),
        };
        self.entries.push(kind, hash, 1, &about)
    }

    /// An entry of the finding's own file is used first, so that the right one is left over as
    /// stale.
    fn use_entry(&mut self, file: &str, diagnostic: &Diagnostic) -> bool {
        let hash = diagnostic.record_hash();
        let list = &self.entries.list;
        let same_hash = list.partition_point(|entry| entry.hash < hash)
            ..list.partition_point(|entry| entry.hash <= hash);
        let usable = same_hash.filter(|&index| {
            list[index].count > 0 && self.entries.rule(&list[index]) == diagnostic.rule
        });
        let Some(index) = usable.min_by_key(|&index| self.entries.file(&list[index]) != file)
        else {
            return false;
        };
        self.entries.list[index].count -= 1;
        true
    }

    /// The stored entries that this run can judge. A run over some of the files, as a commit hook
    /// makes, can say nothing about the others.
    fn in_reach(&self) -> impl FnMut(&Entry) -> bool {
        let mut by_kind = HashMap::new();
        move |entry| {
            let is_in_reach = || self.names.is_read_or_gone(self.entries.file(entry));
            *by_kind.entry(entry.kind).or_insert_with(is_in_reach)
        }
    }

    /// After a run that has read everything: writes an update, or else names the entries that
    /// matched nothing. Gives the number of those.
    fn settle(mut self, log: &mut Log) -> Result<u64> {
        let is_in_reach: Vec<bool> = self.entries.list[..self.stored]
            .iter()
            .map(self.in_reach())
            .collect();
        let mut is_in_reach = is_in_reach.into_iter();
        if self.is_updating {
            self.entries
                .list
                .retain(|_| is_in_reach.next() != Some(true));
            let count = file::write(&self.path, self.state, &mut self.entries)?;
            log.notice(
                NoticeKind::Summary,
                format!("the baseline now holds {}", counted(count, "finding")),
            );
            return Ok(0);
        }
        self.entries
            .list
            .retain(|entry| is_in_reach.next() == Some(true) && entry.count > 0);
        self.entries.list.order_by_key(|entry| entry.about);
        for index in 0..self.entries.list.len().min(STALE_SHOWN) {
            let entry = self.entries.list[index];
            let about = self.entries.about(&entry)?;
            let (file, rule) = (self.entries.file(&entry), self.entries.rule(&entry));
            log.notice(
                NoticeKind::Remark,
                format!("stale baseline entry: {file}: [{rule}] {about}"),
            );
        }
        Ok(self.entries.list.len() as u64)
    }
}

impl KnownFindings for BaselineFile {
    fn note_file(&mut self, file: &str) {
        self.names.note_read(file);
    }

    /// In an update, all findings become known.
    fn excuse(&mut self, file: &str, diagnostics: &mut Vec<Diagnostic>) -> Result<u64> {
        let before = diagnostics.len();
        if before == 0 {
            return Ok(0);
        }
        let file = &self.names.stored(file);
        if self.is_updating {
            for diagnostic in diagnostics.drain(..) {
                self.add(file, &diagnostic)?;
            }
        }
        diagnostics.retain(|diagnostic| !self.use_entry(file, diagnostic));
        Ok((before - diagnostics.len()) as u64)
    }

    fn finish(self: Box<Self>, is_whole: bool, log: &mut Log) -> Result<u64> {
        if is_whole {
            return self.settle(log);
        } else if self.is_updating {
            let text = "the baseline is not updated, since not all inputs were read";
            log.notice(NoticeKind::NotWritten, text);
        }
        Ok(0)
    }
}
