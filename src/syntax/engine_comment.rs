//! What programs that run engine matches write after each move.
//!
//! | Program | Comment |
//! |---|---|
//! | cutechess, fastchess | `+0.31/12 0.45s`, `-M4/20 0.1s, tl=9.5s` |
//! | TCEC | `d=33, mt=130435, tl=697426, wv=0.72`, and earlier `ev=0.72, d=33, mt=00:02:10` |
//! | ChessBase, XBoard | `0.31/12 45`, `+0.31/12 45` |

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
    sequence::{preceded, terminated},
};

use super::{
    command::{self, Evaluation},
    leaf::{self, Parsed, byte, is_line_end, is_space, number, whole},
    time_control::thousandths,
};
use crate::board::Color;

/// Whom a positive score favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Viewpoint {
    White,
    Mover,
    /// `-0.31/12 45` is White's in ChessBase, and the mover's in XBoard. Only XBoard writes a plus.
    Unstated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Score {
    evaluation: Evaluation,
    viewpoint: Viewpoint,
}

/// Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EngineComment {
    score: Option<Score>,
    pub(crate) depth: Option<u32>,
    pub(crate) time_spent: Option<i64>,
    pub(crate) clock: Option<i64>,
}

impl EngineComment {
    /// Of any other comment, nothing is set.
    pub(crate) fn read(comment: &[u8]) -> EngineComment {
        let comment = comment.trim_ascii();
        let mut parts = comment.split(|&byte| byte == b',');
        let first = parts.next().unwrap_or_default();
        let mut found = match score_and_depth(&unwrapped(first)) {
            Some(found) => found,
            None if is_key_list(comment) => {
                let mut found = EngineComment::default();
                found.read_pair(first);
                found
            }
            None => return EngineComment::default(),
        };
        for part in parts {
            found.read_pair(part);
        }
        found
    }

    /// From White's side, for the position after the move. `game_has_plus` says whether any score
    /// of the game has a `+`.
    pub(crate) fn evaluation(
        &self,
        mover: Color,
        game_has_plus: impl FnOnce() -> bool,
    ) -> Option<Evaluation> {
        let score = self.score?;
        let is_movers = match score.viewpoint {
            Viewpoint::White => false,
            Viewpoint::Mover => true,
            Viewpoint::Unstated => game_has_plus(),
        };
        Some(match score.evaluation {
            evaluation if !is_movers || mover == Color::White => evaluation,
            Evaluation::Centipawns(count) => Evaluation::Centipawns(-count),
            Evaluation::MateIn(moves) => Evaluation::MateIn(-moves),
        })
    }

    fn read_pair(&mut self, pair: &[u8]) {
        let Some(at) = memchr::memchr(b'=', pair) else {
            return;
        };
        let text = pair[at + 1..].trim_ascii();
        let whites = || {
            Some(Score {
                evaluation: whole(score, text)?,
                viewpoint: Viewpoint::White,
            })
        };
        match pair[..at].trim_ascii() {
            b"wv" => self.score = whites(),
            b"ev" if self.score.is_none() => self.score = whites(),
            b"d" => self.depth = whole(number, text),
            b"mt" => self.time_spent = duration(text),
            b"tl" => self.clock = duration(text),
            _ => {}
        }
    }
}

/// Whether the comment is TCEC's list. One `d=4` in prose does not make it so.
fn is_key_list(comment: &[u8]) -> bool {
    let has = |key: &[u8]| {
        comment
            .split(|&byte| byte == b',')
            .any(|pair| pair.trim_ascii_start().starts_with(key))
    };
    has(b"wv=") || has(b"ev=") || has(b"mt=")
}

/// ChessBase wraps lines even after the point or the slash of a score.
fn unwrapped(text: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    if !matches!(text, [b'0'..=b'9' | b'+' | b'-' | b'#', ..])
        || !text.iter().copied().any(is_line_end)
    {
        return text.into();
    }
    let mut joined: Vec<u8> = Vec::with_capacity(text.len());
    for &byte in text {
        if !(is_line_end(byte) && matches!(joined.last(), Some(b'.' | b'/' | b'-' | b'#'))) {
            joined.push(byte);
        }
    }
    joined.into()
}

