//! The stretch of a line that is shown with a diagnostic.

use std::ops::Range;

use crate::syntax::{
    leaf::{self, is_line_end},
    text::{plainly_printable, printable},
};

/// How many characters of the token are shown, and about how many of the whole line.
const MOST_OF_TOKEN: usize = 88;
const MOST_OF_LINE: usize = 92;

/// How many are shown around even the longest token.
const LEAST_AROUND: usize = 16;

/// The most bytes that a character has.
const CHARACTER: usize = 4;

/// As much of the token's line as fits a terminal, with `...` where it is cut, and the bytes of the
/// token within that.
pub(super) fn line_excerpt(text: &[u8], token: Range<usize>) -> (String, Range<usize>) {
    let characters = |bytes: &[u8]| -> Vec<char> {
        String::from_utf8_lossy(bytes)
            .chars()
            .filter(|&character| character != '\u{feff}')
            .collect()
    };
    // A line may have megabytes, so only what could be shown is decoded.
    let earlier = &text[token.start.saturating_sub(CHARACTER * MOST_OF_TOKEN)..token.start];
    let before = earlier
        .rsplit(|&byte| is_line_end(byte))
        .next()
        .unwrap_or_default();
    let end = text
        .len()
        .min(token.start + CHARACTER * MOST_OF_TOKEN * 3 / 2);
    let rest = leaf::rest_of_line(&text[token.start..end]).1;
    let (inside, after) = rest.split_at(token.len().min(rest.len()));
    let whole = &text[token.start - before.len()..token.start + rest.len()];
    if whole.len() <= MOST_OF_TOKEN
        && let Some(line) = plainly_printable(whole)
    {
        return (line.to_owned(), before.len()..before.len() + inside.len());
    }
    let before = characters(before);
    let inside = characters(inside);
    let after = characters(after);

    // What leads up to the token gets two thirds of the room, and any that is left over.
    let inside_shown = inside.len().min(MOST_OF_TOKEN);
    let room = (MOST_OF_LINE - inside_shown).max(LEAST_AROUND);
    let before_shown = before.len().min(room - after.len().min(room / 3));
    let after_shown = if inside_shown < inside.len() {
        0
    } else {
        after.len().min(room - before_shown)
    };

    let mut line = String::new();
    if before_shown < before.len() {
        line += "...";
    }
    line.extend(&before[before.len() - before_shown..]);
    let start = line.chars().count();
    line.extend(&inside[..inside_shown]);
    line.extend(&after[..after_shown]);
    if inside_shown + after_shown < inside.len() + after.len() {
        line += "...";
    }

    // This keeps the number of characters, but not of bytes.
    let line = printable(&line);
    let byte_offset = |characters: usize| line.chars().take(characters).map(char::len_utf8).sum();
    let span = byte_offset(start)..byte_offset(start + inside_shown);
    (line, span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_line_is_shown_whole_and_alone() {
        let (line, token) = line_excerpt("a\nRéti Nf3 x\nb".as_bytes(), 8..11);
        assert_eq!((&*line, &line[token]), ("Réti Nf3 x", "Nf3"));
    }

    #[test]
    fn a_long_line_is_cut_on_both_sides() {
        let text = format!("{0}Nf3{0}", " ".repeat(1000));
        let (line, token) = line_excerpt(text.as_bytes(), 1000..1003);
        assert_eq!(&line[token], "Nf3");
        assert!(line.starts_with("... ") && line.ends_with(" ..."));
        assert_eq!(line.len(), MOST_OF_LINE + 6);
    }
}
