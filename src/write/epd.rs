//! EPD lines: with their operations as written, or in canonical form.

use super::{
    fen::{self, FenStyle, Restyle},
    san::MoveStyle,
};
use crate::{
    board::{Counters, Position},
    record::{OperandReading, PositionLine},
    syntax::{
        epd::{Operand, OperandKind, Operation},
        fen::{Field, Quirk},
        opcode::{self, Operands},
    },
};

/// The text of one operation, without its semicolon, and how much of that is the opcode.
#[derive(Clone)]
pub(crate) struct Written {
    text: Vec<u8>,
    opcode_length: usize,
}

impl Written {
    pub(crate) fn new(opcode: &[u8]) -> Written {
        Written {
            text: opcode.to_vec(),
            opcode_length: opcode.len(),
        }
    }

    pub(crate) fn opcode(&self) -> &[u8] {
        &self.text[..self.opcode_length]
    }

    pub(crate) fn operand(&mut self) -> &mut Vec<u8> {
        self.text.push(b' ');
        &mut self.text
    }
}

/// Which of a line's operations are carried over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    All,
    /// Only those that still hold once moves have been played: `id` and the comments.
    Labels,
}

/// `position`, with the operations of `source` and, if it `has_counters`, its counters unless they
/// are `0 1`.
pub(crate) fn epd(
    out: &mut Vec<u8>,
    position: &Position,
    style: FenStyle,
    source: Option<(&PositionLine<'_>, Keep)>,
    has_counters: bool,
) {
    let operations = match source {
        Some((line, keep)) => carried_over(line, keep),
        None => Vec::new(),
    };
    if has_counters {
        with_counters(out, position, style, operations)
    } else {
        line_of(out, position, style, &operations)
    }
}

/// The operations of `line` but its counters. Free text becomes a comment, so that all is EPD.
pub(crate) fn carried_over(line: &PositionLine<'_>, keep: Keep) -> Vec<Written> {
    let mut operations = Vec::new();
    let mut free_text = Vec::new();
    for operation in &line.operations.list {
        let name = operation.opcode.of(line.text);
        let is_kept = keep == Keep::All || name == b"id" || is_comment(name);
        if !is_kept || line.counter_value(operation).is_some() {
            continue;
        }
        if operation.is_free_text(line.text) {
            free_text.push(bare_label(operation.span.of(line.text)));
        } else {
            operations.push(as_written(line, operation));
        }
    }
    free_text.retain(|text| !text.is_empty());
    if !free_text.is_empty() {
        add_comment(&mut operations, &free_text.join(&b' '));
    }
    operations
}

fn is_comment(opcode: &[u8]) -> bool {
    matches!(opcode, [b'c', b'0'..=b'9'])
}

/// A label without the separator before it and the quotes around it: `,"1-0"` is `1-0`.
fn bare_label(text: &[u8]) -> &[u8] {
    let text = match text {
        [b',' | b'|', rest @ ..] => rest.trim_ascii_start(),
        _ => text,
    };
    match text {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'"') => inner,
        _ => text,
    }
}

/// Uses the first of `c0` to `c9` that is free, or else `noop`.
fn add_comment(operations: &mut Vec<Written>, text: &[u8]) {
    let free = (b'0'..=b'9')
        .map(|digit| [b'c', digit])
        .find(|name| operations.iter().all(|other| other.opcode() != name));
    let mut comment = Written::new(free.as_ref().map_or(b"noop", |name| name));
    super::quoted(comment.operand(), text);
    // Under the standard a comment clears those with higher numbers, so it goes before them.
    let at = operations
        .iter()
        .position(|other| is_comment(other.opcode()) && other.opcode() > comment.opcode())
        .unwrap_or(operations.len());
    operations.insert(at, comment);
}

pub(crate) fn with_counters(
    out: &mut Vec<u8>,
    position: &Position,
    style: FenStyle,
    mut operations: Vec<Written>,
) {
    if position.counters() != Counters::INITIAL {
        // Ahead of any faulty namesake, since a reader takes the first.
        let at = operations
            .iter()
            .position(|written| matches!(written.opcode(), b"hmvc" | b"fmvn"))
            .unwrap_or(operations.len());
        operations.splice(at..at, counter_operations(position));
    }
    line_of(out, position, style, &operations);
}

/// A line that has no errors. A FEN stays a FEN, and any other line becomes EPD as section 16.2 of
/// the standard asks.
pub(crate) fn canonical(
    out: &mut Vec<u8>,
    line: &PositionLine<'_>,
    position: &Position,
    restyle: Restyle,
) {
    let Ok(written) = &line.fen else { return };
    let style = restyle.of(written, position, line.options.chess960);
    let list = &line.operations.list;
    // Free text, such as the score after a training position, is no EPD and stays as it is.
    let is_epd = list
        .iter()
        .all(|operation| opcode::is_well_formed(operation.opcode.of(line.text)));
    if !is_epd || (list.is_empty() && written.has_counters()) {
        // After four fields, a number that followed `startpos` or a closing quote would be read
        // as a counter.
        let needs_counters = written.span(Field::Board).of(line.text) == b"startpos"
            || matches!(written.quirk, Some((Quirk::Dialect(_), _)));
        if written.has_counters() || needs_counters {
            fen::fen(out, position, style);
        } else {
            fen::four_fields(out, position, style);
        }
        if !list.is_empty() {
            let rest = line.text[written.end..].trim_ascii_end();
            if needs_counters || position.is_variant() {
                fen::keep_apart(out, rest);
            }
            out.extend_from_slice(rest);
        }
        return;
    }
    let has_counter_fields = written.has_counters() && position.counters() != Counters::INITIAL;
    let kept = list
        .iter()
        .filter(|operation| !has_counter_fields || line.counter_value(operation).is_none());
    let mut operations: Vec<Written> = kept
        .map(|operation| in_canonical_form(line, operation, position))
        .collect();
    if has_counter_fields {
        operations.extend(counter_operations(position));
    }
    operations.sort_by(|a, b| a.opcode().cmp(b.opcode()));
    line_of(out, position, style, &operations);
}

