//! What identifies a game: its moves, and what its tags say about who played it, when and where.

use std::{borrow::Cow, collections::BTreeMap};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

use super::{
    name::{Name, whole},
    values,
};
use crate::{
    board::Position,
    record::{Fingerprint, Game, MoveList, Row, Sameness},
    syntax::{pgn::Outcome, tag_value::is_unknown},
};

/// A game that is cut shorter than this could be the start of many others.
pub(super) const MIN_SHARED_PLIES: u32 = 20;

/// All that the [`Index`](super::Index) needs to know of a game.
#[derive(Clone, Debug)]
pub(crate) struct GameKey {
    /// One for each word that may be White's surname.
    pub(super) families: Vec<Fingerprint>,
    pub(super) profile: Profile,
    /// From [`note_hashes`](super::note_hashes), for a caller that compares annotations.
    pub(crate) notes: Vec<u64>,
}

/// How a game may differ from the others of its family. Most are never compared, so the values
/// stay text until they are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Profile {
    pub(super) plies: u32,
    /// Two bytes for each ply after those that the family shares.
    pub(super) later_moves: Vec<u8>,
    /// A line for each field of [`Facts`].
    lines: String,
}

/// What the tags say. A value that is not known is empty.
#[derive(Clone, Copy)]
pub(super) struct Facts<'a> {
    pub(super) event: &'a str,
    pub(super) players: [&'a str; 2],
    pub(super) date: &'a str,
    pub(super) utc_date: &'a str,
    pub(super) event_date: &'a str,
    pub(super) round: &'a str,
    pub(super) result: &'a str,
    pub(super) utc_time: &'a str,
    pub(super) local_time: &'a str,
    pub(super) end_time: &'a str,
    pub(super) end_date: &'a str,
    /// Those that fit only if they are equal: the link, the server's id, the board, the number in a
    /// match, the stage, the section, the time control and the players' FIDE ids.
    pub(super) exact: [&'a str; 9],
    /// Only for a game without moves: the names and values of all other tags, between tabs.
    pub(super) other_tags: &'a str,
}

const LINK_TAGS: &[&str] = &["GameURL", "Link", "LichessURL", "Site", "URL", "ChapterURL"];

/// The tags that are compared in a way of their own, or that differ between copies.
const NOT_COMPARED_AS_TEXT: &[&str] = &[
    "white", "black", "date", "round", "result", "fen", "setup", "variant", "gameid",
];

impl GameKey {
    /// Under any `sameness` but `Twins`, a family shares all the moves and the names as they are
    /// written. `row` is the row of a table that holds the game.
    pub(crate) fn of(
        game: &Game<'_>,
        row: Option<&Row>,
        [start, end]: [&Position; 2],
        moves: &MoveList,
        sameness: Sameness,
    ) -> GameKey {
        let tags = KnownTags::of(game, row);
        let (white, black) = (tags.get(&["White"]), tags.get(&["Black"]));
        let (shared, later_moves, names) = if sameness == Sameness::Twins {
            let (shared, later) = moves.split_at(MIN_SHARED_PLIES as usize);
            (shared, later, Name::surnames_of(white))
        } else {
            let (shared, later) = moves.split_at(moves.plies());
            (shared, later, vec![format!("{white}\n{black}")])
        };
        let shared = [start.identity().as_flattened(), shared].concat();
        let family = |name: &String| xxh3_128_with_seed(&shared, xxh3_64(name.as_bytes()));
        let mut families: Vec<_> = names.iter().map(family).map(Fingerprint).collect();
        families.sort_by_key(|family| family.0);
        families.dedup();
        GameKey {
            families,
            profile: Profile {
                plies: moves.plies() as u32,
                later_moves: later_moves.to_vec(),
                lines: tags.lines(&result(game, end), moves.plies() > 0),
            },
            notes: Vec::new(),
        }
    }
}

/// Empty for a game that is not decided.
fn result(game: &Game<'_>, end: &Position) -> String {
    let written = Some(game.known_outcome()).filter(|outcome| *outcome != Outcome::Open);
    match written.or_else(|| end.outcome()) {
        Some(outcome) => outcome.text().to_owned(),
        // This may be a forfeit, such as `+/-`.
        None => one_line(String::from_utf8_lossy(&game.result_text())).replace('*', ""),
    }
}

/// The names and values of the tags whose value is known, and after them those of a table's cells.
struct KnownTags<'a> {
    pairs: Vec<(&'a [u8], Cow<'a, str>)>,
    /// The `name_bit` of every name. Most tags that are asked for are absent, and need no search.
    name_bits: u128,
}

