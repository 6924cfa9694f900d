//! Replacing a file so that a crash, a kill or a full disk leaves the old one whole.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::{FileState, access, lock::Lock, temporary::Cleanup};
use crate::{
    Error,
    jobs::{Result, input::display_name},
};

/// A new file beside its destination. Dropping it deletes it.
pub(crate) struct AtomicFile {
    temporary: NamedTempFile,
    _listed: Cleanup,
    /// The path as the user named it, and the file that it leads to after following links.
    path: PathBuf,
    destination: PathBuf,
}

impl AtomicFile {
    pub(super) fn create(path: &Path) -> io::Result<AtomicFile> {
        let destination = follow_links(path)?;
        let is_replacement = destination.exists();
        let file = AtomicFile::start(path, destination, is_replacement)?;
        if is_replacement {
            access::copy_access(&file.destination, file.temporary.as_file())?;
        }
        Ok(file)
    }

    /// For a file that tells what `source` holds, and so is open to the same people or else only to
    /// its maker. The user has not named `path`, so a link there is replaced and not followed.
    pub(crate) fn create_beside(path: &Path, source: &Path) -> io::Result<AtomicFile> {
        let file = AtomicFile::start(path, path.to_owned(), true)?;
        // On Windows, the only permission to copy would be one that keeps it from being replaced.
        #[cfg(unix)]
        if access::copy_access(source, file.temporary.as_file()).is_ok() {
            use std::os::unix::fs::PermissionsExt;
            let mode = file.temporary.as_file().metadata()?.permissions().mode();
            // Its owner may always remove it without being asked, even if the source is read-only.
            let permissions = fs::Permissions::from_mode(mode | 0o200);
            let _ = file.temporary.as_file().set_permissions(permissions);
        }
        Ok(file)
    }

    fn start(path: &Path, destination: PathBuf, is_private: bool) -> io::Result<AtomicFile> {
        // Left to itself, tempfile makes a private file and puts its own path into every error.
        let (temporary, listed) = Cleanup::of_path(|| {
            let mut builder = tempfile::Builder::new();
            builder.prefix(".chesskit-").suffix(".tmp");
            builder.make_in(directory_of(&destination), |path| {
                access::create_new(path, is_private)
            })
        })?;
        Ok(AtomicFile {
            temporary,
            _listed: listed,
            path: path.to_owned(),
            destination,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the old file is blank, or has the very bytes of the new one.
    pub(super) fn loses_nothing(&self) -> io::Result<bool> {
        /// An output that is made from no records is never larger than this.
        const MOST: u64 = 1 << 20;
        let (mut old, mut new) = (Vec::new(), Vec::new());
        File::open(&self.destination)?
            .take(MOST)
            .read_to_end(&mut old)?;
        let mut file = self.temporary.as_file();
        file.rewind()?;
        file.take(MOST).read_to_end(&mut new)?;
        Ok((old.len() as u64) < MOST && (old.trim_ascii().is_empty() || old == new))
    }

    /// `old` is what the job found at the destination. If that has changed, it is not replaced.
    pub(crate) fn commit(self, old: Option<FileState>) -> Result<()> {
        let failed = |cause| Error::write(display_name(&self.path), cause);
        // The sync can take seconds, so the old file is looked at after it.
        self.temporary.as_file().sync_all().map_err(failed)?;
        let _lock = Lock::acquire(&[directory_of(&self.destination)]).map_err(failed)?;
        FileState::check_unchanged(old, &self.path)?;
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

pub(super) fn directory_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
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
