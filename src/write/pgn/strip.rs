//! What is left out of a game when it is written.

use std::{borrow::Cow, ops::AddAssign};

use crate::{
    record::{Game, Item, TextKind},
    syntax::{
        Span,
        command::{Command, commands},
        leaf::is_space,
        pgn::{Tag, TagName, Token, TokenKind},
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
    /// The commands that hold a time: `[%clk]`, `[%emt]`, `[%egt]` and `[%mct]`.
    Clocks,
    /// The command `[%eval]`.
    Evals,
    /// All tags but FEN, SetUp and Variant, without which the moves mean something else.
    AllTags,
    /// The numbers before moves.
    MoveNumbers,
    /// The result at the end of the moves. The Result tag stays.
    Results,
    /// The `+` and `#` after moves.
    Checks,
}

/// How much has been stripped. What stands within a stripped variation or comment is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StripCounts {
    pub(crate) tags: u64,
    pub(crate) comments: u64,
    pub(crate) commands: u64,
    pub(crate) nags: u64,
    pub(crate) variations: u64,
}

impl AddAssign for StripCounts {
    fn add_assign(&mut self, more: StripCounts) {
        self.tags += more.tags;
        self.comments += more.comments;
        self.commands += more.commands;
        self.nags += more.nags;
        self.variations += more.variations;
    }
}

/// A set of [`PgnPart`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Strip {
    pub(crate) comments: bool,
    pub(crate) nags: bool,
    pub(crate) variations: bool,
    pub(crate) commands: bool,
    pub(crate) tags: bool,
    pub(crate) clocks: bool,
    pub(crate) evals: bool,
    pub(crate) all_tags: bool,
    pub(crate) move_numbers: bool,
    pub(crate) results: bool,
    pub(crate) checks: bool,
}

impl Strip {
    pub(crate) fn add(&mut self, part: PgnPart) {
        match part {
            PgnPart::Comments => self.comments = true,
            PgnPart::Nags => self.nags = true,
            PgnPart::Variations => self.variations = true,
            PgnPart::Commands => self.commands = true,
            PgnPart::Tags => self.tags = true,
            PgnPart::Clocks => self.clocks = true,
            PgnPart::Evals => self.evals = true,
            PgnPart::AllTags => self.all_tags = true,
            PgnPart::MoveNumbers => self.move_numbers = true,
            PgnPart::Results => self.results = true,
            PgnPart::Checks => self.checks = true,
        }
    }

    #[inline]
    pub(crate) fn has_commands(self) -> bool {
        self.commands || self.clocks || self.evals
    }

    fn has_command(self, command: &Command<'_>) -> bool {
        let is_named = self.commands
            || (self.clocks && command.takes_time())
            || (self.evals && command.name == b"eval");
        is_named && command.operands.is_some()
    }

    #[inline]
    pub(crate) fn has_tag(self, tag: TagName) -> bool {
        let is_in_roster = (tag as usize) < TagName::ROSTER.len();
        (self.all_tags || (self.tags && !is_in_roster)) && tag.setup_name().is_none()
    }

    /// Whether text of this kind is left out whole.
    #[inline]
    pub(crate) fn has_text(self, kind: TextKind) -> bool {
        match kind {
            TextKind::Lichess => self.comments || self.commands || (self.clocks && self.evals),
            TextKind::Unread | TextKind::Orphan => self.variations,
            _ => self.comments,
        }
    }

    /// What is left of a comment without the stripped commands. `None` if they were all it had.
    pub(crate) fn comment(self, text: &[u8]) -> Option<Cow<'_, [u8]>> {
        if !self.has_commands() || !commands(text).any(|command| self.has_command(&command)) {
            return Some(text.into());
        }
        let kept = without(text, |command| self.has_command(command));
        if kept.iter().copied().all(is_space) {
            None
        } else {
            Some(kept.into())
        }
    }

    /// The text of `game` that is not written. A fault there is no reason not to write the game,
    /// unless it keeps the main line from being replayed.
    #[cold]
    pub(crate) fn text_of(self, game: &Game<'_>) -> StrippedText {
        let mut spans = Vec::new();
        self.for_each_part_of(game, |_, span| spans.push(span));
        spans.sort_by_key(|span| span.start());
        StrippedText(spans)
    }

    #[inline]
    pub(crate) fn count(self, item: &Item<'_>) -> StripCounts {
        let mut counts = StripCounts::default();
        match item {
            _ if self == Strip::default() => {}
            Item::Game(game) => self.for_each_part_of(game, |part, _| match part {
                PgnPart::Tags => counts.tags += 1,
                PgnPart::Comments => counts.comments += 1,
                PgnPart::Nags => counts.nags += 1,
                PgnPart::Variations => counts.variations += 1,
                _ => counts.commands += 1,
            }),
            Item::Between { tokens, .. } if self.comments => counts.comments = tokens.len() as u64,
            _ => {}
        }
        counts
    }

    fn for_each_part_of(self, game: &Game<'_>, each: impl FnMut(PgnPart, Span)) {
        self.for_each_part(game.text, &game.syntax.tags, &game.syntax.tokens, each);
    }

    /// Shows `each` every tag, comment, command, NAG and variation that is not written.
    pub(super) fn for_each_part(
        self,
        text: &[u8],
        tags: &[Tag],
        tokens: &[Token],
        mut each: impl FnMut(PgnPart, Span),
    ) {
        for tag in tags {
            if self.has_tag(tag.known) {
                each(PgnPart::Tags, tag.span);
            }
        }
        let mut open = Vec::new();
        for token in tokens {
            match token.kind {
                TokenKind::Open if self.variations => open.push(token.span),
                TokenKind::Close if self.variations => {
                    if let Some(start) = open.pop()
                        && open.is_empty()
                    {
                        each(PgnPart::Variations, start.through(token.span));
                    }
                }
                _ if !open.is_empty() => {}
                TokenKind::Nag(..) if self.nags => each(PgnPart::Nags, token.span),
                TokenKind::Comment(_) if self.comments => each(PgnPart::Comments, token.span),
                TokenKind::Comment(_) if self.has_commands() => {
                    let found = commands(token.span.of(text));
                    for command in found.filter(|command| self.has_command(command)) {
                        each(PgnPart::Commands, command.span.within(token.span));
                    }
                }
                _ => {}
            }
        }
    }
}

impl FromIterator<PgnPart> for Strip {
    fn from_iter<I: IntoIterator<Item = PgnPart>>(parts: I) -> Strip {
        let mut strip = Strip::default();
        for part in parts {
            strip.add(part);
        }
        strip
    }
}

/// Spans in order, none of which overlap.
pub(crate) struct StrippedText(Vec<Span>);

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
    without(comment, |command| {
        command
            .operands
            .is_some_and(|operands| drops(command.name, operands))
    })
}

fn without(comment: &[u8], drops: impl Fn(&Command<'_>) -> bool) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut from = 0;
    for command in commands(comment).filter(drops) {
        kept.extend_from_slice(&comment[from..command.span.start()]);
        from = command.span.end();
    }
    kept.extend_from_slice(&comment[from..]);
    kept
}
