//! Stripping text that cannot be replayed, and so is passed on as it was written.
//!
//! A comment that is not to be shared must also go if it stands behind an illegal move.

use std::{borrow::Cow, ops::Range};

use super::Strip;
use crate::{
    record::{Game, TextKind},
    syntax::{
        order::Order,
        pgn::{GameSyntax, Tag, Token, TokenKind},
    },
};

/// The rest of a line is parsed as a variation, where a result does not end the game.
const BEFORE_REST: &[u8] = b"1. e4 (";

impl Strip {
    /// `text` as it is or, if it is movetext that was not replayed, without the stripped parts.
    #[inline]
    pub(crate) fn within(self, kind: TextKind, text: &[u8]) -> Cow<'_, [u8]> {
        match kind {
            _ if self == Strip::default() => text.into(),
            TextKind::Unread | TextKind::Orphan => self.rest_of_line(text).into(),
            _ => text.into(),
        }
    }

    #[cold]
    fn rest_of_line(self, rest: &[u8]) -> Vec<u8> {
        let whole = [BEFORE_REST, rest].concat();
        let (mut unparsed, mut syntax) = (&whole[..], GameSyntax::default());
        let (mut kept, mut start) = (Vec::new(), BEFORE_REST.len());
        // It is one section, unless some of it looks like the start of a game when it stands alone.
        while !unparsed.is_empty() {
            let length = syntax.parse(unparsed).length;
            let (text, later) = unparsed.split_at(length.max(start + 1).min(unparsed.len()));
            let first = syntax.tokens.partition_point(|it| it.span.start() < start);
            kept.extend(&self.remainder(text, &[], &syntax.tokens[first..])[start..]);
            (unparsed, start) = (later, 0);
        }
        kept
    }

    /// The text of a game of which nothing can be replayed, without the stripped parts.
    pub(crate) fn whole_game(self, game: &Game<'_>) -> Vec<u8> {
        self.remainder(game.text, &game.syntax.tags, &game.syntax.tokens)
    }

    /// `text` without those of its tags and tokens that are stripped.
    fn remainder(self, text: &[u8], tags: &[Tag], tokens: &[Token]) -> Vec<u8> {
        let mut cuts: Vec<Range<usize>> = Vec::new();
        // A variation that is never closed has to stay, but what is stripped inside it does not.
        let in_variations = Strip {
            variations: false,
            ..self
        };
        for strip in [self, in_variations] {
            strip.for_each_part(text, tags, tokens, |_, span| cuts.push(span.range()));
        }
        for token in tokens {
            match token.kind {
                TokenKind::Stray | TokenKind::InnerMarker if self.has_text(TextKind::Stray) => {}
                TokenKind::Marker(_) if self.results => {}
                _ => continue,
            }
            cuts.push(token.span.range());
        }
        without(text, cuts)
    }
}

/// The cuts may overlap. The words on both sides of one get a single blank between them.
fn without(text: &[u8], mut cuts: Vec<Range<usize>>) -> Vec<u8> {
    cuts.order_by_key(|cut| cut.start);
    let (mut kept, mut from) = (Vec::new(), 0);
    for cut in cuts {
        kept.extend(&text[from..cut.start.max(from)]);
        from = from.max(cut.end);
        let ends_word = kept
            .last()
            .is_some_and(|last: &u8| !last.is_ascii_whitespace());
        match text.get(from) {
            Some(b' ') if !ends_word => from += 1,
            Some(next) if ends_word && !next.is_ascii_whitespace() => kept.push(b' '),
            _ => {}
        }
    }
    kept.extend(&text[from..]);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PgnPart::{self, *};

    fn rest(part: PgnPart, text: &str) -> String {
        let kept = Strip::from_iter([part]).within(TextKind::Unread, text.as_bytes());
        String::from_utf8_lossy(kept.trim_ascii_end()).into_owned()
    }

    #[test]
    fn each_part_goes_and_the_others_stay() {
        let text = "Ke3 $2 {a [%clk 0:01:00] b} d6 (d5 {c}) Ke4";
        assert_eq!(rest(Comments, text), "Ke3 $2 d6 (d5 ) Ke4");
        assert_eq!(rest(Nags, text), text.replace("$2 ", ""));
        assert_eq!(rest(Variations, text), text.replace("(d5 {c}) ", ""));
        assert_eq!(rest(Clocks, text), text.replace("[%clk 0:01:00] ", ""));
        assert_eq!(rest(Evals, text), text);
    }

    #[test]
    fn every_form_of_comment_goes() {
        for (text, kept) in [
            ("Ke3{a}d6", "Ke3 d6"),
            ("Ke3 {a} {b} d6", "Ke3 d6"),
            ("Ke3 ; a {b\nd6", "Ke3 \nd6"),
            ("Ke3\n% a\nd6", "Ke3\n\nd6"),
            ("Ke3 (d4 {a} d5", "Ke3 (d4 d5"),
            ("Ke3 {a", "Ke3"),
            ("Ke3 ) *\n\n1. e4 {a} e5", "Ke3 ) *\n\n1. e4 e5"),
        ] {
            assert_eq!(rest(Comments, text), kept, "{text}");
        }
    }
}
