//! Whether the operands of an operation are what its opcode takes.

use super::{INVALID_OPERAND, OPERAND_STYLE};
use crate::{
    board::{Move, Position},
    lint::{
        Finding, Findings,
        rules::{moves, spelling},
    },
    record::{OperandReading, PositionLine},
    replay::Ply,
    syntax::{
        Span,
        epd::{self, Operand, OperandKind, Operation},
        opcode::Operands,
    },
};

/// Gives the first operand, if it is a legal move.
pub(super) fn check_operands(
    line: &PositionLine<'_>,
    operation: &Operation,
    position: Option<&Position>,
    findings: &mut Findings<'_>,
) -> Option<Move> {
    if let Some(finding) = wrong_operands(line, operation, findings) {
        findings.add(finding);
        return None;
    }
    if !operation.expects?.are_moves() {
        return None;
    }
    check_punctuation(line, operation, findings);
    check_moves(line, operation, position?, findings)
}

/// What is wrong with the number or the types of the operands.
fn wrong_operands(
    line: &PositionLine<'_>,
    operation: &Operation,
    findings: &Findings<'_>,
) -> Option<Finding> {
    let operands = line.operations.operands(operation);
    let name = operation.opcode.of(line.text).escape_ascii();
    if let Some(last) = operands.last()
        && last.kind == OperandKind::UnclosedText
    {
        let message = format!("`{name}` has a string that is never closed");
        let finding = Finding::new(&INVALID_OPERAND, last.span, message);
        return Some(finding.help("add a double quote where it ends"));
    }
    let expects = operation.expects?;
    let takes = match (expects, operands) {
        (Operands::MoveSet | Operands::CENTIPAWNS, [operand])
            if epd::is_mate_distance(operand.span.of(line.text)) =>
        {
            let text = findings.quote(operand.span);
            let message = format!("`{text}` is a distance to mate, which `{name}` does not take");
            let finding = Finding::new(&OPERAND_STYLE, operand.span, message);
            return Some(finding.help("the opcode for that is `dm`"));
        }
        (Operands::Move, [] | [_, _, ..]) => "exactly one move".to_owned(),
        (Operands::None, [_, ..]) => "no operand".to_owned(),
        (Operands::Integer { min, max }, _) if !is_one_integer(line, operands, min, max) => {
            if expects == Operands::CENTIPAWNS {
                format!("one whole number from {min} to {max}")
            } else {
                format!("one whole number, {min} or more")
            }
        }
        (Operands::Text { required: true }, []) => "a string".to_owned(),
        (Operands::Text { .. }, [only]) if only.kind == OperandKind::Text => return None,
        (Operands::Text { .. }, [first, .., last] | [first @ last]) => {
            return Some(unquoted(line, operation, first.span.through(last.span)));
        }
        (Operands::TwoTexts, _) if operands.len() != 2 => {
            "two strings: an address and a name".to_owned()
        }
        _ => return None,
    };
    let message = format!("`{name}` takes {takes}");
    Some(Finding::new(&INVALID_OPERAND, operation.span, message))
}

fn is_one_integer(line: &PositionLine<'_>, operands: &[Operand], min: i64, max: i64) -> bool {
    let [operand] = operands else { return false };
    epd::integer(operand.span.of(line.text))
        .is_some_and(|value| (min.into()..=max.into()).contains(&value))
}

fn unquoted(line: &PositionLine<'_>, operation: &Operation, span: Span) -> Finding {
    let name = operation.opcode.of(line.text).escape_ascii();
    let message = format!("`{name}` takes one string in double quotes");
    let finding = Finding::new(&OPERAND_STYLE, span, message);
    let text = span.of(line.text);
    if text.is_ascii() && !text.contains(&b'"') && !text.contains(&b'\\') {
        finding.replace([b"\"", text, b"\""].concat())
    } else {
        finding
    }
}

/// One finding for all the commas and move numbers of an operation.
fn check_punctuation(line: &PositionLine<'_>, operation: &Operation, findings: &mut Findings<'_>) {
    let all = &line.operations.punctuation;
    let before = |offset: usize| all.partition_point(|mark| mark.start() < offset);
    let marks = &all[before(operation.span.start())..before(operation.span.end())];
    let Some(first) = marks.first() else { return };
    let text = first.of(line.text).trim_ascii_start();
    let span = Span::new(first.end() - text.len(), first.end());
    let message = format!(
        "`{}` does not belong in `{}`, whose moves are separated by spaces alone",
        findings.quote(span),
        findings.quote(operation.opcode)
    );
    let mut finding = Finding::new(&OPERAND_STYLE, span, message);
    for &mark in marks {
        let touches_next = line
            .text
            .get(mark.end())
            .is_some_and(|byte| !byte.is_ascii_whitespace() && !b",;".contains(byte));
        finding = finding.edit(mark, if touches_next { " " } else { "" });
    }
    findings.add(finding);
}

/// Gives the first operand, if it is a legal move.
fn check_moves(
    line: &PositionLine<'_>,
    operation: &Operation,
    start: &Position,
    findings: &mut Findings<'_>,
) -> Option<Move> {
    let language = line.language();
    let mut first_move = None;
    for (index, operand) in line.replay_operands(operation, start).enumerate() {
        let span = operand.span;
        match operand.reading {
            OperandReading::Legal(written, resolved) => {
                if index == 0 {
                    first_move = Some(resolved.played);
                }
                let mut ply = Ply::start(operand.before, 0);
                ply.advance(&written, resolved);
                if !spelling::is_standard(&ply) {
                    spelling::check(span, &ply, language, findings);
                }
            }
            OperandReading::Unplayable(written, fault) => {
                let before = &operand.before;
                findings.add(moves::unplayable(
                    span, written, fault, before, language, None, findings,
                ));
            }
            OperandReading::NotAMove => {
                let message = format!(
                    "`{}` is not a move, which `{}` takes",
                    findings.quote(span),
                    findings.quote(operation.opcode)
                );
                let help = "moves are separated by spaces, and an operation ends with a semicolon";
                findings.add(Finding::new(&INVALID_OPERAND, span, message).help(help));
            }
            OperandReading::NotReached => break,
        }
    }
    first_move
}
