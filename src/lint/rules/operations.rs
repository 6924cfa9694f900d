//! Rules about the operations of an EPD line.

use std::collections::HashMap;

use super::{fields, input, moves, position, spelling};
use crate::{
    board::{Move, Position},
    lint::{Finding, Findings, finding::Pending, rule::rules},
    record::PositionLine,
    replay::{Ply, resolve},
    syntax::{
        Language, Span,
        epd::{self, Operand, OperandKind, Operation},
        fen::{Fen, Field},
        leaf,
        opcode::{self, Operands},
        pgn::ConflictMark,
        san::lone_move,
    },
};

rules! {
    INVALID_OPERAND = "invalid-operand", Deny {
        summary: "An operand is not what its opcode takes",
        explanation: "The standard gives each of its opcodes a number and a type of operands. Unknown opcodes take any. \
            A fault in an operation never costs the position.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - dm soon;",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - dm 9;",
    }
    OPERAND_STYLE = "operand-style", Warn, fixable {
        summary: "An operand has one reading, but is not written as the standard says",
        explanation: "Strings belong in double quotes, which `--fix` adds. A distance to mate belongs in `dm`, not in \
            `bm #3` or `ce +M3`.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - id first;",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - id \"first\";",
    }
    MALFORMED_OPERATION = "malformed-operation", Warn {
        summary: "Text after the position is not an opcode with operands",
        explanation: "An opcode is a letter and up to 14 letters, digits or underscores. The text is kept as it is.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7; v=-387;",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7; ce -387;",
    }
    CONFLICTING_OPERATION = "conflicting-operation", Deny {
        summary: "Two parts of a line contradict each other",
        explanation: "An opcode stands twice with different operands, `pm` is not the first move of `pv`, or `hmvc` or \
            `fmvn` differs from the counters of the FEN.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - pm Ra7; pv Ra8+ Ke7;",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - pm Ra8+; pv Ra8+ Ke7;",
    }
    REPEATED_OPERATION = "repeated-operation", Warn {
        summary: "An opcode stands twice, with no contradiction",
        explanation: "The standard allows each opcode once in a line.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7; bm Ra7;",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7;",
    }
    SEMICOLONS = "semicolons", Warn, fixable {
        summary: "A semicolon is missing or stray",
        explanation: "Each operation ends with one, the last too, and none stands elsewhere. A line gets this finding once.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - ;D1 15 ;D2 66",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - D1 15; D2 66;",
    }
    COUNTERS_IN_EPD = "counters-in-epd", Allow {
        summary: "A line has a FEN's counters, but has operations or stands in an `.epd` file",
        explanation: "EPD has four fields, and keeps the counters in `hmvc` and `fmvn`. Opening books and perft suites \
            have six all the same. `chesskit epd` converts them.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - 3 40 bm Ra7;",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7; fmvn 40; hmvc 3;",
    }
}

#[inline]
pub(crate) fn check_line(line: &PositionLine<'_>, findings: &mut Findings<'_>) {
    if line.fen.is_err()
        && let Some(mark) = ConflictMark::of(line.text.trim_ascii_end())
    {
        return findings.add(input::conflict(Span::new(0, 7)).pending(Pending::Conflict(mark)));
    }
    let position = position::check(line.fen, Span::default(), line.options, findings);
    let Ok(fen) = &line.fen else { return };
    if let Some((sequel, span)) = line.sequel() {
        return fields::sequel(sequel, span, findings);
    }
    let has_operations = !line.operations.list.is_empty();
    if fen.has_counters()
        && (has_operations || findings.settings.is_epd_file)
        && findings.wants(&COUNTERS_IN_EPD)
    {
        let finding = Finding::new(
            &COUNTERS_IN_EPD,
            Span::new(fen.span(Field::Halfmove).start(), fen.end),
            "EPD has no fields for the counters",
        );
        findings.add(finding.help("`chesskit epd` moves them into `hmvc` and `fmvn`"));
    }
    if has_operations || !line.operations.stray_semicolons.is_empty() {
        check_operations(line, fen, position.as_ref(), findings);
    }
}

fn check_operations(
    line: &PositionLine<'_>,
    fen: &Fen,
    position: Option<&Position>,
    findings: &mut Findings<'_>,
) {
    let mut firsts: HashMap<&[u8], &Operation> = HashMap::new();
    let (mut predicted, mut variation_start) = (None, None);
    let mut is_well_formed = true;
    for operation in &line.operations.list {
        let name = operation.opcode.of(line.text);
        if !opcode::is_well_formed(name)
            || (operation.expects.is_none() && lone_move(name).is_some())
        {
            malformed(operation, findings);
            is_well_formed = false;
            continue;
        }
        let first = *firsts.entry(name).or_insert(operation);
        if first.span != operation.span {
            repeated(line, first, operation, findings);
        }
        let first_move = check_operands(line, operation, position, findings);
        match name {
            b"pm" => predicted = first_move.map(|played| (played, operation.span)),
            b"pv" => variation_start = first_move,
            b"hmvc" | b"fmvn" => check_counter(line, fen, operation, findings),
            _ => {}
        }
    }
    if let Some((_, span)) =
        predicted.filter(|(played, _)| variation_start.is_some_and(|start| start != *played))
    {
        findings.add(
            Finding::new(
                &CONFLICTING_OPERATION,
                span,
                "the predicted move is not the first move of `pv`",
            )
            .help("make the two the same"),
        );
    }
    if is_well_formed {
        check_semicolons(line, findings);
    }
}

