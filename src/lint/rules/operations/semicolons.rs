//! Missing and stray semicolons. A line gets one finding, whose fix puts them all right.

use super::SEMICOLONS;
use crate::{
    lint::{Finding, Findings},
    record::PositionLine,
    syntax::{
        Span,
        epd::{OperandKind, Operation},
        leaf,
    },
};

pub(super) fn check_semicolons(line: &PositionLine<'_>, findings: &mut Findings<'_>) {
    let operations = line.operations;
    let first_missing = operations
        .list
        .iter()
        .find(|operation| lacks_semicolon(line, operation));
    let mut finding = if let Some(&span) = operations.stray_semicolons.first() {
        Finding::new(&SEMICOLONS, span, "this semicolon ends no operation")
            .help("semicolons go after operations, not before them")
    } else if let Some(operation) = first_missing {
        let message = format!(
            "`{}` has no semicolon after it",
            findings.quote(operation.span)
        );
        Finding::new(&SEMICOLONS, operation.span, message)
    } else {
        return;
    };
    // Whether a word, and not a space, a semicolon or the line's end, is at this offset.
    let is_word = |offset: usize| {
        line.text
            .get(offset)
            .is_some_and(|&byte| !byte.is_ascii_whitespace() && byte != b';')
    };
    for operation in &operations.list {
        let end = operation.span.end();
        if operation.has_semicolon {
            let gap = leaf::run(&line.text[end..], |byte| byte != b';').1;
            let span = Span::new(end, end + gap.len() + 1);
            finding = finding.edit(span, if is_word(span.end()) { "; " } else { ";" });
        } else if lacks_semicolon(line, operation) {
            finding = finding.edit(operation.span.at_end(), ";");
        }
    }
    for &span in &operations.stray_semicolons {
        let separates_words = is_word(span.start() - 1) && is_word(span.end());
        finding = finding.edit(span, if separates_words { " " } else { "" });
    }
    findings.add(finding);
}

/// A string that is never closed may hold the semicolon, and has a finding of its own.
fn lacks_semicolon(line: &PositionLine<'_>, operation: &Operation) -> bool {
    let last = line.operations.operands(operation).last();
    !operation.has_semicolon && last.is_none_or(|operand| operand.kind != OperandKind::UnclosedText)
}
