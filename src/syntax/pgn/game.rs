//! What the parser makes of one game: its tags, its tokens, and a few facts about them.

use super::{Tag, TagName, Token, TokenKind, sound::KnownMove};
use crate::syntax::Span;

/// One game, or the text between two games, in vectors that are reused for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameSyntax {
    pub(crate) tags: Vec<Tag>,
    pub(crate) tokens: Vec<Token>,
    /// The index of the termination marker among the tokens.
    pub(crate) marker: Option<usize>,
    /// The variations that are open: after parsing, those that were never closed.
    pub(crate) open_variations: Vec<Span>,
    /// The first parenthesis past the limit on nesting.
    pub(crate) too_deep: Option<Span>,
    /// Whether the moves have been proved to have no fault. The marker is then the only token.
    pub(crate) is_proved: bool,
    /// The moves of a game that is proved. Any other game has its moves among the tokens.
    pub(crate) proved_moves: Vec<KnownMove>,
    pub(crate) has_foreign_letter: bool,
    /// Whether some token is a conflict marker or an unclosed comment.
    pub(crate) is_damaged: bool,
    pub(crate) has_nested_brace: bool,
    /// Whether there is an unknown word, or a tag whose value has no quotes.
    pub(crate) has_unknown_text: bool,
    pub(crate) has_line_comment: bool,
    /// Whether an `N` or a `D` has been read as a symbol.
    pub(crate) has_lone_letter: bool,
    pub(crate) has_number_without_move: bool,
    /// Whether a tag that something reads, such as White, stands twice.
    pub(crate) has_repeated_tag: bool,
    /// How many moves are written outside variations.
    pub(crate) plies: u32,
    /// Where each known tag first stands in `tags`, counting from 1.
    first_tag: [u32; TagName::Other as usize + 1],
}

impl GameSyntax {
    /// The first section of `text`, and the text that it takes.
    #[cfg(test)]
    pub(crate) fn of(text: &str) -> (GameSyntax, &str) {
        let mut game = GameSyntax::default();
        let length = game.parse(text.as_bytes()).length;
        (game, &text[..length])
    }

    pub(super) fn clear(&mut self) {
        self.tags.clear();
        self.tokens.clear();
        self.open_variations.clear();
        self.marker = None;
        self.too_deep = None;
        self.is_proved = false;
        self.proved_moves.clear();
        self.has_foreign_letter = false;
        self.is_damaged = false;
        self.has_nested_brace = false;
        self.has_unknown_text = false;
        self.has_line_comment = false;
        self.has_lone_letter = false;
        self.has_repeated_tag = false;
        self.has_number_without_move = false;
        self.plies = 0;
        self.first_tag = Default::default();
    }

    /// The first tag of that name.
    #[inline]
    pub(crate) fn tag(&self, name: TagName) -> Option<&Tag> {
        // 0, for a tag that is missing, wraps to an index that no vector has.
        let index = (self.first_tag[name as usize] as usize).wrapping_sub(1);
        self.tags.get(index)
    }

    /// Whether something reads the tag, and its name has stood before.
    #[inline]
    pub(super) fn is_repeated(&self, tag: Tag) -> bool {
        tag.known != TagName::Other && self.first_tag[tag.known as usize] != 0
    }

    /// Whether the game has a marker that nothing on a later line could make into something else.
    pub(crate) fn is_finished(&self) -> bool {
        let Some([marker, rest @ ..]) = self.marker.map(|at| &self.tokens[at..]) else {
            return false;
        };
        self.open_variations.is_empty()
            && !self.is_damaged
            && marker.kind != TokenKind::Marker(None)
            && rest.iter().all(|token| token.kind != TokenKind::Stray)
    }

    /// The last tag or token.
    #[inline]
    pub(crate) fn last_span(&self) -> Span {
        let tag = self.tags.last().map(|tag| tag.span);
        let token = self.tokens.last().map(|token| token.span);
        tag.into_iter()
            .chain(token)
            .max_by_key(|span| span.end())
            .unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn push_tag(&mut self, tag: Tag) {
        self.tags.push(tag);
        let first = &mut self.first_tag[tag.known as usize];
        if *first == 0 {
            *first = self.tags.len() as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_tag_of_a_name_is_found() {
        let (game, text) = GameSyntax::of("[White \"A\"]\n[Round \"1\"]\n[Round \"2\"]\n*");
        let round = game.tag(TagName::Round).unwrap();
        assert_eq!(round.value.of(text.as_bytes()), b"1");
        assert!(game.has_repeated_tag && game.tag(TagName::Black).is_none());
    }

    #[test]
    fn nothing_of_one_game_is_left_for_the_next() {
        let (mut game, _) = GameSyntax::of("[Round 1]\n[Round 2]\n1. Sf3 N {{} ;\n(2. ) zz ( {");
        game.clear();
        assert_eq!(format!("{game:?}"), format!("{:?}", GameSyntax::default()));
    }
}
