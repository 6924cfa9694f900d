//! One row of a table: its cells by name, and the record that one or two of them hold.

use super::{Game, Item, Items, MAX_RECORD, ReadOptions, Site, Unread};
use crate::syntax::{
    Span, fen,
    leaf::skip_blank,
    pgn,
    sniff::{Notation, looks_like_position},
};

/// Why a row gives no record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowFault {
    Cells {
        found: u32,
        expected: u32,
    },
    /// The quote at this offset is never closed.
    UnclosedQuote(u32),
    /// The line stops being a JSON object at this offset.
    NoJsonObject(u32),
    RepeatedKey,
    /// The row has more keys than this limit.
    TooManyKeys(u32),
    NoRecord,
    /// More follows the cell's first record, from this offset on.
    TextAfterRecord(u32),
}

/// What a table says about a cell's value, which is held as text in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellKind {
    Text,
    /// `true` or `false`.
    Boolean,
    /// A number, as JSON writes one.
    Number,
    /// Text that is meant as a whole number, as a rating is.
    Integer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cell {
    kind: CellKind,
    name: Span,
    value: Span,
    /// Where the value stands in the row as it is stored.
    source: Span,
}

/// The cells of one row, in memory that is reused for the next. Names and values are UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Row {
    text: Vec<u8>,
    cells: Vec<Cell>,
    /// The cell that holds a position or a game.
    pub(crate) main: Option<usize>,
    /// The cell with the moves to play from there.
    pub(crate) moves: Option<usize>,
    /// The cells are separated by semicolons, which spreadsheets write in countries where one half
    /// is `0,5`.
    pub(crate) has_decimal_comma: bool,
}

impl Row {
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.cells.clear();
        self.main = None;
        self.moves = None;
        self.has_decimal_comma = false;
    }

    /// Adds the cell whose value `write` appends, and gives its index.
    pub(crate) fn push(
        &mut self,
        name: &str,
        source: Span,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> usize {
        let start = self.text.len();
        self.text.extend_from_slice(name.as_bytes());
        let middle = self.text.len();
        write(&mut self.text);
        // A row past the size limit is not read, and its spans must stay within 32 bits.
        self.text.truncate(middle.max(MAX_RECORD + 1));
        self.cells.push(Cell {
            kind: CellKind::Text,
            name: Span::new(start, middle),
            value: Span::new(middle, self.text.len()),
            source,
        });
        self.cells.len() - 1
    }

    pub(crate) fn set_kind(&mut self, cell: usize, kind: CellKind) {
        self.cells[cell].kind = kind;
    }

    /// The value of the cell called `name`. The exact name wins over one in another letter case. An
    /// empty cell has no value.
    pub(crate) fn typed_value(&self, name: &[u8]) -> Option<(&[u8], CellKind)> {
        let cell = self.cell(name)?;
        let value = cell.value.of(&self.text);
        (!value.is_empty()).then_some((value, cell.kind))
    }

    pub(crate) fn has_column(&self, name: &[u8]) -> bool {
        self.cell(name).is_some()
    }

    fn cell(&self, name: &[u8]) -> Option<&Cell> {
        let own_name = |cell: &Cell| cell.name.of(&self.text);
        let exact = self.cells.iter().find(|cell| own_name(cell) == name);
        exact.or_else(|| {
            let mut cells = self.cells.iter();
            cells.find(|cell| own_name(cell).eq_ignore_ascii_case(name))
        })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.iter().map(|cell| cell.name.of(&self.text))
    }

    /// The names and values of the cells that are neither empty nor the record itself.
    pub(crate) fn others(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let other = |index| self.other(index);
        (0..self.cells.len()).filter_map(other)
    }

    fn other(&self, index: usize) -> Option<(&[u8], &[u8])> {
        let Cell { name, value, .. } = self.cells[index];
        let is_record = self.main == Some(index) || self.moves == Some(index);
        (!is_record && !value.range().is_empty())
            .then(|| (name.of(&self.text), value.of(&self.text)))
    }

    /// Where a cell's value stands in the row as it is stored.
    pub(crate) fn source(&self, cell: usize) -> Span {
        self.cells[cell].source
    }

    pub(crate) fn value_of(&self, cell: usize) -> &[u8] {
        self.cells[cell].value.of(&self.text)
    }

    /// A cell's index and its value, unless that is blank.
    fn filled(&self, cell: Option<usize>) -> Option<(usize, &[u8])> {
        let value = self.value_of(cell?);
        // Databases export an empty cell as this word, which would be read as a null move.
        let has_name = !self.cells[cell?].name.range().is_empty();
        let is_null = has_name && value.eq_ignore_ascii_case(b"NULL");
        (!is_null && !skip_blank(value).is_empty()).then_some((cell?, value))
    }

    /// Whether the main cell holds a game or a position, if its start shows that.
    pub(crate) fn notation(&self) -> Option<Notation> {
        let text = skip_blank(self.filled(self.main)?.1);
        if looks_like_position(text) {
            Some(Notation::Positions)
        } else if text.starts_with(b"{") || pgn::starts_game(text) {
            Some(Notation::Pgn)
        } else {
            fen::parse(text).is_ok().then_some(Notation::Positions)
        }
    }
}

