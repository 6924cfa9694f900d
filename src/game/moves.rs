//! Finding one's way among a game's moves, and adding, removing and promoting them.

use super::{
    Game,
    error::{refused, too_deep, unknown_node},
    tree::{Attachment, NodeId, Tree},
};
use crate::{History, Move, ParseError, Position, syntax::pgn::MAX_DEPTH, write::san::MoveStyle};

/// Moves and variations. A node that the game does not have gives `None` or nothing.
///
/// When an edit changes the main line, a PlyCount tag is kept true. The result stays, unless the
/// line now ends in mate or stalemate, which decides it.
impl Game {
    /// Whether `node` is the start, or a move of this game that has not been removed.
    pub fn contains(&self, node: NodeId) -> bool {
        self.tree.has(node)
    }

    /// The moves of the main line.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 e5 (1... c5) *".parse()?;
    /// assert!(game.main_nodes().filter_map(|node| game.san(node)).eq(["e4", "e5"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn main_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.tree.line_after(NodeId::START)
    }

    /// The last move of the main line, or the start if it has none.
    pub fn last_node(&self) -> NodeId {
        self.last
    }

    /// The moves that the game gives after `node`: that of its own line, and then the variations.
    pub fn next_moves(&self, node: NodeId) -> Vec<NodeId> {
        if self.tree.has(node) {
            self.tree.children(node)
        } else {
            Vec::new()
        }
    }

    /// The move that was played before `node`, or for a first move the start.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.played(node).map(|_| self.tree.parent(node))
    }

    /// The move at `node`.
    pub fn played(&self, node: NodeId) -> Option<Move> {
        if self.tree.has(node) {
            self.tree[node].played
        } else {
            None
        }
    }

    /// The move at `node`, in standard algebraic notation.
    pub fn san(&self, node: NodeId) -> Option<String> {
        let before = self.position(self.parent(node)?)?;
        Some(MoveStyle::SAN.text(&before, self.played(node)?))
    }

    /// The position after `node`.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 e5 *".parse()?;
    /// let e4 = game.main_nodes().next().unwrap();
    /// assert_eq!(game.position(e4).unwrap().turn(), chesskit::Color::Black);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn position(&self, node: NodeId) -> Option<Position> {
        if !self.tree.has(node) {
            return None;
        }
        if node == self.last {
            return Some(self.end.clone());
        }
        Some(self.replay(node))
    }

    /// The position after `node` with the moves that lead there, which tell repetitions.
    ///
    /// ```
    /// let game: chesskit::Game = "1. Nf3 Nf6 2. Ng1 Ng8 *".parse()?;
    /// assert_eq!(game.history(game.last_node()).unwrap().repetitions(), 2);
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn history(&self, node: NodeId) -> Option<History> {
        self.contains(node)
            .then(|| self.tree.replay(&self.start, node))
    }

    pub(super) fn replay(&self, node: NodeId) -> Position {
        self.tree.replay(&self.start, node).position().clone()
    }

    /// Plays a move after `node`, and returns its place.
    ///
    /// If a move follows there already, the new one starts the last variation. If the game has that
    /// very move, nothing is added.
    ///
    /// ```
    /// let mut game: chesskit::Game = "1. e4 *".parse()?;
    /// game.add_move(chesskit::NodeId::START, game.start().parse_move("d4")?)?;
    /// assert!(game.to_string().contains("1. e4 (1. d4) *"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_move(&mut self, node: NodeId, played: Move) -> Result<NodeId, ParseError> {
        let mut position = self.position(node).ok_or_else(unknown_node)?;
        // The move may come from another position.
        let captures = position.is_capture(played);
        let played = Move { captures, ..played };
        position.play(played)?;
        let children = self.tree.children(node);
        if let Some(&known) = children.iter().find(|&&id| self.played(id) == Some(played)) {
            return Ok(known);
        }
        let line_end = match children.first() {
            None => node,
            Some(_) if self.tree.depth(node) >= MAX_DEPTH => return Err(too_deep()),
            Some(&first) => self.tree.open_variation(first),
        };
        let added = self.tree.extend_line(line_end, played);
        if line_end == self.last {
            self.set_end(added, position);
        }
        Ok(added)
    }

    /// Removes a move with its annotations and all that follows it. If it has alternatives, they
    /// stay, and the first takes its place.
    ///
    /// ```
    /// let mut game: chesskit::Game = "1. e4 e5 (1... c5) *".parse()?;
    /// game.remove_move(game.last_node())?;
    /// assert!(game.to_string().contains("1. e4 c5 *"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove_move(&mut self, node: NodeId) -> Result<(), ParseError> {
        self.check_move(node)?;
        self.tree.remove(node);
        self.find_end();
        Ok(())
    }

    /// Makes the variation in which `node` lies the first choice where it branches off. The move
    /// that it replaces starts the first variation. In the main line, nothing changes.
    ///
    /// Comments before the variation's first move come to follow that move.
    pub fn promote_variation(&mut self, node: NodeId) -> Result<(), ParseError> {
        self.check_move(node)?;
        let mut tree = self.tree.clone();
        tree.promote(tree.head_of(node));
        self.replace_tree(tree)
    }

    /// Promotes variations until `node` is in the main line.
    ///
    /// ```
    /// let mut game: chesskit::Game = "1. e4 (1. d4 d5 (1... Nf6)) *".parse()?;
    /// let indian = game.add_moves(chesskit::NodeId::START, "d4 Nf6")?;
    /// game.promote_to_main_line(indian)?;
    /// assert_eq!(game.last_node(), indian);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn promote_to_main_line(&mut self, node: NodeId) -> Result<(), ParseError> {
        self.check_move(node)?;
        let mut tree = self.tree.clone();
        for id in self.tree.path(node) {
            if let Some(head) = tree.head_before(id) {
                tree.promote(head);
            }
        }
        self.replace_tree(tree)
    }

    fn replace_tree(&mut self, tree: Tree) -> Result<(), ParseError> {
        let nodes = tree.subtree(NodeId::START);
        if nodes.iter().any(|&(_, depth)| depth > MAX_DEPTH) {
            return Err(too_deep());
        }
        self.tree = tree;
        self.find_end();
        Ok(())
    }

    pub(super) fn check_move(&self, node: NodeId) -> Result<(), ParseError> {
        if node == NodeId::START {
            Err(refused("the start of a game is not a move"))
        } else if self.tree.has(node) {
            Ok(())
        } else {
            Err(unknown_node())
        }
    }

    /// Follows the main line after an edit that may have changed it.
    pub(super) fn find_end(&mut self) {
        let last = self.main_nodes().last().unwrap_or(NodeId::START);
        if last != self.last {
            self.set_end(last, self.replay(last));
        }
    }

    pub(super) fn set_end(&mut self, last: NodeId, end: Position) {
        self.last = last;
        self.end = end;
        self.update_ply_count();
        if let Some(outcome) = self.decided_outcome() {
            self.put_outcome(outcome);
        }
    }

    pub(super) fn update_ply_count(&mut self) {
        if self.tag("PlyCount").is_some() {
            let plies = self.main_nodes().count();
            self.put_tag("PlyCount", &plies.to_string());
        }
    }
}

