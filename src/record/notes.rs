//! What the annotations of a move say: its clock, its evaluation, its NAGs and its comments.

use std::cell::OnceCell;

use super::Game;
use crate::{
    board::Color,
    replay::Ply,
    syntax::{
        command::{self, Evaluation, Profile, commands},
        engine_comment::EngineComment,
        pgn::{CommentKind, Token, TokenKind},
    },
};

/// What the comments of one move say. Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notes {
    pub(crate) clock: Option<i64>,
    pub(crate) time_spent: Option<i64>,
    pub(crate) evaluation: Option<Evaluation>,
    pub(crate) depth: Option<u32>,
}

/// What has to be known of a whole game to read the notes of a move. Each part is worked out when
/// it is first needed.
#[derive(Default)]
pub(crate) struct NotesCache {
    has_comments: OnceCell<bool>,
    /// Whether some score starts with `+`, which tells from whose side the scores are given.
    has_plus: OnceCell<bool>,
    /// What `[%evp]` says of the moves, by the indices of their tokens.
    profile: OnceCell<Vec<(usize, Evaluation)>>,
}

impl NotesCache {
    /// Without a comment, no move has notes.
    pub(crate) fn has_comments(&self, game: &Game<'_>) -> bool {
        let tokens = &game.syntax.tokens;
        *self
            .has_comments
            .get_or_init(|| tokens.iter().any(|token| token.is_comment()))
    }
}

impl Notes {
    /// Reads the notes of the move at token `index`. The first value of each kind counts, and the
    /// move's own evaluation comes before that of `[%evp]`.
    #[inline(always)]
    pub(crate) fn of(game: &Game<'_>, index: usize, mover: Color, cache: &NotesCache) -> Notes {
        let mut notes = Notes::default();
        let after = &game.syntax.tokens[index + 1..];
        // In a dump, nearly every move has one comment, and then comes the next move.
        if let [first, rest @ ..] = after
            && matches!(first.kind, TokenKind::Comment(CommentKind::Lichess))
            && starts_with_move(rest)
            && let Some(comment) = first.comment(game.text)
        {
            notes.read_lichess(comment);
        } else if !starts_with_move(after) {
            notes = Notes::of_any_comments(game, index, mover, &cache.has_plus);
        }
        if notes.evaluation.is_none() {
            let profile = cache.profile.get_or_init(|| profile_by_token(game));
            if let Ok(found) = profile.binary_search_by_key(&index, |(token, _)| *token) {
                notes.evaluation = Some(profile[found].1);
            }
        }
        notes
    }

    #[inline(never)]
    fn of_any_comments(
        game: &Game<'_>,
        index: usize,
        mover: Color,
        has_plus: &OnceCell<bool>,
    ) -> Notes {
        let mut notes = Notes::default();
        for token in following(game, index) {
            let Some(comment) = comment(token, game) else {
                continue;
            };
            if token.kind == TokenKind::Comment(CommentKind::Lichess) {
                notes.read_lichess(comment);
            } else {
                notes.read_commands(comment);
                notes.read_engine_comment(comment, mover, || {
                    *has_plus.get_or_init(|| starts_with_plus(game))
                });
            }
        }
        notes
    }

