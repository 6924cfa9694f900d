//! The file that keeps every answer as soon as an engine has given it.
//!
//! It is text that only grows, with an answer and a checksum on each line. So a kill can damage
//! only the line that was being written, and several runs can add to one file. `docs/analysis.md`
//! has the format.

use std::{
    collections::HashMap,
    fs::{self, File, OpenOptions},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_128};

use super::search::Answer;
use crate::{
    Error,
    jobs::{Result, input::display_name},
    syntax::order::Order,
};

const SIGNATURE: &str = "chesskit analysis cache ";
const HEADER: &str = "chesskit analysis cache 1\n";

/// A hash of a search's key, which takes less memory than the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SearchId(u128);

impl SearchId {
    pub(super) fn of(key: &str) -> SearchId {
        SearchId(xxh3_128(key.as_bytes()))
    }
}

/// Stands for all that decides an answer, apart from the search: the engine's name, the bytes of
/// its program, its options and the `go` command.
pub(super) fn fingerprint(
    name: &str,
    mut program: impl Read,
    options: &[(String, String)],
    go: &str,
) -> io::Result<String> {
    let mut hash = Xxh3::new();
    let mut block = vec![0; 64 << 10];
    while let count @ 1.. = program.read(&mut block)? {
        hash.update(&block[..count]);
    }
    let mut options = options.to_vec();
    options.order();
    hash.update(format!("\n{name}\n{go}\n").as_bytes());
    for (name, value) in options {
        hash.update(format!("{name}={value}\n").as_bytes());
    }
    Ok(format!("{:016x}", hash.digest()))
}

/// The answers that the file has for one fingerprint.
pub(super) struct Cache {
    file: File,
    path: PathBuf,
    fingerprint: String,
    answers: HashMap<SearchId, Arc<Answer>>,
    /// How much of the file has been read.
    offset: u64,
    /// Whether the file ends in the middle of a line.
    is_torn: bool,
}

impl Cache {
    /// Creates the file if there is none. One that is not a cache is refused, and not touched.
    pub(super) fn open(path: &Path, fingerprint: String) -> Result<Cache> {
        let name = display_name(path);
        let unusable = |cause| Error::Settings(format!("cannot use the cache {name}: {cause}"));
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(unusable(io::Error::other("it is not a file")));
        }
        let file = OpenOptions::new()
            .read(true)
            .append(true)
            .create(true)
            .open(path);
        let mut cache = Cache {
            file: file.map_err(unusable)?,
            path: path.to_owned(),
            fingerprint,
            answers: HashMap::new(),
            offset: HEADER.len() as u64,
            is_torn: false,
        };
        let open = |cache: &mut Cache| cache.check_header().and_then(|()| cache.read_new_lines());
        cache.locked(open).map_err(unusable)?;
        Ok(cache)
    }

    pub(super) fn get(&self, id: SearchId) -> Option<&Arc<Answer>> {
        self.answers.get(&id)
    }

    /// Reads what other runs have added.
    pub(super) fn refresh(&mut self) -> Result<()> {
        let read = self.locked(Cache::read_new_lines);
        read.map_err(|cause| Error::write(display_name(&self.path), cause))
    }

    pub(super) fn add(&mut self, key: &str, answer: Answer) -> Result<()> {
        let entry = format!("{}\t{key}\t{}", self.fingerprint, answer.to_text());
        let written = self.locked(|cache| {
            cache.read_new_lines()?;
            let line_end = if cache.is_torn { "\n" } else { "" };
            let line = format!("{line_end}{entry}\t{}\n", checksum(&entry));
            cache.file.write_all(line.as_bytes())
        });
        self.answers
            .entry(SearchId::of(key))
            .or_insert_with(|| answer.into());
        written.map_err(|cause| Error::write(display_name(&self.path), cause))
    }

    /// Keeps other runs out while `work` lasts. On a file system without locks, the checksums still
    /// tell which lines are whole.
    fn locked(&mut self, work: impl FnOnce(&mut Cache) -> io::Result<()>) -> io::Result<()> {
        let is_locked = self.file.lock().is_ok();
        let result = work(self);
        if is_locked {
            self.file.unlock()?;
        }
        result
    }

    /// Writes the header, or the part of it that is missing.
    fn check_header(&mut self) -> io::Result<()> {
        let mut start = Vec::new();
        (&self.file)
            .take(HEADER.len() as u64)
            .read_to_end(&mut start)?;
        match HEADER.as_bytes().strip_prefix(&start[..]) {
            Some(missing) => self.file.write_all(missing),
            None if start.starts_with(SIGNATURE.as_bytes()) => Err(io::Error::other(
                "it is from a later version of chesskit, and is left as it is",
            )),
            None => Err(io::Error::other(
                "the file holds something else, and is left as it is",
            )),
        }
    }

    fn read_new_lines(&mut self) -> io::Result<()> {
        let mut reader = BufReader::new(&self.file);
        reader.seek(SeekFrom::Start(self.offset))?;
        let mut line = Vec::new();
        while let length @ 1.. = reader.read_until(b'\n', &mut line)? {
            self.offset += length as u64;
            self.is_torn = !line.ends_with(b"\n");
            if let Some((id, answer)) = read_entry(&line, &self.fingerprint) {
                self.answers.entry(id).or_insert_with(|| answer.into());
            }
            line.clear();
        }
        Ok(())
    }
}

