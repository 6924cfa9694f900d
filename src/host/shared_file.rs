//! One open file that several readers share, each at a position of its own.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

/// Reads at an offset, wherever the file's own cursor stands.
pub(super) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}

/// A position in a file that others read too. Clones move together.
#[derive(Clone)]
pub(super) struct SharedFile {
    file: Arc<File>,
    position: Arc<AtomicU64>,
}

impl SharedFile {
    pub(super) fn new(file: File) -> SharedFile {
        SharedFile {
            file: Arc::new(file),
            position: Arc::default(),
        }
    }

    /// Another position in the same file.
    pub(super) fn at(&self, position: u64) -> SharedFile {
        SharedFile {
            file: Arc::clone(&self.file),
            position: Arc::new(position.into()),
        }
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = read_at(&self.file, buffer, self.position.load(Ordering::Relaxed))?;
        self.position.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let (origin, step) = match to {
            SeekFrom::Start(offset) => (offset, 0),
            SeekFrom::Current(step) => (self.position.load(Ordering::Relaxed), step),
            SeekFrom::End(step) => (self.file.metadata()?.len(), step),
        };
        let position = origin
            .checked_add_signed(step)
            .ok_or(io::ErrorKind::InvalidInput)?;
        self.position.store(position, Ordering::Relaxed);
        Ok(position)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn each_reader_keeps_its_own_position() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(b"1. e4 e5").unwrap();
        let mut first = SharedFile::new(file);
        let mut second = first.at(3);
        assert_eq!(first.seek(SeekFrom::End(-1)).unwrap(), 7);
        assert_eq!(io::read_to_string(&mut second).unwrap(), "e4 e5");
        assert_eq!(first.seek(SeekFrom::Current(-1)).unwrap(), 6);
        assert!(first.seek(SeekFrom::Current(-7)).is_err());
        assert_eq!(io::read_to_string(first).unwrap(), "e5");
    }
}
