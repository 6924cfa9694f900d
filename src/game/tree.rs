//! The moves of a game, in an arena. Nothing here recurses, and nothing checks the rules of chess.
//!
//! The tree has the shape of the text, so that writing it loses nothing. A line is a chain of nodes
//! that starts with a *head*, which has no move and holds what is written before the first one.
//! Each node has the notes that follow it, and a variation is one of those:
//!
//! ```text
//! {Intro} 1. e4 $1 (1. d4 d5) 1... e5
//!
//! head [Intro] ── e4 [$1, variation] ── e5
//!                         └ head ── d4 ── d5
//! ```

use std::{
    ops::{Index, IndexMut, Range},
    sync::{
        OnceLock,
        atomic::{AtomicU32, Ordering},
    },
};

use crate::{
    board::{History, Move, Position},
    record::{MovetextSink, TextKind, notes::is_signed_score},
    replay::{Ply, Resolved},
};

/// A place in one [`Game`](crate::Game): its start, or a move in any of its lines.
///
/// It names the same move whatever is edited, and in later clones of the game too. Any other game
/// refuses it, and so does this one once the move is removed.
///
/// ```
/// use chesskit::{Game, NodeId};
///
/// let game: Game = "1. e4 e5 (1... c5) *".parse()?;
/// let e4 = game.next_moves(NodeId::START)[0];
/// let replies = game.next_moves(e4);
/// assert_eq!(game.san(replies[1]).as_deref(), Some("c5"));
/// assert_eq!(game.parent(replies[1]), Some(e4));
/// assert!(!"1. e4 *".parse::<Game>()?.contains(e4));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId {
    index: u32,
    /// That of the tree which made the node.
    stamp: u32,
}

impl NodeId {
    /// The place before the first move, in every game.
    pub const START: NodeId = NodeId { index: 0, stamp: 0 };
}

/// A number that tells one tree's nodes from those of others.
fn new_stamp() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// `Tree::replay` remembers the position after every so many moves.
const CHECKPOINT_PLIES: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// `None` in a head.
    pub(super) played: Option<Move>,
    /// The node before it in its line. For a variation's head, the move that has the variation.
    pub(super) previous: NodeId,
    pub(super) next: Option<NodeId>,
    pub(super) notes: Vec<Attachment>,
    pub(super) is_removed: bool,
    stamp: u32,
    /// The position after the move, if `Tree::replay` has kept it.
    checkpoint: OnceLock<Box<History>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Attachment {
    Nag(u16),
    /// The range is in `Tree::text`.
    Text(TextKind, Range<usize>),
    /// By its head.
    Variation(NodeId),
}

impl Attachment {
    pub(super) fn variation(&self) -> Option<NodeId> {
        match self {
            Attachment::Variation(head) => Some(*head),
            _ => None,
        }
    }

    pub(super) fn nag(&self) -> Option<u16> {
        match self {
            Attachment::Nag(value) => Some(*value),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// All comments, end to end, which saves an allocation for each.
    text: String,
    /// Whether a comment has started with a score such as `+0.3`, which tells whose side the scores
    /// without a sign take.
    pub(super) has_signed_score: bool,
    /// For the nodes that are added.
    stamp: u32,
}

/// A clone has the same nodes. Those that either tree adds later are unknown to the other.
impl Clone for Tree {
    fn clone(&self) -> Tree {
        Tree {
            nodes: self.nodes.clone(),
            text: self.text.clone(),
            has_signed_score: self.has_signed_score,
            stamp: new_stamp(),
        }
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index as usize]
    }
}

impl IndexMut<NodeId> for Tree {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index as usize]
    }
}

impl Tree {
    /// A main line without moves, with room for `nodes` more.
    pub(super) fn with_capacity(nodes: usize) -> Tree {
        let mut tree = Tree {
            nodes: Vec::with_capacity(nodes + 1),
            text: String::new(),
            has_signed_score: false,
            stamp: new_stamp(),
        };
        tree.push(None, NodeId::START);
        tree
    }

