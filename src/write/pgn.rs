//! The one PGN writer. A record's tokens feed it, and so does an owned game's tree.

mod comment;
mod mark;
mod movetext;
mod options;
mod strip;
mod tags;
#[cfg(test)]
mod tests;
mod unread;

pub(crate) use mark::Mark;
pub(crate) use movetext::Movetext;
pub(crate) use options::PgnStyle;
pub use options::{PgnLayout, PgnOptions};
pub use strip::PgnPart;
pub(crate) use strip::{Strip, StripCounts, without_commands};
pub(crate) use tags::{Header, TagPair};

use crate::{
    board::Position,
    record::{Game, MovetextSink},
    replay::Ply,
    syntax::{
        leaf::is_line_end,
        pgn::{CommentKind, Token, TokenKind},
    },
};

/// A game whose main line can be replayed, with the blank line that ends it.
pub(crate) fn game(out: &mut Vec<u8>, game: &Game<'_>, start: &Position, style: &PgnStyle) {
    game_with(out, Header::of(game, start), style, |movetext| {
        game.feed(start, movetext);
    });
}

/// As `game`, after a search. The mark is one more comment, which is written even if comments are
/// stripped. If the search has kept the `plies` of all the moves, the game is not replayed.
pub(crate) fn searched_game(
    out: &mut Vec<u8>,
    game: &Game<'_>,
    start: &Position,
    style: &PgnStyle,
    mark: Option<Mark<'_>>,
    plies: Option<&[Ply]>,
) {
    fn feed(
        game: &Game<'_>,
        start: &Position,
        plies: Option<&[Ply]>,
        sink: &mut impl MovetextSink,
    ) {
        match plies {
            Some(plies) => game.feed_plies(plies, sink),
            None => _ = game.feed(start, sink),
        }
    }
    game_with(out, Header::of(game, start), style, |movetext| {
        let Some(mark) = mark else {
            return feed(game, start, plies, movetext);
        };
        let mut marking = mark::Marking::new(movetext, mark);
        feed(game, start, plies, &mut marking);
        marking.write_if_due();
    });
}

/// The game that has this header, and the movetext that `feed` gives.
#[inline]
pub(crate) fn game_with(
    out: &mut Vec<u8>,
    header: Header<'_>,
    style: &PgnStyle,
    feed: impl FnOnce(&mut Movetext<'_>),
) {
    let has_blank_lines = style.layout != PgnLayout::OneLine;
    let start = out.len();
    header.write(out, style);
    if has_blank_lines && out.len() > start {
        out.push(b'\n');
    }
    let mut movetext = Movetext::new(out, style);
    feed(&mut movetext);
    movetext.finish(header.outcome);
    // On one line, even a game of which nothing is left keeps its place.
    if has_blank_lines || !out[start..].ends_with(b"\n") {
        out.push(b'\n');
    }
}

/// What stands between games. It becomes `%` lines, since other readers take a comment there for a
/// game of its own.
pub(crate) fn between_games(out: &mut Vec<u8>, text: &[u8], tokens: &[Token], style: &PgnStyle) {
    let length = out.len();
    for token in tokens.iter().filter(|_| !style.strip.comments) {
        let is_whole_line = matches!(token.kind, TokenKind::Comment(CommentKind::Escape));
        for line in token
            .span
            .of(text)
            .split(|&byte| is_line_end(byte))
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
        {
            out.extend_from_slice(if is_whole_line { b"" } else { b"% " });
            out.extend_from_slice(line);
            out.push(b'\n');
        }
    }
    if out.len() > length && style.layout != PgnLayout::OneLine {
        out.push(b'\n');
    }
}
