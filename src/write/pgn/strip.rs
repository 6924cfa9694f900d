//! What is left out of a game when it is written.

use crate::{
    record::Game,
    syntax::{
        Span,
        command::commands,
        pgn::{TagName, Token, TokenKind},
    },
};

/// A part of a game that [`PgnOptions::strip`](crate::PgnOptions::strip) can leave out.
///
/// ```
/// use chesskit::{Game, PgnOptions, PgnPart};
///
/// let game: Game = "1. e4! {Best by test} e5 (1... c5) *".parse()?;
/// let options = PgnOptions::default().strip(PgnPart::Comments).strip(PgnPart::Variations);
/// assert!(game.to_pgn(&options).ends_with("\n1. e4 $1 e5 *\n\n"));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PgnPart {
    /// All comments, with their commands.
    Comments,
    /// Numeric annotation glyphs, and the symbols such as `!` that stand for them.
    Nags,
    /// All but the main line.
    Variations,
    /// The commands in comments, such as `[%clk 0:05:00]`.
    Commands,
    /// All tags but the seven of the roster, FEN, SetUp and Variant.
    Tags,
}

/// A set of [`PgnPart`]s.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strip {
    pub(crate) comments: bool,
    pub(crate) nags: bool,
    pub(crate) variations: bool,
    pub(crate) commands: bool,
    pub(crate) tags: bool,
}

impl Strip {
    pub(crate) fn add(&mut self, part: PgnPart) {
        match part {
            PgnPart::Comments => self.comments = true,
            PgnPart::Nags => self.nags = true,
            PgnPart::Variations => self.variations = true,
            PgnPart::Commands => self.commands = true,
            PgnPart::Tags => self.tags = true,
        }
    }

    /// The text of `game` that is not written. A fault there is no reason not to write the game,
    /// unless it leaves the main line in doubt.
    #[cold]
    #[allow(dead_code)]
    pub(crate) fn text_of(self, game: &Game<'_>) -> StrippedText {
        let mut spans = Vec::new();
        for tag in &game.syntax.tags {
            let is_in_roster = (tag.known as usize) < TagName::ROSTER.len();
            if self.tags && !is_in_roster && tag.known.setup_name().is_none() {
                spans.push(tag.span);
            }
        }
        let mut open = Vec::new();
        for token in &game.syntax.tokens {
            match token.kind {
                TokenKind::Open if self.variations => open.push(token.span),
                TokenKind::Close if self.variations => {
                    if let Some(start) = open.pop()
                        && open.is_empty()
                    {
                        spans.push(start.through(token.span));
                    }
                }
                _ if !open.is_empty() => {}
                TokenKind::Nag(..) if self.nags => spans.push(token.span),
                TokenKind::Comment(_) if self.comments => spans.push(token.span),
                TokenKind::Comment(_) => self.add_commands(game, token, &mut spans),
                _ => {}
            }
        }
        spans.sort_by_key(|span| span.start());
        StrippedText(spans)
    }

    fn add_commands(self, game: &Game<'_>, comment: &Token, spans: &mut Vec<Span>) {
        for command in commands(comment.span.of(game.text)) {
            if self.commands && command.operands.is_some() {
                spans.push(command.span.within(comment.span));
            }
        }
    }
}

/// Spans in order, none of which overlap.
pub(crate) struct StrippedText(Vec<Span>);

#[allow(dead_code)]
impl StrippedText {
    pub(crate) fn contains(&self, span: Span) -> bool {
        let after = self.0.partition_point(|own| own.start() <= span.start());
        self.0[..after]
            .last()
            .is_some_and(|own| span.end() <= own.end())
    }
}

/// The comment without the commands whose name and operands `drops` accepts.
pub(crate) fn without_commands(comment: &[u8], drops: impl Fn(&[u8], &[u8]) -> bool) -> Vec<u8> {
    let (mut kept, mut from) = (Vec::new(), 0);
    for command in commands(comment).filter(|command| {
        command
            .operands
            .is_some_and(|operands| drops(command.name, operands))
    }) {
        kept.extend_from_slice(&comment[from..command.span.start()]);
        from = command.span.end();
    }
    kept.extend_from_slice(&comment[from..]);
    kept
}
