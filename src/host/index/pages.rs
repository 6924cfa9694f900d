//! Bytes in pages that each end in a checksum, so that a search verifies just what it reads.

use std::{fs::File, io, ops::Range, sync::Arc};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{bytes::damaged, text::read_exact_at};

const PAGE: u64 = 4096;
const CHECKSUM: u64 = 8;
const CONTENT: u64 = PAGE - CHECKSUM;

/// Whether the bytes have this checksum. A fuzzer would never get past a real test.
pub(super) fn is_intact(bytes: &[u8], seed: u64, checksum: [u8; 8]) -> bool {
    cfg!(fuzzing) || xxh3_64_with_seed(bytes, seed) == u64::from_le_bytes(checksum)
}

/// The seed and the page's number go into its checksum, so a page is valid only in its own place.
pub(super) fn write(content: &[u8], seed: u64) -> Vec<u8> {
    let mut pages = Vec::with_capacity(stored_length(content.len() as u64) as usize);
    for (number, page) in (0..).zip(content.chunks(CONTENT as usize)) {
        pages.extend_from_slice(page);
        pages.extend(xxh3_64_with_seed(page, seed ^ number).to_le_bytes());
    }
    pages
}

pub(super) fn stored_length(content: u64) -> u64 {
    content + CHECKSUM * content.div_ceil(CONTENT)
}

/// Some pages of a file.
#[derive(Clone)]
pub(super) struct Pages {
    pub(super) file: Arc<File>,
    /// Where the first page starts in the file.
    pub(super) start: u64,
    /// The length of their content.
    pub(super) length: u64,
    pub(super) seed: u64,
}

impl Pages {
    /// A range of the content.
    pub(super) fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        if range.start > range.end || range.end > self.length {
            return Err(damaged());
        } else if range.is_empty() {
            return Ok(Vec::new());
        }
        let first = range.start / CONTENT;
        let end = stored_length(self.length).min(range.end.div_ceil(CONTENT) * PAGE);
        let mut bytes = vec![0; (end - first * PAGE) as usize];
        read_exact_at(&self.file, &mut bytes, self.start + first * PAGE)?;
        let mut length = 0;
        for (number, at) in (first..).zip((0..bytes.len()).step_by(PAGE as usize)) {
            let page = &bytes[at..bytes.len().min(at + PAGE as usize)];
            let (content, checksum) = page.split_last_chunk().ok_or_else(damaged)?;
            if !is_intact(content, self.seed ^ number, *checksum) {
                return Err(damaged());
            }
            let within =
                |offset: u64| offset.saturating_sub(number * CONTENT).min(CONTENT) as usize;
            let wanted = at + within(range.start)..at + within(range.end);
            bytes.copy_within(wanted.clone(), length);
            length += wanted.len();
        }
        bytes.truncate(length);
        Ok(bytes)
    }

    pub(super) fn read_all(&self) -> io::Result<Vec<u8>> {
        self.read(0..self.length)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn damage_shows_only_in_the_page_that_has_it() {
        let content = Vec::from_iter((0..10_000u32).map(|number| number as u8));
        let mut stored = write(&content, 7);
        stored[9000] ^= 1;
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&stored).unwrap();
        let pages = Pages {
            file: Arc::new(file),
            start: 0,
            length: 10_000,
            seed: 7,
        };
        assert_eq!(pages.read(4000..8176).unwrap(), content[4000..8176]);
        assert!(pages.read(4000..8177).is_err());
        assert!(Pages { seed: 8, ..pages }.read(0..1).is_err());
    }
}
