//! Rows and cells of CSV, with any separator.
//!
//! `csv-core` would not give the place of each cell, which a table that is written back needs, nor
//! notice a quote that is never closed. It also takes longer over a quoted game than validating does.

use std::{cell::RefCell, ops::Range};

use super::{
    encoding::{decode, decode_as},
    fen,
    leaf::{self, is_line_end},
    pgn,
    sniff::looks_like_position,
};

pub(crate) const SEPARATORS: [u8; 3] = *b",;\t";

/// A table of one column has none.
pub(crate) type Separator = Option<u8>;

thread_local! {
    /// Room for the value of a cell, which spares an allocation for each row.
    static VALUE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// How a row ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RowEnd {
    /// The row's length, with its line end.
    pub(crate) length: usize,
    /// Where a quote opens that is never closed. The row then ends with that quote's line.
    pub(crate) unclosed_quote: Option<usize>,
}

/// The length of the first line, with its end. `None` asks for more text.
pub(crate) fn line_length(text: &[u8], is_whole: bool) -> Option<usize> {
    let Some(end) = memchr::memchr2(b'\n', b'\r', text) else {
        return is_whole.then_some(text.len());
    };
    match text[end..] {
        [b'\r', b'\n', ..] => Some(end + 2),
        // It may be half of a CRLF.
        [b'\r'] if !is_whole => None,
        _ => Some(end + 1),
    }
}

/// As `line_length`, but a line break between quotes does not end a row.
pub(crate) fn row_length(text: &[u8], separator: Separator, is_whole: bool) -> Option<usize> {
    let length = line_length(text, is_whole)?;
    if memchr::memchr(b'"', &text[..length]).is_none() {
        return Some(length);
    }
    Some(read_quoted_row(text, separator, is_whole, None, |_, _| {})?.length)
}

/// Calls `each` with the place and the value of each cell of the first row, without the quotes and
/// the blanks around it.
pub(crate) fn read_row(
    text: &[u8],
    separator: Separator,
    mut each: impl FnMut(Range<usize>, &[u8]),
) -> RowEnd {
    let line = &text[..line_length(text, true).unwrap_or(text.len())];
    let read = |value: &mut _| read_quoted_row(text, separator, true, Some(value), &mut each);
    if memchr::memchr(b'"', line).is_some()
        && let Some(end) = VALUE.with_borrow_mut(read)
    {
        return end;
    }
    let mut start = 0;
    for cell in line.split(|&byte| Some(byte) == separator) {
        let first = start + spaces(cell);
        let value = cell[spaces(cell)..].trim_ascii_end();
        each(first..first + value.len(), value);
        start += cell.len() + 1;
    }
    RowEnd {
        length: line.len(),
        unclosed_quote: None,
    }
}

/// Without room for a `value`, `each` gets the quoted cells as empty ones.
#[inline(always)]
fn read_quoted_row(
    text: &[u8],
    separator: Separator,
    is_whole: bool,
    mut value: Option<&mut Vec<u8>>,
    mut each: impl FnMut(Range<usize>, &[u8]),
) -> Option<RowEnd> {
    let row_end = |last_line: usize, unclosed_quote| {
        Some(RowEnd {
            length: last_line + line_length(&text[last_line..], is_whole)?,
            unclosed_quote,
        })
    };
    let mut start = 0;
    loop {
        start += spaces(&text[start..]);
        let Some(quoted) = quoted_length(&text[start..], value.as_deref_mut()) else {
            return row_end(start, Some(start)).filter(|_| is_whole);
        };
        let rest = &text[start + quoted..];
        let end = memchr::memchr3(separator.unwrap_or(b'\n'), b'\n', b'\r', rest);
        let (unquoted, after) = rest.split_at(end.or(is_whole.then_some(rest.len()))?);
        let stored = &text[start..start + quoted + unquoted.len()];
        let cell = stored.trim_ascii_end();
        if quoted > 0 && cell.len() == quoted {
            each(
                start + 1..start + quoted - 1,
                value.as_deref().map_or(&[], Vec::as_slice),
            );
        } else if quoted > 0 && (quotes(unquoted) == 1 || stored.iter().copied().any(is_line_end)) {
            return row_end(start, Some(start));
        } else {
            // The quotes of a cell such as `"Deep" Blue` are part of its text.
            each(start..start + cell.len(), cell);
        }
        if after.first().copied().is_none_or(is_line_end) {
            return row_end(start + stored.len(), None);
        }
        start += stored.len() + 1;
    }
}

