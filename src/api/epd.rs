//! An EPD line, owned.

use std::{fmt, str::FromStr};

use serde::Serialize;

use super::{ParseError, position::read_line};
use crate::{
    EnPassantMode, Position, Variant,
    record::{PositionLine, ReadOptions},
    syntax::{
        epd::{self, OperandKind},
        opcode::Operands,
    },
    write::{self, epd::Written, fen::FenStyle},
};

/// A position with operations. It displays under [`EnPassantMode::Legal`].
///
/// The counters belong to the position: `hmvc` and `fmvn` are read into it, and written from it
/// unless they are `0 1`. Other operations are kept unchecked; a [`Validator`](crate::Validator)
/// checks them.
///
/// ```
/// let epd: chesskit::Epd = "6k1/5pp1/8/8/8/8/5PP1/R5K1 w - - bm Ra8+; id \"back rank\";".parse()?;
/// let best = &epd.operands("bm").unwrap()[0];
/// assert_eq!(epd.position.parse_move(best)?.destination().to_string(), "a8");
/// assert!(epd.to_string().ends_with("bm Ra8+; id \"back rank\";"));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Epd {
    /// The position.
    pub position: Position,
    /// The opcodes, such as `bm` or `id`, in the order in which they are written. Each has its
    /// operands, without quotes.
    pub operations: Vec<(String, Vec<String>)>,
}

type Operation = (String, Vec<String>);

fn written((opcode, operands): &Operation) -> Written {
    let mut written = Written::new(opcode.as_bytes());
    let takes_text = matches!(
        Operands::of(opcode.as_bytes()),
        Some(Operands::Text { .. } | Operands::TwoTexts)
    );
    let needs_quotes = |character: char| character.is_whitespace() || ";\"".contains(character);
    for operand in operands {
        let operand = operand.replace(['\r', '\n'], " ");
        if takes_text || operand.is_empty() || operand.contains(needs_quotes) {
            write::quoted(written.operand(), operand.as_bytes());
        } else {
            written.operand().extend_from_slice(operand.as_bytes());
        }
    }
    written
}

fn read(line: &PositionLine<'_>, operation: &epd::Operation) -> Operation {
    let mut operands: Vec<String> = Vec::new();
    for operand in line.operations.operands(operation) {
        let value = String::from_utf8_lossy(&operand.value(line.text)).into_owned();
        operands.push(match operand.kind {
            // `Qd1 +` is one operand.
            OperandKind::Move(_) => value.split_whitespace().collect(),
            _ => value,
        });
    }
    let opcode = String::from_utf8_lossy(operation.opcode.of(line.text));
    (opcode.into_owned(), operands)
}

impl Epd {
    /// A position without operations.
    pub fn new(position: Position) -> Epd {
        Epd {
            position,
            operations: Vec::new(),
        }
    }

    /// Adds an operation.
    ///
    /// ```
    /// let mut epd = chesskit::Epd::new(chesskit::Position::default());
    /// epd.push("bm", &["d4", "e4"]);
    /// assert!(epd.to_string().ends_with("w KQkq - bm d4 e4;"));
    /// ```
    pub fn push(&mut self, opcode: &str, operands: &[&str]) {
        let operands = operands.iter().map(|&operand| operand.to_owned());
        self.operations
            .push((opcode.to_owned(), operands.collect()));
    }

    /// The operands of the first operation with this opcode.
    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        let (_, operands) = self.operations.iter().find(|(known, _)| known == opcode)?;
        Some(operands)
    }

    /// The line, under a convention of your choice. A line break in an operand becomes a space.
    pub fn to_line(&self, en_passant: EnPassantMode) -> String {
        let operations = self.operations.iter().map(written);
        let style = FenStyle {
            en_passant,
            ..FenStyle::default()
        }
        .unambiguous(&self.position);
        write::to_string(|out| {
            write::epd::with_counters(out, &self.position, style, operations.collect())
        })
    }
}

/// Takes a FEN too.
impl FromStr for Epd {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Epd, ParseError> {
        Epd::from_variant_line(Variant::Standard, text)
    }
}

impl Epd {
    /// Parses a line of `variant`, as [`Position::from_variant_fen`] parses a FEN.
    pub fn from_variant_line(variant: Variant, text: &str) -> Result<Epd, ParseError> {
        let options = ReadOptions {
            variant,
            ..ReadOptions::default()
        };
        read_line(text, options, |line, position| {
            let operations = line
                .operations
                .list
                .iter()
                .filter(|operation| line.counter_value(operation).is_none())
                .map(|operation| read(line, operation));
            Ok(Epd {
                position,
                operations: operations.collect(),
            })
        })
    }
}

impl fmt::Display for Epd {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.to_line(EnPassantMode::Legal))
    }
}
