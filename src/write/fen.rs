//! FEN.

use crate::{
    board::{Color, EnPassantMode, Position, Side},
    syntax::fen::{Fen, PIECE_LETTERS},
};

/// How castling rights are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CastlingStyle {
    /// `KQkq`, with a file letter only for a rook that is not the outermost. In standard chess this is plain FEN.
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

/// What the user has asked to change in a position that is rewritten. All else stays as it was written.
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
            style.self_evident(position)
        }
    }
}

impl FenStyle {
    /// The style, with file letters if `KQkq` would be read back as stale rights.
    pub(crate) fn self_evident(self, position: &Position) -> FenStyle {
        if !position.is_chess960() || position.castling_is_self_evident() {
            self
        } else {
            FenStyle {
                castling: CastlingStyle::Shredder,
                ..self
            }
        }
    }
}

/// A FEN has under 128 bytes. The room to spare lets any byte be an offset within a rank, so that no index needs checking.
struct Line {
    bytes: [u8; 64 + 256],
    length: usize,
}

impl Line {
    #[inline(always)]
    fn push(&mut self, byte: u8) {
        self.push_if(true, byte);
    }

    #[inline(always)]
    fn push_if(&mut self, keep: bool, byte: u8) {
        self.bytes[self.length & 127] = byte;
        self.length += usize::from(keep);
    }

    #[inline(always)]
    fn counter(&mut self, count: u32) {
        self.push(b' ');
        if count < 100 {
            self.push_if(count >= 10, b'0' + (count / 10) as u8);
            self.push(b'0' + (count % 10) as u8);
        } else {
            itoa::Buffer::new()
                .format(count)
                .bytes()
                .for_each(|digit| self.push(digit));
        }
    }
}

/// How a rank with some occupancy is written: its digits in place, and where the letter of each file goes.
#[derive(Clone, Copy)]
struct RankLayout {
    digits: [u8; 8],
    /// An empty square's letter goes just past the end, where the slash then covers it.
    offsets: [u8; 8],
    length: u8,
}

static LAYOUTS: [RankLayout; 256] = {
    let mut layouts = [RankLayout {
        digits: [0; 8],
        offsets: [0; 8],
        length: 0,
    }; 256];
    let mut occupancy = 0;
    while occupancy < 256 {
        let layout = &mut layouts[occupancy];
        let mut file = 0;
        while file < 8 {
            let continues_gap = file > 0 && occupancy >> (file - 1) & 3 == 0;
            layout.length += !continues_gap as u8;
            let last = layout.length as usize - 1;
            layout.digits[last] = if continues_gap {
                layout.digits[last] + 1
            } else {
                b'1'
            };
            layout.offsets[file] = last as u8;
            file += 1;
        }
        while file > 0 {
            file -= 1;
            if occupancy >> file & 1 == 0 {
                layout.offsets[file] = layout.length;
            }
        }
        occupancy += 1;
    }
    layouts
};

/// `PIECE_LETTERS`, for any byte.
static LETTERS: [u8; 256] = {
    let mut letters = [b' '; 256];
    letters
        .split_at_mut(PIECE_LETTERS.len())
        .0
        .copy_from_slice(PIECE_LETTERS);
    letters
};

#[inline(always)]
fn board(line: &mut Line, position: &Position) {
    let placement = position.placement();
    let occupancies = placement.occupied().0.to_le_bytes();
    for (row, occupancy) in placement
        .slots()
        .as_chunks::<8>()
        .0
        .iter()
        .zip(occupancies)
        .rev()
    {
        let layout = &LAYOUTS[usize::from(occupancy)];
        let text = &mut line.bytes[line.length.min(64)..][..256];
        text[..8].copy_from_slice(&layout.digits);
        for file in 0..8 {
            text[usize::from(layout.offsets[file])] = LETTERS[usize::from(row[file])];
        }
        line.length += usize::from(layout.length);
        line.push(b'/');
    }
    line.length -= 1;
}

#[inline(always)]
fn castling(line: &mut Line, position: &Position, style: CastlingStyle) {
    let rooks = position.castling_rooks();
    if !position.is_chess960() && style == CastlingStyle::XFen {
        for (corner, letter) in [(7, b'K'), (0, b'Q'), (63, b'k'), (56, b'q')] {
            line.push_if(rooks.0 >> corner & 1 == 1, letter);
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

#[inline(always)]
fn fields<const BOARD: bool, const COUNTERS: bool>(
    out: &mut Vec<u8>,
    position: &Position,
    style: FenStyle,
) {
    let mut line = Line {
        bytes: [0; _],
        length: 0,
    };
    if BOARD {
        board(&mut line, position);
    }
    [b' ', b"wb"[position.turn() as usize], b' ']
        .into_iter()
        .for_each(|byte| line.push(byte));
    castling(&mut line, position, style.castling);
    line.push(b' ');
    match position.en_passant_square(style.en_passant) {
        Some(square) => square.name().into_iter().for_each(|byte| line.push(byte)),
        None => line.push(b'-'),
    }
    if COUNTERS {
        line.counter(position.halfmove_clock());
        line.counter(position.fullmove_number());
    }
    out.extend_from_slice(&line.bytes[..line.length]);
}

/// All six fields.
pub(crate) fn fen(out: &mut Vec<u8>, position: &Position, style: FenStyle) {
    fields::<true, true>(out, position, style);
}

/// As `fen`, for a position whose board field is at hand.
#[inline]
pub(crate) fn fen_with_board(
    out: &mut Vec<u8>,
    board: &[u8],
    position: &Position,
    style: FenStyle,
) {
    out.extend_from_slice(board);
    fields::<false, true>(out, position, style);
}

/// The four fields that begin an EPD line.
pub(crate) fn four_fields(out: &mut Vec<u8>, position: &Position, style: FenStyle) {
    fields::<true, false>(out, position, style);
}