fn line_of(out: &mut Vec<u8>, position: &Position, style: FenStyle, operations: &[Written]) {
    fen::four_fields(out, position, style);
    // Without this, free text such as `00:00` would be taken for a counter.
    if operations
        .first()
        .is_some_and(|first| !opcode::is_well_formed(first.opcode()))
    {
        out.push(b';');
    }
    for operation in operations {
        out.push(b' ');
        out.extend_from_slice(&operation.text);
        out.push(b';');
    }
}

fn counter_operations(position: &Position) -> [Written; 2] {
    [
        (b"fmvn", position.fullmove_number()),
        (b"hmvc", position.halfmove_clock()),
    ]
    .map(|(opcode, count)| {
        let mut written = Written::new(opcode);
        super::integer(written.operand(), count);
        written
    })
}

fn as_written(line: &PositionLine<'_>, operation: &Operation) -> Written {
    let mut written = Written::new(operation.opcode.of(line.text));
    for operand in line.operations.operands(operation) {
        match operand.kind {
            OperandKind::UnclosedText => {
                super::quoted(written.operand(), &operand.value(line.text))
            }
            _ => written
                .operand()
                .extend_from_slice(operand.span.of(line.text)),
        }
    }
    written
}

fn in_canonical_form(
    line: &PositionLine<'_>,
    operation: &Operation,
    position: &Position,
) -> Written {
    let operands = line.operations.operands(operation);
    let mut written = Written::new(operation.opcode.of(line.text));
    match operation.expects {
        Some(expects) if expects.are_moves() => {
            for text in moves(line, operation, position) {
                written.operand().extend_from_slice(&text);
            }
        }
        Some(Operands::Text { .. })
            if !matches!(
                operands,
                [] | [Operand {
                    kind: OperandKind::Text,
                    ..
                }]
            ) =>
        {
            super::quoted(written.operand(), &line.operands_text(operation));
        }
        _ => return as_written(line, operation),
    }
    written
}

/// Each operand as SAN, with any `!` or `?` that it had. What is no move stays as it is.
fn moves(line: &PositionLine<'_>, operation: &Operation, start: &Position) -> Vec<Vec<u8>> {
    let mut texts = Vec::new();
    for operand in line.replay_operands(operation, start) {
        let text = operand.span.of(line.text);
        let OperandReading::Legal(_, resolved) = operand.reading else {
            texts.push(text.to_vec());
            continue;
        };
        let mut san = MoveStyle::SAN
            .text(&operand.before, resolved.played)
            .into_bytes();
        san.extend(text.iter().filter(|byte| matches!(byte, b'!' | b'?')));
        texts.push(san);
    }
    if operation.expects == Some(Operands::MoveSet) {
        texts.sort();
    }
    texts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        record::{Item, Items, ReadOptions},
        syntax::sniff::Notation,
        write::to_string,
    };

    const FIELDS: &str = "4k3/8/8/8/8/8/P7/4K3 w - -";

    /// What `write` puts after the four fields of a line in which `tail` follows them.
    fn rewritten(tail: &str, write: impl Fn(&mut Vec<u8>, &PositionLine<'_>, &Position)) -> String {
        let text = format!("{FIELDS}{tail}");
        let mut items = Items::default();
        let item = items.first(text.as_bytes(), Notation::Positions, ReadOptions::default());
        let Item::Position(line) = item else {
            panic!("{text} is no position");
        };
        let written = to_string(|out| write(out, &line, &line.position().unwrap()));
        written.strip_prefix(FIELDS).unwrap().to_owned()
    }

    #[test]
    fn a_label_becomes_a_comment() {
        for (tail, wanted) in [
            (" 0 1 [1.0]", r#" c0 "[1.0]";"#),
            (" 0 1 | 12 | 0.5", r#" c0 "12 | 0.5";"#),
            (" 3 9,1-0", r#" c0 "1-0"; fmvn 9; hmvc 3;"#),
            (" 0 1; 0.5; -12", r#" c0 "0.5 -12";"#),
            (r#" "1/2-1/2";"#, r#" c0 "1/2-1/2";"#),
            (" 0 1 a2a4 35", r#" c0 "a2a4 35";"#),
            (" 0 1,", ""),
            (r#" c0 "a"; c9 "b"; v=3"#, r#" c0 "a"; c1 "v=3"; c9 "b";"#),
        ] {
            let written = rewritten(tail, |out, line, position| {
                epd(
                    out,
                    position,
                    FenStyle::default(),
                    Some((line, Keep::All)),
                    true,
                );
            });
            assert_eq!(written, wanted);
        }
    }

    #[test]
    fn canonical_form_sorts_all_but_variations_and_keeps_labels() {
        for (tail, wanted) in [
            (
                " pv a2a4 Kd8; id x; bm a4, Kd2",
                r#" bm Kd2 a4; id "x"; pv a4 Kd8;"#,
            ),
            ("  3 9,1-0", " 3 9,1-0"),
            (" 0.5", " 0.5"),
        ] {
            let written = rewritten(tail, |out, line, position| {
                canonical(out, line, position, Restyle::default());
            });
            assert_eq!(written, wanted);
        }
    }
}
