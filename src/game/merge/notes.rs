//! The comments and NAGs of merged games, each once.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_128;

use super::trie::{BranchId, Place};
use crate::{
    game::tree::{Attachment, Tree},
    record::{MovetextSink, TextKind},
};

/// On which side of its move an annotation is written.
#[derive(Clone, Copy, PartialEq, Eq)]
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
    fn key(&self, branch: BranchId) -> u128 {
        let mut bytes = branch.to_le_bytes().to_vec();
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
    lists: HashMap<BranchId, Vec<(Side, Annotation)>>,
    keys: HashSet<u128>,
}

impl Notes {
    pub(super) fn len(&self) -> u64 {
        self.keys.len() as u64
    }

    /// Adds a comment or a NAG of `tree`, unless the move has it already on either side.
    pub(super) fn add(&mut self, branch: BranchId, side: Side, tree: &Tree, note: &Attachment) {
        let (annotation, side) = match note {
            Attachment::Nag(value) => (Annotation::Nag(*value), Side::After),
            Attachment::Text(kind, range) => {
                (Annotation::Text(*kind, tree.text(range).into()), side)
            }
            Attachment::Variation(_) => return,
        };
        if self.keys.insert(annotation.key(branch)) {
            let list = self.lists.entry(branch);
            list.or_insert_with(|| Vec::with_capacity(1))
                .push((side, annotation));
        }
    }

    /// Gives `sink` the NAGs of a move and then its comments, from each of `sides` in turn. Returns
    /// their number.
    pub(super) fn feed(&self, place: Place, sides: &[Side], sink: &mut impl MovetextSink) -> u64 {
        let Place::Branch(branch) = place else {
            return 0;
        };
        let Some(list) = self.lists.get(&branch) else {
            return 0;
        };
        let chosen = sides
            .iter()
            .flat_map(|wanted| list.iter().filter(move |(side, _)| side == wanted));
        for (_, annotation) in chosen.clone() {
            if let Annotation::Nag(value) = annotation {
                sink.nag(*value);
            }
        }
        for (_, annotation) in chosen.clone() {
            if let Annotation::Text(kind, text) = annotation {
                sink.text(*kind, text.as_bytes());
            }
        }
        chosen.count() as u64
    }
}
