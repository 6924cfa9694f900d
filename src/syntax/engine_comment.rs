//! What programs that run engine matches write after each move.
//!
//! | Program | Comment |
//! |---|---|
//! | cutechess, fastchess | `+0.31/12 0.45s`, `-M4/20 0.1s, tl=9.5s` |
//! | TCEC | `d=33, mt=130435, tl=697426, wv=0.72`, and earlier `ev=0.72, d=33, mt=00:02:10` |
//! | OpenBench | `+0.57 17/28 583 363004`: the depth and the deepest line, milliseconds, nodes |
//! | Banksia | `+0.3/21 2424 1511177`: milliseconds, nodes |
//! | Others | `+63/9 0.063s` in centipawns, `+0.16/17/932682 338ms`, `+1.16/8, 0.004s` |
//! | ChessBase, XBoard | `0.31/12 45`, `+0.31/12 45` |

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
    sequence::{preceded, separated_pair, terminated},
};

use super::{
    command::{self, Evaluation},
    leaf::{self, Parsed, byte, is_line_end, is_space, literal, number, whole},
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
enum ScoreValue {
    /// Of the position after the move.
    After(Evaluation),
    /// ChessBase's `#3`: the moves to mate, counted from before the move.
    MateBefore(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Score {
    value: ScoreValue,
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
        if let Some(found) = starting_with_score(comment) {
            return found;
        }
        let mut found = EngineComment::default();
        let parts = comment.split(|&byte| byte == b',');
        // cutechess writes the time alone for an engine that gave no score.
        found.time_spent = parts.clone().next().and_then(|first| whole(time, first));
        if found.time_spent.is_some() || is_key_list(comment) {
            parts.for_each(|part| found.read_pair(part));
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
        let movers_sign = if mover == Color::White { 1 } else { -1 };
        let sign = if is_movers { movers_sign } else { 1 };
        Some(match score.value {
            ScoreValue::After(Evaluation::Centipawns(count)) => {
                Evaluation::Centipawns(sign * count)
            }
            ScoreValue::After(Evaluation::MateIn(moves)) => Evaluation::MateIn(sign * moves),
            // The side that mates has just played one of its moves.
            ScoreValue::MateBefore(moves) if (sign * moves).signum() == movers_sign => {
                Evaluation::MateIn(sign * moves - movers_sign)
            }
            ScoreValue::MateBefore(moves) => Evaluation::MateIn(sign * moves),
        })
    }

    fn read_pair(&mut self, pair: &[u8]) {
        let Some(at) = memchr::memchr(b'=', pair) else {
            return;
        };
        let text = pair[at + 1..].trim_ascii();
        let whites = || {
            Some(Score {
                value: ScoreValue::After(whole(score, text)?),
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

/// A comment that starts with a score and a depth. Parts that are not known are skipped, if the
/// others show that the comment is no prose such as `4.5/9 in the last event`.
fn starting_with_score(comment: &[u8]) -> Option<EngineComment> {
    let text = unwrapped(comment);
    let (rest, written) = leaf::run(&text, |byte| byte != b'/' && !is_space(byte));
    let value = score_value(written)?;
    let is_separator = |byte: &u8| is_space(*byte) || b",;".contains(byte);
    let after_slash = terminated(preceded(byte(b'/'), number), opt((byte(b'/'), number)));
    let of_openbench = preceded(
        leaf::run1(is_space),
        separated_pair(number, byte(b'/'), number).map(|(depth, _)| depth),
    );
    let (rest, depth) = alt((after_slash, of_openbench)).parse(rest).ok()?;
    if !rest.first().is_none_or(is_separator) {
        return None;
    }
    let mut found = EngineComment {
        depth: Some(depth),
        ..EngineComment::default()
    };
    let words: Vec<&[u8]> = rest
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .collect();
    let mut is_after_prose = false;
    for word in &words {
        match whole(time, word) {
            // In prose, `1990s` is no time.
            Some(_) if is_after_prose && !word.contains(&b'.') && !word.ends_with(b"ms") => {}
            Some(time) => found.time_spent = found.time_spent.or(Some(time)),
            None if word.contains(&b'=') => found.read_pair(word),
            None => is_after_prose |= word[0].is_ascii_alphabetic(),
        }
    }
    if let (None, [time, nodes, ..]) = (found.time_spent, &words[..])
        && nodes.iter().all(u8::is_ascii_digit)
    {
        found.time_spent = whole(number, time).map(i64::from);
    }
    // Only programs that give the mover's score write a time in these forms.
    let mut viewpoint = Viewpoint::Mover;
    if found.time_spent.is_none() {
        viewpoint = Viewpoint::Unstated;
        let before_comma = rest.split(|&byte| byte == b',').next()?.trim_ascii();
        let (after_time, first_word) = leaf::run(before_comma, |byte| !is_space(byte));
        let seconds = command::clock(first_word);
        let is_time =
            seconds.is_some() && matches!(after_time.trim_ascii(), [] | [b'(' | b'0'..=b'9', ..]);
        let has_prose = !(before_comma.is_empty() || first_word.contains(&b'=') || is_time);
        // Nobody writes the points of a tournament with a sign or with two decimal places.
        let is_mate = written.iter().any(|byte| b"M#".contains(byte));
        let signs_of_score = u8::from(is_mate || matches!(written, [.., b'.', _, _]))
            + u8::from(is_mate || matches!(written, [b'+' | b'-', ..]));
        if signs_of_score <= u8::from(has_prose) {
            return None;
        }
        found.time_spent = seconds.filter(|_| !has_prose).map(|time| time.0 as i64);
    }
    found.score = found.score.or(Some(Score { value, viewpoint }));
    Some(found)
}

/// The score before a depth. A number without a point counts centipawns.
fn score_value(written: &[u8]) -> Option<ScoreValue> {
    let mate = (sign, byte(b'#'), sign, number);
    if let Some((before, (), after, moves)) = whole(mate, written) {
        return Some(ScoreValue::MateBefore(before * after * i64::from(moves)));
    }
    let centipawns =
        (sign, number).map(|(sign, size)| Evaluation::Centipawns(sign * i64::from(size)));
    let evaluation = whole(centipawns, written).or_else(|| whole(score, written))?;
    Some(ScoreValue::After(evaluation))
}

/// -1 for a minus, and otherwise 1.
fn sign(input: &[u8]) -> Parsed<'_, i64> {
    opt(alt((value(-1, byte(b'-')), value(1, byte(b'+')))))
        .map(|sign| sign.unwrap_or(1))
        .parse(input)
}

/// Pawns, or `M` and the plies to mate, the move itself included.
fn score(input: &[u8]) -> Parsed<'_, Evaluation> {
    let (size, sign) = sign(input)?;
    if let Ok((rest, plies)) = preceded((byte(b'M'), opt(byte(b'#'))), number).parse(size) {
        // One ply has been played, and the side that mates has the last one.
        return Ok((rest, Evaluation::MateIn(sign * i64::from(plies / 2))));
    }
    let (rest, pawns) = thousandths(size)?;
    Ok((rest, Evaluation::Centipawns(sign * (pawns / 10))))
}

/// `0.45s` or `338ms`, in milliseconds.
fn time(input: &[u8]) -> Parsed<'_, i64> {
    let milliseconds = terminated(thousandths, literal("ms")).map(|count| count / 1000);
    alt((milliseconds, terminated(thousandths, byte(b's')))).parse(input)
}

/// Milliseconds, `9.5s` or `00:02:10`.
fn duration(text: &[u8]) -> Option<i64> {
    whole(number.map(i64::from), text)
        .or_else(|| whole(time, text))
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
            ("+63/9 0.063s", Centipawns(-63)),
            ("0/9 0.063s", Centipawns(0)),
            ("-0.57 17/22 520 671767", Centipawns(57)),
            ("+M5 20/9 100 5000", MateIn(-2)),
            ("0.0/21 2424 1511177", Centipawns(0)),
            ("-0.28/16/589355 221ms", Centipawns(28)),
            ("-0.51/6, 0.003s", Centipawns(51)),
            ("+1.24/13 n=357486 hashfull 0.199s", Centipawns(-124)),
            ("-#3/20 5", MateIn(-2)),
            ("#3/20 5", MateIn(3)),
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
            ("+0.57 17/28 583 363004, White mates", Some(17), 583, None),
            ("+0.3/21 2424 1511177", Some(21), 2424, None),
            ("+0.16/17/932682 338ms", Some(17), 338, None),
            ("+1.16/8, 0.004s", Some(8), 4, None),
            (
                "+0.01/13 sd=25 (e5) 0.267s tl=1s",
                Some(13),
                267,
                Some(1000),
            ),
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
            "3/4 of my games in the 1990s",
            "+2 5/9 so far",
            "12/5/1997",
            "1/2-1/2",
            "",
        ] {
            let found = EngineComment::read(comment.as_bytes());
            assert_eq!(found, EngineComment::default(), "{comment}");
        }
    }
}