/// pandas writes whole numbers as `1500.0` in a column that has empty cells.
pub(crate) fn without_zero_fraction(number: &[u8]) -> &[u8] {
    number.strip_suffix(b".0").unwrap_or(number)
}

/// The date of a timestamp such as `2020-01-31 18:30:00` or `2020-01-31T18:30Z`, and any other text
/// as it is.
pub(crate) fn without_time(text: &[u8]) -> &[u8] {
    match text.split_at_checked(10) {
        Some((date, [b' ' | b'T', b'0'..=b'9', ..])) if date[0].is_ascii_digit() => date,
        _ => text,
    }
}

/// The tags that chesskit itself reads. A column may name them in any letter case.
const READ_TAGS: [&str; 13] = [
    "Event", "Site", "Date", "Round", "White", "Black", "Result", "WhiteElo", "BlackElo", "ECO",
    "Opening", "UTCDate", "Variant",
];

fn is_named(name: &[u8], wanted: &str) -> bool {
    name.eq_ignore_ascii_case(wanted.as_bytes())
}

/// The text of a row's record. A game without tags of its own borrows the other cells as tags, so
/// that everything which reads games can read it.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowText {
    text: Vec<u8>,
    /// Where each cell's value starts in the text, and the cell's index.
    pieces: Vec<(usize, usize)>,
    /// Where the borrowed tags end.
    own_start: usize,
}

impl RowText {
    pub(crate) fn compose(&mut self, row: &Row, notation: Notation) {
        self.text.clear();
        self.pieces.clear();
        let (start, own) = match row.moves {
            Some(_) => (row.filled(row.main), row.filled(row.moves)),
            None => (None, row.filled(row.main)),
        };
        if let Some((cell, fen)) = start {
            self.borrow_start(cell, fen);
        }
        let has_tags = own.is_some_and(|(_, text)| skip_blank(text).starts_with(b"["));
        if notation == Notation::Pgn && !has_tags && (start.is_some() || own.is_some()) {
            self.borrow_tags(row);
        }
        self.own_start = self.text.len();
        if let Some((cell, text)) = own {
            self.pieces.push((self.text.len(), cell));
            self.text.extend_from_slice(text);
        }
    }

    fn borrow_start(&mut self, cell: usize, fen: &[u8]) {
        self.text.extend_from_slice(b"[SetUp \"1\"]\n");
        self.borrow(cell, b"FEN", fen.trim_ascii_end());
    }

    fn borrow_tags(&mut self, row: &Row) {
        let others = || (0..row.cells.len()).filter_map(|cell| Some((cell, row.other(cell)?)));
        let find = |wanted: &str| {
            let mut named = others().filter(|(_, (name, _))| is_named(name, wanted));
            named.next().map(|(cell, (_, value))| (cell, value))
        };
        // A column `fen` is as often the final position, so only the spelling `FEN` gives the
        // start.
        let fen_tag = others().find(|(_, (name, _))| *name == b"FEN");
        let start = (find("initialFen").or_else(|| find("initial_fen")))
            .or(fen_tag.map(|(cell, (_, value))| (cell, value)));
        if let Some((cell, fen)) = start.filter(|(_, fen)| *fen != b"startpos")
            && (row.main.is_none() || row.moves.is_none())
        {
            self.borrow_start(cell, fen);
        }
        for (cell, (name, value)) in others() {
            let is_tag_name = name.first().is_some_and(u8::is_ascii_alphabetic)
                && name.iter().all(|&c| c.is_ascii_alphanumeric() || c == b'_');
            if is_tag_name && !is_named(name, "FEN") && !is_named(name, "SetUp") {
                let known = READ_TAGS.into_iter().find(|tag| is_named(name, tag));
                let value = match known {
                    Some("WhiteElo" | "BlackElo") => without_zero_fraction(value),
                    Some("Date" | "UTCDate") => without_time(value),
                    _ => value,
                };
                self.borrow(cell, known.map_or(name, str::as_bytes), value);
            }
        }
        // Lichess's rows have no result, but a winner or a status.
        if find("Result").is_none()
            && let Some((cell, word)) = find("winner").or_else(|| find("status"))
        {
            match &word.to_ascii_lowercase()[..] {
                b"white" => self.borrow(cell, b"Result", b"1-0"),
                b"black" => self.borrow(cell, b"Result", b"0-1"),
                b"draw" | b"stalemate" => self.borrow(cell, b"Result", b"1/2-1/2"),
                _ => {}
            }
        }
    }