    /// Reads the notes of a move of an owned game from its comments.
    pub(crate) fn of_comments<'a>(
        comments: impl Iterator<Item = &'a str>,
        mover: Color,
        has_plus: impl Fn() -> bool,
    ) -> Notes {
        let mut notes = Notes::default();
        for comment in comments {
            notes.read_commands(comment.as_bytes());
            notes.read_engine_comment(comment.as_bytes(), mover, &has_plus);
        }
        notes
    }

    /// Most comments in Lichess's games end in a clock of one shape, whose digits the parser has
    /// checked.
    #[inline(always)]
    fn read_lichess(&mut self, comment: &[u8]) {
        let Some((before, time)) = comment
            .strip_suffix(b"] ")
            .and_then(<[u8]>::split_last_chunk::<7>)
        else {
            return self.read_commands(comment);
        };
        let (Some(before), [hours, b':', m1, m2, b':', s1, s2]) =
            (before.strip_suffix(b" [%clk "), *time)
        else {
            return self.read_commands(comment);
        };
        let digit = |byte: u8| i64::from(byte & 15);
        let minutes = digit(hours) * 60 + digit(m1) * 10 + digit(m2);
        self.clock
            .get_or_insert((minutes * 60 + digit(s1) * 10 + digit(s2)) * 1000);
        if before.is_empty() {
            return;
        }
        match lichess_centipawns(before) {
            Some(count) if self.evaluation.is_none() => {
                self.evaluation = Some(Evaluation::Centipawns(count));
                self.depth = None;
            }
            _ => self.read_commands(before),
        }
    }

    fn read_commands(&mut self, comment: &[u8]) {
        let time = |operands| Some(command::clock(operands)?.0 as i64);
        for command in commands(comment) {
            let Some(operands) = command.operands else {
                continue;
            };
            match command.name {
                b"clk" if self.clock.is_none() => self.clock = time(operands),
                b"emt" if self.time_spent.is_none() => self.time_spent = time(operands),
                b"eval" if self.evaluation.is_none() => {
                    if let Some((evaluation, depth)) = command::eval_with_depth(operands) {
                        self.evaluation = Some(evaluation);
                        self.depth = depth;
                    }
                }
                _ => {}
            }
        }
    }

    fn read_engine_comment(&mut self, comment: &[u8], mover: Color, has_plus: impl Fn() -> bool) {
        let engine = EngineComment::read(comment);
        self.clock = self.clock.or(engine.clock);
        self.time_spent = self.time_spent.or(engine.time_spent);
        if self.evaluation.is_none() {
            self.evaluation = engine.evaluation(mover, has_plus);
            self.depth = self.depth.or(engine.depth);
        }
    }
}

fn profile_by_token(game: &Game<'_>) -> Vec<(usize, Evaluation)> {
    let before_moves = up_to_next_move(game.syntax.tokens.iter(), TokenKind::Open);
    let mut comments = before_moves.filter_map(|token| comment(token, game));
    let Some(profile) = comments.find_map(Profile::of) else {
        return Vec::new();
    };
    let moves = (1..).zip(main_line_moves(game, 0));
    moves
        .filter_map(|(ply, index)| Some((index, profile.after_ply(ply)?)))
        .collect()
}

/// The indices of the main line's moves among the tokens, from `first` on, which is in no variation.
pub(crate) fn main_line_moves<'a>(
    game: &Game<'a>,
    first: usize,
) -> impl Iterator<Item = usize> + use<'a> {
    let mut depth = 0;
    let tokens = (first..).zip(&game.syntax.tokens[first..]);
    tokens.filter_map(move |(index, token)| {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth -= 1,
            TokenKind::Move(_) if depth == 0 => return Some(index),
            _ => {}
        }
        None
    })
}

/// Whether the first token is a move, or the number of one.
#[inline]
fn starts_with_move(tokens: &[Token]) -> bool {
    let kind = |index: usize| tokens.get(index).map(|token| token.kind);
    let after_number = usize::from(matches!(kind(0), Some(TokenKind::Number(_))));
    matches!(kind(after_number), Some(TokenKind::Move(_)))
}

/// Whether a comment of the kind `Lichess` has an evaluation, and whether it has a clock.
#[inline]
pub(crate) fn lichess_commands(comment: &[u8]) -> (bool, bool) {
    let end = comment.last_chunk::<{ " [%clk 0:01:00] ".len() }>();
    let has_clock = end.is_some_and(|end| end.starts_with(b" [%clk"));
    (comment.starts_with(b" [%eval"), has_clock)
}

