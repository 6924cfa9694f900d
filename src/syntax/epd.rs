//! The operations that follow the fields of an EPD line.

use std::ops::Range;

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
    multi::many0_count,
    sequence::terminated,
};

use super::{
    Span,
    leaf::{self, Parsed, any_of, byte, class, is_space, run1, typographic_space, whole},
    opcode::{self, Operands},
    san::{self, WrittenMove},
};

/// How far the search for a string's end goes, so that a line of quotes takes linear time.
const MOST_INNER_QUOTES: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Operation {
    /// Without its semicolon.
    pub(crate) span: Span,
    pub(crate) opcode: Span,
    pub(crate) expects: Option<Operands>,
    operands: Range<usize>,
    pub(crate) has_semicolon: bool,
}

impl Operation {
    /// Whether this is no operation but other text, such as the score after a training position
    /// or a move that has lost its opcode.
    pub(crate) fn is_free_text(&self, line: &[u8]) -> bool {
        let name = self.opcode.of(line);
        self.expects.is_none() && (!opcode::is_well_formed(name) || san::lone_move(name).is_some())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub(crate) span: Span,
    pub(crate) kind: OperandKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OperandKind {
    Word,
    Text,
    UnclosedText,
    /// Only where the opcode takes moves. The span includes any `!` or `?`.
    Move(WrittenMove),
}

impl Operand {
    /// Without quotes, and with `\"` and `\\` resolved. The standard has no escapes, but
    /// python-chess writes these.
    pub(crate) fn value(self, line: &[u8]) -> std::borrow::Cow<'_, [u8]> {
        match (self.kind, self.span.of(line)) {
            (OperandKind::Text, [_, inner @ .., _])
            | (OperandKind::UnclosedText, [_, inner @ ..]) => super::pgn::unescape(inner),
            (_, word) => word.into(),
        }
    }
}

/// The operations of one line, in vectors that are reused for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Operations {
    pub(crate) list: Vec<Operation>,
    operands: Vec<Operand>,
    /// Semicolons that end no operation.
    pub(crate) stray_semicolons: Vec<Span>,
    /// Commas and move numbers in lists of moves, each with the space before it.
    pub(crate) punctuation: Vec<Span>,
}

impl Operations {
    pub(crate) fn operands(&self, operation: &Operation) -> &[Operand] {
        &self.operands[operation.operands.clone()]
    }

    pub(crate) fn find(&self, line: &[u8], opcode: &[u8]) -> Option<&Operation> {
        self.list
            .iter()
            .find(|operation| operation.opcode.of(line) == opcode)
    }

    /// The value of a sound `hmvc` or `fmvn`.
    pub(crate) fn counter(&self, line: &[u8], operation: &Operation) -> Option<u32> {
        let ([operand], b"hmvc" | b"fmvn") = (self.operands(operation), operation.opcode.of(line))
        else {
            return None;
        };
        u32::try_from(integer(operand.span.of(line))?)
            .ok()
            .filter(|&count| count <= crate::board::Counters::MAX)
    }

    /// Reads `line` from `start` to its end. Any text is some operation, so this cannot fail.
    #[inline]
    pub(crate) fn parse(&mut self, line: &[u8], start: usize) {
        self.list.clear();
        self.operands.clear();
        self.stray_semicolons.clear();
        self.punctuation.clear();
        let mut rest = &line[start..];
        while !rest.is_empty() {
            rest = match skip_space(rest) {
                [] => break,
                semicolon @ [b';', after @ ..] => {
                    self.stray_semicolons
                        .push(Span::consumed(line, semicolon, after));
                    after
                }
                input => self.operation(line, input),
            };
        }
    }

    fn operation<'a>(&mut self, line: &[u8], input: &'a [u8]) -> &'a [u8] {
        let mut rest = match operand(input) {
            (_, OperandKind::UnclosedText) => word(input).0,
            (rest, _) => rest,
        };
        let opcode = Span::consumed(line, input, rest);
        let expects = Operands::of(opcode.of(line));
        let first = self.operands.len();
        let mut span = opcode;
        let has_semicolon = loop {
            let next = skip_space(rest);
            match next {
                [] => break false,
                [b';', after @ ..] => {
                    rest = after;
                    break true;
                }
                _ if begins_next_operation(expects, self.operands[first..].last(), next) => {
                    break false;
                }
                _ => {}
            }
            let takes_moves = expects.is_some_and(Operands::are_moves);
            if takes_moves && let Ok((after, ())) = list_punctuation(next) {
                self.punctuation.push(Span::consumed(line, rest, after));
                rest = after;
            } else {
                let (after, kind) = if takes_moves && let Ok(parsed) = move_operand(next) {
                    parsed
                } else {
                    operand(next)
                };
                self.operands.push(Operand {
                    span: Span::consumed(line, next, after),
                    kind,
                });
                rest = after;
            }
            span = Span::consumed(line, input, rest);
        };
        self.list.push(Operation {
            span,
            opcode,
            expects,
            operands: first..self.operands.len(),
            has_semicolon,
        });
        rest
    }
}

fn skip_space(input: &[u8]) -> &[u8] {
    let space = alt((
        value((), run1(is_space)),
        typographic_space,
        any_of(&[leaf::BYTE_ORDER_MARK]),
    ));
    many0_count(space)
        .parse(input)
        .map_or(input, |(rest, _)| rest)
}

fn word(input: &[u8]) -> (&[u8], &[u8]) {
    leaf::word(input, |byte| byte == b';')
}

fn at_operand_end(input: &[u8]) -> bool {
    input.first().is_none_or(|&byte| byte == b';') || skip_space(input).len() < input.len()
}

