//! Rules about the operations of an EPD line.

mod operands;
mod semicolons;

use std::collections::HashMap;

use self::{operands::check_operands, semicolons::check_semicolons};
use super::{fields, input, position};
use crate::{
    board::{Position, Variant},
    lint::{Finding, Findings, Help, Remedy, finding::Pending, rule::rules},
    record::PositionLine,
    syntax::{
        Span,
        epd::Operation,
        fen::{Fen, Field, is_check_count},
        opcode::Operands,
        pgn::ConflictMark,
        san::lone_move,
    },
};

rules! {
    INVALID_OPERAND = "invalid-operand", Deny {
        summary: "An operand is not what its opcode takes",
        explanation: "The standard gives each of its opcodes a number and a type of operands. \
            Unknown opcodes take any. A fault in an operation never costs the position.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - dm soon;",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - dm 9;",
    }
    OPERAND_STYLE = "operand-style", Warn, fixable {
        summary: "An operand has one reading, but is not written as the standard says",
        explanation: "Strings belong in double quotes, and moves have no commas or numbers between \
            them; `--fix` sees to both. A distance to mate belongs in `dm`, not in `bm #3` or `ce \
            +M3`.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - id first;",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - id \"first\";",
    }
    MALFORMED_OPERATION = "malformed-operation", Warn {
        summary: "Text after the position is not an opcode with operands",
        explanation: "An opcode is a letter and up to 14 letters, digits or underscores. Most \
            often the text is the label of a training position, such as `[1.0]` or `,1-0`. `fmt` \
            keeps it as it is, and `epd` writes it as a comment.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7; v=-387;",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7; ce -387;",
    }
    CONFLICTING_OPERATION = "conflicting-operation", Deny {
        summary: "Two parts of a line contradict each other",
        explanation: "An opcode stands twice with different operands, `pm` is not the first move \
            of `pv`, or `hmvc` or `fmvn` differs from the counters of the FEN.",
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
        explanation: "Each operation ends with one, the last too, and none stands elsewhere. A \
            line gets this finding once.",
        bad: "4k3/8/8/8/8/8/8/R3K3 w - - ;D1 15 ;D2 66",
        good: "4k3/8/8/8/8/8/8/R3K3 w - - D1 15; D2 66;",
    }
    COUNTERS_IN_EPD = "counters-in-epd", Allow {
        summary: "A line has a FEN's counters, but has operations or stands in an `.epd` file",
        explanation: "EPD has four fields, and keeps the counters in `hmvc` and `fmvn`. Opening \
            books and perft suites have six all the same. `chesskit epd` converts them.",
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
    position::check(line.fen, Span::default(), line.options, findings);
    let Ok(fen) = &line.fen else { return };
    let has_operations = !line.operations.list.is_empty();
    if has_operations && let Some((continuation, span)) = line.continuation() {
        return fields::continuation(fen, continuation, span, findings);
    }
    if fen.has_counters()
        && (has_operations || findings.settings.is_epd_file)
        && findings.wants(&COUNTERS_IN_EPD)
    {
        let finding = Finding::new(
            &COUNTERS_IN_EPD,
            Span::new(fen.span(Field::Halfmove).start(), fen.end),
            "EPD has no fields for the counters",
        );
        let help = "{} moves them into `hmvc` and `fmvn`";
        findings.add(finding.help(Help::naming(help, [Remedy::ConvertToEpd])));
    }
    if has_operations || !line.operations.stray_semicolons.is_empty() {
        let position = line.options.position(&fen.setup);
        check_operations(line, fen, position.as_ref().ok(), findings);
    }
}

fn check_operations(
    line: &PositionLine<'_>,
    fen: &Fen,
    position: Option<&Position>,
    findings: &mut Findings<'_>,
) {
    let mut firsts: HashMap<&[u8], &Operation> = HashMap::new();
    let mut predicted = None;
    let mut variation_start = None;
    let mut is_well_formed = true;
    let mut follows_free_text = false;
    for operation in &line.operations.list {
        let name = operation.opcode.of(line.text);
        if operation.is_free_text(line.text) {
            // `; 0.5; 120` is one label.
            if !follows_free_text {
                free_text(operation, findings);
            }
            follows_free_text = true;
            is_well_formed = false;
            continue;
        }
        follows_free_text = false;
        if operation.span.of(line.text) == b"moves" && !operation.has_semicolon {
            fields::empty_move_list(fen, operation.span, findings);
            is_well_formed = false;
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
    if let Some((played, span)) = predicted
        && variation_start.is_some_and(|start| start != played)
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

fn free_text(operation: &Operation, findings: &mut Findings<'_>) {
    let text = findings.quote(operation.span);
    let first_word = operation.opcode.of(findings.text);
    let finding = |message: String| Finding::new(&MALFORMED_OPERATION, operation.span, message);
    findings.add(if is_check_count(first_word) {
        finding(fields::check_count_message(
            &findings.quote(operation.opcode),
        ))
        .help(Help::naming(
            "the count is ignored; {} reads it",
            [Remedy::Variant(Some(Variant::ThreeCheck))],
        ))
    } else if lone_move(first_word).is_some() {
        finding(format!("`{text}` is not an operation"))
            .help("the moves of one operation are separated by spaces, as in `bm Nf3 e4;`")
    } else {
        finding(format!("`{text}` is not an operation"))
            .help("a label or other free text goes in a comment, as in `c0 \"text\";`")
    });
}

fn repeated(
    line: &PositionLine<'_>,
    first: &Operation,
    again: &Operation,
    findings: &mut Findings<'_>,
) {
    let name = findings.quote(again.opcode);
    let earlier = line.operands_text(first);
    let later = line.operands_text(again);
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
