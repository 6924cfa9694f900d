//! What kind of text an input is, judged by how it starts.

use super::{
    delimited,
    fen::{self, Dialect, Quirk},
    leaf::{self, is_space},
    pgn,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Pgn,
    /// FEN and EPD, a record to a line, in any mixture.
    Positions,
}

/// Something that turns up under a chess file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NotChess {
    Binary,
    WebPage,
    Json,
    /// CSV.
    Table,
    RichText,
    Pdf,
    GitLfsPointer,
    /// Plain text that was appended to a UTF-16 file, and so has been decoded as UTF-16.
    AppendedToUtf16,
}

impl NotChess {
    pub(crate) fn description(self) -> &'static str {
        match self {
            NotChess::Binary => "binary data",
            NotChess::WebPage => "a web page (HTML or XML)",
            NotChess::Json => "JSON",
            NotChess::Table => "a table",
            NotChess::RichText => "a rich-text (RTF) document",
            NotChess::Pdf => "a PDF document",
            NotChess::GitLfsPointer => "a Git LFS pointer",
            NotChess::AppendedToUtf16 => "text of another encoding inside a UTF-16 file",
        }
    }
}

/// With this much text and no sign of either notation, the input is read as PGN, which can step
/// over any text.
pub(crate) const MOST_TEXT_SNIFFED: usize = 64 << 10;

/// `None` asks for more text. One line is enough as a rule, so that a co-process gets its first
/// answer.
pub(crate) fn sniff(head: &[u8], is_complete: bool) -> Option<Result<Notation, NotChess>> {
    let is_complete = is_complete || head.len() >= MOST_TEXT_SNIFFED;
    let head = &head[..head.len().min(MOST_TEXT_SNIFFED)];
    let mut rest = leaf::skip_blank(head);
    if (is_complete || !leaf::rest_of_line(rest).0.is_empty())
        && let Some(kind) = not_chess(rest)
    {
        return Some(Err(kind));
    }
    // One captioned FEN or link may be the heading of a game. Two are a list of positions.
    let mut has_caption = false;
    let mut previous: &[u8] = &[];
    while !rest.is_empty() {
        let (after, line) = leaf::rest_of_line(rest);
        if after.is_empty() && !is_complete {
            return None;
        } else if delimited::table_start(std::mem::replace(&mut previous, line), line).is_some() {
            return Some(Err(NotChess::Table));
        } else if delimited::table_start(line, b"").is_some() {
            // It has a FEN in a later cell. The next line tells a row from the heading of a game.
            if is_complete && leaf::skip_blank(after).is_empty() {
                return Some(Err(NotChess::Table));
            }
        } else if looks_like_position(line) {
            return Some(Ok(Notation::Positions));
        } else if let Ok(fen) = fen::parse(line) {
            let is_caption = matches!(
                fen.quirk,
                Some((Quirk::Dialect(Dialect::Caption | Dialect::Url), _))
            );
            if has_caption || !is_caption {
                return Some(Ok(Notation::Positions));
            }
            has_caption = true;
        } else if line.starts_with(b"{")
            || (!matches!(line, [b'#' | b';' | b'%', ..]) && pgn::starts_game(line))
        {
            return Some(Ok(Notation::Pgn));
        }
        rest = leaf::skip_blank(after);
    }
    let is_remark = |line: &[u8]| matches!(leaf::skip_blank(line), [] | [b'#', ..]);
    let has_only_remarks =
        head.split(|&byte| leaf::is_line_end(byte)).all(is_remark) && head.contains(&b'#');
    is_complete.then_some(Ok(if has_only_remarks || has_caption {
        Notation::Positions
    } else {
        Notation::Pgn
    }))
}

