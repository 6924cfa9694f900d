//! Reading a table of openings, and finding a position in it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use xxhash_rust::xxh3::xxh3_128;

use super::Opening;
use crate::{
    ParseError,
    board::{Position, Variant},
    lint,
    record::{Game, Item, Items, ReadOptions},
    syntax::{
        encoding::decode_lines, leaf::skip_blank, order::Order, pgn::starts_with_tag,
        sniff::Notation, text::count_lines,
    },
};

#[derive(Debug, Default)]
pub(super) struct Table {
    /// Sorted by the `key` of the position.
    entries: Vec<(u128, Opening)>,
    is_used: AtomicBool,
}

impl Table {
    /// Of two entries for one position, the first is kept.
    pub(super) fn parse(text: &[u8]) -> Result<Table, ParseError> {
        let text = &decode_lines(text)[..];
        let is_pgn = text
            .split(|byte| matches!(byte, b'\n' | b'\r'))
            .any(|line| starts_with_tag(skip_blank(line)));
        let mut table = Table::default();
        let mut items = Items::default();
        let mut rest = skip_blank(text);
        while !rest.is_empty() {
            let read = if is_pgn {
                table.add_game(&mut items, rest)
            } else {
                table.add_line(&mut items, rest)
            };
            let start = text.len() - rest.len();
            let length = read.map_err(|cause| {
                let line = 1 + count_lines(&text[..start]);
                ParseError::syntax(start..start, format!("line {line}: {cause}"))
            })?;
            rest = skip_blank(&rest[length..]);
        }
        if table.entries.is_empty() {
            let message = "line 1: the table has no opening".to_owned();
            return Err(ParseError::syntax(0..0, message));
        }
        table.entries.order_by_key(|(key, _)| *key);
        table.entries.dedup_by_key(|(key, _)| *key);
        Ok(table)
    }

    pub(super) fn is_used(&self) -> bool {
        self.is_used.load(Relaxed)
    }

    pub(super) fn find(&self, position: &Position) -> Option<&Opening> {
        // Writing each time would make the threads contend.
        if !self.is_used() {
            self.is_used.store(true, Relaxed);
        }
        let wanted = key(position)?;
        let index = self
            .entries
            .binary_search_by_key(&wanted, |(key, _)| *key)
            .ok()?;
        Some(&self.entries[index].1)
    }

    /// Reads the line with which `text` starts, and gives its length.
    fn add_line(&mut self, items: &mut Items, text: &[u8]) -> Result<usize, String> {
        let length = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
        let mut cells = text[..length].split(|&byte| byte == b'\t');
        let (Some(eco), Some(name), Some(moves)) = (cells.next(), cells.next(), cells.next())
        else {
            return Err("a line needs a code, a name and moves, separated by tabs".to_owned());
        };
        if eco.eq_ignore_ascii_case(b"eco") {
            return Ok(length);
        }
        let Item::Game(game) = items.first(moves, Notation::Pgn, ReadOptions::default()) else {
            return Err("the third column has no moves".to_owned());
        };
        self.add(eco, name, game)?;
        Ok(length)
    }

    /// Reads the game or the remark with which `text` starts, and gives its length.
    fn add_game(&mut self, items: &mut Items, text: &[u8]) -> Result<usize, String> {
        let item = items.first(text, Notation::Pgn, ReadOptions::default());
        if let Item::Game(game) = item {
            let (Some(eco), Some(name)) = (game.value(b"ECO"), game.value(b"Opening")) else {
                return Err("this game needs an ECO and an Opening tag".to_owned());
            };
            self.add(&eco, &name, game)?;
        }
        Ok(item.text().len())
    }

    fn add(&mut self, eco: &[u8], name: &[u8], game: Game<'_>) -> Result<(), String> {
        let start = game.start().ok();
        let Some(line) = start.and_then(|start| game.visit(&start, &mut ())) else {
            let finding = lint::fatal_findings(&Item::Game(game)).into_iter().next();
            return Err(finding.map_or_else(String::new, |finding| finding.message));
        };
        let opening = Opening {
            eco: String::from_utf8_lossy(eco.trim_ascii()).into_owned(),
            name: String::from_utf8_lossy(name.trim_ascii()).into_owned(),
        };
        let Some(key) = key(&line.end) else {
            return Err(format!(
                "openings are not named in {}",
                line.end.variant().title()
            ));
        };
        self.entries.push((key, opening));
        Ok(())
    }
}

/// `None` in a variant whose first moves have nothing to do with those of chess.
fn key(position: &Position) -> Option<u128> {
    use Variant::{Crazyhouse, KingOfTheHill, Standard, ThreeCheck};
    let has_openings = matches!(
        position.variant(),
        Standard | Crazyhouse | KingOfTheHill | ThreeCheck
    );
    has_openings.then(|| xxh3_128(position.chess_identity().as_flattened()))
}
