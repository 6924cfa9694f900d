//! Games that can differ only in their dates and their later moves, as a tree of those moves.
//!
//! An engine match has thousands of such games. In the tree, the search for a twin follows one
//! path, and so takes no longer for their number.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::{Period, Profile};

type NodeId = u32;

/// One of the two sets of dates that a node has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Games {
    /// Those that end with the node's last move.
    Ending,
    /// Those that have all its moves, and perhaps more.
    Reaching,
}

/// The trees of many families, in shared tables so that a small one costs little.
#[derive(Default)]
pub(crate) struct Families {
    /// Each is a stretch of `moves` without a branch. A root has none.
    nodes: Vec<Range<usize>>,
    moves: Vec<u8>,
    /// By the parent and the child's first byte.
    children: BTreeMap<(NodeId, u8), NodeId>,
    dates: BTreeSet<(NodeId, Games, Period)>,
}

/// One tree of [`Families`].
#[derive(Clone, Copy)]
pub(crate) struct Family(NodeId);

impl Families {
    pub(crate) fn add_family(&mut self) -> Family {
        Family(self.add_node(0..0))
    }

    pub(crate) fn has_twin(&self, Family(mut node): Family, game: &Profile) -> bool {
        let mut rest = &game.later_moves[..];
        while let Some(&next) = rest.first() {
            if self.has_date(node, Games::Ending, game.date) {
                return true;
            }
            let Some(&child) = self.children.get(&(node, next)) else {
                return false;
            };
            let stretch = self.stretch(child);
            let shared = shared_length(stretch, rest);
            if shared < stretch.len().min(rest.len()) {
                return false;
            }
            (node, rest) = (child, &rest[shared..]);
        }
        self.has_date(node, Games::Reaching, game.date)
    }

    pub(crate) fn insert(&mut self, Family(mut node): Family, game: &Profile) {
        let mut rest = &game.later_moves[..];
        self.dates.insert((node, Games::Reaching, game.date));
        while let Some(&next) = rest.first() {
            let child = match self.children.get(&(node, next)) {
                Some(&child) => self.cut(child, shared_length(self.stretch(child), rest)),
                None => {
                    let start = self.moves.len();
                    self.moves.extend_from_slice(rest);
                    self.add_node(start..self.moves.len())
                }
            };
            self.children.insert((node, next), child);
            self.dates.insert((child, Games::Reaching, game.date));
            (node, rest) = (child, &rest[self.stretch(child).len()..]);
        }
        self.dates.insert((node, Games::Ending, game.date));
    }

    /// A node for the first `length` bytes of this one, which becomes its child if it has more.
    fn cut(&mut self, node: NodeId, length: usize) -> NodeId {
        let Range { start, end } = self.nodes[node as usize];
        if start + length == end {
            return node;
        }
        let parent = self.add_node(start..start + length);
        self.nodes[node as usize].start += length;
        self.children
            .insert((parent, self.moves[start + length]), node);
        let dates: Vec<Period> = self.near(node, Games::Reaching, Period::UNKNOWN).collect();
        for date in dates {
            self.dates.insert((parent, Games::Reaching, date));
        }
        parent
    }

    fn add_node(&mut self, stretch: Range<usize>) -> NodeId {
        self.nodes.push(stretch);
        (self.nodes.len() - 1) as NodeId
    }

    fn stretch(&self, node: NodeId) -> &[u8] {
        &self.moves[self.nodes[node as usize].clone()]
    }

    /// The dates of a set that may agree with `date`.
    fn near(&self, node: NodeId, games: Games, date: Period) -> impl Iterator<Item = Period> {
        date.neighbourhoods().into_iter().flat_map(move |range| {
            let keys = (node, games, *range.start())..=(node, games, *range.end());
            self.dates.range(keys).map(|&(_, _, date)| date)
        })
    }

    fn has_date(&self, node: NodeId, games: Games, date: Period) -> bool {
        self.near(node, games, date)
            .any(|other| other.agrees_with(date))
    }
}

fn shared_length(one: &[u8], other: &[u8]) -> usize {
    let pairs = one.iter().zip(other);
    pairs.take_while(|(one, other)| one == other).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_agrees_with_comparing_every_pair() {
        const DATES: &[&str] = &[
            "2001.01.01",
            "2001.01.02",
            "2001.02.??",
            "2002",
            "2003",
            "????.03.01",
            "199?",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut families = Families::default();
        let mut answers = [0; 2];
        for _ in 0..300 {
            let family = families.add_family();
            let mut members: Vec<Profile> = Vec::new();
            for _ in 0..30 {
                let game = Profile {
                    date: Period::parse(random.choice(DATES).unwrap().as_bytes()),
                    later_moves: (0..random.usize(..9)).map(|_| random.u8(..2)).collect(),
                };
                let expected = members.iter().any(|member| member.is_twin_of(&game));
                assert_eq!(families.has_twin(family, &game), expected);
                answers[usize::from(expected)] += 1;
                if random.bool() {
                    families.insert(family, &game);
                    members.push(game);
                }
            }
        }
        assert!(answers.iter().all(|&count| count > 1000), "{answers:?}");
    }
}
