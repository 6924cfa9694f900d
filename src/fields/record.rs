//! A record as fields see it, and the one look-up of a tag or an opcode by name.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell},
};

use crate::{
    record::{Item, Place},
    syntax::{epd::Operand, tag_value, text::Charset, time_control::Periods},
};

/// It remembers what would be slow to work out again for each ply.
pub(crate) struct Record<'a> {
    pub(crate) item: &'a Item<'a>,
    pub(crate) place: Place<'a>,
    /// Set by a replay that wanted the variations, and could not follow one to its end.
    pub(crate) has_broken_variation: Cell<bool>,
    charset: OnceCell<Charset>,
    periods: OnceCell<Option<Periods>>,
    /// For `Notes::of`.
    pub(super) has_plus: OnceCell<bool>,
}

/// The value of a tag or an operation, not yet decoded.
pub(crate) struct Named<'a> {
    /// Operands are joined by spaces.
    pub(crate) text: Cow<'a, [u8]>,
    pub(crate) operands: &'a [Operand],
}

impl<'a> Record<'a> {
    #[inline]
    pub(crate) fn new(item: &'a Item<'a>, place: Place<'a>) -> Record<'a> {
        Record {
            item,
            place,
            has_broken_variation: Cell::new(false),
            charset: OnceCell::new(),
            periods: OnceCell::new(),
            has_plus: OnceCell::new(),
        }
    }

    pub(crate) fn named(&self, name: &str) -> Option<Named<'a>> {
        if let Some(text) = self.place.row.and_then(|row| row.value(name.as_bytes())) {
            return Some(Named {
                text: text.into(),
                operands: &[],
            });
        }
        match self.item {
            Item::Game(game) => Some(Named {
                text: game.value(name.as_bytes())?,
                operands: &[],
            }),
            Item::Position(line) => {
                let operation = line.operations.find(line.text, name.as_bytes())?;
                Some(Named {
                    text: line.operands_text(operation).into(),
                    operands: line.operations.operands(operation),
                })
            }
            _ => None,
        }
    }

    /// Each other cell of its row, and each tag or operation, in order and with its value.
    pub(super) fn pairs(&self) -> Vec<(&'a [u8], Cow<'a, [u8]>)> {
        let cells = self.place.row.into_iter().flat_map(|row| row.others());
        let mut pairs: Vec<_> = cells.map(|(name, value)| (name, value.into())).collect();
        match self.item {
            Item::Game(game) => {
                let own_start = game.cell_start.unwrap_or(0) as usize;
                for tag in &game.syntax.tags {
                    if tag.span.start() >= own_start {
                        pairs.push((tag.name.of(game.text), tag.text(game.text)));
                    }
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

    /// Some bytes of the record as text.
    pub(crate) fn decode<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        let charset = if bytes.is_ascii() {
            Charset::Utf8
        } else if let Some(row) = self.place.row {
            *self.charset.get_or_init(|| Charset::of(row.text()))
        } else {
            *self.charset.get_or_init(|| Charset::of(self.item.text()))
        };
        charset.decode(bytes)
    }

    /// `None` if the record has a time control that cannot be read.
    pub(super) fn periods(&self) -> Option<&Periods> {
        let read = || match self.named("TimeControl") {
            Some(tag) if !tag_value::is_unknown(&tag.text) => Periods::read(&tag.text),
            _ => Some(Periods::default()),
        };
        self.periods.get_or_init(read).as_ref()
    }
}
