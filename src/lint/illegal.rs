//! Why a move cannot be played, in the words of a chess player.

mod variants;

pub(crate) use variants::{game_over, objection, why_no_check};

use crate::{
    board::{
        Bitboard, CastlingFault, Color, EnPassantMode, Move, MoveKind, Position, Rank, Role, Side,
        Square, attacks, en_passant_victim,
    },
    replay::{MoveFault, origin_hint},
    syntax::{
        Language, Letter,
        san::{Form, WrittenMove},
    },
    write::san::MoveStyle,
};

/// "the black rook on h5".
pub(crate) fn piece_on(position: &Position, square: Square) -> String {
    position.piece_at(square).map_or_else(
        || square.to_string(),
        |piece| format!("the {piece} on {square}"),
    )
}

/// "a", "a and b", "a, b and c".
pub(crate) fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub(crate) fn pieces_on(position: &Position, squares: Bitboard) -> String {
    list(squares.map(|square| piece_on(position, square)), "and")
}

/// `history` gives the moves that led to the position, as far as they are known.
pub(crate) fn reason(
    position: &Position,
    written: WrittenMove,
    fault: MoveFault,
    language: &'static Language,
    history: impl FnOnce() -> Vec<Move>,
) -> String {
    let san = |played: Move| {
        format!(
            "`{}`",
            MoveStyle {
                language,
                ..MoveStyle::SAN
            }
            .text(position, played)
        )
    };
    let us = position.turn();
    let promotions = position.variant().promotions();
    if let Some(game_end) = position.game_end()
        && (position.is_variant()
            || matches!(fault, MoveFault::Illegal(_) | MoveFault::Castling(..)))
        && !matches!(fault, MoveFault::UnknownLetter(_))
    {
        return format!(
            "the game is already over: {}",
            game_over(position, game_end)
        );
    }
    match fault {
        MoveFault::UnknownLetter(letter) => unknown_letter(letter, language),
        MoveFault::Ambiguous(_, origins) if written.form == Form::FileCapture => {
            format!(
                "{} can each capture on that file",
                pieces_on(position, origins)
            )
        }
        MoveFault::Ambiguous(role, origins) => {
            let promotion = language
                .role(written.promotion)
                .filter(|role| promotions.contains(role));
            let moves = origins.map(|from| {
                san(Move {
                    promotion,
                    ..position.step(role, from, written.to)
                })
            });
            format!("it could be {}", list(moves, "or"))
        }
        MoveFault::NoPromotionPiece(step) => {
            format!(
                "a pawn that reaches {} must promote, and no piece is named",
                step.to
            )
        }
        MoveFault::BadPromotion(step, _) if step.role != Role::Pawn => {
            format!("only a pawn promotes, not a {}", step.role)
        }
        MoveFault::BadPromotion(step, _) if !Bitboard::BACK_RANKS.has(step.to) => {
            format!(
                "a pawn promotes only on the last rank, and {} is not on it",
                step.to
            )
        }
        MoveFault::BadPromotion(_, role) => {
            let roles = list(promotions.iter().map(Role::to_string), "or");
            format!("a pawn promotes to a {roles}, never to a {role}")
        }
        MoveFault::NullMoveInCheck => format!(
            "{us} cannot pass while in check from {}",
            checkers(position)
        ),
        MoveFault::Drop(role, bar) => variants::drop(position, role, written.to, bar),
        MoveFault::Castling(..) if !position.variant().has_castling() => {
            format!("{} has no castling", position.variant().title())
        }
        MoveFault::Castling(side, bar) => castling(position, side, bar, history),
        MoveFault::Illegal(_) if written.form == Form::FileCapture => format!(
            "{us} has no pawn on that file that can capture on the {}-file",
            written.to.file()
        ),
        MoveFault::Illegal(role) => illegal_step(position, written, role, history),
    }
}

fn checkers(position: &Position) -> String {
    pieces_on(position, position.checkers())
}

