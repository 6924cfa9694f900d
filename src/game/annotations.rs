//! A game's comments and NAGs.

use std::time::Duration;

use super::{
    Game,
    tree::{Attachment, NodeId},
    unknown_node,
};
use crate::{
    Evaluation, ParseError,
    record::{TextKind, notes::Notes},
    syntax::command::Profile,
};

/// Comments and NAGs. Those of [`NodeId::START`] are the comments before the game's first move.
impl Game {
    /// The comments after `node`, with their commands such as `[%clk 0:05:00]`.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 {Best by test} *".parse()?;
    /// assert!(game.comments(game.last_node()).eq(["Best by test"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn comments(&self, node: NodeId) -> impl Iterator<Item = &str> {
        self.comments_at(Some(node).filter(|&node| self.tree.has(node)))
    }

    /// The comments before `node`, if it is the first move of the game or of a variation.
    pub fn comments_before(&self, node: NodeId) -> impl Iterator<Item = &str> {
        self.comments_at(self.played(node).and_then(|_| self.tree.head_before(node)))
    }

    fn comments_at(&self, node: Option<NodeId>) -> impl Iterator<Item = &str> {
        let notes = node.into_iter().flat_map(|node| &self.tree[node].notes);
        notes.filter_map(|note| self.tree.comment(note))
    }

    /// The time that the mover has left, by `[%clk]` or an engine's comment.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 {[%clk 0:03:00]} *".parse()?;
    /// assert_eq!(game.clock(game.last_node()).unwrap().as_secs(), 180);
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn clock(&self, node: NodeId) -> Option<Duration> {
        let milliseconds = self.read_comments(node)?.clock?;
        Some(Duration::from_millis(milliseconds.try_into().ok()?))
    }

    /// The score of the position after `node`, by `[%eval]`, `[%evp]` or an engine's comment.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 {+0.30/12 0.1s} e5 {-0.20/13 0.4s} *".parse()?;
    /// let for_white = chesskit::Evaluation::Centipawns(20);
    /// assert_eq!(game.evaluation(game.last_node()), Some(for_white));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn evaluation(&self, node: NodeId) -> Option<Evaluation> {
        self.read_comments(node)?.evaluation.or_else(|| {
            let mut before_moves = self.comments(NodeId::START).map(str::as_bytes);
            let profile = before_moves.find_map(Profile::of)?;
            profile.after_ply(1 + self.main_nodes().position(|main| main == node)?)
        })
    }

    fn read_comments(&self, node: NodeId) -> Option<Notes> {
        let mover = !self.position(node)?.turn();
        let has_plus = || self.tree.has_signed_score;
        Some(Notes::of_comments(self.comments(node), mover, has_plus))
    }

    /// Adds a comment after those that `node` has.
    ///
    /// Any text will do. If it holds a brace or a tag pair, it is written in `;` comments.
    pub fn add_comment(&mut self, node: NodeId, text: &str) -> Result<(), ParseError> {
        self.check_node(node)?;
        self.insert_comment(node, text);
        Ok(())
    }

    /// Adds a comment directly before a move. Unless the move is the first of a variation, that is
    /// a comment of the move before it.
    pub fn add_comment_before(&mut self, node: NodeId, text: &str) -> Result<(), ParseError> {
        self.check_move(node)?;
        let tree = &mut self.tree;
        let previous = tree[node].previous;
        let note = tree.text_note(TextKind::Free, text);
        tree[previous].notes.push(note);
        Ok(())
    }

    fn insert_comment(&mut self, node: NodeId, text: &str) {
        let tree = &mut self.tree;
        let notes = &tree[node].notes;
        let last_comment = notes.iter().rposition(|note| tree.comment(note).is_some());
        let first_variation = notes.iter().position(|note| note.variation().is_some());
        let place = match last_comment {
            Some(last) => last + 1,
            None => first_variation.unwrap_or(notes.len()),
        };
        let note = tree.text_note(TextKind::Free, text);
        tree[node].notes.insert(place, note);
    }

    /// Removes the comments after `node` and, if it starts a variation, those before it.
    pub fn clear_comments(&mut self, node: NodeId) -> Result<(), ParseError> {
        self.check_node(node)?;
        let tree = &mut self.tree;
        let head = tree.head_before(node).filter(|&head| head != NodeId::START);
        for id in head.into_iter().chain([node]) {
            let mut notes = std::mem::take(&mut tree[id].notes);
            notes.retain(|note| tree.comment(note).is_none());
            tree[id].notes = notes;
        }
        Ok(())
    }

    /// The numeric annotation glyphs of a move. `!` is 1, `?` is 2, and so on. One that is written
    /// before the first move of a line belongs to that move.
    pub fn nags(&self, node: NodeId) -> impl Iterator<Item = u16> {
        let node = self.played(node).map(|_| node);
        let head = node.and_then(|node| self.tree.head_before(node));
        let holders = head.into_iter().chain(node);
        holders.flat_map(|id| self.tree[id].notes.iter().filter_map(Attachment::nag))
    }

    /// Gives a move a NAG, unless it has that one.
    ///
    /// ```
    /// let mut game: chesskit::Game = "1. e4! *".parse()?;
    /// game.add_nag(game.last_node(), 14)?;
    /// assert!(game.nags(game.last_node()).eq([1, 14]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_nag(&mut self, node: NodeId, nag: u8) -> Result<(), ParseError> {
        self.check_move(node)?;
        if self.nags(node).all(|known| known != u16::from(nag)) {
            let notes = &mut self.tree[node].notes;
            let last = notes.iter().rposition(|note| note.nag().is_some());
            notes.insert(last.map_or(0, |last| last + 1), Attachment::Nag(nag.into()));
        }
        Ok(())
    }

    /// Takes a NAG from a move, if it has it.
    pub fn remove_nag(&mut self, node: NodeId, nag: u16) -> Result<(), ParseError> {
        self.check_move(node)?;
        let tree = &mut self.tree;
        tree.claim_early_nags(node);
        tree[node]
            .notes
            .retain(|note| *note != Attachment::Nag(nag));
        Ok(())
    }

    fn check_node(&self, node: NodeId) -> Result<(), ParseError> {
        if self.tree.has(node) {
            Ok(())
        } else {
            Err(unknown_node())
        }
    }
}
