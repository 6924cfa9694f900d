//! Temporary files: those beside an output, which must not outlive the process, and spools.

use std::{
    fs,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

use tempfile::SpooledTempFile;

static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static FIRST_HOOK: OnceLock<fn()> = OnceLock::new();

fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl crate::Output<'_> {
    /// Has `hook` called before a temporary file is made, so that a program can prepare for signals.
    pub fn on_first_temporary(hook: fn()) {
        // A second hook would be the same one.
        let _ = FIRST_HOOK.set(hook);
    }

    /// Removes the unfinished files of all outputs, for a process that is about to be killed.
    /// No more can be made while the result is held.
    pub fn remove_temporaries() -> impl Sized {
        let paths = temporaries();
        for path in paths.iter() {
            // There is nothing more to do about one that cannot be removed.
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
        paths
    }
}

/// While it lives, a signal does not end the process: `remove_temporaries` waits for it.
pub(super) struct Uninterrupted {
    _list: MutexGuard<'static, Vec<PathBuf>>,
}

pub(super) fn uninterrupted() -> Uninterrupted {
    Uninterrupted {
        _list: temporaries(),
    }
}

/// Keeps a temporary file or directory on the list until it is dropped.
pub(super) struct Listed(PathBuf);

impl Listed {
    pub(super) fn create<T: AsRef<Path>>(
        create: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<(T, Listed)> {
        if let Some(hook) = FIRST_HOOK.get() {
            hook();
        }
        let mut paths = temporaries();
        let created = create()?;
        let path = created.as_ref().to_owned();
        paths.push(path.clone());
        Ok((created, Listed(path)))
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        temporaries().retain(|path| *path != self.0);
    }
}

/// Says where, since the user has named no such place.
pub(crate) fn in_temporary_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    let text = format!(
        "cannot use the temporary folder {}: {error}; TMPDIR names another",
        folder.display()
    );
    io::Error::other(text)
}

/// Bytes that are held back: in memory, and past some size in a file that has no name.
pub(crate) struct Spool(SpooledTempFile);

impl Spool {
    pub(crate) fn new(memory: usize) -> Spool {
        Spool(SpooledTempFile::new(memory))
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(in_temporary_folder)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(in_temporary_folder)
    }
}

impl Read for Spool {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(in_temporary_folder)
    }
}

impl Seek for Spool {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to).map_err(in_temporary_folder)
    }
}