fn unknown_letter(letter: Letter, language: &Language) -> String {
    let elsewhere = Language::ALL
        .iter()
        .find_map(|other| Some((other.role(letter)?, other.name)));
    let text = letter.text();
    let name = language.name;
    match elsewhere {
        Some((role, other)) => {
            format!("`{text}` is the {role} in {other}, but these moves are read as {name}")
        }
        None => format!("`{text}` is not a piece letter in any known language"),
    }
}

fn castling(
    position: &Position,
    side: Side,
    bar: CastlingFault,
    history: impl FnOnce() -> Vec<Move>,
) -> String {
    let us = position.turn();
    match bar {
        CastlingFault::Occupied(square) => format!("{} is in the way", piece_on(position, square)),
        CastlingFault::Attacked { square, by } if square == position.our_king() => {
            format!(
                "the king cannot castle out of check from {}",
                piece_on(position, by)
            )
        }
        CastlingFault::Attacked { square, by } => {
            format!(
                "the king would cross or land on {square}, which is attacked by {}",
                piece_on(position, by)
            )
        }
        CastlingFault::NoRight if position.placement().pieces(us, Role::King).is_empty() => {
            format!("{us} has no king")
        }
        CastlingFault::NoRight => {
            let history = history();
            let ours = || {
                history
                    .iter()
                    .rev()
                    .skip(1)
                    .step_by(2)
                    .filter(|played| played.kind != MoveKind::Null)
            };
            let cause = match ours().rfind(|played| played.role == Role::King) {
                Some(played) if played.is_castling() => "it has castled already",
                Some(_) => "its king has moved",
                None if history.is_empty() => "the castling field does not give it",
                None => {
                    "that rook has moved or been taken, or the starting position gave no such right"
                }
            };
            format!("{us} has no right to castle {}: {cause}", side.name())
        }
    }
}

fn illegal_step(
    position: &Position,
    written: WrittenMove,
    role: Role,
    history: impl FnOnce() -> Vec<Move>,
) -> String {
    let us = position.turn();
    let to = written.to;
    let board = position.placement();
    let hint = origin_hint(written, role);
    if let Some(from) = (position.variant_pseudo_origins(role, to) & hint).first() {
        return objection(position, position.step(role, from, to));
    } else if let Some(from) = written
        .origin()
        .filter(|&from| !board.pieces(us, role).has(from))
    {
        return format!(
            "{us} has no {} on {from}",
            if written.letter == Letter::NONE {
                "piece"
            } else {
                role.name()
            }
        );
    } else if board.color(us).has(to) {
        return format!(
            "{us}'s own {} stands on {to}",
            board.at(to).map_or("piece", |piece| piece.role().name())
        );
    } else if role == Role::Pawn {
        return if (hint & Bitboard::file(to.file())).is_any() {
            pawn_push(position, to)
        } else {
            pawn_capture(position, to, hint, history)
        };
    }
    let named = board.pieces(us, role) & hint;
    if let Some(from) = (position.candidates(role, to) & hint).first() {
        let blockers = attacks::between(from, to) & board.occupied();
        let nearest = if from < to {
            blockers.first()
        } else {
            blockers.highest()
        };
        return format!(
            "the {role} on {from} is blocked by {}",
            piece_on(position, nearest.unwrap_or(to))
        );
    }
    match (named.len(), written.from_file, written.from_rank) {
        (0, Some(file), _) => format!("{us} has no {role} on the {file}-file"),
        (0, _, Some(rank)) => format!("{us} has no {role} on rank {rank}"),
        (0, ..) => format!("{us} has no {role}"),
        (count, ..) => {
            let squares = list(named.map(|square| square.to_string()), "and");
            format!(
                "{us}'s {role}{} on {squares} cannot reach {to}",
                if count == 1 { "" } else { "s" }
            )
        }
    }
}

/// Why a move that the piece could otherwise make leaves its king in check.
fn endangers_king(position: &Position, step: Move) -> String {
    let threats = position.threats_after(step);
    let attackers = pieces_on(position, threats);
    let is_old_check = (threats & position.checkers()).is_any();
    if step.role == Role::King {
        format!("on {} the king would be in check from {attackers}", step.to)
    } else if is_old_check {
        format!("the king is in check from {attackers}, and this move does not answer it")
    } else if step.is_en_passant() {
        format!(
            "capturing en passant would expose the king on {} to {attackers}",
            position.our_king()
        )
    } else {
        format!(
            "the {} on {} is pinned to its king by {attackers}",
            step.role, step.from
        )
    }
}

