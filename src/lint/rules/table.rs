//! Rules about the rows of a table.

use super::{input::first_line, results, tags};
use crate::{
    lint::{Finding, Findings, Remedy, rule::rules},
    record::{Game, RowFault},
    syntax::{
        Span,
        delimited::{self, TableStart},
        leaf,
    },
};

rules! {
    MALFORMED_ROW = "malformed-row", Deny {
        summary: "A row of a table does not give one record",
        explanation: "It has more or fewer cells than the header, so that they may have \
            shifted; or it is no JSON object; or its cell holds no record, or more than one. \
            The next row is still read. The examples are read with `--column moves`.",
        bad: "White,moves\nTal, M,1. e4 e5",
        good: "White,moves\n\"Tal, M\",1. e4 e5",
    }
}

/// The message for a table that was given without a column. Short reports show no help.
pub(crate) fn needs_column(names: &[String]) -> String {
    let columns = delimited::list_of_columns(names);
    format!(
        "this is a table with {columns}; {} reads chess from one",
        Remedy::Column
    )
}

/// Moves the finding about such a table to its first line, and says which columns there are.
pub(super) fn with_columns(finding: Finding, text: &[u8]) -> Finding {
    let Some((line, start)) = delimited::find_table(text) else {
        return finding;
    };
    let message = match start {
        TableStart::Header(names) => needs_column(&names),
        TableStart::Row(column) => format!(
            "this is a table without a header, and with chess in column {column}; \
             {} reads a column by its number",
            Remedy::Column
        ),
    };
    Finding {
        span: Span::new(line.start, line.end).head(80),
        message,
        help: None,
        remedies: vec![Remedy::Column],
        ..finding
    }
}

pub(super) fn malformed_row(fault: RowFault, findings: &mut Findings<'_>) {
    let text = findings.text;
    let from = |offset: u32| {
        let rest = &text[text.len().min(offset as usize)..];
        Span::consumed(text, rest, leaf::rest_of_line(rest).0).head(80)
    };
    let whole = first_line(text).head(80);
    let finding = |span, message: &str| Finding::new(&MALFORMED_ROW, span, message);
    let finding = match fault {
        RowFault::Cells { found, expected } => {
            let cells = if found == 1 { "cell" } else { "cells" };
            let message = format!("this row has {found} {cells}, but the header has {expected}");
            finding(whole, &message).help(if found > expected {
                "a cell that holds the separator needs double quotes around it"
            } else {
                "an empty cell still needs its separator; or the row is cut off, or is no data"
            })
        }
        RowFault::UnclosedQuote(offset) => finding(from(offset), "this quote is never closed")
            .help("end the cell with a quote, and write each quote inside it twice"),
        RowFault::NoJsonObject(offset) => finding(from(offset), "this row is no JSON object")
            .help("JSON Lines has one whole object on each line, in UTF-8"),
        RowFault::RepeatedKey => finding(whole, "this row has the key of its record twice"),
        RowFault::TooManyKeys(most) => {
            finding(whole, &format!("this row has more than {most} keys"))
        }
        RowFault::NoRecord => {
            let message = format!("`{}` is no game and no position", findings.quote(whole));
            finding(whole, &message).help("leave the cell empty where there is none")
        }
        RowFault::TextAfterRecord(offset) => {
            finding(from(offset), "more text follows the record in this cell")
                .help("a row holds one game or one position")
        }
    };
    findings.add(finding.fatal());
}

/// Takes back what is no fault in a cell, which needs no result and whose borrowed tags, up to
/// `cell_start`, need not be written as in PGN.
#[cold]
pub(crate) fn excuse_cell(game: &Game<'_>, cell_start: usize, findings: &mut Findings<'_>) {
    findings.retract_all(|finding| {
        let rule = finding.rule;
        let is_about_tags = tags::RULES.contains(&rule) || *rule == results::RESULT_SPELLING;
        let is_borrowed = is_about_tags && finding.span.start() < cell_start;
        let is_bare = *rule == results::MISSING_MARKER && game.is_bare_cell();
        !finding.is_fatal && (is_borrowed || is_bare)
    });
}