fn malformed(operation: &Operation, findings: &mut Findings<'_>) {
    let text = findings.quote(operation.span);
    let finding = Finding::new(
        &MALFORMED_OPERATION,
        operation.span,
        format!("`{text}` is not an operation"),
    );
    findings.add(
        finding.help(match lone_move(operation.opcode.of(findings.text)) {
            Some(_) => "the moves of one operation are parted by spaces, as in `bm Nf3 e4;`",
            None => "free text goes in a comment, as in `c0 \"text\";`",
        }),
    );
}

fn repeated(
    line: &PositionLine<'_>,
    first: &Operation,
    again: &Operation,
    findings: &mut Findings<'_>,
) {
    let name = findings.quote(again.opcode);
    let (earlier, later) = (line.operands_text(first), line.operands_text(again));
    // Comments and unknown opcodes can both be true, whatever they say.
    let can_contradict = !matches!(
        again.expects,
        None | Some(Operands::Any | Operands::Text { required: false })
    );
    findings.add(
        if can_contradict && earlier != later && !earlier.is_empty() {
            Finding::new(
                &CONFLICTING_OPERATION,
                again.span,
                format!("`{name}` is given twice, with different operands"),
            )
            .help("delete one")
        } else {
            Finding::new(
                &REPEATED_OPERATION,
                again.span,
                format!("`{name}` is given twice"),
            )
            .help("delete one, or merge the two")
        },
    );
}

fn check_counter(
    line: &PositionLine<'_>,
    fen: &Fen,
    operation: &Operation,
    findings: &mut Findings<'_>,
) {
    let counters = fen.setup.counters;
    let (field, in_use) = if operation.opcode.of(line.text) == b"hmvc" {
        (Field::Halfmove, counters.halfmove)
    } else {
        (Field::Fullmove, counters.fullmove)
    };
    if fen.has_counters()
        && line
            .counter_value(operation)
            .is_some_and(|stated| stated != in_use)
    {
        let message = format!(
            "`{}` contradicts the FEN's `{}`",
            findings.quote(operation.span),
            findings.quote(fen.span(field))
        );
        findings.add(
            Finding::new(&CONFLICTING_OPERATION, operation.span, message)
                .help("delete one; the FEN's is used"),
        );
    }
}

/// Gives the first operand, if it is a legal move.
fn check_operands(
    line: &PositionLine<'_>,
    operation: &Operation,
    position: Option<&Position>,
    findings: &mut Findings<'_>,
) -> Option<Move> {
    let operands = line.operations.operands(operation);
    let name = operation.opcode.of(line.text).escape_ascii();
    let invalid = |span: Span, complaint: &str| {
        Finding::new(&INVALID_OPERAND, span, format!("`{name}` {complaint}"))
    };
    if let Some(unclosed) = operands
        .last()
        .filter(|operand| operand.kind == OperandKind::UnclosedText)
    {
        findings.add(
            invalid(unclosed.span, "has a string that is never closed")
                .help("add a double quote where it ends"),
        );
        return None;
    }
    let expects = operation.expects?;
    let finding = match (expects, operands) {
        (Operands::MoveSet | Operands::Integer { max: 32766, .. }, [operand])
            if epd::is_mate_distance(operand.span.of(line.text)) =>
        {
            Finding::new(
                &OPERAND_STYLE,
                operand.span,
                format!(
                    "`{}` is a distance to mate, which `{name}` does not take",
                    findings.quote(operand.span)
                ),
            )
            .help("the opcode for that is `dm`")
        }
        (Operands::Move, [] | [_, _, ..]) => invalid(operation.span, "takes exactly one move"),
        (Operands::MoveSet | Operands::Move | Operands::Variation, _) => {
            return check_moves(line, operation, position?, findings);
        }
        (Operands::None, [_, ..]) => invalid(operation.span, "takes no operand"),
        (Operands::Integer { min, max }, _) => match operands {
            [operand]
                if epd::integer(operand.span.of(line.text))
                    .is_some_and(|value| (min.into()..=max.into()).contains(&value)) =>
            {
                return None;
            }
            _ if max > 32766 => invalid(
                operation.span,
                &format!("takes one whole number, {min} or more"),
            ),
            _ => invalid(
                operation.span,
                &format!("takes one whole number from {min} to {max}"),
            ),
        },
        (Operands::Text { required: true }, []) => invalid(operation.span, "takes a string"),
        (
            Operands::Text { .. },
            []
            | [
                Operand {
                    kind: OperandKind::Text,
                    ..
                },
            ],
        ) => return None,
        (Operands::Text { .. }, [first, .., last] | [first @ last]) => {
            let span = first.span.through(last.span);
            let finding = Finding::new(
                &OPERAND_STYLE,
                span,
                format!("`{name}` takes one string in double quotes"),
            );
            let text = span.of(line.text);
            if text.is_ascii() && !text.contains(&b'"') && !text.contains(&b'\\') {
                finding.replace([b"\"", text, b"\""].concat())
            } else {
                finding
            }
        }
        (Operands::TwoTexts, _) if operands.len() != 2 => {
            invalid(operation.span, "takes two strings: an address and a name")
        }
        _ => return None,
    };
    findings.add(finding);
    None
}

