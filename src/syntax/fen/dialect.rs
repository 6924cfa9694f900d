//! A second reading of text that is no plain FEN: one from a URL, a UCI command or a table, or one
//! with a dash too many.
//!
//! It picks out the words that are fields and gives them to the plain parser, so it costs a clean
//! line nothing and judges no field itself.

use nom::{Parser, branch::alt, combinator::opt};

use super::{Fen, FenError, Field, Quirk, parse_plain};
use crate::syntax::{
    Span,
    leaf::{self, any_of, byte, dash, is_space, number, typographic_space, whole},
    opcode::Operands,
    pgn::outcome,
    san::square,
};

/// A way of writing a whole FEN that is not the standard's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// After `position fen`.
    Uci,
    Url,
    /// After `FEN:` or XBoard's `setboard`.
    Caption,
    Quotes,
    PercentEncoding,
    EscapedSlashes,
    Separator(u8),
    /// In place of the slashes, as in the name of a file.
    RankSeparator(u8),
    StrayDash,
}

/// How much of a line is looked at. It holds any FEN, even with every byte percent-encoded.
const MOST_BYTES: usize = 1024;
/// Six fields, and room for stray dashes.
const MOST_WORDS: usize = 9;
/// What may stand between the fields in place of a space.
const SEPARATORS: &[u8] = b"_+,;|";
/// What may stand between the ranks in place of a slash.
const RANK_SEPARATORS: &[u8] = b"-_|\\";
/// What ends the fields even with no space before it: a label, a quote or the rest of a URL.
const ENDINGS: &[u8] = b",;|[\"'`?&";

const CASTLING: usize = Field::Castling as usize;
const EN_PASSANT: usize = Field::EnPassant as usize;
const HALFMOVE: usize = Field::Halfmove as usize;
const FULLMOVE: usize = Field::Fullmove as usize;

/// Whether a word is the extra field of Three-check: `3+3`, or Lichess's `+0+0`.
pub(crate) fn is_check_count(word: &[u8]) -> bool {
    whole(
        (opt(byte(b'+')), leaf::digit, byte(b'+'), leaf::digit),
        word,
    )
    .is_some()
}

/// Replaces the plain parser's error if `text` is in some dialect, with the FEN or a better error.
#[cold]
#[inline(never)]
pub(super) fn read_again(text: &[u8], parsed: &mut Result<Fen, FenError>) {
    if let Some(better) = read(&text[..text.len().min(MOST_BYTES)]) {
        *parsed = better;
    }
}

fn read(text: &[u8]) -> Option<Result<Fen, FenError>> {
    let start = leaf::skip_blank(text);
    let (rest, wrapper) = skip_wrapper(start);
    let decoded = Decoded::new(text, rest);
    let (mut words, separator) = decoded.words();
    let board = words.first()?;
    if !board.text.contains(&b'/') && board.text != b"startpos" {
        return None;
    }
    // What touches one of the first three fields is a fault or an empty cell, and no label.
    if let Some(&field) = [Field::Turn, Field::Castling, Field::EnPassant].get(words.len() - 1) {
        let span = words.last()?.span.at_end();
        match text.get(span.end()) {
            Some(&next) if Some(next) == separator => return Some(Err(FenError { field, span })),
            Some(b',' | b'|' | b'[') => return None,
            _ => {}
        }
    }
    let last_dash = remove_stray_dashes(&mut words);
    let gap = fill_in_en_passant(&mut words);
    remove_label(&mut words);

    let fields: Vec<&[u8]> = words.iter().map(|word| word.text).collect();
    let mut fen = match parse_plain(&fields.join(&b' ')) {
        Ok(fen) => fen,
        // The board may be sound, and the link's path not end where it seemed to.
        Err(error) if error.field == Field::Board && wrapper == Some(Dialect::Url) => return None,
        Err(FenError { field, .. }) => {
            let span = match words.get(field as usize) {
                Some(word) => word.span,
                None => words.last()?.span.at_end(),
            };
            return Some(Err(FenError { field, span }));
        }
    };
    move_spans(&mut fen, &words);
    fen.end = fen.end.max(last_dash.map_or(0, Span::end));

    let mut dialect = wrapper.or(decoded.encoding(fen.end));
    dialect = dialect.or(separator.map(Dialect::Separator));
    dialect = dialect.or(last_dash.map(|_| Dialect::StrayDash));
    match wrapper {
        Some(Dialect::Quotes) if text.get(fen.end) == start.first() => fen.end += 1,
        Some(Dialect::Quotes) => return None,
        Some(Dialect::Url) => fen.end = text.len() - skip_view_options(&text[fen.end..]).len(),
        _ => {}
    }
    if let Some(dialect) = dialect {
        let span = Span::new(text.len() - start.len(), fen.end);
        fen.quirk = Some((Quirk::Dialect(dialect), span));
    } else if let Some(gap) = gap {
        fen.quirk = Some((Quirk::Missing(Field::EnPassant), gap));
    }
    Some(Ok(fen))
}