impl Tree {
    /// Swaps the variation that starts at `head` with the line that it branches off.
    fn promote(&mut self, head: NodeId) {
        let Some(promoted) = self[head].next.filter(|_| head != NodeId::START) else {
            return;
        };
        let demoted = self.first_alternative(promoted);
        let parent = self[demoted].previous;
        self.claim_early_nags(promoted);
        self.claim_early_nags(demoted);

        let mut heads = self.variations(demoted);
        for &head in &heads {
            let owner = self[head].previous;
            self[owner].notes.retain(|note| note.variation().is_none());
        }
        let introduction = std::mem::take(&mut self[head].notes);
        // Before the move, these comments would belong to the previous one.
        let notes = &mut self[promoted].notes;
        let after_nags = notes.iter().take_while(|note| note.nag().is_some()).count();
        notes.splice(after_nags..after_nags, introduction);
        self.link(parent, promoted);
        self.link(head, demoted);

        heads.retain(|&other| other != head);
        heads.insert(0, head);
        for head in heads {
            self[head].previous = promoted;
            self[promoted].notes.push(Attachment::Variation(head));
        }
    }

    pub(super) fn link(&mut self, previous: NodeId, next: NodeId) {
        self[previous].next = Some(next);
        self[next].previous = previous;
    }

    /// Moves the NAGs of `$14 1. e4` behind the move, so that they go wherever it goes.
    pub(super) fn claim_early_nags(&mut self, id: NodeId) {
        if let Some(head) = self.head_before(id) {
            let notes = &mut self[head].notes;
            let nags: Vec<Attachment> = notes.extract_if(.., |note| note.nag().is_some()).collect();
            self[id].notes.splice(..0, nags);
        }
    }

    fn remove(&mut self, id: NodeId) {
        if self.first_alternative(id) == id {
            let parent = self[id].previous;
            match self.children(parent).get(1) {
                Some(&alternative) => self.promote(self[alternative].previous),
                None => {
                    self.cut_after(parent);
                    return;
                }
            }
        }
        // It starts a variation now. Alternatives that are written inside that take its place.
        let head = self[id].previous;
        let owner = self[head].previous;
        let notes = &mut self[id].notes;
        let inner: Vec<Attachment> = notes
            .extract_if(.., |note| note.variation().is_some())
            .collect();
        for inner_head in inner.iter().filter_map(Attachment::variation) {
            self[inner_head].previous = owner;
        }
        let notes = &mut self[owner].notes;
        if let Some(at) = notes
            .iter()
            .position(|note| *note == Attachment::Variation(head))
        {
            notes.splice(at..=at, inner);
        }
        self.cut_after(head);
    }
}