    #[inline]
    fn push(&mut self, played: Option<Move>, previous: NodeId) -> NodeId {
        let id = NodeId {
            index: self.nodes.len() as u32,
            stamp: self.stamp,
        };
        self.nodes.push(Node {
            played,
            previous,
            next: None,
            notes: Vec::new(),
            is_removed: false,
            stamp: self.stamp,
            checkpoint: OnceLock::new(),
        });
        id
    }

    /// Adds a move to the line that ends in `last`.
    #[inline]
    pub(super) fn extend_line(&mut self, last: NodeId, played: Move) -> NodeId {
        let id = self.push(Some(played), last);
        self[last].next = Some(id);
        id
    }

    /// Gives the move `owner` one more variation, and returns its head.
    pub(super) fn open_variation(&mut self, owner: NodeId) -> NodeId {
        let head = self.push(None, owner);
        self[owner].notes.push(Attachment::Variation(head));
        head
    }

    /// Stores `text`, with LF for every line end.
    #[inline]
    pub(super) fn text_note(&mut self, kind: TextKind, text: &str) -> Attachment {
        self.has_signed_score |=
            matches!(kind, TextKind::Braces | TextKind::Free) && is_signed_score(text.as_bytes());
        let start = self.text.len();
        if kind != TextKind::Lichess && text.contains('\r') {
            self.text += &text.replace("\r\n", "\n").replace('\r', "\n");
        } else {
            self.text += text;
        }
        Attachment::Text(kind, start..self.text.len())
    }

    pub(super) fn text(&self, range: &Range<usize>) -> &str {
        &self.text[range.clone()]
    }

    /// The text of a note that is a comment.
    pub(super) fn comment(&self, note: &Attachment) -> Option<&str> {
        let Attachment::Text(kind, range) = note else {
            return None;
        };
        str::from_utf8(kind.comment(self.text(range).as_bytes())?).ok()
    }

    /// Whether `id` is the start, or a move of this tree that has not been removed.
    pub(super) fn has(&self, id: NodeId) -> bool {
        let node = self.nodes.get(id.index as usize);
        let is_move = |node: &Node| node.played.is_some() && !node.is_removed;
        id == NodeId::START || node.is_some_and(|node| node.stamp == id.stamp && is_move(node))
    }

    /// The head of the line that the move `id` is the first of. The main line's head is the start.
    pub(super) fn head_before(&self, id: NodeId) -> Option<NodeId> {
        let previous = self[id].previous;
        (id != NodeId::START && self[previous].played.is_none()).then_some(previous)
    }

    /// The head of the line in which `id` lies.
    pub(super) fn head_of(&self, mut id: NodeId) -> NodeId {
        while self[id].played.is_some() {
            id = self[id].previous;
        }
        id
    }

    /// The first of the moves that are played from the same position as the move `id`.
    pub(super) fn first_alternative(&self, mut id: NodeId) -> NodeId {
        while let Some(head) = self.head_before(id)
            && head != NodeId::START
        {
            id = self[head].previous;
        }
        id
    }

    /// The move that was played before the move `id`, or the start.
    pub(super) fn parent(&self, id: NodeId) -> NodeId {
        self[self.first_alternative(id)].previous
    }

    /// The moves that lead from the start to `id`, itself included.
    pub(super) fn path(&self, mut id: NodeId) -> Vec<NodeId> {
        let mut path = Vec::new();
        while id != NodeId::START {
            path.push(id);
            id = self.parent(id);
        }
        path.reverse();
        path
    }

    /// The position after `id`. It is played from the nearest checkpoint, so that asking for every
    /// node of a game, in any order, takes linear time.
    pub(super) fn replay(&self, start: &Position, mut id: NodeId) -> History {
        let mut path = Vec::new();
        while id != NodeId::START && self[id].checkpoint.get().is_none() {
            path.push(&self[id]);
            id = self.parent(id);
        }
        let mut history = match self[id].checkpoint.get() {
            Some(checkpoint) => History::clone(checkpoint),
            None => History::new(start.clone()),
        };
        for (node, plies) in path.into_iter().rev().zip(1..) {
            if let Some(played) = node.played {
                history.apply(played);
            }
            if plies % CHECKPOINT_PLIES == 0 {
                node.checkpoint.get_or_init(|| Box::new(history.clone()));
            }
        }
        history
    }