fn check_moves(
    line: &PositionLine<'_>,
    operation: &Operation,
    start: &Position,
    findings: &mut Findings<'_>,
) -> Option<Move> {
    let language = line.options.language.unwrap_or(Language::ENGLISH);
    let is_variation = operation.expects == Some(Operands::Variation);
    let (mut position, mut first_move) = (start.clone(), None);
    for (index, &Operand { span, kind }) in line.operations.operands(operation).iter().enumerate() {
        let resolved = match kind {
            OperandKind::Move(written) => resolve(&position, written, language)
                .map(|resolved| (written, resolved))
                .map_err(|fault| {
                    Box::new(moves::unplayable(
                        span, written, fault, &position, language, None, findings,
                    ))
                }),
            _ => {
                let message = format!(
                    "`{}` is not a move, which `{}` takes",
                    findings.quote(span),
                    findings.quote(operation.opcode)
                );
                Err(Box::new(
                    Finding::new(&INVALID_OPERAND, span, message)
                        .help("moves are parted by spaces, and an operation ends with a semicolon"),
                ))
            }
        };
        match resolved {
            Ok((written, resolved)) => {
                let (played, mut ply) = (resolved.played, Ply::start(position.clone(), 0));
                ply.advance(&written, resolved);
                if !spelling::is_standard(&ply) {
                    spelling::check(span, &ply, language, findings);
                }
                first_move = first_move.or(Some(played).filter(|_| index == 0));
                position = if is_variation { ply.after } else { position };
            }
            Err(finding) => {
                findings.add(*finding);
                if is_variation {
                    break;
                }
            }
        }
    }
    first_move
}

fn check_semicolons(line: &PositionLine<'_>, findings: &mut Findings<'_>) {
    let operations = line.operations;
    let is_closed = |operation: &&Operation| {
        operations
            .operands(operation)
            .last()
            .is_none_or(|operand| operand.kind != OperandKind::UnclosedText)
    };
    let missing = operations
        .list
        .iter()
        .filter(|operation| !operation.has_semicolon)
        .filter(is_closed);
    let finding = match (operations.stray_semicolons.first(), missing.clone().next()) {
        (Some(&span), _) => Finding::new(&SEMICOLONS, span, "this semicolon ends no operation")
            .help("semicolons go after operations, not before them"),
        (None, Some(operation)) => Finding::new(
            &SEMICOLONS,
            operation.span,
            format!(
                "`{}` has no semicolon after it",
                findings.quote(operation.span)
            ),
        ),
        (None, None) => return,
    };
    let finding = missing.fold(finding, |finding, operation| {
        finding.edit(operation.span.at_end(), ";")
    });
    let finding = operations
        .list
        .iter()
        .filter(|operation| operation.has_semicolon)
        .fold(finding, |finding, operation| {
            let (rest, gap) = leaf::run(&line.text[operation.span.end()..], |byte| byte != b';');
            let touches_next = rest
                .get(1)
                .is_some_and(|byte| !byte.is_ascii_whitespace() && *byte != b';');
            let span = Span::new(operation.span.end(), operation.span.end() + gap.len() + 1);
            finding.edit(span, if touches_next { "; " } else { ";" })
        });
    let finding = operations
        .stray_semicolons
        .iter()
        .fold(finding, |finding, &span| {
            let is_apart = |byte: Option<&u8>| {
                byte.is_none_or(|&byte| byte.is_ascii_whitespace() || byte == b';')
            };
            finding.edit(
                span,
                if is_apart(line.text.get(span.start() - 1)) || is_apart(line.text.get(span.end()))
                {
                    ""
                } else {
                    " "
                },
            )
        });
    findings.add(finding);
}