    fn borrow(&mut self, cell: usize, name: &[u8], value: &[u8]) {
        self.text.push(b'[');
        self.text.extend_from_slice(name);
        self.text.extend_from_slice(b" \"");
        self.pieces.push((self.text.len(), cell));
        for &byte in value {
            match byte {
                b'"' | b'\\' => self.text.extend_from_slice(&[b'\\', byte]),
                ..b' ' => self.text.push(b' '),
                _ => self.text.push(byte),
            }
        }
        self.text.extend_from_slice(b"\"]\n");
    }

    /// The cell from which the text at `offset` came, and the offset within its value.
    pub(crate) fn origin(&self, offset: usize) -> Option<(usize, usize)> {
        let count = self.pieces.partition_point(|&(start, _)| start <= offset);
        let &(start, cell) = self.pieces.get(count.saturating_sub(1))?;
        Some((cell, offset.saturating_sub(start)))
    }

    /// The row's record, with all of the text. Empty cells give an `Item::Between`.
    pub(crate) fn item<'a>(
        &'a self,
        items: &'a mut Items,
        row: &Row,
        notation: Notation,
        options: ReadOptions,
    ) -> Item<'a> {
        let text = &self.text[..];
        let unread = |reason| Item::Unread { text, reason };
        if row.text.len() > MAX_RECORD {
            return unread(Unread::Oversized);
        } else if text.is_empty() {
            return Item::Between {
                text,
                notation,
                tokens: &[],
                is_whole_input: false,
            };
        }
        let item = items.first(text, notation, options);
        let rest = skip_blank(&text[item.text().len()..]);
        match item {
            Item::Between { .. } => unread(Unread::Row(RowFault::NoRecord)),
            Item::Game(_) | Item::Position(_) if !rest.is_empty() => {
                let offset = (text.len() - rest.len()) as u32;
                unread(Unread::Row(RowFault::TextAfterRecord(offset)))
            }
            Item::Game(game) => Item::Game(Game {
                site: Site::Cell(self.own_start as u32),
                ..game
            }),
            item => item,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(cells: &[(&str, &str)]) -> Row {
        let mut row = Row::default();
        for (name, value) in cells {
            row.push(name, Span::default(), |out| out.extend(value.bytes()));
        }
        row.main = Some(0);
        row
    }

    fn composed(row: &Row) -> String {
        let mut text = RowText::default();
        text.compose(row, Notation::Pgn);
        String::from_utf8(text.text).unwrap()
    }

    #[test]
    fn bare_moves_borrow_the_other_cells_as_tags() {
        let cells = [
            ("moves", "e4"),
            ("white", "\"A\"\nB"),
            ("Black", ""),
            ("my note", "x"),
            ("fen", "the end"),
        ];
        assert_eq!(composed(&row(&cells)), "[White \"\\\"A\\\" B\"]\ne4");
    }

    #[test]
    fn the_null_of_a_database_is_an_empty_cell() {
        assert_eq!(composed(&row(&[("moves", "NULL"), ("White", "A")])), "");
    }

    #[test]
    fn a_game_with_tags_borrows_none() {
        let cells = [("pgn", "[White \"A\"] e4"), ("White", "B"), ("FEN", "x")];
        assert_eq!(composed(&row(&cells)), "[White \"A\"] e4");
    }

    #[test]
    fn the_exact_name_wins_and_an_empty_cell_has_no_value() {
        let row = row(&[("id", "1"), ("ID", "2"), ("note", "")]);
        let value = |name: &[u8]| Some(row.typed_value(name)?.0);
        assert_eq!(value(b"ID"), Some(&b"2"[..]));
        assert_eq!(value(b"Id"), Some(&b"1"[..]));
        assert_eq!((value(b"note"), row.has_column(b"note")), (None, true));
    }
}