fn operand(input: &[u8]) -> (&[u8], OperandKind) {
    let Ok((inner, ())) = byte(b'"')(input) else {
        return (word(input).0, OperandKind::Word);
    };
    let escaped = many0_count(alt((
        any_of(&[b"\\\"", b"\\\\"]),
        class(|byte| (byte != b'"').then_some(())),
    )));
    // Under the standard a backslash is plain text, so a string may end in one.
    let plain = run1(|byte| byte != b'"');
    let closed = alt((
        terminated(value((), escaped), byte(b'"')),
        terminated(value((), plain), byte(b'"')),
    ))
    .parse(inner);
    // A quote that a word follows is one inside the string, which then runs to the end of the
    // operation.
    let ends_operation = |at: &usize| matches!(skip_space(&inner[at + 1..]), [] | [b';', ..]);
    let rest = match closed {
        Ok((rest, ())) if at_operand_end(rest) || rest.starts_with(b"\"") => rest,
        Ok((rest, ())) => memchr::memchr_iter(b'"', inner)
            .take(MOST_INNER_QUOTES)
            .find(ends_operation)
            .map_or(rest, |at| &inner[at + 1..]),
        Err(_) => return (&[], OperandKind::UnclosedText),
    };
    (rest, OperandKind::Text)
}

/// A comma, or a move number before its move: `bm a4, Kd2`, `pv 1. e4 e5`.
fn list_punctuation(input: &[u8]) -> Parsed<'_, ()> {
    if let [b',', rest @ ..] = input {
        return Ok((rest, ()));
    }
    let (rest, _) = (leaf::number, run1(|byte| byte == b'.')).parse(input)?;
    move_operand(skip_space(rest))?;
    Ok((rest, ()))
}

fn at_move_end(input: &[u8]) -> bool {
    input.starts_with(b",") || at_operand_end(input)
}

/// A move with all that belongs to it, even after a space: `Qd1 +`, `a8 = B`, `Nxb6 + ?`.
fn move_operand(input: &[u8]) -> Parsed<'_, OperandKind> {
    let (mut rest, mut written) = alt((san::standard_move, san::lenient_move)).parse(input)?;
    while at_operand_end(rest)
        && let Ok((after, longer)) = san::detached_suffix(written, skip_space(rest))
        && (at_move_end(after) || matches!(after, [b'!' | b'?', ..]))
    {
        rest = after;
        written = longer;
    }
    if let Ok((after, _)) = run1(|byte| byte == b'!' || byte == b'?')(skip_space(rest)) {
        rest = after;
        written = written.marked(san::Marks::LENIENT);
    }
    if at_move_end(rest) {
        Ok((rest, OperandKind::Move(written)))
    } else {
        leaf::fail()
    }
}

/// Whether `input` starts with an opcode although no semicolon has ended the operation before, as
/// in `bm Rb5 dm 14`.
fn begins_next_operation(
    expects: Option<Operands>,
    previous: Option<&Operand>,
    input: &[u8],
) -> bool {
    let (rest, name) = word(input);
    let is_complete = match expects {
        Some(Operands::MoveSet | Operands::Move | Operands::Variation | Operands::None) => true,
        Some(Operands::Integer { .. }) => previous.is_some(),
        _ => previous.is_some_and(|operand| operand.kind == OperandKind::Text),
    };
    // `c5` is a comment's opcode and a pawn move.
    let is_move = expects.is_some_and(Operands::are_moves) && san::lone_move(name).is_some();
    is_complete && Operands::of(name).is_some() && (!is_move || skip_space(rest).starts_with(b"\""))
}

/// An integer operand, with the sign that the standard allows.
pub(crate) fn integer(text: &[u8]) -> Option<i128> {
    whole(
        (
            opt(any_of(&[b"+", b"-"])),
            run1(|byte| byte.is_ascii_digit()),
        ),
        text,
    )?;
    str::from_utf8(text).ok()?.parse().ok()
}

/// Whether an operand is a distance to mate as engines write it: `#3`, `#-1`, `+M2`.
pub(crate) fn is_mate_distance(text: &[u8]) -> bool {
    let sign = || opt(any_of(&[b"+", b"-"]));
    whole((sign(), any_of(&[b"#", b"M"]), sign(), leaf::number), text).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each operation as its opcode and its operands, joined by `|`.
    fn read(text: &str) -> Vec<String> {
        let line = text.as_bytes();
        let mut operations = Operations::default();
        operations.parse(line, 0);
        let words = |operation: &Operation| {
            let mut words = vec![operation.opcode.of(line).into()];
            words.extend(
                operations
                    .operands(operation)
                    .iter()
                    .map(|operand| operand.value(line)),
            );
            String::from_utf8(words.join(&b'|')).unwrap()
        };
        operations.list.iter().map(words).collect()
    }

    #[test]
    fn an_opcode_ends_the_operation_before_it() {
        assert_eq!(
            read("bm Rb5 dm 14 id \"a; b\""),
            ["bm|Rb5", "dm|14", "id|a; b"]
        );
        assert_eq!(read("bm c4 c5 c5 \"x\""), ["bm|c4|c5", "c5|x"]);
    }

    #[test]
    fn only_lists_of_moves_lose_their_punctuation() {
        assert_eq!(
            read("bm a4,Kd2 , e4!,; c0 a,b"),
            ["bm|a4|Kd2|e4!", "c0|a,b"]
        );
        assert_eq!(read("pv 9...e5 10. 0-0; bm 0.5"), ["pv|e5|0-0", "bm|0.5"]);
    }

    #[test]
    fn integers_may_have_a_sign() {
        assert_eq!(
            [b"+12", b"-12", b"1.2"].map(|text| integer(text)),
            [Some(12), Some(-12), None]
        );
    }
}