/// `+0.31/12 0.45s`, of which cutechess may write the time alone.
fn score_and_depth(text: &[u8]) -> Option<EngineComment> {
    if let Some(time) = whole(seconds, text) {
        return Some(EngineComment {
            time_spent: Some(time),
            ..EngineComment::default()
        });
    }
    // ChessBase's `#3` does not say from which position it counts, so it gives no score.
    let mate = (opt(byte(b'-')), byte(b'#'), opt(byte(b'-')), number);
    let any_score = alt((score.map(Some), value(None, mate)));
    let (rest, (evaluation, (), depth)) = (any_score, byte(b'/'), number).parse(text).ok()?;
    let (rest, word) = next_word(rest)?;
    let (_, written_score) = leaf::run(text, |byte| byte != b'/');
    let is_like_result = !written_score.iter().any(|byte| b"M#".contains(byte))
        && !matches!(written_score, [.., b'.', _, _]);
    let (time_spent, viewpoint) = match whole(seconds, word) {
        Some(time) => (Some(time), Viewpoint::Mover),
        // Such as `1/2` and `4.5/9`.
        None if is_like_result => return None,
        None if word.is_empty() => (None, Viewpoint::Unstated),
        // In prose such as `4.5/9 in the last event`, no time follows.
        None => match command::clock(word) {
            Some(time) if matches!(rest.trim_ascii(), [] | [b'(' | b'0'..=b'9', ..]) => {
                (Some(time.0 as i64), Viewpoint::Unstated)
            }
            _ => return None,
        },
    };
    Some(EngineComment {
        score: evaluation.map(|evaluation| Score {
            evaluation,
            viewpoint,
        }),
        depth: Some(depth),
        time_spent,
        clock: None,
    })
}

/// What follows the next word, and that word. `None` if it touches what came before.
fn next_word(input: &[u8]) -> Option<(&[u8], &[u8])> {
    let (start, space) = leaf::run(input, is_space);
    if space.is_empty() && !start.is_empty() {
        return None;
    }
    Some(leaf::run(start, |byte| !is_space(byte)))
}

/// Pawns, or `M` and the plies to mate, the move itself included.
fn score(input: &[u8]) -> Parsed<'_, Evaluation> {
    let sign = opt(alt((value(-1, byte(b'-')), value(1, byte(b'+')))));
    let (size, sign) = sign.map(|sign| sign.unwrap_or(1)).parse(input)?;
    if let Ok((rest, plies)) = preceded((byte(b'M'), opt(byte(b'#'))), number).parse(size) {
        // One ply has been played, and the side that mates has the last one.
        return Ok((rest, Evaluation::MateIn(sign * i64::from(plies / 2))));
    }
    let (rest, pawns) = thousandths(size)?;
    Ok((rest, Evaluation::Centipawns(sign * (pawns / 10))))
}

fn seconds(input: &[u8]) -> Parsed<'_, i64> {
    terminated(thousandths, byte(b's')).parse(input)
}

/// Milliseconds, `9.5s` or `00:02:10`.
fn duration(text: &[u8]) -> Option<i64> {
    whole(number.map(i64::from), text)
        .or_else(|| whole(seconds, text))
        .or_else(|| Some(command::clock(text)?.0 as i64))
}

#[cfg(test)]
mod tests {
    use super::{Evaluation::*, *};

    fn after_blacks_move(comment: &str) -> Option<Evaluation> {
        EngineComment::read(comment.as_bytes()).evaluation(Color::Black, || false)
    }

    #[test]
    fn scores_become_whites() {
        for (comment, evaluation) in [
            ("+0.31/12 0.45s", Centipawns(-31)),
            ("0.00/12 1s, Draw by adjudication", Centipawns(0)),
            ("+0.3/12 0.45s", Centipawns(-30)),
            ("-M2/9 0.1s", MateIn(1)),
            ("+M5/9\n0.1s", MateIn(-2)),
            ("d=33, mt=130435, wv=-0.72, R50=49,", Centipawns(-72)),
            ("d=96, wv=-M9,", MateIn(-4)),
            (" ev=14.11, d=20, mt=00:00:03, ", Centipawns(1411)),
            ("ev=0.50, d=20, wv=-0.50", Centipawns(-50)),
            ("0.\r\n60/21 826 (Re1)", Centipawns(60)),
        ] {
            assert_eq!(after_blacks_move(comment), Some(evaluation), "{comment}");
        }
        let xboard = EngineComment::read(b"-0.31/12 45");
        assert_eq!(
            xboard.evaluation(Color::Black, || true),
            Some(Centipawns(31))
        );
    }

    #[test]
    fn depths_and_times_are_read() {
        for (comment, depth, time_spent, clock) in [
            ("+0.31/12 0.45s", Some(12), 450, None),
            ("+0.31/12 0.450s, tl=9.5s, n=90", Some(12), 450, Some(9500)),
            ("0.002s", None, 2, None),
            ("d=33, sd=50, mt=1304, tl=6974", Some(33), 1304, Some(6974)),
            (
                "d=2, mt=00:07:08, tl=00:01:00",
                Some(2),
                428_000,
                Some(60_000),
            ),
            ("#43/26 55", Some(26), 55_000, None),
        ] {
            let found = EngineComment::read(comment.as_bytes());
            assert_eq!(
                (found.depth, found.time_spent, found.clock),
                (depth, Some(time_spent), clock),
                "{comment}"
            );
        }
    }

    #[test]
    fn prose_is_no_engine_comment() {
        for comment in [
            "book, mb=+0+0+0+0+0,",
            "1/2",
            "4.5/9",
            "1.50/2 was needed",
            "d=4 is the rule",
            "1990s theory",
            "",
        ] {
            let found = EngineComment::read(comment.as_bytes());
            assert_eq!(found, EngineComment::default(), "{comment}");
        }
    }
}
