//! FEN.

mod board;
mod variants;

pub(crate) use variants::pocket;

use crate::{
    board::{Color, EnPassantMode, File, Position, Rank, Side, Square},
    syntax::fen::Fen,
};

/// How castling rights are written.
///
/// ```
/// use chesskit::{CastlingStyle, EnPassantMode, Position};
///
/// let fen = Position::default().to_fen(EnPassantMode::Legal, CastlingStyle::Shredder);
/// assert!(fen.ends_with(" w HAha - 0 1"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CastlingStyle {
    /// `KQkq`, with a file letter only for a rook that is not the outermost. In standard chess this
    /// is plain FEN.
    #[default]
    XFen,
    /// Always file letters: `HAha`.
    Shredder,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FenStyle {
    pub(crate) en_passant: EnPassantMode,
    pub(crate) castling: CastlingStyle,
}

/// What the user has asked to change in a position that is rewritten. All else stays as it was
/// written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Restyle {
    pub(crate) en_passant: Option<EnPassantMode>,
    pub(crate) castling: Option<CastlingStyle>,
}

impl Restyle {
    /// File letters are kept where they are the only sign that the position is Chess960.
    pub(crate) fn of(
        self,
        written: &Fen,
        position: &Position,
        declared_chess960: bool,
    ) -> FenStyle {
        let claims = written.setup.castling;
        let as_written = if claims.names_files() && !claims.names_sides() {
            CastlingStyle::Shredder
        } else {
            CastlingStyle::XFen
        };
        let style = FenStyle {
            en_passant: self.en_passant.unwrap_or(EnPassantMode::Always),
            castling: self.castling.unwrap_or(as_written),
        };
        if declared_chess960 {
            style
        } else {
            style.unambiguous(position)
        }
    }
}

impl FenStyle {
    /// The style, with file letters if `KQkq` would be read back as stale rights.
    pub(crate) fn unambiguous(self, position: &Position) -> FenStyle {
        if !position.is_chess960() || position.castling_is_unambiguous() {
            self
        } else {
            FenStyle {
                castling: CastlingStyle::Shredder,
                ..self
            }
        }
    }
}

/// More bytes than any FEN has. As a power of two, it bounds an index at the cost of one `and`.
const LONGEST_FEN: usize = 128;

/// The text so far, in room that has been made at the end of the output.
struct Line<'a> {
    bytes: &'a mut [u8; LONGEST_FEN],
    length: usize,
}

impl Line<'_> {
    #[inline(always)]
    fn push(&mut self, byte: u8) {
        self.push_if(true, byte);
    }

    /// Without a branch: a byte that is not kept is written too, and covered by the next.
    #[inline(always)]
    fn push_if(&mut self, keep: bool, byte: u8) {
        self.bytes[self.length % LONGEST_FEN] = byte;
        self.length += usize::from(keep);
    }

    #[inline(always)]
    fn counter(&mut self, count: u32) {
        self.push(b' ');
        if count < 100 {
            self.push_if(count >= 10, b'0' + (count / 10) as u8);
            self.push(b'0' + (count % 10) as u8);
        } else {
            for digit in itoa::Buffer::new().format(count).bytes() {
                self.push(digit);
            }
        }
    }
}

#[inline(always)]
fn castling(line: &mut Line<'_>, position: &Position, style: CastlingStyle) {
    let rooks = position.castling_rooks();
    if !position.is_chess960() && style == CastlingStyle::XFen {
        for (file, rank, letter) in [
            (File::H, Rank::First, b'K'),
            (File::A, Rank::First, b'Q'),
            (File::H, Rank::Eighth, b'k'),
            (File::A, Rank::Eighth, b'q'),
        ] {
            line.push_if(rooks.has(Square::new(file, rank)), letter);
        }
    } else {
        for color in Color::ALL {
            for side in Side::ALL {
                let Some(rook) = position.castling_rook(color, side) else {
                    continue;
                };
                let names_side =
                    style == CastlingStyle::XFen && position.is_outermost_rook(color, side, rook);
                let letter = if names_side {
                    b"kq"[side as usize]
                } else {
                    rook.file().letter()
                };
                line.push(if color == Color::White {
                    letter.to_ascii_uppercase()
                } else {
                    letter
                });
            }
        }
    }
    line.push_if(rooks.is_empty(), b'-');
}

const WITH_BOARD: bool = true;
const NO_BOARD: bool = false;
const WITH_COUNTERS: bool = true;
const NO_COUNTERS: bool = false;

#[inline(always)]
fn fields<const BOARD: bool, const COUNTERS: bool>(
    out: &mut Vec<u8>,
    position: &Position,
    style: FenStyle,
) {
    let start = out.len();
    out.extend_from_slice(&[0; LONGEST_FEN]);
    let bytes = out.last_chunk_mut().expect("the room has just been made");
    let length = if BOARD {
        board::write(bytes, position.placement())
    } else {
        0
    };
    let mut line = Line { bytes, length };
    line.push(b' ');
    line.push(b"wb"[position.turn() as usize]);
    line.push(b' ');
    castling(&mut line, position, style.castling);
    line.push(b' ');
    match position.en_passant_square(style.en_passant) {
        Some(square) => {
            line.push(square.file().letter());
            line.push(square.rank().digit());
        }
        None => line.push(b'-'),
    }
    if COUNTERS {
        line.counter(position.halfmove_clock());
        line.counter(position.fullmove_number());
    }
    let end = start + line.length;
    out.truncate(end);
}

/// All six fields.
pub(crate) fn fen(out: &mut Vec<u8>, position: &Position, style: FenStyle) {
    if position.is_variant() {
        return variants::fen(out, position, style);
    }
    fields::<WITH_BOARD, WITH_COUNTERS>(out, position, style);
}

/// As `fen`, for a position whose board field is at hand.
#[inline]
pub(crate) fn fen_with_board(
    out: &mut Vec<u8>,
    board: &[u8],
    position: &Position,
    style: FenStyle,
) {
    if position.is_variant() {
        return variants::fen(out, position, style);
    }
    out.extend_from_slice(board);
    fields::<NO_BOARD, WITH_COUNTERS>(out, position, style);
}

/// The four fields that begin an EPD line.
pub(crate) fn four_fields(out: &mut Vec<u8>, position: &Position, style: FenStyle) {
    if position.is_variant() {
        return variants::four_fields(out, position, style);
    }
    fields::<WITH_BOARD, NO_COUNTERS>(out, position, style);
}

/// Adds a space after a FEN if `rest` would else become part of its last field, as text may that
/// has touched a closing quote or a link.
pub(crate) fn keep_apart(out: &mut Vec<u8>, rest: &[u8]) {
    if rest.first().is_some_and(|byte| !b" \t,;|".contains(byte)) {
        out.push(b' ');
    }
}

#[cfg(test)]
mod tests {
    use crate::board::testing::position;

    #[test]
    fn the_longest_fen_fits() {
        let ranks = [
            "rbbbkbbr", "pppppppp", "nnnnnnnn", "nnnnnnnn", "NNNNNNNN", "NNNNNNNN", "PPPPPPPP",
            "RBBBKBBR",
        ];
        let text = format!("{} w KQkq - 2147483647 2147483647", ranks.join("/"));
        assert_eq!(position(&text).to_string(), text);
    }
}
