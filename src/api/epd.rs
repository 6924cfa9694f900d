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
/// let best = &epd.operation("bm").unwrap().operands[0];
/// assert_eq!(epd.position.parse_move(best)?.destination().to_string(), "a8");
/// assert!(epd.to_string().ends_with("bm Ra8+; id \"back rank\";"));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Epd {
    /// The position.
    pub position: Position,
    /// The operations, in the order in which they are written.
    pub operations: Vec<Operation>,
}

/// An opcode and its operands.
///
/// ```
/// use chesskit::{Epd, Operation, Position};
///
/// let mut epd = Epd::new(Position::default());
/// epd.operations.push(Operation::new("bm", ["d4", "e4"]));
/// assert!(epd.to_string().ends_with("w KQkq - bm d4 e4;"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Operation {
    /// Such as `bm` or `id`.
    pub opcode: String,
    /// Without quotes.
    pub operands: Vec<String>,
}

impl Operation {
    /// An operation to add to an [`Epd`].
    pub fn new(
        opcode: impl Into<String>,
        operands: impl IntoIterator<Item = impl Into<String>>,
    ) -> Operation {
        Operation {
            opcode: opcode.into(),
            operands: operands.into_iter().map(Into::into).collect(),
        }
    }

    fn written(&self) -> Written {
        let mut written = Written::new(self.opcode.as_bytes());
        let takes_text = matches!(
            Operands::of(self.opcode.as_bytes()),
            Some(Operands::Text { .. } | Operands::TwoTexts)
        );
        let needs_quotes = |character: char| character.is_whitespace() || ";\"".contains(character);
        for operand in &self.operands {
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
        Operation::new(
            String::from_utf8_lossy(operation.opcode.of(line.text)),
            operands,
        )
    }
}

impl Epd {
    /// A position without operations.
    pub fn new(position: Position) -> Epd {
        Epd {
            position,
            operations: Vec::new(),
        }
    }

    /// The first operation with this opcode.
    pub fn operation(&self, opcode: &str) -> Option<&Operation> {
        self.operations
            .iter()
            .find(|operation| operation.opcode == opcode)
    }

    /// The line, under a convention of your choice. A line break in an operand becomes a space.
    pub fn to_line(&self, en_passant: EnPassantMode) -> String {
        let operations = self.operations.iter().map(Operation::written);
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
                .map(|operation| Operation::read(line, operation));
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
