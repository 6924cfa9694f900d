//! One line of FEN or EPD.

use super::ReadOptions;
use crate::{
    board::{Counters, Position, Variant},
    replay::{MoveFault, Resolved, resolve},
    syntax::{
        Language, Span,
        epd::{Operand, OperandKind, Operation, Operations},
        fen::{self, Fen, FenError},
        opcode::{LONGEST_OPCODE, Operands},
        san::WrittenMove,
    },
};

/// Something after the fields that is no operation, and means that the line is more than this one
/// position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Continuation {
    SecondPosition,
    /// As in UCI's `position startpos moves e2e4`.
    Moves,
    /// In Three-check, a count of checks where none is read.
    CheckCount,
}

/// An operand of `bm`, `pv` or another opcode that takes moves.
pub(crate) struct ReplayedOperand {
    pub(crate) span: Span,
    /// The position in which it is to be played.
    pub(crate) before: Position,
    pub(crate) reading: OperandReading,
}

pub(crate) enum OperandReading {
    Legal(WrittenMove, Resolved),
    Unplayable(WrittenMove, MoveFault),
    NotAMove,
    /// The operand follows a fault in a variation, so its position is not known.
    NotReached,
}

pub(crate) struct PositionLine<'a> {
    /// The text of the line, with its line end.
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
        let fen = match &mut self.fen {
            Some(earlier) => {
                fen::parse_over(earlier, content, options.variant);
                earlier
            }
            none => none.insert(fen::parse_as(content, options.variant)),
        };
        let operations = &mut self.operations;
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

    /// `None` if the position cannot be read. The linter says why.
    #[inline(always)]
    pub(crate) fn position(&self) -> Option<Position> {
        self.with_position(Position::clone)
    }

    /// As `position`, but passes a reference to `then`. A `Position` is large, and moving it in and
    /// out of an `Option` would take a tenth of the time of a line.
    #[inline(always)]
    pub(crate) fn with_position<T>(&self, then: impl FnOnce(&Position) -> T) -> Option<T> {
        if !self.operations.list.is_empty() && self.continuation().is_some() {
            return None;
        }
        let setup = &self.fen.as_ref().ok()?.setup;
        match setup.sound_rights(self.options.chess960) {
            Some((castling, chess960)) => Some(then(&setup.unchecked_position(castling, chess960))),
            None => self.options.position(setup).as_ref().ok().map(then),
        }
    }

    #[inline]
    pub(crate) fn canonical_board(&self) -> Option<&[u8]> {
        self.fen.as_ref().ok()?.canonical_board(self.text)
    }

    /// The fields, if they are a sound position of chess without an en-passant square, and are
    /// spelled just as X-FEN writes it. The line must have no operations.
    #[inline(always)]
    pub(crate) fn canonical_fen(&self) -> Option<&[u8]> {
        let fen = self.fen.as_ref().ok()?;
        if fen.setup.en_passant.is_some() {
            return None;
        }
        let fields = fen.canonical_fields(self.text)?;
        let (_, chess960) = fen.setup.sound_rights(self.options.chess960)?;
        (!chess960).then_some(fields)
    }

    /// Whether the fields are followed by Three-check's `+1+2`, which other rules do not read.
    #[inline]
    pub(crate) fn has_stray_check_count(&self) -> bool {
        let first = self.operations.list.first();
        first.is_some_and(|operation| fen::is_check_count(operation.opcode.of(self.text)))
    }

    /// Whether the line has operations besides the two counters, which a FEN cannot hold.
    #[inline]
    pub(crate) fn has_more_than_fen(&self) -> bool {
        let mut operations = self.operations.list.iter();
        operations.any(|operation| self.counter_value(operation).is_none())
    }

    pub(crate) fn continuation(&self) -> Option<(Continuation, Span)> {
        for operation in &self.operations.list {
            let name = operation.opcode.of(self.text);
            let has_operands = !self.operations.operands(operation).is_empty();
            if (name == b"moves" && has_operands && !operation.has_semicolon)
                || has_moves_as_in_url(name)
            {
                return Some((Continuation::Moves, operation.opcode));
            }
            if self.options.variant == Variant::ThreeCheck && fen::is_check_count(name) {
                return Some((Continuation::CheckCount, operation.opcode));
            }
            let text = operation.span.of(self.text);
            let text = text.strip_prefix(b",").unwrap_or(text);
            if name.len() > LONGEST_OPCODE && fen::parse_as(text, self.options.variant).is_ok() {
                return Some((Continuation::SecondPosition, operation.opcode));
            }
        }
        None
    }

    /// The language of the moves in operations.
    pub(crate) fn language(&self) -> &'static Language {
        self.options.language.unwrap_or(Language::ENGLISH)
    }

    /// Reads each operand as a move: from `start`, or in a variation after the move before it.
    pub(crate) fn replay_operands(
        &self,
        operation: &Operation,
        start: &Position,
    ) -> impl Iterator<Item = ReplayedOperand> {
        let is_variation = operation.expects == Some(Operands::Variation);
        let mut position = start.clone();
        let mut is_reached = true;
        let operands = self.operations.operands(operation).iter();
        operands.map(move |&Operand { span, kind }| {
            let before = position.clone();
            let reading = match kind {
                _ if !is_reached => OperandReading::NotReached,
                OperandKind::Move(written) => match resolve(&before, written, self.language()) {
                    Ok(resolved) => OperandReading::Legal(written, resolved),
                    Err(fault) => OperandReading::Unplayable(written, fault),
                },
                _ => OperandReading::NotAMove,
            };
            if is_variation {
                match &reading {
                    OperandReading::Legal(_, resolved) => position = before.after(resolved.played),
                    _ => is_reached = false,
                }
            }
            ReplayedOperand {
                span,
                before,
                reading,
            }
        })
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

/// Whether the text after a FEN goes on as `_moves_e2e4` or `&moves=e4` does.
fn has_moves_as_in_url(text: &[u8]) -> bool {
    let rest = match text {
        [b'_' | b'+' | b'&' | b'?', rest @ ..] | [b'%', b'2', b'0', rest @ ..] => rest,
        _ => return false,
    };
    rest.starts_with(b"moves")
}
