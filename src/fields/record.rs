//! A record as fields see it, and the one look-up of a tag or an opcode by name.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell},
    collections::HashSet,
};

use super::{
    cells::cell_number, clock::ClockRules, number, quality::SideQuality, registry::Builtin,
};
use crate::{
    book::Repertoire,
    record::{CellKind, Item, Place, Row, notes::NotesCache},
    syntax::{epd::Operand, tag_value},
};

/// A record with its place. It caches what would be slow to work out again for each ply.
pub(crate) struct Record<'a> {
    pub(crate) item: &'a Item<'a>,
    pub(crate) place: Place<'a>,
    /// Set by a replay that wanted the variations, and could not follow one to its end.
    pub(crate) has_broken_variation: Cell<bool>,
    /// The selection's repertoire, if it has one.
    pub(crate) repertoire: OnceCell<Repertoire>,
    clock_rules: OnceCell<ClockRules>,
    /// White's and Black's accuracy and centipawn loss.
    pub(super) quality: OnceCell<[Option<SideQuality>; 2]>,
    /// A bit for each built-in field of which it is known that the record has no tag or column of
    /// that name.
    without_namesake: Cell<u128>,
    pub(super) notes_cache: NotesCache,
}

/// The value of a tag or an operation, not yet decoded.
pub(crate) struct Named<'a> {
    /// Operands are joined by spaces.
    pub(crate) text: Cow<'a, [u8]>,
    pub(crate) operands: &'a [Operand],
    /// What its table says of it, if it is a cell.
    pub(super) cell: Option<CellKind>,
}

impl<'a> Record<'a> {
    #[inline]
    pub(crate) fn new(item: &'a Item<'a>, place: Place<'a>) -> Record<'a> {
        Record {
            item,
            place,
            has_broken_variation: Cell::new(false),
            repertoire: OnceCell::new(),
            clock_rules: OnceCell::new(),
            quality: OnceCell::new(),
            without_namesake: Cell::new(0),
            notes_cache: NotesCache::default(),
        }
    }

    pub(crate) fn named(&self, name: &str) -> Option<Named<'a>> {
        if let Some(row) = self.place.row
            && let Some((text, kind)) = row.typed_value(name.as_bytes())
            && !self.tag_comes_first(name.as_bytes(), row)
        {
            return Some(Named {
                text: text.into(),
                operands: &[],
                cell: Some(kind),
            });
        }
        match self.item {
            Item::Game(game) => Some(Named {
                text: game.value(name.as_bytes())?,
                operands: &[],
                cell: None,
            }),
            Item::Position(line) => {
                let operation = line.operations.find(line.text, name.as_bytes())?;
                Some(Named {
                    text: line.operands_text(operation).into(),
                    operands: line.operations.operands(operation),
                    cell: None,
                })
            }
            _ => None,
        }
    }

    /// Whether it has a tag, an opcode or a column of this name. The cell may be empty.
    pub(super) fn has(&self, name: &str) -> bool {
        let is_column = |row: &Row| row.has_column(name.as_bytes());
        self.place.row.is_some_and(is_column) || self.named(name).is_some()
    }

    /// As `has` for the name of a built-in field, but quick enough to be asked at each ply.
    #[inline]
    pub(super) fn has_namesake(&self, builtin: Builtin) -> bool {
        let known = self.without_namesake.get();
        let has_one = known & builtin.bit() == 0 && self.has(builtin.entry().name);
        if !has_one {
            self.without_namesake.set(known | builtin.bit());
        }
        has_one
    }

    /// Whether a name means a tag of the game in the row's cell, although a column has it too. It
    /// does if the tag's value is known, unless only the column has the name in this letter case.
    fn tag_comes_first(&self, name: &[u8], row: &Row) -> bool {
        let Item::Game(game) = self.item else {
            return false;
        };
        let is_exact_column = row.names().any(|column| column == name);
        let own_start = game.cell_start().unwrap_or(0) as usize;
        game.syntax.tags.iter().any(|tag| {
            let own = tag.name.of(game.text);
            tag.span.start() >= own_start
                && (own == name || (!is_exact_column && own.eq_ignore_ascii_case(name)))
                && !tag_value::is_unknown(&tag.text(game.text))
        })
    }

    /// The value of a tag, an operation or a cell as a number.
    pub(crate) fn number(&self, named: &Named<'_>) -> Option<f64> {
        match self.place.row.zip(named.cell) {
            Some((row, kind)) => cell_number(&String::from_utf8_lossy(&named.text), kind, row),
            None => number(&String::from_utf8_lossy(&named.text)),
        }
    }

    /// Each other cell of its row, and each tag or operation, in order and with its value.
    pub(super) fn pairs(&self) -> Vec<(&'a [u8], Cow<'a, [u8]>)> {
        let cells = self.place.row.into_iter().flat_map(|row| row.others());
        let mut pairs: Vec<_> = cells.map(|(name, value)| (name, value.into())).collect();
        let cell_count = pairs.len();
        match self.item {
            Item::Game(game) => {
                let own_start = game.cell_start().unwrap_or(0) as usize;
                for tag in &game.syntax.tags {
                    if tag.span.start() >= own_start {
                        pairs.push((tag.name.of(game.text), tag.text(game.text)));
                    }
                }
                if cell_count > 0 && pairs.len() > cell_count {
                    let tags = pairs.split_off(cell_count);
                    let known = tags
                        .iter()
                        .filter(|(_, value)| !tag_value::is_unknown(value));
                    let known: HashSet<&[u8]> = known.map(|(name, _)| *name).collect();
                    pairs.retain(|(column, _)| !known.contains(column));
                    pairs.extend(tags);
                }
            }
            Item::Position(line) => {
                for operation in &line.operations.list {
                    let operands = line.operands_text(operation);
                    pairs.push((operation.opcode.of(line.text), operands.into()));
                }
            }
            _ => {}
        }
        pairs
    }

    pub(super) fn clock_rules(&self) -> &ClockRules {
        self.clock_rules.get_or_init(|| ClockRules::of(self))
    }
}
