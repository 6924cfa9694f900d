//! Many games as one tree for each start position.

mod notes;
#[cfg(test)]
mod tests;
mod trie;

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap, HashSet},
};

use notes::{Notes, Side};
use trie::{BranchId, Place, Trie};

use super::{
    Dropped, Game,
    tree::{Attachment, NodeId, Tree, advance},
};
use crate::{
    Outcome, Position,
    board::{Identity, MoveCode},
    record::MovetextSink,
    replay::Ply,
    syntax::{
        order::Order,
        pgn::{MAX_DEPTH, TagName},
    },
    write::pgn::{Movetext, PgnStyle},
};

/// A merged game is written in pieces of about this size. In tests, nearly every word is one.
const PIECE_SIZE: usize = if cfg!(test) { 0 } else { 64 << 10 };

/// Which of the moves from one position is the main line of a merged game, and how the others follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MergeOrder {
    /// As they first appear in the input, so the first game keeps its main line.
    Input,
    /// By the number of games that hold them, and among equals as they first appear.
    Games,
}

/// Why games cannot be merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MergeError {
    /// There are about four billion moves.
    TooLarge,
    /// The variations would nest deeper than a game can be read.
    TooDeep,
}

/// The games that start from one position.
struct Group {
    root: BranchId,
    /// Without moves. It has the tags and the result that all of them share.
    header: Game,
}

#[derive(Default)]
pub(crate) struct Merger {
    trie: Trie,
    notes: Notes,
    /// In the order of their first games.
    groups: Vec<Group>,
    /// The index of the group of each start, and of whether that is Chess960.
    starts: HashMap<(Identity, bool), usize>,
    /// The names of the tags in which the games of some group differ.
    pub(crate) differing_tags: BTreeSet<String>,
}

impl Merger {
    pub(crate) fn add(&mut self, game: &Game) -> Result<(), MergeError> {
        if self.trie.is_full() {
            return Err(MergeError::TooLarge);
        }
        let root = self.join_group(game);
        self.trie.count(root);
        let tree = &game.tree;
        let mut main_line = game.main_nodes();
        if main_line.any(|id| tree[id].notes.iter().any(|note| note.variation().is_some())) {
            self.add_tree(tree, root);
        } else {
            self.add_main_line(tree, root);
        }
        Ok(())
    }

    fn join_group(&mut self, game: &Game) -> BranchId {
        let start = (game.start.identity(), game.start.is_chess960());
        let index = *self.starts.entry(start).or_insert(self.groups.len());
        if index == self.groups.len() {
            let header = Game {
                tags: game.tags.clone(),
                outcome: game.outcome,
                other_result: game.other_result.clone(),
                is_declared_chess960: game.is_declared_chess960,
                ..Game::new(game.start.clone())
            };
            let root = self.trie.add_root();
            self.groups.push(Group { root, header });
        }
        let Group { root, header } = &mut self.groups[index];
        let is_free = |name: &str| name != "Result" && TagName::of_setup(name).is_none();
        let differing = &mut self.differing_tags;
        let mut note_difference = |name: &str| {
            if !differing.contains(name) {
                differing.insert(name.to_owned());
            }
        };
        let new_tags: HashSet<_> = game.tags.iter().collect();
        header.tags.retain(|tag| {
            let stays = !is_free(&tag.0) || new_tags.contains(tag);
            if !stays {
                note_difference(&tag.0);
            }
            stays
        });
        let shared_tags: HashSet<_> = header.tags.iter().collect();
        for tag in &game.tags {
            if is_free(&tag.0) && !shared_tags.contains(tag) {
                note_difference(&tag.0);
            }
        }
        if header.outcome != game.outcome || header.other_result != game.other_result {
            note_difference("Result");
            header.put_outcome(Outcome::Open);
        }
        *root
    }

    /// The common case, in which the moves that no other game has can be kept as a tail.
    fn add_main_line(&mut self, tree: &Tree, root: BranchId) {
        let annotated = tree
            .line_after(NodeId::START)
            .filter(|&id| !tree[id].notes.is_empty());
        let mut last_annotated = annotated.last();
        let mut branch = root;
        self.add_introduction(tree, root);
        for id in tree.line_after(NodeId::START) {
            branch = self.add_move(tree, id, branch);
            last_annotated.take_if(|last| *last == id);
            if self.trie.count(branch) == 1 && last_annotated.is_none() {
                let moves = tree.line_after(id).filter_map(|id| tree[id].played);
                return self.trie.set_tail(branch, moves.map(MoveCode::of));
            }
        }
    }

    fn add_tree(&mut self, tree: &Tree, root: BranchId) {
        self.add_introduction(tree, root);
        // A game counts once for a move, however many of its variations hold that.
        let mut counted = HashSet::new();
        let mut waiting = vec![(NodeId::START, root)];
        while let Some((head, mut branch)) = waiting.pop() {
            let first_new = waiting.len();
            for id in tree.line_after(head) {
                let heads = tree[id].notes.iter().filter_map(Attachment::variation);
                waiting.extend(heads.map(|head| (head, branch)));
                branch = self.add_move(tree, id, branch);
                if counted.insert(branch) {
                    self.trie.count(branch);
                }
            }
            waiting[first_new..].reverse();
        }
    }

    /// The comments before a game's first move are about all of it.
    fn add_introduction(&mut self, tree: &Tree, root: BranchId) {
        let has_moves = tree[NodeId::START].next.is_some();
        for note in &tree[NodeId::START].notes {
            if note.nag().is_none() || !has_moves {
                self.notes.add(root, Side::After, tree, note);
            }
        }
    }

