//! Values to text. Every writer appends to a byte buffer.

pub(crate) mod diagram;
pub(crate) mod epd;
pub(crate) mod fen;
pub(crate) mod pgn;
pub(crate) mod san;
pub(crate) mod tree;
mod wrap;

#[inline]
pub(crate) fn integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// What a writer appends, as a string.
pub(crate) fn to_string(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut text = Vec::new();
    write(&mut text);
    String::from_utf8(text)
        .unwrap_or_else(|error| crate::syntax::text::decode(error.as_bytes()).into_owned())
}

/// What has to follow text with this `ending` before another record can: a line end or, between games, a blank line.
pub(crate) fn separator(ending: &[u8], is_pgn: bool) -> &'static [u8] {
    let blank = &ending[ending.trim_ascii_end().len()..];
    let missing = (1 + u64::from(is_pgn)).saturating_sub(crate::syntax::text::count_lines(blank));
    // After a lone CR, the first LF would only complete that line end.
    let missing = missing + u64::from(missing > 0 && ending.ends_with(b"\r"));
    if ending.is_empty() {
        b""
    } else {
        &b"\n\n"[..missing as usize]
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
