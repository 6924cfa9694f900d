//! Counting the lines and columns of text, and making it fit for a message.

use std::borrow::Cow;

/// A part of a record as a string. A borrowed part is not copied.
pub(crate) fn into_text(part: Cow<'_, [u8]>) -> Cow<'_, str> {
    match part {
        Cow::Borrowed(part) => String::from_utf8_lossy(part),
        Cow::Owned(part) => String::from_utf8_lossy(&part).into_owned().into(),
    }
}

/// The length of the UTF-8 character that `bytes` starts with; 1 for any other byte.
#[inline]
pub(crate) fn character_length(bytes: &[u8]) -> usize {
    let length = match bytes.first() {
        Some(0xc2..=0xdf) => 2,
        Some(0xe0..=0xef) => 3,
        Some(0xf0..=0xf4) => 4,
        _ => return 1,
    };
    if bytes
        .get(..length)
        .is_some_and(|character| str::from_utf8(character).is_ok())
    {
        length
    } else {
        1
    }
}

/// Counts each UTF-8 character and each other byte as one column, and a byte-order mark as none.
pub(crate) fn count_columns(bytes: &[u8]) -> u64 {
    let columns = |chunk: std::str::Utf8Chunk<'_>| {
        chunk
            .valid()
            .chars()
            .filter(|&character| character != '\u{feff}')
            .count()
            + chunk.invalid().len()
    };
    if bytes.is_ascii() {
        bytes.len() as u64
    } else {
        bytes.utf8_chunks().map(columns).sum::<usize>() as u64
    }
}

/// Only Latin letters are simplified: different Chinese names, for one, are often pronounced alike.
pub(crate) fn without_accents(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{c0}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}' => {
                plain.push_str(deunicode::deunicode_char(character).unwrap_or_default());
            }
            _ => plain.push(character),
        }
    }
    plain
}

/// How the first line of `text` ends. LF if it does not.
pub(crate) fn line_ending(text: &[u8]) -> &'static [u8] {
    match memchr::memchr2(b'\n', b'\r', text).map(|at| &text[at..]) {
        Some([b'\r', b'\n', ..]) => b"\r\n",
        Some([b'\r', ..]) => b"\r",
        _ => b"\n",
    }
}

/// Counts line ends: LF, CRLF and CR.
pub(crate) fn count_lines(bytes: &[u8]) -> u64 {
    if memchr::memchr(b'\r', bytes).is_none() {
        return memchr::memchr_iter(b'\n', bytes).count() as u64;
    }
    // Each byte is paired with the next, so that `\r\n` counts once, at its `\n`. Blocks this short
    // keep the sum in bytes, which the compiler turns into vector code.
    let blocks = bytes.chunks(128).zip(bytes[1..].chunks(128));
    let ends_line =
        |(&byte, &next): (&u8, &u8)| u8::from((byte == b'\n') | (byte == b'\r') & (next != b'\n'));
    let before_last: u64 = blocks
        .map(|(block, next)| u64::from(block.iter().zip(next).map(ends_line).sum::<u8>()))
        .sum();
    before_last + u64::from(matches!(bytes.last(), Some(b'\n' | b'\r')))
}

/// Makes text from the input safe to print, character for character so that columns hold.
///
/// Control characters would drive a terminal, direction overrides would reorder a message, and CI
/// runners obey `##[` and `##vso[` anywhere in a line.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        safe.push(match character {
            '\t' => ' ',
            '\0'..='\x1f' => {
                // Unicode has a picture of each: `␛` for escape.
                char::from_u32(u32::from('␀') + u32::from(character))
                    .unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            '\x7f'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'
            | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
            '[' if safe.ends_with("##") || safe.ends_with("##vso") => '［',
            _ => character,
        });
    }
    safe
}

/// The bytes as a string, if they are ASCII that `printable` would plainly leave as it is.
pub(crate) fn plainly_printable(bytes: &[u8]) -> Option<&str> {
    // Without an early exit, the compiler turns the loop into vector code.
    let is_plain = bytes.iter().fold(true, |is_plain, &byte| {
        is_plain & matches!(byte, b' '..=b'~') & (byte != b'#')
    });
    str::from_utf8(bytes).ok().filter(|_| is_plain)
}

/// A file's name, safe at the start of a line, where a CI runner would take `::` for a command.
pub fn line_start(file: &str) -> String {
    let prefix = if file.trim_start().starts_with("::") {
        "./"
    } else {
        ""
    };
    printable(&format!("{prefix}{file}"))
}

/// A short, printable form of some input, for a message.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const LONGEST: usize = 60;
    if bytes.len() <= LONGEST
        && let Some(text) = plainly_printable(bytes)
    {
        return text.to_owned();
    }
    let mut rest = bytes;
    for _ in 0..LONGEST {
        rest = rest.get(character_length(rest)..).unwrap_or_default();
    }
    let shown = printable(
        &String::from_utf8_lossy(&bytes[..bytes.len() - rest.len()])
            .replace("\r\n", " ")
            .replace(['\r', '\n'], " "),
    );
    if rest.is_empty() {
        shown
    } else {
        shown + "..."
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_end_counts_once_wherever_a_block_ends() {
        for indent in 0..300 {
            let text = " ".repeat(indent) + "\r\na\rb\n\r";
            assert_eq!(count_lines(text.as_bytes()), 4, "{indent}");
        }
    }

    #[test]
    fn a_column_is_a_character() {
        assert_eq!(count_columns("\u{feff}Réti".as_bytes()), 4);
    }

    #[test]
    fn printable_text_cannot_drive_a_terminal_or_a_ci_runner() {
        assert_eq!(printable("\x1b[0m\t\u{202e}##[x"), "␛[0m \u{fffd}##［x");
        assert_eq!(line_start("::a.pgn"), "./::a.pgn");
    }

    #[test]
    fn an_excerpt_is_cut_between_characters() {
        assert_eq!(excerpt("é".repeat(61).as_bytes()), "é".repeat(60) + "...");
    }
}