    /// For a new start, since the checkpoints hold the moves from the old one.
    pub(super) fn forget_checkpoints(&mut self) {
        for node in &mut self.nodes {
            node.checkpoint.take();
        }
    }

    /// The moves that follow `id` in its line.
    pub(super) fn line_after(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[id].next, |&id| self[id].next)
    }

    /// The heads of the variations that replace the move `id`, in the order of the text. Both
    /// `1. e4 (1. d4) (1. c4)` and `1. e4 (1. d4 (1. c4))` have two.
    pub(super) fn variations(&self, id: NodeId) -> Vec<NodeId> {
        let heads = |id: NodeId| {
            self[id]
                .notes
                .iter()
                .rev()
                .filter_map(Attachment::variation)
        };
        let mut found = Vec::new();
        let mut waiting: Vec<NodeId> = heads(id).collect();
        while let Some(head) = waiting.pop() {
            found.push(head);
            if let Some(first) = self[head].next {
                waiting.extend(heads(first));
            }
        }
        found
    }

    /// The moves that are played from the position after `id`, that of its own line first.
    pub(super) fn children(&self, id: NodeId) -> Vec<NodeId> {
        let Some(next) = self[id].next else {
            return Vec::new();
        };
        let heads = self.variations(next);
        let others = heads.iter().filter_map(|&head| self[head].next);
        std::iter::once(next).chain(others).collect()
    }

    /// How many parentheses are open at `id`.
    pub(super) fn depth(&self, id: NodeId) -> usize {
        let mut depth = 0;
        let mut head = self.head_of(id);
        while head != NodeId::START {
            depth += 1;
            head = self.head_of(self[head].previous);
        }
        depth
    }

    /// `id` and all that hangs on it, each with the number of parentheses that open on the way.
    pub(super) fn subtree(&self, id: NodeId) -> Vec<(NodeId, usize)> {
        let mut found = Vec::new();
        let mut waiting = vec![(id, 0)];
        while let Some((id, depth)) = waiting.pop() {
            found.push((id, depth));
            let heads = self[id].notes.iter().filter_map(Attachment::variation);
            waiting.extend(heads.map(|head| (head, depth + 1)));
            waiting.extend(self[id].next.map(|next| (next, depth)));
        }
        found
    }

    /// Gives `sink` the whole movetext, played from `start`.
    pub(super) fn feed(&self, start: &Position, sink: &mut impl MovetextSink) {
        let mut cursor = Cursor::new(NodeId::START, start.clone(), 0);
        let mut parents = Vec::new();
        loop {
            let node = &self[cursor.node];
            if let Some(note) = node.notes.get(cursor.notes_done) {
                cursor.notes_done += 1;
                match note {
                    Attachment::Variation(head) => {
                        let inner = Cursor::new(*head, cursor.ply.before(), parents.len() + 1);
                        parents.push(std::mem::replace(&mut cursor, inner));
                        sink.open();
                    }
                    Attachment::Nag(value) => sink.nag(*value),
                    Attachment::Text(kind, range) => sink.text(*kind, self.text(range).as_bytes()),
                }
            } else if let Some(next) = node.next {
                cursor.node = next;
                cursor.notes_done = 0;
                if let Some(played) = self[next].played {
                    advance(&mut cursor.ply, played);
                    sink.ply(&cursor.ply);
                }
            } else if let Some(parent) = parents.pop() {
                cursor = parent;
                sink.close();
            } else {
                return;
            }
        }
    }
}

/// Plays a legal move that was not read from any text.
pub(super) fn advance(ply: &mut Ply, played: Move) {
    let origins = ply.after.origins(played.role, played.to);
    let written = ply.written;
    ply.advance(&written, Resolved { played, origins });
}

/// How far one line has been fed.
struct Cursor {
    node: NodeId,
    notes_done: usize,
    ply: Ply,
}

impl Cursor {
    fn new(head: NodeId, position: Position, depth: usize) -> Cursor {
        Cursor {
            node: head,
            notes_done: 0,
            ply: Ply::start(position, depth),
        }
    }
}