/// The length of the quoted text at the start, with its quotes, or 0. `None` if it is not closed.
/// `value` gets what stands between the quotes.
#[inline(always)]
fn quoted_length(text: &[u8], mut value: Option<&mut Vec<u8>>) -> Option<usize> {
    if let Some(value) = &mut value {
        value.clear();
    }
    let mut rest = text;
    // A quote right after the closing one opens again, and the two stand for one quote.
    while let [b'"', inside @ ..] = rest {
        let length = memchr::memchr(b'"', inside)?;
        rest = &inside[length + 1..];
        if let Some(value) = &mut value {
            value.extend_from_slice(&inside[..length + usize::from(rest.starts_with(b"\""))]);
        }
    }
    Some(text.len() - rest.len())
}

fn spaces(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| byte == b' ').count()
}

fn quotes(text: &[u8]) -> usize {
    memchr::memchr_iter(b'"', text).count()
}

/// The cells of the first row as text, with a space for each line break.
pub(crate) fn cells(text: &[u8], separator: Separator) -> Vec<String> {
    let (_, guess) = decode(text);
    let mut cells = Vec::new();
    read_row(text, separator, |_, value| {
        let value = decode_as(guess, value);
        let value = String::from_utf8_lossy(&value).replace("\r\n", " ");
        cells.push(value.replace(['\n', '\r'], " ").trim().to_owned());
    });
    cells
}

/// The separator with the highest score. A tie goes to none at all, and then to the comma.
pub(crate) fn likeliest_separator<S: Ord>(score: impl Fn(Separator) -> S) -> Separator {
    let choices = SEPARATORS.into_iter().rev().map(Some).chain([None]);
    choices.max_by_key(|&separator| score(separator)).flatten()
}

/// The separator of the first row, and that row's cells. Of the separators under which the row
/// `fits`, or else of all, it is the one that gives the most cells.
pub(crate) fn sniff(text: &[u8], fits: impl Fn(&[String]) -> bool) -> (Separator, Vec<String>) {
    let separator = likeliest_separator(|separator| {
        let cells = cells(text, separator);
        (fits(&cells), cells.len())
    });
    (separator, cells(text, separator))
}

/// "the columns `a`, `b`", for a message.
pub(crate) fn list_of_columns(names: &[String]) -> String {
    const MOST: usize = 40;
    let named = names.iter().filter(|name| !name.is_empty());
    let mut shown: Vec<String> = named
        .map(|name| format!("`{}`", super::text::excerpt(name.as_bytes())))
        .collect();
    let plural = if shown.len() == 1 { "" } else { "s" };
    if shown.len() > MOST {
        let more = format!("and {} more", shown.len() - MOST);
        shown.splice(MOST.., [more]);
    }
    format!("the column{plural} {}", shown.join(", "))
}

/// How a table of chess starts.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum TableStart {
    Header(Vec<String>),
    /// With a row, which has chess in the column with this number.
    Row(usize),
}

/// How a table of chess starts with `line`, if one does. `next` is the line after it.
pub(crate) fn table_start(line: &[u8], next: &[u8]) -> Option<TableStart> {
    let is_remark = matches!(line, [b'#' | b';' | b'%' | b'{' | b'[', ..]);
    if is_remark || !line.iter().any(|byte| SEPARATORS.contains(byte)) {
        return None;
    }
    let (separator, first) = sniff(line, |_| true);
    let second = cells(next, Some(separator?));
    let is_game = pgn::starts_with_tag(next) || leaf::skip_blank(next).starts_with(b"{");
    let is_alike = first.len() == second.len() && !is_game;
    // A line that starts with chess is a record, whatever follows that.
    let chess_column = |cells: &[String]| cells.iter().position(|cell| is_chess(cell));
    if let Some(column) = chess_column(&first) {
        let is_confirmed = match next {
            [] => fen::parse(first[column].as_bytes()).is_ok(),
            _ => is_alike && chess_column(&second) == Some(column),
        };
        let is_record = column == 0 || starts_numbered(line) || fen::parse(line).is_ok();
        return (is_confirmed && !is_record).then_some(TableStart::Row(column + 1));
    }
    // A whole PGN goes on over the next lines.
    let open_quote = read_row(next, separator, |_, _| {}).unclosed_quote;
    let opens_game = open_quote.is_some_and(|quote| next[quote..].starts_with(b"\"["));
    // A heading above a game may have commas too, so a game in the first cell needs a fitting name.
    let has_chess = (second.iter().skip(1).any(|cell| is_chess(cell))
        || second
            .first()
            .is_some_and(|cell| looks_like_position(cell.as_bytes())))
        && !pgn::starts_game(line)
        && !starts_numbered(next);
    let has_chess_name = first.iter().any(|name| is_name_of_chess(name));
    let is_header = if opens_game {
        second.len() < first.len()
    } else {
        is_alike && !looks_like_position(line) && (has_chess_name || has_chess)
    };
    (is_header && first.iter().all(|name| name.len() <= 60)).then_some(TableStart::Header(first))
}

