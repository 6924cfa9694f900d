//! Tags that stand twice in one game.

use std::collections::{HashMap, hash_map::Entry};

use super::{CONFLICTING_TAG, REPEATED_TAG};
use crate::{
    lint::{Finding, Findings},
    record::Game,
    syntax::pgn::{Tag, TagName},
};

/// The bits below this are those of the known names.
const FIRST_HASHED_BIT: usize = 32;

/// The largest prime number of bits that is left for other names.
const HASHED_BITS: usize = 991;

/// Says cheaply that no name of a game is repeated, which spares nearly every game `check_repeats`.
///
/// It has 1,024 bits. Each name sets one: `Round` its own, and `Annotator` one that a hash chooses.
/// A bit that is set already means a repeat, or two names with the same hash.
#[derive(Default)]
pub(super) struct NameFilter {
    bits: [u64; 16],
    pub(super) may_repeat: bool,
}

impl NameFilter {
    #[inline(always)]
    pub(super) fn insert(&mut self, tag: &Tag, text: &[u8]) {
        let bit = if tag.known == TagName::Other {
            FIRST_HASHED_BIT + name_hash(tag.name.of(text)) % HASHED_BITS
        } else {
            tag.known as usize
        };
        self.may_repeat |= self.bits[bit / 64] >> (bit % 64) & 1 == 1;
        self.bits[bit / 64] |= 1 << (bit % 64);
    }
}

/// Of the length, and the first, middle and last bytes.
#[inline]
fn name_hash(name: &[u8]) -> usize {
    let at = |index: usize| name.get(index).map_or(0, |&byte| usize::from(byte));
    ((name.len() * 31 + at(0)) * 31 + at(name.len() / 2)) * 31 + at(name.len().wrapping_sub(1))
}

#[cold]
pub(super) fn check_repeats(game: &Game<'_>, findings: &mut Findings<'_>) {
    let mut firsts: HashMap<&[u8], &Tag> = HashMap::new();
    for tag in &game.syntax.tags {
        let setup_name = TagName::SETUP
            .iter()
            .find(|(known, _)| *known == tag.known)
            .map(|(_, name)| name.as_bytes());
        let first = match firsts.entry(setup_name.unwrap_or(tag.name.of(game.text))) {
            Entry::Occupied(first) => *first.get(),
            Entry::Vacant(slot) => {
                slot.insert(tag);
                continue;
            }
        };
        let name = findings.quote(tag.name);
        findings.add(if first.value.of(game.text) == tag.value.of(game.text) {
            Finding::new(
                &REPEATED_TAG,
                tag.span,
                format!("the {name} tag is repeated"),
            )
            .help("delete one")
        } else if is_private(tag, game.text) {
            let message = format!("the {name} tag is repeated with another value");
            Finding::new(&REPEATED_TAG, tag.span, message).help(
                "most programs keep only one; join the values, or give the tags different names",
            )
        } else {
            let message = format!(
                "{name} is `{}` here, but `{}` above",
                findings.quote(tag.value),
                findings.quote(first.value)
            );
            Finding::new(&CONFLICTING_TAG, tag.span, message)
                .help("delete one; if they belong to two games, end the first with its result")
                .fatal_if(matches!(tag.known, TagName::Fen | TagName::Variant))
        });
    }
}

/// Whether the standard gives the tag no meaning.
fn is_private(tag: &Tag, text: &[u8]) -> bool {
    const STANDARD: &str = "WhiteTitle BlackTitle WhiteUSCF BlackUSCF WhiteNA BlackNA WhiteType \
        BlackType EventSponsor Section Stage Board Variation SubVariation NIC Time UTCTime \
        Termination Annotator Mode";
    let name = tag.name.of(text);
    tag.known == TagName::Other
        && !STANDARD
            .split(' ')
            .any(|standard| standard.as_bytes() == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::pgn::GameSyntax;

    fn may_repeat(names: &str) -> bool {
        let header: String = names
            .split(' ')
            .map(|name| format!("[{name} \"\"]"))
            .collect();
        let (game, text) = GameSyntax::of(&header);
        let mut filter = NameFilter::default();
        for tag in &game.tags {
            filter.insert(tag, text.as_bytes());
        }
        filter.may_repeat
    }

    #[test]
    fn a_repeat_is_never_missed_and_an_everyday_header_has_none() {
        assert!(may_repeat("Round Site Round") && may_repeat("Board Site Board"));
        assert!(!may_repeat(
            "Event UTCTime WhiteRatingDiff BlackRatingDiff WhiteTitle Termination"
        ));
    }
}
