//! The entries of a baseline in 24 bytes each. Their descriptions wait in a spool.

use std::{
    collections::HashMap,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
};

use crate::host::output::Spool;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) hash: u64,
    /// Where its description starts in the spool, which also gives the order in which entries came.
    pub(super) about: u64,
    /// The index of the entry's file and rule in `Entries::kinds`.
    pub(super) kind: u32,
    pub(super) count: u32,
}

pub(super) struct Entries {
    pub(super) list: Vec<Entry>,
    /// Files and rules.
    kinds: Vec<(String, String)>,
    kind_numbers: HashMap<(String, String), u32>,
    /// The descriptions, each after its length in four bytes.
    descriptions: BufWriter<Spool>,
    written: u64,
}

impl Default for Entries {
    fn default() -> Entries {
        Entries {
            list: Vec::new(),
            kinds: Vec::new(),
            kind_numbers: HashMap::new(),
            descriptions: BufWriter::new(Spool::new(1 << 20)),
            written: 0,
        }
    }
}

impl Entries {
    pub(super) fn kind(&mut self, file: &str, rule: &str) -> u32 {
        let kind = (file.to_owned(), rule.to_owned());
        *self.kind_numbers.entry(kind).or_insert_with_key(|kind| {
            self.kinds.push(kind.clone());
            self.kinds.len() as u32 - 1
        })
    }

    pub(super) fn file(&self, entry: &Entry) -> &str {
        &self.kinds[entry.kind as usize].0
    }

    pub(super) fn rule(&self, entry: &Entry) -> &str {
        &self.kinds[entry.kind as usize].1
    }

    /// No entry can be added once a description has been read.
    pub(super) fn push(&mut self, kind: u32, hash: u64, count: u32, about: &str) -> io::Result<()> {
        self.list.push(Entry {
            hash,
            about: self.written,
            kind,
            count,
        });
        let length = (about.len() as u32).to_le_bytes();
        self.descriptions.write_all(&length)?;
        self.descriptions.write_all(about.as_bytes())?;
        self.written += (length.len() + about.len()) as u64;
        Ok(())
    }

    pub(super) fn about(&mut self, entry: &Entry) -> io::Result<String> {
        self.descriptions.seek(SeekFrom::Start(entry.about))?;
        let spool = self.descriptions.get_mut();
        let mut length = [0; 4];
        spool.read_exact(&mut length)?;
        let mut about = vec![0; u32::from_le_bytes(length) as usize];
        spool.read_exact(&mut about)?;
        String::from_utf8(about).map_err(io::Error::other)
    }

    /// Sorts by file, hash and rule, and merges the entries that share all three.
    pub(super) fn sort_and_merge(&mut self) {
        let kinds = &self.kinds;
        self.list.sort_unstable_by_key(|entry| {
            let (file, rule) = &kinds[entry.kind as usize];
            (file, entry.hash, rule, entry.about)
        });
        self.list.dedup_by(|later, first| {
            let is_same = later.kind == first.kind && later.hash == first.hash;
            if is_same {
                first.count = first.count.saturating_add(later.count);
            }
            is_same
        });
    }
}
