//! One open file that several readers share, each at a position of its own.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

/// A position in a file that others read too. Clones move together.
#[derive(Clone)]
pub(super) struct SharedFile {
    file: Arc<Mutex<File>>,
    position: Arc<AtomicU64>,
}

impl SharedFile {
    pub(super) fn new(file: File) -> SharedFile {
        SharedFile {
            file: Arc::new(Mutex::new(file)),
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

    fn with_file<T>(&mut self, act: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position.load(Ordering::Relaxed)))?;
        let result = act(&mut file)?;
        self.position
            .store(file.stream_position()?, Ordering::Relaxed);
        Ok(result)
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_file(|file| file.read(buffer))
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with_file(|file| file.seek(to))
    }
}
