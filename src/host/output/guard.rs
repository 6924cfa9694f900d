//! The one place that decides whether an output may replace a file.
//!
//! Files are compared by identity and judged by what was read from them, never by their names.

use std::{
    cell::OnceCell,
    collections::HashMap,
    fs::File,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use same_file::Handle;

use crate::{
    Database, NoticeKind, Refusal,
    jobs::{
        Result, counted,
        input::{Origin, display_name},
        output::{Content, refused},
        run::{InputLog, Log},
    },
};

/// An identity that is the same for all names of one regular file, hard links included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId(u64);

impl FileId {
    /// `None` for what is not a regular file. A hash is kept, since a handle holds its file open.
    pub(crate) fn of(handle: io::Result<Handle>) -> Option<FileId> {
        let handle = handle.ok()?;
        if !handle.as_file().metadata().ok()?.is_file() {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        handle.hash(&mut hasher);
        Some(FileId(hasher.finish()))
    }

    pub(crate) fn of_path(path: &Path) -> Option<FileId> {
        // Opening a named pipe would wait.
        if path.is_file() {
            FileId::of(Handle::from_path(path))
        } else {
            None
        }
    }
}

/// Enough of a file's state to see that another program has written to it or replaced it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileState {
    id: Option<FileId>,
    length: u64,
    modified: Option<SystemTime>,
}

impl FileState {
    pub(crate) fn of(file: &File) -> io::Result<FileState> {
        let metadata = file.metadata()?;
        Ok(FileState {
            id: FileId::of(file.try_clone().and_then(Handle::from_file)),
            length: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }

    /// `None` if nothing is there.
    pub(crate) fn at(path: &Path) -> Option<FileState> {
        let metadata = path.metadata().ok()?;
        Some(FileState {
            id: FileId::of_path(path),
            length: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }

    pub(super) fn id(self) -> Option<FileId> {
        self.id
    }

    /// Fails if another program has changed the file at `path`. Call it under the lock, just before
    /// replacing the file.
    pub(super) fn check_unchanged(old: Option<FileState>, path: &Path) -> Result<()> {
        if FileState::at(path) == old {
            Ok(())
        } else {
            Err(refused(display_name(path), Refusal::Changed))
        }
    }
}

/// An input that an output is going to replace.
#[derive(Clone, Debug)]
pub(super) struct Replacement {
    content: Content,
    /// The indices of the input, which may have been named more than once.
    pub(super) inputs: Vec<usize>,
}

enum ReadFile {
    Stdin,
    Path(PathBuf),
}

/// Knows the files that a job reads.
#[derive(Default)]
pub(crate) struct Guard {
    /// Each file with the index of its input, or with `None` if it holds settings.
    files: Vec<(ReadFile, Option<usize>)>,
    /// The files by identity. This needs every file to be opened, so it is made only once an output
    /// turns out to exist.
    by_id: OnceCell<HashMap<FileId, Vec<Option<usize>>>>,
}

impl Guard {
    pub(crate) fn new(database: &Database) -> Guard {
        let mut guard = Guard::default();
        for (index, input) in database.inputs.iter().enumerate() {
            match &input.origin {
                Origin::File(path) => guard
                    .files
                    .push((ReadFile::Path(path.clone()), Some(index))),
                Origin::Stdin => guard.files.push((ReadFile::Stdin, Some(index))),
                _ => {}
            }
        }
        for path in &database.protected {
            guard.files.push((ReadFile::Path(path.clone()), None));
        }
        guard
    }

    /// The ways in which the job reads this file.
    fn uses(&self, file: Option<FileId>) -> &[Option<usize>] {
        let Some(file) = file else { return &[] };
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id: HashMap<FileId, Vec<Option<usize>>> = HashMap::new();
            for (reading, input) in &self.files {
                let id = match reading {
                    ReadFile::Stdin => FileId::of(Handle::stdin()),
                    ReadFile::Path(path) => FileId::of_path(path),
                };
                if let Some(id) = id {
                    by_id.entry(id).or_default().push(*input);
                }
            }
            by_id
        });
        by_id.get(&file).map_or(&[], Vec::as_slice)
    }

    /// Refuses a stream that writes to an input, as after `>>`.
    pub(super) fn check_stream(&self, file: Option<FileId>, name: &str) -> Result<()> {
        let Some(input) = self.uses(file).first() else {
            return Ok(());
        };
        let name = match self.files.iter().find(|(_, index)| index == input) {
            Some((ReadFile::Path(path), Some(_))) => display_name(path),
            _ => format!("the file behind {name}"),
        };
        Err(refused(name, Refusal::IsReadBack))
    }

    /// Checks an output file before anything is written. If it is an input, the `Replacement` must
    /// be checked after the run.
    pub(super) fn check_file(&self, path: &Path, content: Content) -> Result<Option<Replacement>> {
        let uses = self.uses(FileId::of_path(path));
        if uses.is_empty() {
            return Ok(None);
        }
        let inputs: Option<Vec<usize>> = uses.iter().copied().collect();
        match inputs {
            Some(inputs) if content != Content::Other => Ok(Some(Replacement { content, inputs })),
            _ => Err(refused(display_name(path), Refusal::IsInput)),
        }
    }
}

impl Replacement {
    /// Decides after the run whether the input may be replaced. It may lose only records that were
    /// not selected, and a notice counts those.
    pub(super) fn check(&self, name: &str, log: &mut Log) -> Result<()> {
        // An input that was named twice has the same log both times.
        let input = log.inputs[self.inputs[0]];
        let is_cut_short = log.is_stopped() && !log.is_at_limit();
        if let Some(reason) = self.refusal(input, is_cut_short, log.is_at_limit()) {
            return Err(refused(name.to_owned(), reason));
        }
        if log.lacks_field {
            return Err(refused(name.to_owned(), Refusal::MissingField));
        }
        if log.is_at_limit() {
            let text = format!(
                "{name} is replaced, and keeps only {}",
                counted(input.kept, "record")
            );
            log.notice(NoticeKind::Dropped, text);
        } else if input.dropped > 0 {
            let text = format!(
                "{name} is replaced, and loses {}",
                counted(input.dropped, "record")
            );
            log.notice(NoticeKind::Dropped, text);
        }
        Ok(())
    }

    fn refusal(&self, input: InputLog, is_cut_short: bool, is_at_limit: bool) -> Option<Refusal> {
        if self.content == Content::Positions && input.has_games {
            Some(Refusal::IsInput)
        } else if input.has_loss || is_cut_short {
            Some(Refusal::WouldLose)
        } else if input.omits_text {
            Some(Refusal::WouldLoseText)
        } else if input.kept == 0 && (input.dropped > 0 || is_at_limit) {
            Some(Refusal::WouldEmpty)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::Error;

    /// A folder with an input, a hard link to it, a file of settings and another file.
    fn guarded_folder() -> (tempfile::TempDir, Guard) {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for name in ["input", "settings", "other"] {
            fs::write(path(name), "1. e4 *").unwrap();
        }
        fs::hard_link(path("input"), path("link")).unwrap();
        let mut database = Database::open(path("input"));
        database.protected.push(path("settings"));
        let guard = Guard::new(&database);
        (folder, guard)
    }

    fn reason<T>(result: Result<T>) -> Option<Refusal> {
        match result {
            Err(Error::Refused { reason, .. }) => Some(reason),
            _ => None,
        }
    }

    #[test]
    fn only_a_new_version_may_replace_an_input_under_any_name() {
        let (folder, guard) = guarded_folder();
        let check = |name, content| guard.check_file(&folder.path().join(name), content);
        for name in ["input", "link"] {
            assert!(check(name, Content::Records).unwrap().is_some());
            assert_eq!(reason(check(name, Content::Other)), Some(Refusal::IsInput));
        }
        let settings = check("settings", Content::Records);
        assert_eq!(reason(settings), Some(Refusal::IsInput));
        for name in ["other", "missing"] {
            assert!(check(name, Content::Other).unwrap().is_none());
        }
    }

    #[test]
    fn a_stream_may_not_add_to_an_input() {
        let (folder, guard) = guarded_folder();
        let check = |name| guard.check_stream(FileId::of_path(&folder.path().join(name)), "out");
        assert_eq!(reason(check("link")), Some(Refusal::IsReadBack));
        assert!(check("other").is_ok());
    }

    #[test]
    fn a_file_that_grows_appears_goes_or_is_swapped_has_changed() {
        let (folder, _) = guarded_folder();
        let (path, other) = (folder.path().join("new"), folder.path().join("other"));
        let changes: [&dyn Fn() -> io::Result<()>; 4] = [
            &|| fs::write(&path, "1. e4"),
            &|| fs::write(&path, "1. d4 *"),
            &|| fs::rename(&other, &path),
            &|| fs::remove_file(&path),
        ];
        for change in changes {
            let old = FileState::at(&path);
            assert!(FileState::check_unchanged(old, &path).is_ok());
            change().unwrap();
            let result = FileState::check_unchanged(old, &path);
            assert_eq!(reason(result), Some(Refusal::Changed));
        }
    }

    #[test]
    fn only_deselected_records_may_go_and_never_all() {
        let refusal = |content, change: fn(&mut InputLog), is_cut_short| {
            let mut input = InputLog::default();
            (input.has_games, input.kept, input.dropped) = (true, 2, 1);
            change(&mut input);
            let inputs = vec![0];
            Replacement { content, inputs }.refusal(input, is_cut_short, false)
        };
        let records = |change| refusal(Content::Records, change, false);
        assert_eq!(records(|_| {}), None);
        assert_eq!(records(|input| input.kept = 0), Some(Refusal::WouldEmpty));
        assert_eq!(
            records(|input| input.has_loss = true),
            Some(Refusal::WouldLose)
        );
        assert_eq!(
            records(|input| input.omits_text = true),
            Some(Refusal::WouldLoseText)
        );
        assert_eq!(
            refusal(Content::Records, |_| {}, true),
            Some(Refusal::WouldLose)
        );
        assert_eq!(
            refusal(Content::Positions, |_| {}, false),
            Some(Refusal::IsInput)
        );
    }
}
