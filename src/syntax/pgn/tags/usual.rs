//! The hot loop over tag pairs, for those that are written as programs export them.

use wide::u8x16;

use super::{Tag, TagName, name_lanes, standard_tag};
use crate::syntax::{
    Span,
    leaf::{Parsed, fail, lanes_between, lanes_of, line_end},
    pgn::{GameSyntax, limits::MAX_TAGS},
};

/// The longest tag that is read here, and room for its line end.
const WINDOW: usize = 64 + 8;

/// Reads on from `at` through short tags like `[Name "value"]`, each with its line end. It stops at
/// any other tag, at one that repeats a known name, and shortly before the end of `text`.
#[inline(never)]
pub(in crate::syntax::pgn) fn usual_tags(
    text: &[u8],
    mut at: usize,
    game: &mut GameSyntax,
) -> usize {
    while let Some(window) = text[at..].first_chunk()
        && let Ok((rest, tag)) = usual_tag(window, at)
        && !game.is_repeated(tag)
        && game.tags.len() <= MAX_TAGS
    {
        debug_assert_eq!(standard_tag(text, &text[at..]).map(|(_, tag)| tag), Ok(tag));
        game.push_tag(tag);
        at += WINDOW - rest.len();
    }
    at
}

/// The window starts `at` bytes into its record.
#[inline(always)]
fn usual_tag(window: &[u8; WINDOW], at: usize) -> Parsed<'_, Tag> {
    if window[0] != b'[' {
        return fail();
    }
    let block = |start: usize| u8x16::from(*window[start..].first_chunk().unwrap());
    // One bit for each quote, backslash and control character. The first two must be the quotes.
    let stops = |start: usize| {
        let lanes = lanes_of(block(start), b"\"\\") | lanes_between(block(start), 0, b'\r');
        u64::from(lanes.to_bitmask()) << start
    };
    let without_first = |bits: u64| bits & bits.wrapping_sub(1);
    let mut closing = without_first(stops(0) | stops(16));
    if closing == 0 {
        closing = stops(32) | stops(48);
        if closing == 0 {
            return fail();
        }
    }
    let value_end = closing.trailing_zeros() as usize;
    // The lanes end after sixteen bytes, and so does any longer name.
    let name_end = 1 + name_lanes(block(1)).to_bitmask().trailing_ones() as usize;
    if name_end == 1
        || !window[name_end..].starts_with(b" \"")
        || !window[value_end..].starts_with(b"\"]")
    {
        return fail();
    }
    let span = |start: usize, end: usize| Span::new(at + start, at + end);
    let tag = Tag {
        span: span(0, value_end + 2),
        name: span(1, name_end),
        value: span(name_end + 2, value_end),
        known: TagName::of(&window[1..name_end]),
        flaw: None,
    };
    Ok((line_end(&window[value_end + 2..])?.0, tag))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(text: &[u8]) -> [u8; WINDOW] {
        std::array::from_fn(|index| text.get(index).copied().unwrap_or(b'\n'))
    }

    #[test]
    fn a_tag_of_up_to_65_bytes_is_read() {
        for length in 0..70 {
            let text = format!("[Site \"{}\"]", "x".repeat(length));
            let value = usual_tag(&window(text.as_bytes()), 0).map(|(_, tag)| tag.value.range());
            assert_eq!(value.ok(), (text.len() <= 65).then_some(7..7 + length));
        }
    }

    #[test]
    fn whatever_is_read_agrees_with_the_grammar() {
        for text in [
            "[FEN \"\"]\r\n",
            "[SixteenLettersOk \"a value past the second block\"]",
        ] {
            for (place, byte) in
                (0..text.len()).flat_map(|place| (0..=255).map(move |byte| (place, byte)))
            {
                let mut window = window(text.as_bytes());
                window[place] = byte;
                if let Ok((_, tag)) = usual_tag(&window, 0) {
                    assert_eq!(standard_tag(&window, &window).map(|(_, tag)| tag), Ok(tag));
                }
            }
        }
    }
}