/// Turns places in the joined `words` into places in the line that they came from.
fn move_spans(fen: &mut Fen, words: &[Word<'_>]) {
    for (span, word) in fen.spans.iter_mut().zip(words) {
        if !span.range().is_empty() {
            *span = word.span;
            fen.end = word.span.end();
        }
    }
    if let Some((quirk, span)) = &mut fen.quirk {
        *span = match quirk {
            Quirk::Spelling(field) => fen.spans[*field as usize],
            Quirk::Startpos => fen.spans[Field::Board as usize],
            _ => Span::new(fen.end, fen.end),
        };
    }
}

/// Skips what stands before the board.
fn skip_wrapper(input: &[u8]) -> (&[u8], Option<Dialect>) {
    let spaces = || leaf::run1(is_space);
    let mut uci = (
        leaf::literal("position"),
        spaces(),
        opt((leaf::literal("fen"), spaces())),
    );
    let mut caption = (
        any_of(&[b"FEN", b"Fen", b"fen", b"setboard"]),
        leaf::run1(|byte| is_space(byte) || byte == b':' || byte == b'='),
    );
    if let Ok((rest, _)) = uci.parse(input) {
        (rest, Some(Dialect::Uci))
    } else if let Ok((rest, _)) = caption.parse(input) {
        (rest, Some(Dialect::Caption))
    } else if let Some(rest) = skip_address(input) {
        (rest, Some(Dialect::Url))
    } else if let [b'"' | b'\'' | b'`', rest @ ..] = input {
        (rest, Some(Dialect::Quotes))
    } else {
        (input, None)
    }
}

/// Skips a link up to its FEN. One that names a variant keeps that name, and so is refused.
fn skip_address(input: &[u8]) -> Option<&[u8]> {
    const BEFORE_FEN: [&[u8]; 6] = [
        b"fen=",
        b"/analysis/standard/",
        b"/analysis/fromPosition/",
        b"/analysis/",
        b"/editor/",
        b"/?",
    ];
    any_of(&[b"https://", b"http://"])(input).ok()?;
    let url = leaf::run(input, |byte| !is_space(byte)).1;
    if memchr::memmem::find(url, b"variant=").is_some() {
        return None;
    }
    BEFORE_FEN.iter().find_map(|mark| {
        let at = memchr::memmem::find(url, mark)?;
        Some(&input[at + mark.len()..])
    })
}

/// Skips the options of a link that only say how to show the board.
fn skip_view_options(mut input: &[u8]) -> &[u8] {
    let mut option = (
        any_of(&[b"?", b"&"]),
        any_of(&[b"color=", b"flip=", b"tab="]),
        leaf::run1(|byte| byte.is_ascii_alphanumeric()),
    );
    while let Ok((rest, _)) = option.parse(input) {
        input = rest;
    }
    input
}

/// A possible field, and where it stands in the line.
struct Word<'a> {
    text: &'a [u8],
    span: Span,
}

