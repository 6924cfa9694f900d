//! The two ways past a game's moves that make no tokens.

use super::Parser;
use crate::syntax::{
    Span,
    leaf::skip_blank,
    pgn::{
        GameSyntax, Outcome, Tag, TagName, Token, TokenKind, limits::MAX_SHORTCUT,
        skim::plain_movetext,
    },
};

/// What is known of movetext that has no fault.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proof {
    /// Up to the end of the marker, which is the last word of its line.
    pub(crate) length: usize,
    pub(crate) outcome: Outcome,
    pub(crate) plies: u32,
}

type Prover<'a> = dyn FnMut(&GameSyntax, &[u8]) -> Option<Proof> + 'a;

/// A way past a game's moves that makes no token but the marker. The game still ends where `parse`
/// would end it. The functions are given the game's tags.
pub(crate) enum Shortcut<'a> {
    None,
    /// For games of which the function says that the moves are not needed.
    Skim(&'a dyn Fn(&GameSyntax) -> bool),
    /// For games in whose movetext the function finds no fault.
    Prove(&'a mut Prover<'a>),
}

impl<'a> Parser<'a> {
    /// Goes to the end of the game by the shortcut, if that is safe.
    #[inline]
    pub(super) fn take(&mut self, shortcut: Shortcut<'_>) -> Option<()> {
        let (rest, outcome) = match shortcut {
            Shortcut::Skim(tags_suffice) if tags_suffice(self.game) => {
                plain_movetext(self.after_plain_header()?).ok()?
            }
            Shortcut::Prove(prove) if self.game.tokens.is_empty() => {
                let movetext = self.after_plain_header()?;
                let proof = prove(self.game, &movetext[..movetext.len().min(MAX_SHORTCUT)])?;
                self.game.plies = proof.plies;
                self.game.is_proved = true;
                (&movetext[proof.length..], proof.outcome)
            }
            _ => return None,
        };
        let end = self.text.len() - rest.len();
        self.game.marker = Some(self.game.tokens.len());
        self.game.tokens.push(Token {
            span: Span::new(end - outcome.text().len(), end),
            kind: TokenKind::Marker(Some(outcome)),
        });
        self.rest = rest;
        Some(())
    }

    /// The movetext, unless the header could change how that is read.
    #[inline]
    fn after_plain_header(&self) -> Option<&'a [u8]> {
        // An odd Result tag can make a marker of text such as `++`.
        let is_standard =
            |tag: &Tag| matches!(tag.value.of(self.text), b"1-0" | b"0-1" | b"1/2-1/2" | b"*");
        let is_plain =
            !self.game.tags.is_empty() && self.game.tag(TagName::Result).is_none_or(is_standard);
        is_plain.then(|| skip_blank(self.rest))
    }
}