    /// Adds the move `id` with its annotations, and returns the position after it.
    fn add_move(&mut self, tree: &Tree, id: NodeId, parent: BranchId) -> BranchId {
        let code = tree[id].played.map_or(MoveCode::NONE, MoveCode::of);
        let branch = self.trie.child(parent, code);
        if let Some(head) = tree.head_before(id) {
            for note in &tree[head].notes {
                if head != NodeId::START || note.nag().is_some() {
                    self.notes.add(branch, Side::Before, tree, note);
                }
            }
        }
        for note in tree.annotations(id) {
            self.notes.add(branch, Side::After, tree, note);
        }
        branch
    }

    /// The merged games, without the moves and starts that fewer than `min_games` games hold.
    pub(crate) fn games(
        &self,
        min_games: u32,
        order: MergeOrder,
    ) -> impl Iterator<Item = Merged<'_>> {
        let games = self.groups.iter().map(move |group| Merged {
            merger: self,
            group,
            min_games,
            order,
        });
        games.filter(move |game| self.trie.games(Place::Branch(game.group.root)) >= min_games)
    }

    /// All that has been added, less what has been `written`.
    pub(crate) fn left_out(&self, written: Written) -> Dropped {
        Dropped {
            plies: self.trie.plies - written.plies,
            annotations: self.notes.len() - written.annotations,
        }
    }

    /// How many different moves it holds.
    pub(crate) fn plies(&self) -> u64 {
        self.trie.plies
    }

    pub(crate) fn start_count(&self) -> usize {
        self.groups.len()
    }
}

/// How much of the merged games has been given out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Written {
    pub(crate) games: usize,
    pub(crate) plies: u64,
    annotations: u64,
}

/// One merged game.
pub(crate) struct Merged<'a> {
    merger: &'a Merger,
    group: &'a Group,
    min_games: u32,
    order: MergeOrder,
}

/// A line that is being written.
struct OpenLine {
    ply: Ply,
    place: Place,
    /// The alternatives to its latest move that are still to come, last first.
    variations: Vec<Place>,
}

impl Merged<'_> {
    /// As PGN, which `put` gets in pieces.
    pub(crate) fn write<E: From<MergeError>>(
        &self,
        style: &PgnStyle,
        written: &mut Written,
        mut put: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut rest = Vec::new();
        let mut fed = Ok(());
        self.header().write_with(&mut rest, style, |movetext| {
            fed = self.feed(movetext, written, &mut put);
        });
        fed?;
        put(&rest)
    }

    /// The moves that are written after `place`, the main line's first.
    fn children(&self, place: Place) -> Vec<Place> {
        let trie = &self.merger.trie;
        let mut children = trie.children(place, self.min_games);
        if self.order == MergeOrder::Games {
            children.order_by_key(|&child| Reverse(trie.games(child)));
        }
        children
    }

    /// The group's header, with the main line alone, and tags that are true of that.
    fn header(&self) -> Game {
        let trie = &self.merger.trie;
        let mut game = self.group.header.clone();
        let mut place = Place::Branch(self.group.root);
        let mut last = NodeId::START;
        let mut end = game.start.clone();
        while let Some(&next) = self.children(place).first()
            && let Some(played) = trie.code(next).to_move(&end)
        {
            last = game.tree.extend_line(last, played);
            end.apply(played);
            place = next;
        }
        if !trie.children(place, 1).is_empty() {
            game.put_outcome(Outcome::Open);
        }
        game.set_end(last, end);
        game
    }

    fn feed<E: From<MergeError>>(
        &self,
        sink: &mut Movetext<'_>,
        written: &mut Written,
        put: &mut impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let notes = &self.merger.notes;
        let root = Place::Branch(self.group.root);
        written.games += 1;
        written.annotations += notes.feed(root, &[Side::After], sink);
        let mut line = OpenLine::new(self.group.header.start.clone(), root, 0);
        let mut parents = Vec::new();
        loop {
            if let Some(piece) = sink.take_if_over(PIECE_SIZE) {
                put(&piece)?;
            }
            if let Some(variation) = line.variations.pop() {
                if parents.len() == MAX_DEPTH {
                    return Err(MergeError::TooDeep.into());
                }
                let inner = OpenLine::new(line.ply.before(), variation, parents.len() + 1);
                parents.push(std::mem::replace(&mut line, inner));
                sink.open();
                written.annotations += notes.feed(variation, &[Side::Before], sink);
                self.play(&mut line, variation, sink, written);
                written.annotations += notes.feed(variation, &[Side::After], sink);
            } else if let [first, others @ ..] = &self.children(line.place)[..] {
                self.play(&mut line, *first, sink, written);
                // Within a line, a comment before a move would belong to the previous move.
                written.annotations += notes.feed(*first, &[Side::Before, Side::After], sink);
                line.variations.extend(others.iter().rev());
            } else if let Some(parent) = parents.pop() {
                line = parent;
                sink.close();
            } else {
                return Ok(());
            }
        }
    }

    fn play(
        &self,
        line: &mut OpenLine,
        place: Place,
        sink: &mut impl MovetextSink,
        written: &mut Written,
    ) {
        let played = self.merger.trie.code(place).to_move(&line.ply.after);
        advance(
            &mut line.ply,
            played.expect("it was played from the same position"),
        );
        line.place = place;
        sink.ply(&line.ply);
        written.plies += 1;
    }
}

impl OpenLine {
    fn new(position: Position, place: Place, depth: usize) -> OpenLine {
        OpenLine {
            ply: Ply::start(position, depth),
            place,
            variations: Vec::new(),
        }
    }
}