/// Whether the cache at `path` has more than its header.
pub(super) fn has_answers(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.len() > HEADER.len() as u64)
}

/// `None` for a line that is damaged, or has another fingerprint.
fn read_entry(line: &[u8], fingerprint: &str) -> Option<(SearchId, Answer)> {
    let (entry, stated) = str::from_utf8(line).ok()?.trim_end().rsplit_once('\t')?;
    let rest = entry.strip_prefix(fingerprint)?.strip_prefix('\t')?;
    let (key, answer) = rest
        .split_once('\t')
        .filter(|_| stated == checksum(entry))?;
    Some((SearchId::of(key), Answer::from_text(answer)?))
}

fn checksum(entry: &str) -> String {
    format!("{:016x}", xxh3_64(entry.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &[u8] = include_bytes!("../../../tests/cli/stored/v1/analysis.cache");
    const START: &str = "standard 1 rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

    fn open(path: &Path) -> Result<Cache> {
        let options = [("Hash".to_owned(), "32".to_owned())];
        let fingerprint = fingerprint("Sample 1", &b"program"[..], &options, "go nodes 1000")?;
        Cache::open(path, fingerprint)
    }

    fn text(cache: &Cache, key: &str) -> Option<String> {
        Some(cache.get(SearchId::of(key))?.to_text())
    }

    fn answer() -> Answer {
        Answer::from_text("cp 5 depth 3 pv a2a3").unwrap()
    }

    #[test]
    fn version_1_is_read() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, SAMPLE).unwrap();
        let cache = open(file.path()).unwrap();
        assert_eq!(text(&cache, START).unwrap(), "cp 31 depth 9 pv e2e4 e7e5");
        assert_eq!(
            text(&cache, "standard 2 4k3/8/4K3/8/8/8/8/R7 w - - 0 1").unwrap(),
            "mate 1 depth 9 pv a1a8, mate 2 depth 9 pv a1d1"
        );
        // The other lines have another fingerprint, or a wrong checksum.
        assert_eq!(cache.answers.len(), 2);
    }

    #[test]
    fn a_file_that_is_cut_anywhere_keeps_its_whole_lines_and_takes_more() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut line_ends = memchr::memchr_iter(b'\n', SAMPLE);
        let first_entry = line_ends.nth(1).unwrap();
        for length in 0..SAMPLE.len() {
            fs::write(&file, &SAMPLE[..length]).unwrap();
            open(file.path()).unwrap().add("new", answer()).unwrap();
            let cache = open(file.path()).unwrap();
            assert_eq!(text(&cache, "new"), Some(answer().to_text()), "{length}");
            assert_eq!(
                text(&cache, START).is_some(),
                length >= first_entry,
                "{length}"
            );
        }
    }

    #[test]
    fn two_runs_see_each_others_answers() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (mut one, mut other) = (open(file.path()).unwrap(), open(file.path()).unwrap());
        one.add("a", answer()).unwrap();
        other.add("b", answer()).unwrap();
        one.refresh().unwrap();
        assert!(text(&one, "b").is_some() && text(&other, "a").is_some());
    }

    #[test]
    fn other_files_are_refused_and_left_alone() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (content, words) in [
            ("1. e4 *\n", "something else"),
            ("chesskit analysis cache 2\n", "later version"),
            ("chesskit analysis cache 10\n", "later version"),
        ] {
            fs::write(&file, content).unwrap();
            let error = open(file.path()).err().unwrap().to_string();
            assert!(error.contains(words), "{error}");
            assert_eq!(fs::read_to_string(&file).unwrap(), content);
        }
    }
}