fn pawn_push(position: &Position, to: Square) -> String {
    let us = position.turn();
    let board = position.placement();
    let distance = |from: &Square| to.rank().of(us) as i8 - from.rank().of(us) as i8;
    let on_file = board.pieces(us, Role::Pawn) & Bitboard::file(to.file());
    let Some(from) = on_file
        .filter(|from| distance(from) > 0)
        .min_by_key(distance)
    else {
        return match on_file.first() {
            Some(from) => format!("the pawn on {from} cannot move backwards"),
            None => format!("{us} has no pawn on the {}-file", to.file()),
        };
    };
    let next = from.ahead(us, 1);
    match distance(&from) {
        2 if from.rank().of(us) > Rank::Second => {
            format!("the pawn on {from} has already moved, so it advances one square at a time")
        }
        2 if board.at(next).is_some() => {
            format!(
                "the double push from {from} is blocked by {}",
                piece_on(position, next)
            )
        }
        1 | 2 => format!(
            "the pawn on {from} is blocked by {}, and a pawn does not capture straight ahead",
            piece_on(position, to)
        ),
        squares => format!("the pawn on {from} cannot advance {squares} squares"),
    }
}

fn pawn_capture(
    position: &Position,
    to: Square,
    hint: Bitboard,
    history: impl FnOnce() -> Vec<Move>,
) -> String {
    let us = position.turn();
    let board = position.placement();
    let named = board.pieces(us, Role::Pawn) & hint;
    let in_place = named & attacks::reaching(us, Role::Pawn, to);
    let victim = en_passant_victim(to, us);
    let looks_en_passant = board.at(to).is_none()
        && to.rank() == Rank::Sixth.of(us)
        && board.pieces(!us, Role::Pawn).has(victim);
    if let Some(passed) = position
        .en_passant_square(EnPassantMode::Always)
        .filter(|&passed| en_passant_victim(passed, us) == to)
        && let Some(from) = (position.en_passant_capturers() & hint).first()
    {
        format!(
            "a capture en passant lands on {passed}, the square that was crossed, and is written \
             `{}x{passed}`",
            from.file()
        )
    } else if looks_en_passant && in_place.is_any() {
        no_longer_en_passant(victim, us, &history())
    } else if let Some(from) = (named & Bitboard::rank(victim.rank()))
        .first()
        .filter(|_| looks_en_passant)
    {
        format!(
            "the pawn on {from} is not adjacent to the pawn on {victim}, so it cannot capture it \
             en passant"
        )
    } else if let Some(from) = in_place.first() {
        format!("the pawn on {from} moves diagonally only to capture, and {to} is empty")
    } else if named.is_empty() {
        format!("{us} has no pawn on that file")
    } else {
        format!(
            "{} cannot capture on {to}: a pawn captures one square diagonally forward",
            pieces_on(position, named)
        )
    }
}

fn no_longer_en_passant(victim: Square, us: Color, history: &[Move]) -> String {
    let mut theirs = history.iter().rev().step_by(2).enumerate();
    match theirs.find(|(_, played)| played.to == victim && played.role == Role::Pawn) {
        Some((ago, played)) if played.from == victim.ahead(us, 2) => {
            let ago = if ago == 1 {
                "a move".to_owned()
            } else {
                format!("{ago} moves")
            };
            format!(
                "the chance to take the pawn on {victim} en passant passed {ago} ago; it lasts \
                 only for the very next move"
            )
        }
        Some((_, played)) => {
            let how = if played.from.file() == victim.file() {
                "a single step"
            } else {
                "a capture"
            };
            format!(
                "the pawn came to {victim} by {how} from {}, and only a double push can be taken \
                 en passant",
                played.from
            )
        }
        None => format!(
            "the pawn on {victim} has not just made a double push, so it cannot be taken en passant"
        ),
    }
}
