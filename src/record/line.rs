//! One line of FEN or EPD.

use super::ReadOptions;
use crate::{
    board::{Counters, Position},
    syntax::{
        Span,
        epd::{Operation, Operations},
        fen::{self, Fen, FenError},
    },
};

/// Something after the fields that is no operation, and means that the line is more than this one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sequel {
    SecondPosition,
    /// As in UCI's `position startpos moves e2e4`.
    Moves,
}

pub(crate) struct PositionLine<'a> {
    /// With its line end.
    pub(crate) text: &'a [u8],
    /// The counters are those of `hmvc` and `fmvn`, unless fields give others than `0 1`.
    pub(crate) fen: &'a Result<Fen, FenError>,
    pub(crate) operations: &'a Operations,
    pub(crate) options: ReadOptions,
}

/// Where the parts of a line are kept, to be reused for the next.
#[derive(Clone, Debug, Default)]
pub(super) struct LineSyntax {
    fen: Option<Result<Fen, FenError>>,
    operations: Operations,
}

impl LineSyntax {
    /// `content` is `text` without the blanks at its end.
    #[inline(always)]
    pub(super) fn parse<'a>(
        &'a mut self,
        text: &'a [u8],
        content: &[u8],
        options: ReadOptions,
    ) -> PositionLine<'a> {
        let (fen, operations) = (self.fen.insert(fen::parse(content)), &mut self.operations);
        operations.parse(content, fen.as_ref().map_or(content.len(), |fen| fen.end));
        if let Ok(fen) = fen
            && !operations.list.is_empty()
            && fen.setup.counters == Counters::INITIAL
        {
            let counter = |opcode: &[u8]| operations.counter(text, operations.find(text, opcode)?);
            fen.setup.counters = Counters {
                halfmove: counter(b"hmvc").unwrap_or(0),
                fullmove: counter(b"fmvn").unwrap_or(1),
            };
        }
        PositionLine {
            text,
            fen,
            operations,
            options,
        }
    }
}

impl PositionLine<'_> {
    /// The value of a sound `hmvc` or `fmvn`.
    pub(crate) fn counter_value(&self, operation: &Operation) -> Option<u32> {
        self.operations.counter(self.text, operation)
    }

    /// `None` if the position is in doubt. The linter says why.
    #[inline(always)]
    pub(crate) fn position(&self) -> Option<Position> {
        if !self.operations.list.is_empty() && self.sequel().is_some() {
            return None;
        }
        self.options.position(&self.fen.as_ref().ok()?.setup).ok()
    }

    #[inline]
    pub(crate) fn canonical_board(&self) -> Option<&[u8]> {
        self.fen.as_ref().ok()?.canonical_board(self.text)
    }

    pub(crate) fn sequel(&self) -> Option<(Sequel, Span)> {
        self.operations
            .list
            .iter()
            .find_map(|operation| match operation.opcode.of(self.text) {
                b"moves"
                    if !operation.has_semicolon
                        && !self.operations.operands(operation).is_empty() =>
                {
                    Some((Sequel::Moves, operation.opcode))
                }
                word if word.len() > 15 && fen::parse(operation.span.of(self.text)).is_ok() => {
                    Some((Sequel::SecondPosition, operation.opcode))
                }
                _ => None,
            })
    }

    /// The operands of the first operation with this opcode, joined by spaces.
    pub(crate) fn value(&self, opcode: &[u8]) -> Option<Vec<u8>> {
        self.operations
            .find(self.text, opcode)
            .map(|operation| self.operands_text(operation))
    }

    pub(crate) fn operands_text(&self, operation: &Operation) -> Vec<u8> {
        self.operations
            .operands(operation)
            .iter()
            .map(|operand| operand.value(self.text))
            .collect::<Vec<_>>()
            .join(&b' ')
    }
}
