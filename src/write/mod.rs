//! Values to text. Every writer appends to a byte buffer.

pub(crate) mod diagram;
pub(crate) mod epd;
pub(crate) mod fen;
pub(crate) mod html;
pub(crate) mod pgn;
pub(crate) mod san;
pub(crate) mod svg;
pub(crate) mod tree;
mod wrap;

use crate::syntax::text::count_lines;

#[inline]
pub(crate) fn integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// What a writer appends, as a string.
pub(crate) fn to_string(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut text = Vec::new();
    write(&mut text);
    String::from_utf8(text)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// What has to follow text with this `ending` before another record can: a line end or, between
/// games, a blank line.
pub(crate) fn separator(ending: &[u8], is_pgn: bool) -> &'static [u8] {
    if ending.is_empty() {
        return b"";
    }
    let blank = &ending[ending.trim_ascii_end().len()..];
    let wanted = if is_pgn { 2 } else { 1 };
    match u64::saturating_sub(wanted, count_lines(blank)) {
        0 => b"",
        // After a lone CR, the first LF would only complete that line end.
        1 if !ending.ends_with(b"\r") => b"\n",
        _ => b"\n\n",
    }
}

/// Between double quotes, with `"` and `\` escaped.
pub(crate) fn quoted(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    for piece in text.split_inclusive(|byte| matches!(byte, b'"' | b'\\')) {
        match piece {
            [plain @ .., special @ (b'"' | b'\\')] => {
                out.extend_from_slice(plain);
                out.extend_from_slice(&[b'\\', *special]);
            }
            plain => out.extend_from_slice(plain),
        }
    }
    out.push(b'"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_separator_adds_only_what_is_missing() {
        for (ending, for_games, for_lines) in [
            ("", "", ""),
            ("*", "\n\n", "\n"),
            ("*\r\n", "\n", ""),
            ("*\r", "\n\n", ""),
            ("*\n \n", "", ""),
        ] {
            assert_eq!(
                separator(ending.as_bytes(), true),
                for_games.as_bytes(),
                "{ending:?}"
            );
            assert_eq!(
                separator(ending.as_bytes(), false),
                for_lines.as_bytes(),
                "{ending:?}"
            );
        }
    }

    #[test]
    fn quotes_and_backslashes_are_escaped() {
        assert_eq!(to_string(|out| quoted(out, br#"a"b\"#)), r#""a\"b\\""#);
    }
}
