//! Temporary files and engines, which must not outlive the process, and spools.

use std::{
    fs,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use tempfile::SpooledTempFile;

use crate::Message;

/// Removes one temporary thing, and may have something to tell the user.
type Action = Arc<dyn Fn() -> Option<Message> + Send + Sync>;

static TEMPORARIES: Mutex<Vec<Action>> = Mutex::new(Vec::new());
static FIRST_HOOK: OnceLock<fn()> = OnceLock::new();

fn temporaries() -> MutexGuard<'static, Vec<Action>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl crate::Output<'_> {
    /// Has `hook` called before a temporary file is made, so that a program can prepare for signals.
    pub fn on_first_temporary(hook: fn()) {
        // A second hook would be the same one.
        let _ = FIRST_HOOK.set(hook);
    }

    /// Removes the unfinished files of all outputs and ends all engines, for a process that is about
    /// to be killed. No more can be made while the result is held. `tell` hears of work that is kept.
    pub fn remove_temporaries(tell: fn(Message)) -> impl Sized {
        let actions = temporaries();
        // Telling may block, so all is removed first.
        let messages = Vec::from_iter(actions.iter().filter_map(|action| action()));
        messages.into_iter().for_each(tell);
        actions
    }
}

/// While it lives, a signal does not end the process: `remove_temporaries` waits for it.
pub(super) struct Uninterrupted {
    _list: MutexGuard<'static, Vec<Action>>,
}

pub(super) fn uninterrupted() -> Uninterrupted {
    Uninterrupted {
        _list: temporaries(),
    }
}

/// Keeps something temporary on the list of `remove_temporaries`, until it is dropped.
pub(crate) struct Cleanup(Action);

impl Cleanup {
    /// No signal comes between `create` and the listing of the action that `remover` makes.
    pub(crate) fn of<T, A: Fn() -> Option<Message> + Send + Sync + 'static>(
        create: impl FnOnce() -> io::Result<T>,
        remover: impl FnOnce(&T) -> A,
    ) -> io::Result<(T, Cleanup)> {
        if let Some(hook) = FIRST_HOOK.get() {
            hook();
        }
        let mut actions = temporaries();
        let created = create()?;
        let action: Action = Arc::new(remover(&created));
        actions.push(Arc::clone(&action));
        Ok((created, Cleanup(action)))
    }

    /// For a temporary file or directory.
    pub(super) fn of_path<T: AsRef<Path>>(
        create: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<(T, Cleanup)> {
        Cleanup::of(create, |created| {
            let path = created.as_ref().to_owned();
            move || {
                // There is nothing more to do about one that cannot be removed.
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
                None
            }
        })
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        temporaries().retain(|action| !Arc::ptr_eq(action, &self.0));
    }
}

/// Adds the temporary folder to an error, since the user has not named it and may not know it.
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