/// The line of `text` with which a table of chess starts, and how it starts.
pub(crate) fn find_table(text: &[u8]) -> Option<(Range<usize>, TableStart)> {
    let mut rest = leaf::skip_blank(text);
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (after, line) = leaf::rest_of_line(rest);
        // A header may have line breaks between quotes.
        let lengths = SEPARATORS.map(|separator| row_length(rest, Some(separator), true));
        let row = rest[..lengths.into_iter().max()??].trim_ascii_end();
        for first in [row, line] {
            let next = leaf::rest_of_line(leaf::skip_blank(&rest[first.len()..])).1;
            if let Some(found) = table_start(first, next) {
                return Some((start..start + line.len(), found));
            }
        }
        rest = leaf::skip_blank(after);
    }
    None
}

/// Whether a cell is plainly a position, or a game of several moves.
pub(crate) fn is_chess(cell: &str) -> bool {
    let cell = cell.as_bytes();
    looks_like_position(cell) || (cell.contains(&b' ') && pgn::starts_game(cell))
}

/// Whether the text starts as `1. e4` does.
fn starts_numbered(text: &[u8]) -> bool {
    let (rest, digits) = leaf::run(text, |byte| byte.is_ascii_digit());
    !digits.is_empty() && rest.starts_with(b".")
}

pub(crate) fn is_name_of_chess(name: &str) -> bool {
    let usual = ["fen", "epd", "pgn", "moves", "movetext", "san", "uci"];
    usual.iter().any(|usual| name.eq_ignore_ascii_case(usual))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEN: &str = "4k3/8/8/8/8/8/8/4K3 w - - 0 1";

    #[test]
    fn cells_lose_their_quotes_and_blanks() {
        for (row, expected) in [
            ("a,b\r\n", &["a", "b"][..]),
            ("\"a,\"\"b\"\"\n\",", &["a,\"b\"", ""]),
            (" a , \"b, c\" ,\"\"\n", &["a", "b, c", ""]),
            ("\"Deep\" Blue,5\"", &["\"Deep\" Blue", "5\""]),
            ("\"a\",", &["a", ""]),
            ("", &[""]),
        ] {
            assert_eq!(cells(row.as_bytes(), Some(b',')), expected, "{row}");
        }
    }

    #[test]
    fn a_row_ends_at_a_line_break_outside_quotes() {
        let length = |text: &str, is_whole| row_length(text.as_bytes(), Some(b','), is_whole);
        assert_eq!(length("a,\"b\nc\"\r\nd", false), Some(9));
        assert_eq!(length("5\",b\n\"c\"\n", false), Some(5));
        assert_eq!(length("\"open\nb,\"c\"\n", false), Some(6));
        assert_eq!(length("\"open\nb\n", false), None);
        assert_eq!(length("\"open\nb\n", true), Some(6));
        assert_eq!(length("a\r", false), None);
        assert_eq!(length("a", true), Some(1));
    }

    #[test]
    fn a_quote_that_is_never_closed_costs_only_its_row() {
        for (text, quote, length) in [
            ("a,\"b", 2, 4),
            ("a,\"b\nc,d\n", 2, 5),
            ("a,\"b\nc,\"d\"\n", 2, 5),
            ("\"a,\"b\"\r\nc", 0, 8),
            ("\"a\nb\",\"c\nd", 6, 9),
        ] {
            let end = read_row(text.as_bytes(), Some(b','), |_, _| {});
            assert_eq!((end.unclosed_quote, end.length), (Some(quote), length));
        }
    }

    #[test]
    fn rows_without_a_header_are_told_from_records() {
        let start = |line: &str, next: &str| table_start(line.as_bytes(), next.as_bytes());
        let row = format!("a,{FEN},900");
        assert_eq!(start(&row, &row), Some(TableStart::Row(2)));
        assert_eq!(start("7;x;e4 e5", "8;y;d4 d5"), Some(TableStart::Row(3)));
        assert_eq!(start(&format!("{FEN},0.5"), &format!("{FEN},1")), None);
        assert_eq!(start(&format!("Study 1, {FEN}"), "1. Ke2 *"), None);
    }

    #[test]
    fn a_header_is_told_from_a_heading() {
        let is = |header: &str, next: &str| {
            let start = table_start(header.as_bytes(), next.as_bytes());
            matches!(start, Some(TableStart::Header(_)))
        };
        assert!(is("id,position", &format!("1,{FEN}")));
        assert!(is("FEN;score", &format!("{FEN};0,5")));
        assert!(is("moves\tid", "1. e4 e5\t7"));
        assert!(is("id,line", "7,e2e4 e7e5"));
        assert!(is("id,text,site", "7,\"[Event \"\"?\"\"]"));
        assert!(!is("Wijk aan Zee, 2020", "1. e4 {good, e5 Nf3} e5 *"));
        assert!(!is("Games, PGN", "[White \"Tal, M\"]"));
        assert!(!is("# fen,score", &format!("{FEN},0.5")));
        assert!(!is("Endings, part one", FEN));
    }
}
