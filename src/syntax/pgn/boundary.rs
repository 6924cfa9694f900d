//! Places where a game starts whatever came before.
//!
//! The parser and the chunker both ask `is_boundary`, which is why no result depends on where a
//! stream is cut.

use nom::Parser;

use super::{
    marker::outcome,
    tags::{TagFlaw, any_tag, standard_tag},
};
use crate::{
    board::Rank,
    syntax::{
        leaf::{self, BYTE_ORDER_MARK, is_line_end, is_space, whole},
        san::{Form, WrittenMove, lenient_move},
    },
};

/// What stands between the previous content and some place.
pub(super) struct Gap<'a> {
    /// All the text before the gap.
    pub(super) before: &'a [u8],
    line_ends: usize,
}

impl Gap<'_> {
    pub(super) fn before(text: &[u8], at: usize) -> Gap<'_> {
        let mut before = &text[..at];
        let mut line_ends = 0;
        loop {
            before = match before {
                [rest @ .., b'\r', b'\n'] | [rest @ .., b'\n' | b'\r'] => {
                    line_ends += 1;
                    rest
                }
                // A byte-order mark.
                [rest @ .., 0xef, 0xbb, 0xbf] => rest,
                [rest @ .., last] if is_space(*last) => rest,
                _ => return Gap { before, line_ends },
            };
        }
    }

    pub(super) fn starts_line(&self) -> bool {
        self.line_ends > 0 || self.before.is_empty()
    }

    pub(super) fn has_blank_line(&self) -> bool {
        self.line_ends > 1
    }

    /// Whether a first move after it starts a game, even one without tags.
    pub(super) fn separates_bare_games(&self) -> bool {
        self.starts_line() && self.follows_marker()
    }

    fn follows_tag(&self) -> bool {
        let inside = self.before.strip_suffix(b"]").map(<[u8]>::trim_ascii_end);
        inside.is_some_and(|inside| inside.ends_with(b"\"") || inside.ends_with("”".as_bytes()))
    }

    pub(super) fn follows_marker(&self) -> bool {
        // The last bytes of `1-0`, `0-1`, `1/2`, `0.5`, `*` and `½`.
        if !matches!(self.before, [.., b'0' | b'1' | b'2' | b'5' | b'*' | 0xbd]) {
            return false;
        }
        // No marker is this long, and a longer word must not be scanned again for each bracket in
        // it.
        let end = &self.before[self.before.len().saturating_sub(32)..];
        let word = end.rsplit(|&byte| is_space(byte)).next();
        word.is_some_and(|word| whole(outcome, word).is_some())
    }
}

/// Whether `at` is in the first column. A record never starts in mid-line with a byte for which
/// this matters.
pub(super) fn is_first_column(text: &[u8], at: usize) -> bool {
    let before = &text[..at];
    before
        .strip_suffix(BYTE_ORDER_MARK)
        .unwrap_or(before)
        .last()
        .is_none_or(|&byte| is_line_end(byte))
}

/// A complete tag pair at the start of a line, after a blank line that does not follow another tag
/// pair.
pub(super) fn is_boundary(text: &[u8], at: usize) -> bool {
    is_first_column(text, at) && standard_tag(text, &text[at..]).is_ok() && {
        let gap = Gap::before(text, at);
        gap.has_blank_line() && !gap.follows_tag()
    }
}

/// Whether `at` is a boundary whatever stands before `excerpt`: enough of the last word before the
/// blank line is in sight to see that it does not end a tag pair.
pub(crate) fn is_boundary_in_excerpt(excerpt: &[u8], at: usize) -> bool {
    is_boundary(excerpt, at) && {
        let before = Gap::before(excerpt, at).before;
        let inside = before.strip_suffix(b"]").unwrap_or(before);
        inside.trim_ascii_end().len() >= "”".len()
    }
}

