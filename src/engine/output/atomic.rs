//! Replacing a file so that a crash, a kill or a full disk leaves the old one whole.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::{FileState, temporary::Listed};
use crate::engine::{Error, Result, input::display_name};

/// A new file beside its destination. Dropping it deletes it.
pub(super) struct AtomicFile {
    temporary: NamedTempFile,
    _listed: Listed,
    /// As the user named it, and where that leads.
    path: PathBuf,
    destination: PathBuf,
}

impl AtomicFile {
    pub(super) fn create(path: &Path) -> io::Result<AtomicFile> {
        let destination = follow_links(path)?;
        let directory = match destination.parent() {
            Some(parent) if !parent.as_os_str().is_empty() => parent,
            _ => Path::new("."),
        };
        // Left to itself, tempfile makes a private file and puts its own path into every error.
        let (temporary, listed) = Listed::create(|| {
            let mut builder = tempfile::Builder::new();
            builder.prefix(".chesskit-").suffix(".tmp");
            builder.make_in(directory, |path| File::create_new(path))
        })?;
        if let Ok(old) = fs::metadata(&destination) {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and for anyone else their own is the right owner.
                let _ = fchown(temporary.as_file(), Some(old.uid()), Some(old.gid()));
            }
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(AtomicFile {
            temporary,
            _listed: listed,
            path: path.to_owned(),
            destination,
        })
    }

    /// `read_as` is the state in which the old file was read, if it was.
    pub(super) fn commit(self, read_as: Option<FileState>) -> Result<()> {
        let failed = |cause| Error::write(display_name(&self.path), cause);
        // The sync can take seconds, so the old file is looked at after it.
        self.temporary.as_file().sync_all().map_err(failed)?;
        if let Some(state) = read_as {
            state.check_unchanged(&self.path)?;
        }
        self.temporary
            .persist(&self.destination)
            .map_err(|error| failed(error.error))?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.as_file_mut().flush()
    }
}

/// Whether `path` stands for something that is open already, as `/dev/stdout` does.
pub(super) fn is_descriptor(path: &Path) -> bool {
    follow_links(path).is_ok_and(|end| names_descriptor(&end))
}

fn names_descriptor(path: &Path) -> bool {
    let directory = path.parent().and_then(|parent| parent.canonicalize().ok());
    directory.is_some_and(|directory| {
        directory.ends_with("fd")
            && (directory.starts_with("/proc") || directory.starts_with("/dev"))
    })
}

/// Where `path` leads, whether or not anything is there yet.
pub(super) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !names_descriptor(&path) => {
                path = path.parent().unwrap_or(Path::new("")).join(target)
            }
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