/// Text with `%2F` and `\/` turned into the bytes that they stand for.
struct Decoded {
    bytes: Vec<u8>,
    /// Where each byte starts in the line, and then where the last one ends.
    offsets: Vec<usize>,
    /// The first escape, and where it starts in the line.
    escape: Option<(Dialect, usize)>,
}

impl Decoded {
    /// Decodes `rest`, which is the end of `line`.
    fn new(line: &[u8], mut rest: &[u8]) -> Decoded {
        let mut decoded = Decoded {
            bytes: Vec::with_capacity(rest.len()),
            offsets: Vec::with_capacity(rest.len() + 1),
            escape: None,
        };
        let hex = || leaf::class(|byte| char::from(byte).to_digit(16));
        while let [first, after @ ..] = rest {
            let offset = line.len() - rest.len();
            decoded.offsets.push(offset);
            if let Ok((after, ((), high, low))) = (byte(b'%'), hex(), hex()).parse(rest) {
                decoded
                    .escape
                    .get_or_insert((Dialect::PercentEncoding, offset));
                decoded.bytes.push((high * 16 + low) as u8);
                rest = after;
            } else if let Some(after) = rest.strip_prefix(b"\\/") {
                decoded
                    .escape
                    .get_or_insert((Dialect::EscapedSlashes, offset));
                decoded.bytes.push(b'/');
                rest = after;
            } else {
                decoded.bytes.push(*first);
                rest = after;
            }
        }
        decoded.offsets.push(line.len());
        decoded.restore_slashes();
        decoded
    }

    /// Turns `4k3-8-8-8-8-8-8-4K3` into `4k3/8/8/8/8/8/8/4K3`.
    fn restore_slashes(&mut self) {
        let is_in_rank = |byte: u8| b"12345678KQRBNPkqrbnp".contains(&byte);
        let gaps: Vec<usize> = (0..self.bytes.len())
            .filter(|&at| !is_in_rank(self.bytes[at]))
            .take(7)
            .collect();
        let Some(separator) = gaps.get(6).map(|&at| self.bytes[at]) else {
            return;
        };
        if RANK_SEPARATORS.contains(&separator)
            && gaps.iter().all(|&at| self.bytes[at] == separator)
        {
            gaps.iter().for_each(|&at| self.bytes[at] = b'/');
            self.escape = Some((Dialect::RankSeparator(separator), self.offsets[gaps[0]]));
        }
    }

    /// How the line is encoded, if it has an escape before `end`.
    fn encoding(&self, end: usize) -> Option<Dialect> {
        let (dialect, offset) = self.escape?;
        (offset < end).then_some(dialect)
    }

    /// The first words, and their separator if it is not white space: the one after the board.
    fn words(&self) -> (Vec<Word<'_>>, Option<u8>) {
        let after_board = leaf::word(&self.bytes, |byte| SEPARATORS.contains(&byte)).0;
        let separator = after_board
            .first()
            .copied()
            .filter(|byte| SEPARATORS.contains(byte));
        let offset = |rest: &[u8]| self.offsets[self.bytes.len() - rest.len()];
        let mut words = Vec::with_capacity(MOST_WORDS);
        let mut rest = &self.bytes[..];
        while words.len() < MOST_WORDS {
            let (after, text) = leaf::word(rest, |byte| {
                Some(byte) == separator || ENDINGS.contains(&byte)
            });
            if text.is_empty() {
                break;
            }
            let span = Span::new(offset(rest), offset(after));
            words.push(Word { text, span });
            // Only one separator: after two, a field is empty.
            rest = match skip_spaces(after) {
                [first, rest @ ..] if Some(*first) == separator => skip_spaces(rest),
                rest => rest,
            };
        }
        (words, separator)
    }
}

fn skip_spaces(mut input: &[u8]) -> &[u8] {
    while let Ok((rest, ())) =
        alt((leaf::run1(is_space).map(|_| ()), typographic_space)).parse(input)
    {
        input = rest;
    }
    input
}

