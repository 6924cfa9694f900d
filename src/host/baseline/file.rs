//! A baseline as JSON, read and written one entry at a time.

use std::{
    fmt,
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error as _, SeqAccess, Visitor},
};

use super::entries::Entries;
use crate::{
    Database, Output,
    host::output::FileState,
    jobs::{Result, output::Content},
    syntax::leaf::BYTE_ORDER_MARK,
};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Line {
    file: String,
    rule: String,
    hash: String,
    count: u64,
    about: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Stored {
    findings: Entries,
}

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Entries, D::Error> {
        deserializer.deserialize_seq(Entries::default())
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Entries;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of findings")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut lines: A) -> Result<Entries, A::Error> {
        while let Some(line) = lines.next_element::<Line>()? {
            let hash = u64::from_str_radix(&line.hash, 16)
                .map_err(|_| A::Error::custom("a hash is 16 hexadecimal digits"))?;
            let kind = self.kind(&line.file, &line.rule);
            let count = u32::try_from(line.count).unwrap_or(u32::MAX);
            self.push(kind, hash, count, &line.about)
                .map_err(A::Error::custom)?;
        }
        Ok(self)
    }
}

fn open(path: &Path) -> io::Result<BufReader<File>> {
    let mut reader = BufReader::new(File::open(path)?);
    if reader.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        reader.consume(BYTE_ORDER_MARK.len());
    }
    Ok(reader)
}

pub(super) fn read(path: &Path, may_be_blank: bool) -> io::Result<Entries> {
    let mut reader = open(path)?;
    if may_be_blank && reader.fill_buf()?.trim_ascii().is_empty() {
        return Ok(Entries::default());
    }
    // The version is read alone first, since another one may have other entries.
    if !path.is_file() {
        let text = io::read_to_string(reader)?;
        check_version(serde_json::from_str(&text)?)?;
        return Ok(serde_json::from_str::<Stored>(&text)?.findings);
    }
    check_version(serde_json::from_reader(reader)?)?;
    Ok(serde_json::from_reader::<_, Stored>(open(path)?)?.findings)
}

fn check_version(Versioned { version }: Versioned) -> io::Result<()> {
    if version == VERSION {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "its version is {version}, and this chesskit reads version {VERSION}"
    )))
}

/// Writes one sorted line for each entry, so that a change to one game is a change to one line.
/// Gives the number of findings.
pub(super) fn write(path: &Path, old: Option<FileState>, entries: &mut Entries) -> Result<u64> {
    entries.sort_and_merge();
    // The guard needs no list of inputs: the file has been read as a baseline, so it holds no
    // games.
    let mut out =
        Output::file_as_it_was(path.to_owned(), old).open(&Database::new([]), Content::Other)?;
    out.put(format!("{{\n  \"version\": {VERSION},\n  \"findings\": ["))?;
    let mut findings = 0;
    for index in 0..entries.list.len() {
        let entry = entries.list[index];
        let line = Line {
            about: entries.about(&entry)?,
            file: entries.file(&entry).to_owned(),
            rule: entries.rule(&entry).to_owned(),
            hash: format!("{:016x}", entry.hash),
            count: entry.count.into(),
        };
        out.put(if index == 0 { "\n    " } else { ",\n    " })?;
        out.put(serde_json::to_vec(&line).map_err(io::Error::from)?)?;
        findings += line.count;
    }
    out.close_with("\n  ]\n}\n")?;
    Ok(findings)
}
