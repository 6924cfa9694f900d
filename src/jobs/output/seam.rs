//! What has to stand between two records that were not neighbours, or that have been changed, so
//! that they read back as the same two.

use super::edges::{Edges, Kind, for_each_item, has_open_comment, records_in};
use crate::{
    Error,
    jobs::Result,
    record::Item,
    syntax::{sniff::Notation, text::line_ending},
    write,
};

/// Ends a comment that would swallow the next game. The comment may hide moves, so a spare brace
/// keeps its game invalid.
const COMMENT_END: &[u8] = b"{never closed}}";
/// A game without a marker is remembered with at most this much of the text after it.
const MAX_TEXT_AFTER: usize = 64 << 10;

/// How a piece of text relates to the one that was written before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Join {
    /// The two were neighbours in the input, and the later one is unchanged.
    Neighbour,
    /// The later one has been changed, and gets a separator only if it would otherwise be misread.
    Changed,
    /// The two were not neighbours, and get at least a blank line between them.
    Apart,
}

/// A comment that is never closed. Only the tags of a game are sure to end it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum OpenComment {
    #[default]
    None,
    /// No record has been written since, so it can still be closed.
    AtEnd,
    /// Games without tags have followed it, as they did in the input.
    Earlier,
}

/// The end of what has been written to one file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seam {
    /// Whether a separator has CRLF if the text after it has.
    matches_line_ends: bool,
    /// The last bytes that were written: enough to hold two CRLFs.
    last_bytes: Vec<u8>,
    last_record: Edges,
    /// The text from the start of the last record on, if that is not finished.
    unfinished: Vec<u8>,
    open_comment: OpenComment,
    /// Whether the last record, or some text after it, is new or has a new place.
    is_altered: bool,
}

impl Seam {
    const KEPT: usize = 4;

    pub(crate) fn matching_line_ends() -> Seam {
        Seam {
            matches_line_ends: true,
            ..Seam::default()
        }
    }

    /// What to write before `text`. The caller has to write both.
    #[inline]
    pub(crate) fn before(&mut self, next: Edges, text: &[u8], join: Join) -> Result<Vec<u8>> {
        if let (Kind::Game, Kind::Position) | (Kind::Position, Kind::Game) =
            (self.last_record.kind, next.kind)
        {
            let text = "games and position lines cannot share an output, since only one kind \
                could be read back from it";
            return Err(Error::request(text));
        }
        let is_in_doubt = !self.unfinished.is_empty() || self.open_comment != OpenComment::None;
        let mut separator = match join {
            Join::Apart if is_in_doubt => self.safe_separator(next, text, join)?,
            Join::Apart => self.blank_space(next).to_vec(),
            _ if is_in_doubt && !text.trim_ascii().is_empty() => {
                self.safe_separator(next, text, join)?
            }
            _ => Vec::new(),
        };
        if self.matches_line_ends
            && !separator.is_empty()
            && line_ending(text) == b"\r\n"
            && !self.last_bytes.ends_with(b"\r")
        {
            let lines: Vec<&[u8]> = separator.split(|&byte| byte == b'\n').collect();
            separator = lines.join(&b"\r\n"[..]);
        }
        self.wrote(Edges::default(), &separator);
        self.wrote(next, text);
        self.is_altered = match next.kind {
            Kind::Text => self.is_altered || join != Join::Neighbour,
            _ => join != Join::Neighbour,
        };
        Ok(separator)
    }

