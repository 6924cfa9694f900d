//! Rows and cells of CSV, with any separator.
//!
//! CSV crates give values. A table that is written back needs the place of each cell too.

use std::ops::Range;

use super::{
    leaf::{self, is_line_end},
    pgn,
    sniff::looks_like_position,
};

pub(crate) const SEPARATORS: [u8; 3] = *b",;\t";

/// A table of one column has none.
pub(crate) type Separator = Option<u8>;

/// Where a cell's text stands in its row, without its quotes and the blanks around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub(crate) range: Range<usize>,
    pub(crate) is_quoted: bool,
}

impl Cell {
    pub(crate) fn write_value(&self, row: &[u8], out: &mut Vec<u8>) {
        let mut text = &row[self.range.clone()];
        while self.is_quoted
            && let Some(quote) = memchr::memchr(b'"', text)
        {
            out.extend_from_slice(&text[..=quote]);
            text = text.get(quote + 2..).unwrap_or_default();
        }
        out.extend_from_slice(text);
    }
}

enum Closing {
    At(usize),
    /// The opening quote is part of the text, as in `"Deep" Blue`.
    Nowhere,
    /// The text has ended before that could be decided.
    Unknown,
}

/// The quote that closes the one at `opening`. Only a separator or the row's end may follow it.
fn closing_quote(text: &[u8], opening: usize, separator: Separator, is_whole: bool) -> Closing {
    let mut at = opening + 1;
    while let Some(distance) = memchr::memchr(b'"', &text[at..]) {
        at += distance + 1;
        if text.get(at) == Some(&b'"') {
            at += 1;
            continue;
        }
        return match text[at..].iter().find(|&&byte| byte != b' ') {
            None if !is_whole => Closing::Unknown,
            Some(&next) if !is_line_end(next) && Some(next) != separator => Closing::Nowhere,
            _ => Closing::At(at - 1),
        };
    }
    if is_whole {
        Closing::Nowhere
    } else {
        Closing::Unknown
    }
}

/// The length of the first line, with its end. `None` asks for more text.
pub(crate) fn line_length(text: &[u8], is_whole: bool) -> Option<usize> {
    match memchr::memchr2(b'\n', b'\r', text) {
        Some(end) => after_line_end(text, end, is_whole),
        None => is_whole.then_some(text.len()),
    }
}

fn after_line_end(text: &[u8], end: usize, is_whole: bool) -> Option<usize> {
    match text[end..] {
        [b'\r', b'\n', ..] => Some(end + 2),
        // It may be half of a CRLF.
        [b'\r'] if !is_whole => None,
        _ => Some(end + 1),
    }
}

/// As `line_length`, but a line break between quotes does not end a row.
pub(crate) fn row_length(text: &[u8], separator: Separator, is_whole: bool) -> Option<usize> {
    let mut at = 0;
    while let Some(distance) = memchr::memchr3(b'\n', b'\r', b'"', &text[at..]) {
        at += distance;
        if text[at] != b'"' {
            return after_line_end(text, at, is_whole);
        }
        let before = text[..at].iter().rfind(|&&byte| byte != b' ');
        if before.is_none_or(|&byte| Some(byte) == separator) {
            match closing_quote(text, at, separator, is_whole) {
                Closing::At(closing) => at = closing,
                Closing::Nowhere => {}
                Closing::Unknown => return None,
            }
        }
        at += 1;
    }
    is_whole.then_some(text.len())
}

/// The cells of one whole row, of which there is at least one.
pub(crate) fn cells(row: &[u8], separator: Separator) -> impl Iterator<Item = Cell> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let indent = row.get(start..)?.iter().take_while(|&&byte| byte == b' ');
        let first = start + indent.count();
        let end_after = |at: usize| {
            let distance = separator.and_then(|separator| memchr::memchr(separator, &row[at..]));
            distance.map_or(row.len(), |distance| at + distance)
        };
        if row.get(first) == Some(&b'"')
            && let Closing::At(closing) = closing_quote(row, first, separator, true)
        {
            start = end_after(closing) + 1;
            return Some(Cell {
                range: first + 1..closing,
                is_quoted: true,
            });
        }
        let end = end_after(first);
        start = end + 1;
        Some(Cell {
            range: first..first + row[first..end].trim_ascii_end().len(),
            is_quoted: false,
        })
    })
}

/// The cells of a header, as text.
pub(crate) fn names(line: &[u8], separator: Separator) -> Vec<String> {
    let name = |cell: Cell| {
        let mut name = Vec::new();
        cell.write_value(line, &mut name);
        super::text::decode(&name).trim().to_owned()
    };
    cells(line, separator).map(name).collect()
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

/// The separator that cuts the line into the most cells.
pub(crate) fn likeliest_separator(line: &[u8]) -> Separator {
    let count = |separator: &u8| cells(line, Some(*separator)).count();
    let best = SEPARATORS.into_iter().rev().max_by_key(count);
    best.filter(|separator| count(separator) > 1)
}

/// The first line of `text` that is the header of a table of chess, and the text after it.
pub(crate) fn find_header(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut rest = leaf::skip_blank(text);
    while !rest.is_empty() {
        let (after, line) = leaf::rest_of_line(rest);
        rest = leaf::skip_blank(after);
        if is_header(line, leaf::rest_of_line(rest).1) {
            return Some((line, after));
        }
    }
    None
}

/// Whether `header` names the columns of a table of chess, whose first row starts with `next`.
///
/// A heading above a game may have commas too, so a game in the first cell needs a fitting name.
pub(super) fn is_header(header: &[u8], next: &[u8]) -> bool {
    let Some(separator) = likeliest_separator(header) else {
        return false;
    };
    let is_chess = |text: &[u8]| looks_like_position(text) || pgn::starts_game(text);
    let is_remark = matches!(header, [b'#' | b';' | b'%' | b'{' | b'[', ..]);
    let names = names(header, Some(separator));
    if is_remark || names.iter().any(|name| name.len() > 60) {
        return false;
    }
    let has_chess_name = names.iter().any(|name| is_name_of_chess(name));
    let values: Vec<&[u8]> = cells(next, Some(separator))
        .map(|cell| &next[cell.range])
        .collect();
    // A whole PGN goes on over the next lines.
    if let Some(open) = values.iter().position(|value| value.starts_with(b"\"[")) {
        return open < names.len();
    }
    let has_chess = values.iter().enumerate().any(|(index, value)| {
        looks_like_position(value) || (index > 0 && value.contains(&b' ') && is_chess(value))
    });
    let is_game = pgn::starts_with_tag(next) || leaf::skip_blank(next).starts_with(b"{");
    values.len() == names.len()
        && !is_game
        && !looks_like_position(header)
        && (has_chess_name || (has_chess && !pgn::starts_game(header) && !starts_numbered(next)))
}

/// Whether the text starts as `1. e4` does.
fn starts_numbered(text: &[u8]) -> bool {
    let (rest, digits) = leaf::run(text, |byte| byte.is_ascii_digit());
    !digits.is_empty() && rest.starts_with(b".")
}

fn is_name_of_chess(name: &str) -> bool {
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
            ("\"open,b", &["\"open", "b"]),
            ("", &[""]),
        ] {
            assert_eq!(names(row.as_bytes(), Some(b',')), expected, "{row}");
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
    fn a_header_is_told_from_a_heading() {
        let is = |header: &str, next: &str| is_header(header.as_bytes(), next.as_bytes());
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
