//! From a written move to the legal move that it names, without listing the legal moves.

use crate::{
    board::{
        Bitboard, CastlingBar, CastlingPath, DropBar, File, Move, Position, Rank, Role, Side,
        Square,
    },
    syntax::{
        Language, Letter,
        san::{Form, Marks, WrittenMove},
    },
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resolved {
    pub(crate) played: Move,
    /// Every square from which the same kind of piece could legally go there.
    pub(crate) origins: Bitboard,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum MoveFault {
    UnknownLetter(Letter),
    /// No piece with this role can make the move.
    Illegal(Role),
    Ambiguous(Role, Bitboard),
    Castling(Side, CastlingBar),
    Drop(Role, DropBar),
    NoPromotionPiece(Move),
    /// To a king or a pawn, by something other than a pawn, or short of the last rank.
    BadPromotion(Move, Role),
    NullMoveInCheck,
}

/// The piece that moves and its origin, for the nine moves in ten that leave nothing to weigh. `None` for the others.
#[inline(always)]
pub(super) fn resolve_obvious(
    position: &Position,
    written: &WrittenMove,
    language: &Language,
) -> Option<(Role, Square)> {
    static FILES: [Bitboard; 9] = {
        let mut files = [Bitboard::ALL; 9];
        let mut index = 0;
        while index < 8 {
            files[index] = Bitboard::file(File::ALL[index]);
            index += 1;
        }
        files
    };
    let role = language
        .role(written.letter)
        .filter(|_| written.form == Form::Plain)?;
    let allowed = FILES[written.from_file.map_or(8, |file| file as usize)];
    Some((
        role,
        position.obvious_origin(
            role,
            allowed,
            written.marks.has_any(Marks::CAPTURE),
            written.to,
        )?,
    ))
}

/// Marks such as `x` and `+` never choose between moves, so whether they are true is left to the caller.
pub(crate) fn resolve(
    position: &Position,
    written: WrittenMove,
    language: &Language,
) -> Result<Resolved, MoveFault> {
    let alone = |played: Move| Resolved {
        played,
        origins: Bitboard::of(played.from),
    };
    match written.form {
        Form::Plain | Form::Step => {}
        Form::FileCapture => return file_capture(position, written, language),
        Form::Drop => {
            let role = match language.role(written.letter) {
                Some(role) => role,
                None if written.is_lettered_pawn_drop() => Role::Pawn,
                None => return Err(MoveFault::UnknownLetter(written.letter)),
            };
            return position
                .drop_piece(role, written.to)
                .map(alone)
                .map_err(|bar| MoveFault::Drop(role, bar));
        }
        Form::Castle(side) => {
            return position
                .castle(side)
                .map(alone)
                .map_err(|bar| MoveFault::Castling(side, bar));
        }
        Form::Null => {
            return position
                .null_move()
                .map(alone)
                .ok_or(MoveFault::NullMoveInCheck);
        }
    }
    let role = language
        .role(written.letter)
        .ok_or(MoveFault::UnknownLetter(written.letter))?;
    match step(position, written, role, language) {
        Err(fault @ MoveFault::Illegal(_)) => {
            other_reading(position, written, language).unwrap_or(Err(fault))
        }
        resolved => resolved,
    }
}

/// The squares that the text allows the piece to come from.
#[inline(always)]
pub(crate) fn origin_hint(written: WrittenMove, role: Role) -> Bitboard {
    let file = Bitboard::file(written.from_file.unwrap_or(written.to.file()));
    let rank = Bitboard::rank(written.from_rank.unwrap_or(written.to.rank()));
    let (has_file, has_rank) = (written.from_file.is_some(), written.from_rank.is_some());
    let hinted =
        (file | Bitboard::ALL.only_if(!has_file)) & (rank | Bitboard::ALL.only_if(!has_rank));
    // A bare `d5` is a push and never a capture, and `ed5` or `xd5` is never a push.
    let is_capture = has_file | written.marks.has_any(Marks::CAPTURE);
    let pawn_files = Bitboard::file(written.to.file()) ^ Bitboard::ALL.only_if(is_capture);
    hinted & (pawn_files | Bitboard::ALL.only_if((role != Role::Pawn) | (has_file & has_rank)))
}

#[inline(always)]
fn step(
    position: &Position,
    written: WrittenMove,
    role: Role,
    language: &Language,
) -> Result<Resolved, MoveFault> {
    let origins = position.origins(role, written.to);
    let matching = origins & origin_hint(written, role);
    let from = matching.first().ok_or(MoveFault::Illegal(role))?;
    if matching.is_several() {
        return Err(MoveFault::Ambiguous(role, matching));
    }
    let mut played = position.step(role, from, written.to);
    let must_promote = (role == Role::Pawn) & Bitboard::BACK_RANKS.has(written.to);
    if must_promote | (written.promotion != Letter::NONE) {
        played.promotion = Some(promotion(
            position,
            played,
            must_promote,
            written.promotion,
            language,
        )?);
    }
    Ok(Resolved { played, origins })
}

#[cold]
fn promotion(
    position: &Position,
    step: Move,
    must_promote: bool,
    letter: Letter,
    language: &Language,
) -> Result<Role, MoveFault> {
    match language.role(letter) {
        _ if letter == Letter::NONE => Err(MoveFault::NoPromotionPiece(step)),
        None => Err(MoveFault::UnknownLetter(letter)),
        Some(role) if must_promote && position.variant().promotions().contains(&role) => Ok(role),
        Some(role) => Err(MoveFault::BadPromotion(step, role)),
    }
}

/// What a move means if it is no pawn's, or no king's step: `g1f3`, `e1g1` for castling, `bc4` for a bishop.
#[cold]
fn other_reading(
    position: &Position,
    written: WrittenMove,
    language: &Language,
) -> Option<Result<Resolved, MoveFault>> {
    let Some(from) = written.origin() else {
        return reading_without_file(position, written, language);
    };
    let role = position
        .piece_at(from)
        .filter(|piece| piece.color() == position.turn())?
        .role();
    if written.letter != Letter::NONE && language.role(written.letter) != Some(role) {
        return None;
    }
    let reading = step(position, written, role, language);
    if role == Role::King
        && reading.is_err()
        && written.promotion == Letter::NONE
        && means_castling(position, from, written.to)
    {
        let form = Form::Castle(Side::of(from, written.to));
        return Some(resolve(position, WrittenMove { form, ..written }, language));
    }
    Some(reading)
}

/// `bc4` as a bishop's move, or `cc4` as a pawn's push.
fn reading_without_file(
    position: &Position,
    written: WrittenMove,
    language: &Language,
) -> Option<Result<Resolved, MoveFault>> {
    let file = written
        .from_file
        .filter(|_| written.letter == Letter::NONE)?;
    let without_file = WrittenMove {
        from_file: None,
        ..written
    };
    let read_as = |role: Role| match step(position, without_file, role, language) {
        Err(MoveFault::Illegal(_)) => None,
        reading => Some(reading),
    };
    let pawns = position.candidates(Role::Pawn, written.to) & origin_hint(written, Role::Pawn);
    if file == File::B
        && language.is_english()
        && pawns.is_empty()
        && let Some(reading) = read_as(Role::Bishop)
    {
        return Some(reading);
    }
    if file == written.to.file() && !written.marks.has_any(Marks::CAPTURE) {
        return read_as(Role::Pawn);
    }
    None
}

/// The one capture from a file to the next, for `ed`.
#[cold]
fn file_capture(
    position: &Position,
    written: WrittenMove,
    language: &Language,
) -> Result<Resolved, MoveFault> {
    let mut origins = Bitboard::EMPTY;
    let mut capture = written;
    for to in Bitboard::file(written.to.file()) {
        let pawns = position.origins(Role::Pawn, to) & origin_hint(written, Role::Pawn);
        if pawns.is_any() {
            origins |= pawns;
            capture.to = to;
        }
    }
    if origins.is_several() {
        return Err(MoveFault::Ambiguous(Role::Pawn, origins));
    }
    step(position, capture, Role::Pawn, language)
}

/// UCI gives castling as the king's two steps, or in Chess960 as the king taking its own rook.
fn means_castling(position: &Position, king: Square, to: Square) -> bool {
    let is_home_rank = king.rank() == to.rank() && king.rank() == Rank::First.of(position.turn());
    let is_long_step =
        king.index().abs_diff(to.index()) > 1 && CastlingPath::new(king, to).king_to == to;
    is_home_rank && (is_long_step || position.castling_rooks().has(to))
}