    /// The line end, or between games the blank line, that is still missing.
    pub(crate) fn blank_space(&self, next: Edges) -> &'static [u8] {
        let is_pgn = next.kind == Kind::Game || self.last_record.kind == Kind::Game;
        write::separator(&self.last_bytes, is_pgn)
    }

    /// Finds a separator by trying each on the parser, since the rules for where a game without a
    /// marker ends are intricate.
    #[cold]
    fn safe_separator(&mut self, next: Edges, text: &[u8], join: Join) -> Result<Vec<u8>> {
        let is_new = join != Join::Neighbour || (self.is_altered && next.kind != Kind::Text);
        if !is_new {
            return Ok(Vec::new());
        }
        let last = self.last_record;
        let blank = self.blank_space(next).to_vec();
        let on_a_line =
            |word: &[u8]| [write::separator(&self.last_bytes, false), word, b"\n\n"].concat();
        let marker = last.missing_marker.map(|outcome| outcome.text().as_bytes());
        let marked = marker.map(on_a_line);
        // Without a marker, other programs would join moves or tags to the game before them.
        let needs_marker = !last.has_moves || !next.has_tags;
        let candidates = match join {
            _ if join != Join::Neighbour && self.would_be_swallowed(next, text) => {
                if self.open_comment == OpenComment::Earlier {
                    return Err(inseparable());
                }
                self.open_comment = OpenComment::None;
                let both = marker.map(|marker| on_a_line(&[COMMENT_END, b" ", marker].concat()));
                vec![both, Some(on_a_line(COMMENT_END))]
            }
            Join::Apart if needs_marker => vec![marked, Some(blank)],
            Join::Apart => vec![Some(blank), marked],
            _ => vec![Some(Vec::new()), Some(blank), marked],
        };
        let wanted = records_in(&self.unfinished).len() + records_in(text).len();
        let separates = |separator: &Vec<u8>| {
            self.unfinished.is_empty()
                || records_in(&[&self.unfinished, separator, text].concat()).len() == wanted
        };
        let mut candidates = candidates.into_iter().flatten();
        let separator = candidates.find(separates).ok_or_else(inseparable)?;
        if !separator.trim_ascii().is_empty() {
            self.last_record.missing_marker = None;
            self.unfinished.clear();
        }
        Ok(separator)
    }

    fn would_be_swallowed(&self, next: Edges, text: &[u8]) -> bool {
        let mut before_tags = text.iter().take_while(|&&byte| byte != b'[');
        self.open_comment != OpenComment::None
            && match next.kind {
                Kind::Position => false,
                Kind::Game if !next.has_tags => true,
                _ => before_tags.any(|&byte| byte == b'}'),
            }
    }

    /// Takes note of text that needs no separator.
    #[inline]
    pub(crate) fn wrote(&mut self, edges: Edges, text: &[u8]) {
        self.last_bytes
            .extend_from_slice(&text[text.len().saturating_sub(Seam::KEPT)..]);
        self.last_bytes
            .drain(..self.last_bytes.len().saturating_sub(Seam::KEPT));
        if edges.kind == Kind::Text {
            return self.wrote_between(text);
        }
        self.last_record = edges;
        self.unfinished.clear();
        if !edges.is_finished() {
            self.unfinished.extend_from_slice(text);
        }
        self.open_comment = match self.open_comment {
            _ if edges.has_open_comment => OpenComment::AtEnd,
            _ if edges.has_tags || edges.kind != Kind::Game => OpenComment::None,
            OpenComment::None => OpenComment::None,
            _ => OpenComment::Earlier,
        };
    }

    #[inline]
    fn wrote_between(&mut self, text: &[u8]) {
        if (1..MAX_TEXT_AFTER).contains(&self.unfinished.len()) {
            self.unfinished.extend_from_slice(text);
        }
        if text.contains(&b'{') && self.last_record.kind != Kind::Position {
            for_each_item(text, Notation::Pgn, |item| {
                if matches!(item, Item::Between { tokens, .. } if has_open_comment(tokens)) {
                    self.open_comment = OpenComment::AtEnd;
                }
            });
        }
    }
}

fn inseparable() -> Error {
    let text = "a game without a result, or with a comment that is never closed, would swallow the \
        next one in the output; validate the input to find it";
    Error::request(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes the items of each text, and puts the texts together in the given way.
    fn joined(texts: &[&str], join: Join) -> Result<String> {
        let (mut seam, mut out) = (Seam::default(), Vec::new());
        for text in texts {
            let mut pieces = Vec::new();
            for_each_item(text.as_bytes(), Notation::Pgn, |item| {
                pieces.push((Edges::of(item), item.text().to_vec()));
            });
            for (index, (edges, text)) in pieces.into_iter().enumerate() {
                assert_eq!(Edges::from_byte(edges.to_byte()), edges);
                let join = if index == 0 { join } else { Join::Neighbour };
                out.extend(seam.before(edges, &text, join)?);
                out.extend(text);
            }
        }
        Ok(String::from_utf8(out).unwrap())
    }

    #[test]
    fn a_changed_game_gets_a_marker_only_if_it_needs_one() {
        let after_bye = |next| joined(&["[White \"A\"]\n\n", next], Join::Changed).unwrap();
        assert_eq!(
            after_bye("[White \"B\"]\n"),
            "[White \"A\"]\n\n[White \"B\"]\n"
        );
        assert_eq!(
            after_bye("[Black \"B\"]\n"),
            "[White \"A\"]\n\n*\n\n[Black \"B\"]\n"
        );
    }

    #[test]
    fn a_comment_is_closed_only_before_a_game_without_tags() {
        let after_comment = |next| joined(&["1. e4 {best\n", next], Join::Apart).unwrap();
        assert_eq!(
            after_comment("[White \"B\"] *"),
            "1. e4 {best\n\n[White \"B\"] *"
        );
        assert_eq!(
            after_comment("{intro} 1. a3 *"),
            "1. e4 {best\n{never closed}} *\n\n{intro} 1. a3 *"
        );
    }

    #[test]
    fn a_comment_that_can_no_longer_be_closed_is_refused() {
        let first = "[White \"A\"]\n\n1. e4 {best\n\n1. d4 *\n";
        assert!(joined(&[first, "{intro} 1. a3 *"], Join::Apart).is_err());
        assert!(joined(&[first, "[White \"B\"] *"], Join::Apart).is_ok());
    }
}
