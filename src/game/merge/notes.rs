//! The comments and NAGs of merged games, each once.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_128;

use super::trie::{BranchId, Place};
use crate::{
    game::tree::{Note, Tree},
    record::{MovetextSink, TextKind},
};

/// On which side of its move an annotation is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Before,
    After,
}

enum Annotation {
    Nag(u16),
    Text(TextKind, Box<str>),
}

impl Annotation {
    /// Comments are the same if their words are, since writing a game rewraps them.
    fn key(&self, branch: BranchId, side: Side) -> u128 {
        let mut bytes = branch.to_le_bytes().to_vec();
        bytes.push(side as u8);
        match self {
            Annotation::Nag(value) => bytes.extend([b'$'].into_iter().chain(value.to_le_bytes())),
            Annotation::Text(kind, text) => {
                let text = kind.comment(text.as_bytes()).unwrap_or(text.as_bytes());
                for word in text
                    .split(u8::is_ascii_whitespace)
                    .filter(|word| !word.is_empty())
                {
                    bytes.push(b' ');
                    bytes.extend_from_slice(word);
                }
            }
        }
        xxh3_128(&bytes)
    }
}

#[derive(Default)]
pub(super) struct Notes {
    lists: HashMap<(BranchId, Side), Vec<Annotation>>,
    keys: HashSet<u128>,
}

impl Notes {
    pub(super) fn len(&self) -> u64 {
        self.keys.len() as u64
    }

    /// Adds a comment or a NAG of `tree`, unless the move has it already.
    pub(super) fn add(&mut self, branch: BranchId, side: Side, tree: &Tree, note: &Note) {
        let (annotation, side) = match note {
            Note::Nag(value) => (Annotation::Nag(*value), Side::After),
            Note::Text(kind, range) => (Annotation::Text(*kind, tree.text(range).into()), side),
            Note::Variation(_) => return,
        };
        if self.keys.insert(annotation.key(branch, side)) {
            let list = self.lists.entry((branch, side));
            list.or_insert_with(|| Vec::with_capacity(1))
                .push(annotation);
        }
    }

    /// Gives `sink` the NAGs and then the comments on one side of a move, and returns their number.
    /// Those that `previous` has after it are not said again.
    pub(super) fn feed(
        &self,
        place: Place,
        side: Side,
        previous: Option<Place>,
        sink: &mut impl MovetextSink,
    ) -> u64 {
        let Place::Branch(branch) = place else {
            return 0;
        };
        let Some(list) = self.lists.get(&(branch, side)) else {
            return 0;
        };
        for annotation in list {
            if let Annotation::Nag(value) = annotation {
                sink.nag(*value);
            }
        }
        for annotation in list {
            if let Some(Place::Branch(previous)) = previous
                && self.keys.contains(&annotation.key(previous, Side::After))
            {
                continue;
            }
            if let Annotation::Text(kind, text) = annotation {
                sink.text(*kind, text.as_bytes());
            }
        }
        list.len() as u64
    }
}