/// Names that differ only in their letter case have the same bit.
#[inline]
fn name_bit(name: &[u8]) -> u128 {
    let letter = |byte: Option<&u8>| byte.map_or(0, |byte| usize::from(byte & 31));
    1 << ((name.len() * 29 + letter(name.first()) * 5 + letter(name.last())) % 128)
}

/// A value without the blanks around it.
#[inline]
fn trimmed(value: &[u8]) -> Cow<'_, str> {
    // This check is quicker than the conversion, which is seldom needed.
    let value = value.trim_ascii();
    str::from_utf8(value).map_or_else(|_| String::from_utf8_lossy(value), Cow::Borrowed)
}

impl<'a> KnownTags<'a> {
    fn of(game: &Game<'a>, row: Option<&'a Row>) -> KnownTags<'a> {
        let mut known = KnownTags {
            pairs: Vec::with_capacity(game.syntax.tags.len()),
            name_bits: 0,
        };
        for tag in &game.syntax.tags {
            let value = match tag.text(game.text) {
                Cow::Borrowed(value) => trimmed(value),
                Cow::Owned(value) => trimmed(&value).into_owned().into(),
            };
            known.add(tag.name.of(game.text), value);
        }
        for (name, value) in row.into_iter().flat_map(Row::others) {
            known.add(name, trimmed(value));
        }
        known
    }

    fn add(&mut self, name: &'a [u8], value: Cow<'a, str>) {
        if !is_unknown_value(&value) {
            self.name_bits |= name_bit(name);
            self.pairs.push((name, one_line(value)));
        }
    }

    /// The first value of these tags that `read` accepts. The tags are taken in the order of
    /// `names`, in any letter case.
    #[inline(always)]
    fn find<'s, T>(&'s self, names: &[&str], read: impl Fn(&'s str) -> Option<T>) -> Option<T> {
        for wanted in names.iter().map(|name| name.as_bytes()) {
            if self.name_bits & name_bit(wanted) == 0 {
                continue;
            }
            for (name, value) in &self.pairs {
                if name.eq_ignore_ascii_case(wanted)
                    && let Some(found) = read(value)
                {
                    return Some(found);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn get(&self, names: &[&str]) -> &str {
        self.find(names, Some).unwrap_or_default()
    }

    /// A server's own tag, such as FICSGamesDBGameNo, or else a general one. A number in the latter
    /// is no id: ChessBase gives each copy a GameId of its own, and tables number their rows.
    fn server_id(&self) -> &str {
        let is_servers = |name: &[u8]| {
            ["GameNo", "GameId"].iter().any(|ending| {
                let start = name.len().saturating_sub(ending.len());
                start > 0 && name[start..].eq_ignore_ascii_case(ending.as_bytes())
            })
        };
        let mut own = self.pairs.iter().filter(|(name, _)| is_servers(name));
        let general = ["GameId", "game_id", "LichessId", "GameUUID", "uuid", "id"];
        let is_id = |id: &&str| !id.bytes().all(|byte| byte.is_ascii_digit());
        let id = own.next().map(|(_, id)| &**id);
        id.or_else(|| self.find(&general, |id| Some(id).filter(is_id)))
            .unwrap_or_default()
    }

    fn others(&self) -> String {
        let mut sorted = BTreeMap::new();
        for (name, value) in &self.pairs {
            let name = one_line(String::from_utf8_lossy(name)).to_lowercase();
            if !NOT_COMPARED_AS_TEXT.contains(&name.as_str()) {
                sorted.entry(name).or_insert(value);
            }
        }
        let pairs = sorted.iter().flat_map(|(name, value)| [&**name, value]);
        pairs.collect::<Vec<&str>>().join("\t")
    }

    /// In the order in which [`Profile::facts`] reads them.
    fn lines(&self, result: &str, has_moves: bool) -> String {
        let link = self.find(LINK_TAGS, values::link);
        let link = link.unwrap_or_default();
        let id = match self.server_id() {
            "" => link.strip_prefix("lichess.org/").filter(|id| id.len() == 8),
            id => Some(id),
        };
        let fide_id = |name| self.get(&[name]).trim_start_matches('0');
        let others = if has_moves { None } else { Some(self.others()) };
        let values = [
            self.get(&["Event"]),
            self.get(&["White"]),
            self.get(&["Black"]),
            // Lichess's older dumps have no Date.
            self.get(&["Date", "UTCDate"]),
            self.get(&["UTCDate"]),
            self.get(&["EventDate"]),
            &values::round(self.get(&["Round"])),
            result,
            self.get(&["UTCTime"]),
            self.get(&["Time", "StartTime", "GameStartTime"]),
            self.get(&["EndTime", "GameEndTime"]),
            self.get(&["EndDate"]),
            &link,
            id.unwrap_or_default(),
            &values::round(self.get(&["Board", "Table"])),
            &values::round(self.get(&["Game", "GameNo", "GameNr", "GameNumber"])),
            &whole(self.get(&["Stage"])),
            &whole(self.get(&["Section"])),
            values::time_control(self.get(&["TimeControl"])),
            fide_id("WhiteFideId"),
            fide_id("BlackFideId"),
            &others.unwrap_or_default(),
        ];
        // Most values are empty, and `join` would make a call to copy each.
        let mut lines = String::with_capacity(values.iter().map(|value| value.len() + 1).sum());
        for value in values {
            if !value.is_empty() {
                lines.push_str(value);
            }
            lines.push('\n');
        }
        lines.pop();
        lines
    }
}

/// Also for `??:??:??` and `0000.00.00`.
pub(super) fn is_unknown_value(value: &str) -> bool {
    is_unknown(value.as_bytes()) || matches!(value, "??:??:??" | "0000.00.00")
}

/// A value that is long, or has a tab or a line break, is replaced by its hash.
fn one_line(value: Cow<'_, str>) -> Cow<'_, str> {
    if value.len() > 255 || value.bytes().any(|byte| matches!(byte, b'\t' | b'\n')) {
        return format!("{:032x}", xxh3_128(value.as_bytes())).into();
    }
    value
}

impl Profile {
    pub(super) fn facts(&self) -> Facts<'_> {
        let mut lines = self.lines.split('\n');
        let mut next = || lines.next().unwrap_or_default();
        Facts {
            event: next(),
            players: [next(), next()],
            date: next(),
            utc_date: next(),
            event_date: next(),
            round: next(),
            result: next(),
            utc_time: next(),
            local_time: next(),
            end_time: next(),
            end_date: next(),
            exact: std::array::from_fn(|_| next()),
            other_tags: next(),
        }
    }

    /// Whether it has more moves than all of `others`, or a fact that none of them has. The name of
    /// the event does not count.
    pub(super) fn tells_more_than(&self, others: &[Profile]) -> bool {
        let mut known: Vec<_> = others
            .iter()
            .map(|it| it.lines.split('\n').skip(1))
            .collect();
        let mut is_new = |line: &str| {
            let values = known.iter_mut().filter_map(Iterator::next);
            values.filter(|value| *value == line).count() == 0 && !line.is_empty()
        };
        others.iter().all(|other| other.plies < self.plies)
            || self.lines.split('\n').skip(1).any(&mut is_new)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let counts = [self.plies, self.later_moves.len() as u32].map(u32::to_le_bytes);
        let lines = self.lines.as_bytes();
        [counts.as_flattened(), &self.later_moves, lines].concat()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Profile> {
        let (plies, rest) = bytes.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (later_moves, lines) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(Profile {
            plies: u32::from_le_bytes(*plies),
            later_moves: later_moves.to_vec(),
            lines: str::from_utf8(lines).ok()?.to_owned(),
        })
    }
}
