//! Many new files that are put in place together: all of them, or none.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::{FileState, access, atomic::directory_of, lock::Lock, temporary::Cleanup};
use crate::{
    Error,
    jobs::{Result, input::display_name},
};

/// Within a hidden directory: the new files, and second names of the files that they replace.
const NEW: &str = "new";
const OLD: &str = "old";

struct Member {
    destination: PathBuf,
    staged: PathBuf,
    backup: PathBuf,
    /// What was at the destination when the member was added.
    old: Option<FileState>,
    /// Whether that was a regular file, and not a link to one.
    replaces_file: bool,
}

/// The files are built in hidden directories, so none is ever seen half written.
#[derive(Default)]
pub(super) struct StagedFiles {
    /// One in each directory that gets a file, since a rename cannot leave its file system.
    staging: BTreeMap<PathBuf, (TempDir, Cleanup)>,
    members: Vec<Member>,
}

impl StagedFiles {
    /// Starts an empty file. Members are numbered from 0 in the order in which they are added.
    ///
    /// It fails with `AlreadyExists` if the file system takes the destination for an earlier one.
    pub(super) fn add(&mut self, destination: &Path, old: Option<FileState>) -> io::Result<File> {
        let directory = directory_of(destination).canonicalize()?;
        if !self.staging.contains_key(&directory) {
            let staging = Cleanup::of_path(|| create_staging(&directory))?;
            self.staging.insert(directory.clone(), staging);
        }
        let staging = self.staging[&directory].0.path();
        let name = destination.file_name().unwrap_or_default();
        let member = Member {
            destination: destination.to_owned(),
            staged: staging.join(NEW).join(name),
            backup: staging.join(OLD).join(name),
            old,
            replaces_file: fs::symlink_metadata(destination).is_ok_and(|found| found.is_file()),
        };
        let file = access::create_new(&member.staged, member.replaces_file)?;
        self.members.push(member);
        Ok(file)
    }

    /// Opens a member in order to append to it. No file is kept open, since there may be many
    /// thousands.
    pub(super) fn open(&self, member: usize) -> io::Result<File> {
        self.members[member].open()
    }

    pub(super) fn commit(self) -> Result<()> {
        for member in self.members.iter().filter(|member| member.replaces_file) {
            member.prepare().map_err(|cause| member.failed(cause))?;
        }
        let directories: Vec<&Path> = self.staging.keys().map(PathBuf::as_path).collect();
        let _lock = Lock::acquire(&directories).map_err(|cause| self.members[0].failed(cause))?;
        // All are checked before any is replaced, so that the run can be repeated after a refusal.
        for member in &self.members {
            FileState::check_unchanged(member.old, &member.destination)?;
        }
        for (done, member) in self.members.iter().enumerate() {
            if let Err(cause) = member.put_in_place() {
                return Err(self.undo(done, cause));
            }
        }
        Ok(())
    }

    /// Undoes the first `done` members, since the next one has failed.
    fn undo(&self, done: usize, cause: io::Error) -> Error {
        let members = self.members[..done].iter();
        let stuck = members.filter(|member| member.take_back().is_err()).count();
        let outcome = match stuck {
            0 => "no file is changed".to_owned(),
            _ => format!("{stuck} of the other files have their new text"),
        };
        self.members[done].failed(io::Error::other(format!("{cause}; {outcome}")))
    }
}

fn create_staging(directory: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    let staging = builder.prefix(".chesskit-").tempdir_in(directory)?;
    fs::create_dir(staging.path().join(NEW))?;
    fs::create_dir(staging.path().join(OLD))?;
    Ok(staging)
}

impl Member {
    fn open(&self) -> io::Result<File> {
        File::options().read(true).append(true).open(&self.staged)
    }

    /// Copies the permissions and syncs the file. These steps are slow, and need no lock.
    fn prepare(&self) -> io::Result<()> {
        let file = self.open()?;
        access::copy_access(&self.destination, &file)?;
        file.sync_all()
    }

    fn put_in_place(&self) -> io::Result<()> {
        // On a file system without hard links, a later failure cannot be undone, and says so.
        let _ = fs::hard_link(&self.destination, &self.backup);
        fs::rename(&self.staged, &self.destination)
    }

    fn take_back(&self) -> io::Result<()> {
        match self.old {
            Some(_) => fs::rename(&self.backup, &self.destination),
            None => fs::remove_file(&self.destination),
        }
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::write(display_name(&self.destination), cause)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// A batch that replaces `a` and `c`, and creates `b`.
    fn batch_in(folder: &Path) -> StagedFiles {
        let mut batch = StagedFiles::default();
        for name in ["a", "b", "c"] {
            let path = folder.join(name);
            if name != "b" {
                fs::write(&path, "old").unwrap();
            }
            let mut file = batch.add(&path, FileState::at(&path)).unwrap();
            file.write_all(b"new").unwrap();
        }
        batch
    }

    fn texts(folder: &Path) -> Vec<String> {
        let paths = fs::read_dir(folder).unwrap();
        let mut texts: Vec<String> = paths
            .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
            .collect();
        texts.sort();
        texts
    }

    #[test]
    fn all_files_appear_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        batch_in(folder.path()).commit().unwrap();
        assert_eq!(texts(folder.path()), ["new"; 3]);
    }

    #[test]
    fn a_file_that_has_appeared_meanwhile_stops_them_all() {
        let folder = tempfile::tempdir().unwrap();
        let batch = batch_in(folder.path());
        fs::write(folder.path().join("b"), "theirs").unwrap();
        assert!(matches!(batch.commit(), Err(Error::Refused { .. })));
        assert_eq!(texts(folder.path()), ["old", "old", "theirs"]);
    }

    #[test]
    fn a_rename_that_fails_takes_back_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let mut batch = batch_in(folder.path());
        batch.add(&folder.path().join("d"), None).unwrap();
        fs::remove_file(&batch.members[3].staged).unwrap();
        assert!(batch.commit().is_err());
        assert_eq!(texts(folder.path()), ["old"; 2]);
    }
}
