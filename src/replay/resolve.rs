//! From a written move to the legal move that it names, without listing the legal moves.

use crate::{
    board::{
        Bitboard, CastlingFault, CastlingPath, DropFault, File, Move, Position, Rank, Role, Side,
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
    Castling(Side, CastlingFault),
    Drop(Role, DropFault),
    NoPromotionPiece(Move),
    /// To a king or a pawn, by something other than a pawn, or short of the last rank.
    BadPromotion(Move, Role),
    NullMoveInCheck,
}

/// The piece that moves and its origin, for the nine moves in ten that only one piece can make.
/// `None` for the others.
#[inline(always)]
pub(super) fn resolve_obvious(
    position: &Position,
    written: &WrittenMove,
    language: &Language,
) -> Option<(Role, Square)> {
    let role = language
        .role(written.letter)
        .filter(|_| written.form == Form::Plain)?;
    let captures = written.marks.has_any(Marks::CAPTURE);
    let from = position.obvious_origin(role, written.from_file, captures, written.to)?;
    Some((role, from))
}

/// Marks such as `x` and `+` never choose between moves, so whether they are true is left to the
/// caller.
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
///
/// It has no branches, since the shape of the next move cannot be predicted. A limit that does not
/// apply is widened to the whole board: `set | ALL.only_if(no_limit)`.
///
/// ```text
/// Nd2    any square       d5     the d-file
/// Nbd2   the b-file       exd5   the e-file
/// N1d2   the first rank   xd5    any file but d
/// ```
#[inline(always)]
pub(crate) fn origin_hint(written: WrittenMove, role: Role) -> Bitboard {
    let file = Bitboard::file(written.from_file.unwrap_or(written.to.file()));
    let rank = Bitboard::rank(written.from_rank.unwrap_or(written.to.rank()));
    let has_file = written.from_file.is_some();
    let has_rank = written.from_rank.is_some();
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

/// What a move means if it is no pawn's, or no king's step: `g1f3`, `e1g1` for castling, `bc4` for
/// a bishop.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        board::testing::{position, squares},
        syntax::san::lone_move,
    };

    fn written(text: &str) -> WrittenMove {
        lone_move(text.as_bytes()).unwrap()
    }

    fn uci(fen: &str, text: &str) -> Result<String, MoveFault> {
        let position = position(fen);
        let resolved = resolve(&position, written(text), Language::ENGLISH)?;
        Ok(position.uci(resolved.played).unwrap())
    }

    #[test]
    fn the_text_limits_the_origin() {
        for (text, role, squares) in [
            ("Nd2", Role::Knight, Bitboard::ALL),
            ("Nbd2", Role::Knight, Bitboard::file(File::B)),
            ("N1d2", Role::Knight, Bitboard::rank(Rank::First)),
            ("d5", Role::Pawn, Bitboard::file(File::D)),
            ("exd5", Role::Pawn, Bitboard::file(File::E)),
            ("xd5", Role::Pawn, !Bitboard::file(File::D)),
            ("d4d5", Role::Pawn, squares("d4")),
        ] {
            assert_eq!(origin_hint(written(text), role), squares, "{text}");
        }
    }

    #[test]
    fn a_lower_case_b_is_a_bishop_only_if_no_pawn_fits() {
        assert_eq!(
            uci("4k3/8/8/8/2n5/1P6/8/4KB2 w - -", "bc4").unwrap(),
            "b3c4"
        );
        assert_eq!(uci("4k3/8/8/8/2n5/8/8/4KB2 w - -", "bc4").unwrap(), "f1c4");
    }

    #[test]
    fn nothing_is_guessed() {
        let fen = "k7/6P1/8/8/8/5N2/8/1N2K2R w K -";
        assert!(matches!(uci(fen, "Nd2"), Err(MoveFault::Ambiguous(..))));
        assert!(matches!(
            uci(fen, "g8"),
            Err(MoveFault::NoPromotionPiece(_))
        ));
        assert!(matches!(uci(fen, "Kg1"), Err(MoveFault::Illegal(_))));
    }

    #[test]
    fn the_short_way_agrees_with_the_general_one() {
        let position = position("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -");
        let mut obvious = 0;
        for prefix in ["", "dx", "gx", "N", "Nx", "B", "Bx", "R", "Q", "Qx", "K"] {
            for to in Square::all() {
                let plain = WrittenMove {
                    form: Form::Plain,
                    ..written(&format!("{prefix}{to}"))
                };
                if let Some((role, from)) = resolve_obvious(&position, &plain, Language::ENGLISH) {
                    let played = resolve(&position, plain, Language::ENGLISH).unwrap().played;
                    assert_eq!((played.role, played.from), (role, from));
                    obvious += 1;
                }
            }
        }
        // All of the position's 48 moves but the two that castle.
        assert_eq!(obvious, 46);
    }
}