fn is_at(words: &[Word<'_>], index: usize, test: fn(&[u8]) -> bool) -> bool {
    words.get(index).is_some_and(|word| test(word.text))
}

fn is_dash(word: &[u8]) -> bool {
    whole(dash, word).is_some()
}

fn is_number(word: &[u8]) -> bool {
    whole(number, word).is_some()
}

fn is_square(word: &[u8]) -> bool {
    whole(square, word).is_some()
}

/// Removes each dash that can stand for no field, and gives the place of the last.
fn remove_stray_dashes(words: &mut Vec<Word<'_>>) -> Option<Span> {
    let mut last = None;
    let is_rights = |word: &[u8]| word.iter().all(|byte| b"KQkq".contains(byte));
    if is_at(words, CASTLING, is_dash) && is_at(words, CASTLING + 1, is_rights) {
        last = Some(words.remove(CASTLING).span);
    }
    if is_at(words, EN_PASSANT, is_dash)
        && is_at(words, EN_PASSANT + 1, is_square)
        && is_at(words, EN_PASSANT + 2, is_number)
    {
        last = Some(words.remove(EN_PASSANT).span);
    }
    let mut next = HALFMOVE;
    while is_at(words, next, is_dash) {
        next += 1;
    }
    // In `- - - 7` the number may be either counter.
    let has_one_number = is_at(words, next, is_number) && !is_at(words, next + 1, is_number);
    if next > HALFMOVE && !has_one_number {
        last = Some(words[next - 1].span);
        words.drain(HALFMOVE..next);
    }
    last
}

/// Puts in a dash if the counters or an opcode follow the castling rights, and gives its place.
fn fill_in_en_passant(words: &mut Vec<Word<'_>>) -> Option<Span> {
    let has_counters =
        is_at(words, EN_PASSANT, is_number) && is_at(words, EN_PASSANT + 1, is_number);
    // `c9` or `c0` in place of a square may be a slip for one.
    let is_opcode =
        |word: &[u8]| Operands::of(word).is_some() && word.iter().all(u8::is_ascii_lowercase);
    let has_three_numbers = has_counters && is_at(words, EN_PASSANT + 2, is_number);
    if has_three_numbers || !(has_counters || is_at(words, EN_PASSANT, is_opcode)) {
        return None;
    }
    let span = words[CASTLING].span.at_end();
    words.insert(EN_PASSANT, Word { text: b"-", span });
    Some(span)
}

/// Removes a result or a score that stands where a counter could, and all words after the fields.
fn remove_label(words: &mut Vec<Word<'_>>) {
    let is_result = |word: &[u8]| word.len() > 1 && whole(outcome, word).is_some();
    let is_decimal = |word: &[u8]| {
        whole(
            (opt(any_of(&[b"+", b"-"])), number, byte(b'.'), number),
            word,
        )
        .is_some()
    };
    if is_at(words, HALFMOVE, is_result) || is_at(words, HALFMOVE, is_decimal) {
        words.truncate(HALFMOVE);
    } else if is_at(words, FULLMOVE, is_result) {
        words.truncate(FULLMOVE);
    } else {
        words.truncate(FULLMOVE + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::{super::parse, *};

    #[test]
    fn spans_point_into_the_text_as_it_is_written() {
        let text = b"8%2F8%2F8%2F8%2F8%2F8%2F8%2F8%20b%20Kq%20-%203%2040,1-0";
        let fen = parse(text).unwrap();
        assert_eq!(fen.span(Field::Castling).of(text), b"Kq");
        assert_eq!(fen.span(Field::Fullmove).of(text), b"40");
        assert_eq!(&text[fen.end..], b",1-0");
    }

    #[test]
    fn an_error_names_the_field_at_fault_and_not_the_dialect() {
        let text = b"position fen 8/8/8/8/8/8/8/8_x_-_-";
        let error = parse(text).unwrap_err();
        assert_eq!(error.field, Field::Turn);
        assert_eq!(error.span.of(text), b"x");
    }
}
