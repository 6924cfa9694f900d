//! Finding the games of one player, however the name is spelled.
//!
//! Each worker has a [`Finder`], which says on which side the player sits. Whether all the names
//! that fit are one person's is known only at the end, from the [`Spellings`] that the sink gathers.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use super::facts;
use crate::{
    Color, Error, NoticeKind,
    fields::Record,
    jobs::{Result, counted, run::Log},
    syntax::order::Order,
    twins::name::Name,
};

/// A worker remembers how this many names fit, and then starts afresh.
const MAX_REMEMBERED: usize = 1 << 15;
/// So many similar names are kept, and a message lists so many.
const MAX_SIMILAR: usize = 1000;
const MAX_LISTED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fit {
    Same,
    /// It is somebody else, whose surname is the same or nearly so.
    Similar,
    Other,
}

#[derive(Clone)]
pub(crate) struct Finder {
    text: String,
    name: Arc<Name>,
    remembered: HashMap<Vec<u8>, Fit>,
}

/// The names of one game that are the player's, or like it.
#[derive(Clone, Default)]
pub(crate) struct Seats {
    names: [Option<(String, Fit)>; 2],
    /// Both names fit and they differ, so they are those of two people.
    are_rivals: bool,
}

impl Finder {
    pub(crate) fn new(text: &str) -> Finder {
        Finder {
            text: text.trim().to_owned(),
            name: Arc::new(Name::parse(text)),
            remembered: HashMap::new(),
        }
    }

    pub(crate) fn seats(&mut self, record: &Record<'_>) -> Seats {
        let mut names = Color::ALL.map(|side| {
            let name = facts::name(record, side)?;
            let fit = self.fit(&name);
            (fit != Fit::Other).then(|| (String::from_utf8_lossy(&name).trim().to_owned(), fit))
        });
        let are_rivals = matches!(
            &names,
            [Some((white, Fit::Same)), Some((black, Fit::Same))] if white != black
        );
        // Of `Engine` and `Engine (new)`, the one that was asked for exactly is meant.
        if are_rivals && names.iter().flatten().any(|(name, _)| *name == self.text) {
            for (_, fit) in names
                .iter_mut()
                .flatten()
                .filter(|(name, _)| *name != self.text)
            {
                *fit = Fit::Similar;
            }
        }
        Seats { names, are_rivals }
    }

    /// Whether the name is the player's, or is worth a mention as a similar one.
    pub(crate) fn heeds(&mut self, name: &[u8]) -> bool {
        self.fit(name) != Fit::Other
    }

    fn fit(&mut self, text: &[u8]) -> Fit {
        if let Some(&fit) = self.remembered.get(text) {
            return fit;
        }
        let name = Name::parse(&String::from_utf8_lossy(text));
        let is_similar = |one: &str| self.name.surnames().any(|other| are_similar(one, other));
        let fit = if self.name.fits(&name) {
            Fit::Same
        } else if name.surnames().any(is_similar) {
            Fit::Similar
        } else {
            Fit::Other
        };
        if self.remembered.len() == MAX_REMEMBERED {
            self.remembered.clear();
        }
        self.remembered.insert(text.to_vec(), fit);
        fit
    }
}

/// Whether a surname is the wanted one, perhaps with a slip or with more to it, such as a version.
fn are_similar(found: &str, wanted: &str) -> bool {
    found == wanted
        || wanted.len() >= 4
            && (found.contains(wanted)
                || found.len().abs_diff(wanted.len()) <= 1
                    && strsim::osa_distance(found, wanted) == 1)
}

impl Seats {
    pub(crate) fn has_player(&self, side: Color) -> bool {
        matches!(self.names[side as usize], Some((_, Fit::Same)))
    }

    pub(crate) fn is_empty(&self) -> bool {
        !Color::ALL.into_iter().any(|side| self.has_player(side))
    }

    pub(crate) fn has_similar_name(&self) -> bool {
        let mut names = self.names.iter().flatten();
        names.any(|(_, fit)| *fit == Fit::Similar)
    }
}

#[derive(Default)]
pub(crate) struct Spellings {
    /// The number of games of each name that fits.
    same: BTreeMap<String, u64>,
    similar: BTreeMap<String, u64>,
    /// Names that fit, and have played against another that does.
    rivals: BTreeSet<String>,
}

impl Spellings {
    pub(crate) fn add(&mut self, seats: Seats) {
        for (name, fit) in seats.names.into_iter().flatten() {
            if seats.are_rivals {
                self.rivals.insert(name.clone());
            }
            if fit == Fit::Same {
                *self.same.entry(name).or_default() += 1;
            } else if self.similar.len() < MAX_SIMILAR || self.similar.contains_key(&name) {
                *self.similar.entry(name).or_default() += 1;
            }
        }
    }

    /// Fails unless the names that fit `wanted` are those of exactly one person.
    pub(crate) fn conclude(&self, wanted: &str, log: &mut Log) -> Result<()> {
        if self.same.is_empty() {
            let mut text = format!("no selected game has a player `{wanted}`");
            if !self.similar.is_empty() {
                text += &format!("; similar names are {}", listed(&self.similar));
            }
            return Err(Error::Request(text));
        }
        let names: Vec<Name> = self.same.keys().map(|text| Name::parse(text)).collect();
        let fits_all = |name: &Name| names.iter().all(|other| name.fits(other));
        let rivals = self
            .rivals
            .iter()
            .filter(|name| self.same.contains_key(*name));
        if !names.iter().all(fits_all) || rivals.count() > 1 {
            let all = listed(&self.same);
            return Err(Error::Request(format!(
                "`{wanted}` fits several players, so give more of the name: {all}"
            )));
        }
        if names.len() > 1 {
            let text = format!("these names count as one player: {}", listed(&self.same));
            log.notice(NoticeKind::Remark, text);
        } else if !self.same.contains_key(wanted.trim()) {
            let text = format!("`{wanted}` is taken to be {}", listed(&self.same));
            log.notice(NoticeKind::Remark, text);
        }
        let others = self
            .similar
            .keys()
            .filter(|text| !self.rivals.contains(*text));
        let others: Vec<(&String, Name)> = others.map(|text| (text, Name::parse(text))).collect();
        for ((text, games), name) in self.same.iter().zip(&names) {
            if let Some((other, _)) = others.iter().find(|(_, other)| name.fits(other)) {
                let games = counted(*games, "game");
                let text = format!("`{text}` is counted with {games}, but may be `{other}`");
                log.notice(NoticeKind::Remark, text);
            }
        }
        Ok(())
    }
}

/// The commonest first.
fn listed(names: &BTreeMap<String, u64>) -> String {
    let mut names: Vec<_> = names.iter().collect();
    names.order_by_key(|(_, games)| Reverse(**games));
    let shown = names.iter().take(MAX_LISTED);
    let mut parts: Vec<String> = shown
        .map(|(name, games)| format!("`{name}` ({})", counted(**games, "game")))
        .collect();
    if names.len() > MAX_LISTED {
        parts.push(format!("and {} more", names.len() - MAX_LISTED));
    }
    parts.join(", ")
}