/// Whether a line is meant as a FEN, however faulty.
pub(crate) fn looks_like_position(line: &[u8]) -> bool {
    let (rest, board) = leaf::word(line.trim_ascii_start(), |byte| byte == b';');
    let has_turn = matches!(
        leaf::word(rest.trim_ascii_start(), |byte| byte == b';').1,
        b"w" | b"b"
    );
    let is_board_like = board.len() < 128
        && !matches!(board, [b'#' | b'%' | b'[' | b'{', ..])
        && !board.contains(&b'.');
    let slashes = board.iter().filter(|&&byte| byte == b'/').count();
    board == b"startpos"
        || (is_board_like
            && slashes >= if has_turn { 1 } else { 5 }
            && board.iter().any(u8::is_ascii_alphanumeric))
}

pub(crate) fn not_chess(start: &[u8]) -> Option<NotChess> {
    let sample = &start[..start.len().min(1024)];
    let controls = sample
        .iter()
        .filter(|&&byte| byte < b' ' && !is_space(byte))
        .count();
    let begins = |prefix: &str| {
        sample
            .get(..prefix.len())
            .is_some_and(|head| head.eq_ignore_ascii_case(prefix.as_bytes()))
    };
    let json_key = |text: &[u8]| {
        let key = text
            .strip_prefix(b"{")
            .and_then(|text| text.trim_ascii_start().strip_prefix(b"\""));
        key.is_some_and(|key| leaf::run(key, |byte| byte != b'"').0.starts_with(b"\":"))
    };
    if ["<!doctype", "<html", "<head", "<body", "<?xml", "<!--"]
        .into_iter()
        .any(begins)
    {
        Some(NotChess::WebPage)
    } else if begins("%PDF-") {
        Some(NotChess::Pdf)
    } else if begins("{\\rtf") {
        Some(NotChess::RichText)
    } else if begins("version https://git-lfs") {
        Some(NotChess::GitLfsPointer)
    } else if is_pgn_read_as_utf16(sample) {
        Some(NotChess::AppendedToUtf16)
    } else if json_key(
        sample
            .strip_prefix(b"[")
            .unwrap_or(sample)
            .trim_ascii_start(),
    ) {
        Some(NotChess::Json)
    } else {
        // A file that starts as chess and then turns to noise still has games to give.
        let starts_as_chess =
            pgn::starts_with_tag(sample) || looks_like_position(leaf::rest_of_line(sample).1);
        (controls >= 3 && controls * 25 >= sample.len() && !starts_as_chess)
            .then_some(NotChess::Binary)
    }
}

fn is_pgn_read_as_utf16(sample: &[u8]) -> bool {
    let text = sample
        .utf8_chunks()
        .next()
        .map_or("", |chunk| chunk.valid());
    [u16::to_le_bytes, u16::to_be_bytes]
        .into_iter()
        .any(|bytes| {
            let original: Vec<u8> = text.encode_utf16().take(64).flat_map(bytes).collect();
            !original.contains(&0)
                && original.len() > 8
                && pgn::starts_game(original.trim_ascii_start())
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEN: &str = "4k3/8/8/8/8/8/8/4K3 w - - 0 1";

    fn notation(text: &str) -> Notation {
        sniff(text.as_bytes(), true).unwrap().unwrap()
    }

    #[test]
    fn a_fen_in_any_dialect_starts_a_list_of_positions() {
        for text in [
            FEN.replace('/', "%2F").replace(' ', "%20"),
            FEN.replace(' ', ",") + ",0.5",
            format!("FEN: {FEN}"),
            format!("position fen {FEN}"),
            "position startpos moves e2e4".to_owned(),
        ] {
            assert_eq!(notation(&text), Notation::Positions, "{text}");
        }
    }

    #[test]
    fn a_captioned_fen_may_head_a_game() {
        assert_eq!(
            notation(&format!("FEN: {FEN}\n\n[Event \"?\"]\n")),
            Notation::Pgn
        );
    }

    #[test]
    fn a_whole_line_is_awaited() {
        assert_eq!(sniff(FEN.as_bytes(), false), None);
        assert_eq!(
            sniff(format!("{FEN}\n").as_bytes(), false),
            Some(Ok(Notation::Positions))
        );
    }
}