/// Reads ` [%eval -0.3]` and ` [%eval 1.25]`, whose digits the parser has checked. Mates and scores
/// of ten pawns or more are left to the general parser.
#[inline]
fn lichess_centipawns(command: &[u8]) -> Option<i64> {
    let number = command.strip_prefix(b" [%eval ")?;
    let is_negative = number.first() == Some(&b'-');
    let (units, tenths, hundredths) = match number[usize::from(is_negative)..] {
        [units, b'.', tenths, hundredths, b']'] => (units, tenths, hundredths),
        [units, b'.', tenths, b']'] => (units, tenths, b'0'),
        _ => return None,
    };
    let digit = |byte: u8| i64::from(byte & 15);
    let size = digit(units) * 100 + digit(tenths) * 10 + digit(hundredths);
    Some(if is_negative { -size } else { size })
}

/// The text of a token that is a comment on a move. A `%` line is not such a comment.
#[inline]
pub(crate) fn comment<'a>(token: &Token, game: &Game<'a>) -> Option<&'a [u8]> {
    if token.kind == TokenKind::Comment(CommentKind::Escape) {
        return None;
    }
    token.comment(game.text)
}

/// The tokens after the move at `index` that belong to it: those in its own line, up to the next
/// move.
#[inline]
fn following<'a>(game: &Game<'a>, index: usize) -> impl Iterator<Item = &'a Token> + use<'a> {
    up_to_next_move(game.syntax.tokens[index + 1..].iter(), TokenKind::Open)
}

/// The NAGs of a ply. The first move of a line also has those that stand before it, as in `($142
/// 38... b5)`.
pub(crate) fn nags(game: &Game<'_>, ply: &Ply) -> Vec<u16> {
    let value = |token: &Token| match token.kind {
        TokenKind::Nag(value, _) => Some(value),
        _ => None,
    };
    let mut nags = Vec::new();
    if ply.number == 1 {
        let before = game.syntax.tokens[..ply.index].iter().rev();
        nags.extend(up_to_next_move(before, TokenKind::Close).filter_map(value));
        nags.reverse();
    }
    nags.extend(following(game, ply.index).filter_map(value));
    nags
}

/// Stops at a move or at the end of the line, and skips variations, which start at the parenthesis
/// `entering`.
#[inline]
fn up_to_next_move<'a>(
    mut tokens: impl Iterator<Item = &'a Token>,
    entering: TokenKind,
) -> impl Iterator<Item = &'a Token> {
    std::iter::from_fn(move || {
        let mut depth = 0;
        for token in tokens.by_ref() {
            match token.kind {
                TokenKind::Open | TokenKind::Close if token.kind == entering => depth += 1,
                TokenKind::Open | TokenKind::Close if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                TokenKind::Open | TokenKind::Close | TokenKind::Move(_) => break,
                _ => return Some(token),
            }
        }
        None
    })
}

/// Whether some comment starts with a plus, as the scores of some engine comments do.
fn starts_with_plus(game: &Game<'_>) -> bool {
    let tokens = game.syntax.tokens.iter();
    let mut comments = tokens.filter_map(|token| token.comment(game.text));
    comments.any(is_signed_score)
}

/// Whether a comment starts with a score such as `+0.3`.
pub(crate) fn is_signed_score(comment: &[u8]) -> bool {
    matches!(comment.trim_ascii(), [b'+', b'0'..=b'9', ..])
}

/// The comments that belong to a move, without their delimiters.
pub(crate) fn comments<'a>(game: &Game<'a>, ply: &Ply) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let game = *game;
    following(&game, ply.index).filter_map(move |token| comment(token, &game))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_short_way_reads_lichess_comments_as_the_general_one_does() {
        for score in [
            "0.0", "-0.0", "0.3", "-0.07", "9.99", "-1.25", "12.5", "-10.01", "#3", "#-12",
        ] {
            let comment = format!(" [%eval {score}] [%clk 1:02:03] ");
            let (mut short, mut general) = (super::Notes::default(), super::Notes::default());
            short.read_lichess(comment.as_bytes());
            general.read_commands(comment.as_bytes());
            assert!(short.evaluation.is_some());
            assert_eq!(format!("{short:?}"), format!("{general:?}"));
        }
    }
}
