//! Well-known reasons why a move cannot be played, which say more than a guess at another move.

use super::suggest::{Context, Hint};
use crate::{
    board::{CastlingPath, Position, Role, Side, Square},
    replay::{MoveFault, replay_silently, resolve},
    syntax::{
        Language,
        pgn::{CommentKind, TokenKind},
        san::{WrittenMove, lone_move},
    },
    write::san::MoveStyle,
};

pub(super) const SECOND_GAME: &str = "a second game seems to start at `1.`; if so, end the game \
    before it with its result, or with `*`";

/// A cause that the move's own text and the position show.
pub(super) fn in_move(
    text: &str,
    written: WrittenMove,
    fault: MoveFault,
    position: &Position,
    language: &Language,
) -> Option<Hint> {
    match fault {
        MoveFault::Illegal(Role::King) => castling_as_king_move(written, position),
        MoveFault::Illegal(_) | MoveFault::UnknownLetter(_) => {
            capital_file(text, position, language)
        }
        _ => None,
    }
}

/// A cause that the game around the move shows.
pub(super) fn in_game(
    written: WrittenMove,
    position: &Position,
    language: &Language,
    context: &Context<'_>,
) -> Option<String> {
    centred_king(written, position, language, context)
        .or_else(|| swallowed_moves(context))
        .or_else(|| missing_start(position, context))
        .or_else(|| fen_is_not_start(language, context))
        .or_else(|| second_game(position, language, context))
}

/// `Bxc6` for `bxc6`, as a word processor corrects it after a dot.
fn capital_file(text: &str, position: &Position, language: &Language) -> Option<Hint> {
    let capital = text
        .chars()
        .next()
        .filter(|first| ('A'..='H').contains(first))?;
    let lowered = format!("{}{}", capital.to_ascii_lowercase(), &text[1..]);
    let played = resolve(position, lone_move(lowered.as_bytes())?, language)
        .ok()?
        .played;
    // `Bb4` is a bishop's move gone wrong, and not the push `bb4`.
    if played.role != Role::Pawn || played.from.file() == played.to.file() {
        return None;
    }
    Some(Hint {
        help: format!(
            "did you mean the pawn's capture `{}`? A capital is a piece, and a file is in lower \
             case",
            MoveStyle::SAN.text(position, played)
        ),
        meant: Some(played),
    })
}

/// `Kg1` or `Kxh1` for `O-O`.
fn castling_as_king_move(written: WrittenMove, position: &Position) -> Option<Hint> {
    let king = position.our_king();
    if written.to.rank() != king.rank() || written.to == king {
        return None;
    }
    let is_target = CastlingPath::new(king, written.to).king_to == written.to
        || position.castling_rooks().has(written.to);
    let castling = position
        .castle(Side::of(king, written.to))
        .ok()
        .filter(|_| is_target)?;
    Some(Hint {
        help: format!(
            "did you mean `{}`? Castling is not written as a move of the king",
            MoveStyle::SAN.text(position, castling)
        ),
        meant: Some(castling),
    })
}

/// The moves can be played from the initial position, so the FEN tag is not where they start.
fn fen_is_not_start(language: &Language, context: &Context<'_>) -> Option<String> {
    if !context.has_fen || context.resume != context.tokens.len() {
        return None;
    }
    let main_line = replay_silently(
        context.tokens,
        &Position::initial(context.start.variant()),
        language,
    )?;
    if main_line.end.placement() == context.start.placement() {
        Some(
            "the FEN tag holds the final position, but it is read as the start; delete it, and \
                the SetUp tag"
                .to_owned(),
        )
    } else if main_line.plies >= 4 {
        Some(
            "the moves can be played from the initial position, so the FEN tag may not be this \
                game's start"
                .to_owned(),
        )
    } else {
        None
    }
}

/// The numbers went back to 1, and the moves from there are a game.
fn second_game(position: &Position, language: &Language, context: &Context<'_>) -> Option<String> {
    let tokens = context.tokens;
    let is_first_number = |index: &usize| {
        let token = tokens[*index];
        token.kind == TokenKind::Number(1) && token.span.range().len() <= "1.".len()
    };
    let restart = (0..context.index).rfind(is_first_number)?;
    let follows_a_move = tokens[..restart]
        .iter()
        .any(|token| token.written_move().is_some());
    let is_second_game = follows_a_move
        && position.fullmove_number() > 1
        && context.resume == tokens.len()
        && replay_silently(
            &tokens[restart..=context.index],
            &Position::initial(position.variant()),
            language,
        )
        .is_some();
    is_second_game.then(|| SECOND_GAME.to_owned())
}

fn centred_king(
    written: WrittenMove,
    position: &Position,
    language: &Language,
    context: &Context<'_>,
) -> Option<String> {
    let is_central = |square: Square| matches!(&square.name(), b"d4" | b"d5" | b"e4" | b"e5");
    let is_king_move = language.role(written.letter) == Some(Role::King);
    let is_at_end = context.resume == context.tokens.len() && context.moves_after() <= 1;
    // Variants are played on a screen.
    let is_late = position.fullmove_number() > 10;
    if position.is_variant() || !(is_king_move && is_central(written.to) && is_at_end && is_late) {
        return None;
    }
    let help = "an electronic board records the kings being put in the centre, which signals the \
        result, as moves; if the game was over, delete this one";
    Some(help.to_owned())
}

fn swallowed_moves(context: &Context<'_>) -> Option<String> {
    let mut since_last_move = context.tokens[..context.index]
        .iter()
        .rev()
        .take_while(|token| token.written_move().is_none());
    since_last_move
        .any(|token| token.kind == TokenKind::Comment(CommentKind::NestedBraces))
        .then(|| {
            "the comment before it holds a second opening brace, and has probably swallowed moves"
                .to_owned()
        })
}

fn missing_start(position: &Position, context: &Context<'_>) -> Option<String> {
    let before = &context.tokens[..context.index];
    let is_first_move = before.iter().all(|token| token.written_move().is_none());
    let number = before.iter().rev().find_map(|token| {
        if let TokenKind::Number(number) = token.kind {
            Some(number)
        } else {
            None
        }
    })?;
    (is_first_move && !context.has_fen && number != position.fullmove_number()).then(|| {
        format!(
            "the game starts at move {number} but has no FEN tag, so it is replayed from the \
                initial position"
        )
    })
}
