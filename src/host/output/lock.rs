//! Taking turns with other processes, from the last look at a file until it has been replaced.
//!
//! The lock is on a file of its own in the directory. A lock on the output would not cover an output
//! that does not exist yet, and on Windows it would keep readers out.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use same_file::Handle;

use super::temporary::{Uninterrupted, uninterrupted};

const LOCK_NAME: &str = ".chesskit-lock";
/// A lock is held only for some renames, so a process that holds it for longer has been stopped.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(2);

/// While it lives, no other chesskit replaces a file in its directories, and Ctrl-C has to wait.
///
/// The thread that holds it must not create or drop a temporary file, which would wait for ever.
pub(super) struct Lock {
    _files: Vec<LockFile>,
    _uninterrupted: Uninterrupted,
}

impl Lock {
    /// No directory may be given twice, under any name.
    pub(super) fn acquire(directories: &[&Path]) -> io::Result<Lock> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match Lock::try_acquire(directories) {
                Err(error) if is_busy(&error) && Instant::now() < deadline => thread::sleep(PAUSE),
                result => return result,
            }
        }
    }

    /// Takes all the directories or none, so that two processes cannot wait for each other.
    fn try_acquire(directories: &[&Path]) -> io::Result<Lock> {
        let uninterrupted = uninterrupted();
        let files = directories.iter().map(|path| LockFile::try_acquire(path));
        Ok(Lock {
            _files: files.collect::<io::Result<_>>()?,
            _uninterrupted: uninterrupted,
        })
    }
}

/// Windows denies access to a file while it is being deleted, and so does Unix to another user's
/// lock file in the moment before that is opened to all.
fn is_busy(error: &io::Error) -> bool {
    use io::ErrorKind::{PermissionDenied, WouldBlock};
    matches!(error.kind(), WouldBlock | PermissionDenied)
}

fn busy(path: &Path) -> io::Error {
    let text = format!("another process holds {}", path.display());
    io::Error::new(io::ErrorKind::WouldBlock, text)
}

/// A file that exists only while its lock is held. A file that a killed process has left is taken
/// over.
struct LockFile {
    path: PathBuf,
    _open: Handle,
}

impl LockFile {
    fn try_acquire(directory: &Path) -> io::Result<LockFile> {
        let path = directory.join(LOCK_NAME);
        let file = open(&path)?;
        // Some network file systems have no locks at all, which is no reason to write nothing.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(busy(&path));
        }
        // The last holder may have removed the file since it was opened here.
        let open = Handle::from_file(file)?;
        if !Handle::from_path(&path).is_ok_and(|named| named == open) {
            return Err(busy(&path));
        }
        Ok(LockFile { path, _open: open })
    }
}

fn open(path: &Path) -> io::Result<File> {
    match File::create_new(path) {
        Ok(file) => {
            // The other users of a shared directory need it too. Not every file system has modes.
            #[cfg(unix)]
            let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            Ok(file)
        }
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            match File::options().read(true).write(true).open(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Err(busy(path)),
                result => result,
            }
        }
        Err(error) => Err(error),
    }
}

impl Drop for LockFile {
    /// Removes the file before the lock is released. A file that cannot be removed is used again.
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_holder_at_a_time_and_nothing_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let first = LockFile::try_acquire(folder.path()).unwrap();
        assert!(LockFile::try_acquire(folder.path()).is_err_and(|error| is_busy(&error)));
        drop(first);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn the_file_of_a_killed_process_is_taken_over() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(LOCK_NAME), "").unwrap();
        drop(Lock::acquire(&[folder.path()]).unwrap());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn no_update_of_a_counter_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let counter = folder.path().join("counter");
        fs::write(&counter, "0").unwrap();
        let add_one = || {
            let _held = loop {
                if let Ok(held) = LockFile::try_acquire(folder.path()) {
                    break held;
                }
                thread::yield_now();
            };
            let count: u32 = fs::read_to_string(&counter).unwrap().parse().unwrap();
            fs::write(&counter, (count + 1).to_string()).unwrap();
        };
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..100).for_each(|_| add_one()));
            }
        });
        assert_eq!(fs::read_to_string(&counter).unwrap(), "400");
    }
}