/// Whether a game starts at `at` although a comment is open: at a boundary, or at tag pairs with
/// two of these three signs: they start a line, they follow a result, and there are two in a row.
pub(super) fn interrupts_comment(text: &[u8], at: usize) -> bool {
    let complete_tag = |input| {
        let (rest, tag) = any_tag(text, input, false).ok()?;
        matches!(
            tag.flaw,
            None | Some(TagFlaw::Typography | TagFlaw::UnescapedQuote)
        )
        .then_some(rest)
    };
    let gap = Gap::before(text, at);
    if gap.has_blank_line() && is_boundary(text, at) {
        return true;
    }
    let signs = u8::from(gap.starts_line()) + u8::from(gap.follows_marker());
    if signs == 0 {
        return false;
    }
    let Some(rest) = complete_tag(&text[at..]) else {
        return false;
    };
    signs == 2 || complete_tag(leaf::run(rest, is_space).0).is_some()
}

/// The start of the line that holds the last boundary at or after `from`.
pub(crate) fn last_boundary(text: &[u8], from: usize) -> Option<usize> {
    let at = memchr::memrchr_iter(b'[', &text[from..])
        .map(|at| from + at)
        .find(|&at| is_boundary(text, at))?;
    Some(if text[..at].ends_with(BYTE_ORDER_MARK) {
        at - BYTE_ORDER_MARK.len()
    } else {
        at
    })
}

/// Where to go on after a record that is too large to parse: the first place at or after `from`
/// that looks like a game's start, judged by its surroundings alone.
pub(crate) fn next_likely_start(text: &[u8], from: usize) -> Option<usize> {
    memchr::memchr2_iter(b'[', b'1', &text[from..])
        .map(|at| from + at)
        .find(|&at| match text[at] {
            b'[' => interrupts_comment(text, at) && !Gap::before(text, at).follows_tag(),
            _ => before_number_one(text, at).is_some_and(|gap| {
                let is_apart = gap.has_blank_line() && !gap.follows_tag();
                (is_apart || gap.separates_bare_games()) && first_move(&text[at..]).is_some()
            }),
        })
}

/// The gap before `at`, if a `1.` is there.
pub(super) fn before_number_one(text: &[u8], at: usize) -> Option<Gap<'_>> {
    text[at..].starts_with(b"1.").then(|| Gap::before(text, at))
}

/// The move after the `1.` with which `input` starts.
pub(super) fn first_move(input: &[u8]) -> Option<WrittenMove> {
    let (_, (.., written)) = (leaf::literal("1."), leaf::inline_space, lenient_move)
        .parse(input)
        .ok()?;
    Some(written)
}

/// Whether `input` starts with `1.` and a move to the third or fourth rank, which Black cannot
/// reach with a first move.
pub(super) fn starts_with_white_opening(input: &[u8]) -> bool {
    first_move(input).is_some_and(|written| {
        written.form == Form::Step && matches!(written.to.rank(), Rank::Third | Rank::Fourth)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_last_tag_a_boundary(text: &str) -> bool {
        is_boundary(text.as_bytes(), text.rfind('[').unwrap())
    }

    #[test]
    fn a_boundary_is_a_whole_tag_after_a_blank_line_outside_a_header() {
        assert!(is_last_tag_a_boundary("1. e4\n\n[Event \"a\"]"));
        assert!(is_last_tag_a_boundary("{open\r\r[Event \"a\"]"));
        assert!(!is_last_tag_a_boundary("1. e4\r\n[Event \"a\"]"));
        assert!(!is_last_tag_a_boundary("[Site \"?\"]\n\n[Event \"a\"]"));
        assert!(!is_last_tag_a_boundary("1. e4\n\n[Event \"a"));
    }

    #[test]
    fn reading_resumes_at_a_header_or_a_first_move() {
        for (skipped, game) in [("zz *\n", "1. d4 *"), ("zz\n\n", "[Event \"a\"]")] {
            let text = format!("{skipped}{game}");
            assert_eq!(next_likely_start(text.as_bytes(), 0), Some(skipped.len()));
        }
        assert_eq!(next_likely_start(b"zz 11. d4 [x", 0), None);
    }
}
