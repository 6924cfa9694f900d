//! EPD lines: with their operations as written, or in canonical form.

use super::{
    fen::{self, FenStyle, Restyle},
    san::MoveStyle,
};
use crate::{
    board::{Counters, Position},
    record::PositionLine,
    replay::resolve,
    syntax::{
        Language,
        epd::{Operand, OperandKind, Operation},
        fen::Field,
        opcode::{self, Operands},
    },
};

/// The text of one operation, without its semicolon, and how much of that is the opcode.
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

    fn opcode(&self) -> &[u8] {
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

/// `position`, with the operations of `source` and, if it `has_counters`, its counters unless they are `0 1`.
pub(crate) fn epd(
    out: &mut Vec<u8>,
    position: &Position,
    style: FenStyle,
    source: Option<(&PositionLine<'_>, Keep)>,
    has_counters: bool,
) {
    let mut operations = Vec::new();
    if let Some((line, keep)) = source {
        let is_label = |operation: &Operation| {
            matches!(operation.opcode.of(line.text), b"id" | [b'c', b'0'..=b'9'])
        };
        let kept = line
            .operations
            .list
            .iter()
            .filter(|operation| keep == Keep::All || is_label(operation));
        operations.extend(
            kept.filter(|operation| line.counter_value(operation).is_none())
                .map(|operation| as_written(line, operation)),
        );
    }
    if has_counters {
        with_counters(out, position, style, operations)
    } else {
        line_of(out, position, style, &operations)
    }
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

/// A line that has no errors. A FEN stays a FEN, and any other line becomes EPD as section 16.2 of the standard asks.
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
        // After four fields, text that starts with a number would be read as a counter.
        let is_short =
            !written.has_counters() && written.span(Field::Board).of(line.text) != b"startpos";
        if !is_short {
            fen::fen(out, position, style)
        } else {
            fen::four_fields(out, position, style)
        }
        let rest = &line.text[written.end
            ..list
                .last()
                .map_or(written.end, |_| line.text.trim_ascii_end().len())];
        return out.extend_from_slice(rest);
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
            for text in moves(line, operands, expects, position) {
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
fn moves(
    line: &PositionLine<'_>,
    operands: &[Operand],
    expects: Operands,
    start: &Position,
) -> Vec<Vec<u8>> {
    let language = line.options.language.unwrap_or(Language::ENGLISH);
    let mut position = start.clone();
    let canonical = |operand: &Operand| {
        let text = operand.span.of(line.text);
        let OperandKind::Move(written) = operand.kind else {
            return text.to_vec();
        };
        let Ok(resolved) = resolve(&position, written, language) else {
            return text.to_vec();
        };
        let mut san = MoveStyle::SAN.text(&position, resolved.played).into_bytes();
        san.extend(text.iter().filter(|byte| matches!(byte, b'!' | b'?')));
        if expects == Operands::Variation {
            position = position.after(resolved.played);
        }
        san
    };
    let mut texts: Vec<Vec<u8>> = operands.iter().map(canonical).collect();
    if expects == Operands::MoveSet {
        texts.sort();
    }
    texts
}
