//! The file of known findings, which do not fail a run.
//!
//! An entry is keyed on the rule and on a hash of the record's text, so it holds wherever the record moves. Its file and
//! its description are for people, and for telling which entries a run is in a position to call stale.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::{input::display_name, output::Output};
use crate::lint::Diagnostic;

const VERSION: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Known {
    pub(super) file: String,
    pub(super) rule: String,
    hash: String,
    count: u64,
    pub(super) about: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Stored {
    findings: Vec<Known>,
}

pub(super) struct Baseline {
    path: PathBuf,
    stored: Vec<Known>,
    /// How many more findings each rule and hash excuses.
    credit: HashMap<(String, String), u64>,
    /// When updating, what this run has found, by file, hash and rule.
    found: Option<BTreeMap<(String, String, &'static str), Known>>,
    files_read: HashSet<String>,
}

impl Baseline {
    pub(super) fn open(path: &Path, is_updating: bool) -> Result<Baseline> {
        let name = display_name(path);
        let stored = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && is_updating => Vec::new(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!("the baseline {name} does not exist; `--update-baseline` creates it")
            }
            Ok(text) if is_updating && text.trim().is_empty() => Vec::new(),
            text => text
                .map_err(anyhow::Error::from)
                .and_then(|text| parse(&text))
                .with_context(|| format!("cannot read the baseline {name}"))?,
        };
        let mut credit: HashMap<(String, String), u64> = HashMap::new();
        for known in &stored {
            let total = credit
                .entry((known.rule.clone(), known.hash.clone()))
                .or_default();
            *total = total.saturating_add(known.count);
        }
        Ok(Baseline {
            path: path.to_owned(),
            stored,
            credit,
            found: is_updating.then(BTreeMap::new),
            files_read: HashSet::new(),
        })
    }

    pub(super) fn note_file(&mut self, file: &str) {
        self.files_read.insert(file.to_owned());
    }

    /// Whether the finding is known. When updating, every finding becomes so.
    pub(super) fn excuses(&mut self, file: &str, diagnostic: &Diagnostic) -> bool {
        let hash = format!("{:016x}", diagnostic.detail.fingerprint.0 as u64);
        let Some(found) = &mut self.found else {
            let credit = self.credit.get_mut(&(diagnostic.rule.to_owned(), hash));
            return credit
                .filter(|credit| **credit > 0)
                .map(|credit| *credit -= 1)
                .is_some();
        };
        let known = found
            .entry((file.to_owned(), hash.clone(), diagnostic.rule))
            .or_insert_with(|| {
                let players = diagnostic
                    .detail
                    .players
                    .as_ref()
                    .map_or(String::new(), |players| format!("{players}: "));
                Known {
                    file: file.to_owned(),
                    rule: diagnostic.rule.to_owned(),
                    hash,
                    count: 0,
                    about: format!("{players}{}", diagnostic.message),
                }
            });
        known.count += 1;
        true
    }

    /// A run over some of the files, as a commit hook makes, can say nothing about the others.
    fn was_in_reach(&self, known: &Known) -> bool {
        let is_gone = || {
            !Path::new(&known.file).ancestors().any(Path::is_file) && !known.file.starts_with('<')
        };
        self.files_read.contains(&known.file) || is_gone()
    }

    /// The entries that no finding has matched.
    pub(super) fn stale(&self) -> Vec<&Known> {
        let mut unused = self.credit.clone();
        let (in_reach, elsewhere): (Vec<&Known>, Vec<&Known>) = self
            .stored
            .iter()
            .partition(|known| self.was_in_reach(known));
        let mut claims_unused = |known: &&Known| {
            let left = unused
                .entry((known.rule.clone(), known.hash.clone()))
                .or_default();
            std::mem::replace(left, left.saturating_sub(known.count)) > 0
        };
        elsewhere.iter().for_each(|known| _ = claims_unused(known));
        in_reach
            .into_iter()
            .filter(|known| self.found.is_none() && claims_unused(known))
            .collect()
    }

    /// Writes the file, if it is being updated, and gives the number of findings in it.
    pub(super) fn save(&self) -> Result<Option<u64>> {
        let Some(found) = &self.found else {
            return Ok(None);
        };
        let mut entries: Vec<&Known> = self
            .stored
            .iter()
            .filter(|known| !self.was_in_reach(known))
            .chain(found.values())
            .collect();
        entries.sort_by_key(|known| (&known.file, &known.hash, &known.rule));
        // One sorted line for each entry, so that a change to one game is a change to one line.
        let lines = entries
            .iter()
            .map(|known| serde_json::to_string(known).map(|line| format!("\n    {line}")));
        let lines = lines.collect::<Result<Vec<String>, _>>()?.join(",");
        Output::create(Some(&self.path))?.all(format!(
            "{{\n  \"version\": {VERSION},\n  \"findings\": [{lines}\n  ]\n}}\n"
        ))?;
        Ok(Some(entries.iter().map(|known| known.count).sum()))
    }
}

fn parse(text: &str) -> Result<Vec<Known>> {
    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str::<Versioned>(text)?.version {
        VERSION => Ok(serde_json::from_str::<Stored>(text)?.findings),
        other => bail!("its version is {other}, and this chesskit reads version {VERSION}"),
    }
}
