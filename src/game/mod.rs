//! An owned game that can be edited and written.

mod annotations;
mod cut;
mod error;
mod evaluation;
mod html;
mod join;
pub(crate) mod merge;
mod moves;
mod read;
mod tags;
#[cfg(test)]
pub(crate) mod tests;
mod tree;

use std::fmt;

use serde::{Serialize, Serializer, ser::SerializeStruct};

pub(crate) use cut::Dropped;
pub(crate) use error::unknown_node;
pub(crate) use join::Joined;
pub use tree::NodeId;
use tree::Tree;

use crate::{
    CastlingStyle, EnPassantMode, Outcome, PgnOptions, Position,
    syntax::{pgn::TagName, tag_value::VariantTag},
    write::{
        self,
        pgn::{Header, Movetext, PgnStyle, TagPair},
        tree::{Line, LineBuilder},
    },
};

/// A game with its tags, moves, variations and annotations. It can be edited and written.
///
/// Get one from [`Games`](crate::Games), from [`str::parse`] or from [`Game::new`]. Every move in
/// it is legal, and every edit is checked. It displays as PGN, as `chesskit fmt` writes it.
///
/// ```
/// use chesskit::{Game, NodeId};
///
/// let mut game: Game = "1. e4 e5 2. Nf3 *".parse()?;
/// game.set_tag("White", "Alpha")?;
/// let sicilian = game.add_moves(NodeId::START, "e4 c5")?;
/// game.add_comment(sicilian, "Sharper")?;
/// game.promote_variation(sicilian)?;
///
/// assert!(game.to_string().ends_with("1. e4 c5 { Sharper } (1... e5 2. Nf3) *\n\n"));
/// assert!(game.add_moves(sicilian, "Ke3").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Game {
    tags: Vec<(String, String)>,
    start: Position,
    end: Position,
    outcome: Outcome,
    /// A result that PGN has no marker for, such as a forfeit.
    other_result: Option<String>,
    /// By the Variant tag or by the reader's options, so that `KQkq` in the FEN tag is understood.
    is_declared_chess960: bool,
    tree: Tree,
    /// The end of the main line.
    last: NodeId,
}

impl Game {
    /// A game without moves. It has the tags that its start needs, and no others.
    pub fn new(start: Position) -> Game {
        let mut game = Game {
            tags: Vec::new(),
            end: start.clone(),
            outcome: Outcome::Open,
            other_result: None,
            is_declared_chess960: false,
            tree: Tree::with_capacity(0),
            last: NodeId::START,
            start,
        };
        game.describe_start();
        if let Some(outcome) = game.decided_outcome() {
            game.put_outcome(outcome);
        }
        game
    }

    /// Makes the FEN, SetUp and Variant tags say what `start` is.
    fn describe_start(&mut self) {
        self.tags.retain(|(name, _)| {
            !matches!(TagName::of_setup(name), Some(TagName::Fen | TagName::SetUp))
        });
        if self.start.is_chess960() || self.start.is_variant() {
            self.tags
                .retain(|(name, _)| TagName::of_setup(name).is_none());
            let rules = VariantTag {
                variant: self.start.variant(),
                chess960: self.start.is_chess960(),
            };
            self.put_tag("Variant", &rules.text());
            self.is_declared_chess960 = rules.chess960;
        }
        if self.start != Position::initial(self.start.variant()) {
            let fen = self
                .start
                .to_fen(EnPassantMode::Always, CastlingStyle::XFen);
            self.put_tag("SetUp", "1");
            self.put_tag("FEN", &fen);
        }
    }

    /// The position of the FEN tag, or else the initial one.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move of the main line.
    pub fn end(&self) -> &Position {
        &self.end
    }

    /// The moves as the field `tree` has them, which is the same for every spelling of a game.
    fn nested_lines(&self) -> Line {
        let mut builder = LineBuilder::default();
        self.tree.feed(&self.start, &mut builder);
        builder.finish()
    }

    /// The game as PGN, with the blank line that ends it.
    ///
    /// The part of a variation that could not be played is written as a comment.
    pub fn to_pgn(&self, options: &PgnOptions) -> String {
        write::to_string(|out| self.write(out, &options.style))
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>, style: &PgnStyle) {
        self.write_with(out, style, |movetext| self.tree.feed(&self.start, movetext));
    }

    /// This game's tags and result, around the movetext that `feed` gives.
    fn write_with(
        &self,
        out: &mut Vec<u8>,
        style: &PgnStyle,
        feed: impl FnOnce(&mut Movetext<'_>),
    ) {
        let pairs = self.tags().map(|(name, value)| TagPair::new(name, value));
        let result = self.other_result.as_deref().unwrap_or(self.outcome.text());
        let header = Header {
            tags: pairs.collect(),
            outcome: self.outcome,
            result: result.as_bytes().into(),
            start: &self.start,
            is_declared_chess960: self.is_declared_chess960,
        };
        write::pgn::game_with(out, header, style, feed);
    }
}

/// A game from the initial position, without tags or moves.
impl Default for Game {
    fn default() -> Game {
        Game::new(Position::default())
    }
}

/// Games are equal if their tags, start, result, moves and annotations are.
impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        self.tags == other.tags
            && self.start == other.start
            && self.outcome == other.outcome
            && self.nested_lines() == other.nested_lines()
    }
}

impl Eq for Game {}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.to_pgn(&PgnOptions::default()))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Game")
            .field("tags", &self.tags)
            .field("start", &self.start)
            .field("end", &self.end)
            .field("outcome", &self.outcome)
            .field("main_line", &self.nested_lines())
            .finish()
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Game", 5)?;
        fields.serialize_field("tags", &self.tags)?;
        fields.serialize_field("start", &self.start)?;
        fields.serialize_field("end", &self.end)?;
        fields.serialize_field("outcome", &self.outcome)?;
        fields.serialize_field("main_line", &self.nested_lines())?;
        fields.end()
    }
}
