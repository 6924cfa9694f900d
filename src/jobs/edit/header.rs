//! A game's tags as a list that can be changed, and the few bytes of its text that each change
//! replaces.

use std::{borrow::Cow, ops::Range};

use crate::{
    record::Game,
    syntax::{
        leaf::{BYTE_ORDER_MARK, inline_space, is_line_end, line_end, skip_blank},
        order::Order,
        pgn::{Tag, TagFlaw, TagName},
        text::{into_text, line_ending},
    },
    write,
};

/// New text in place of a range of the old. An empty range inserts it.
pub(super) struct Splice {
    pub(super) range: Range<usize>,
    pub(super) text: Vec<u8>,
}

/// A tag of the game, and what is to become of it.
pub(super) struct Slot<'a> {
    pub(super) tag: &'a Tag,
    pub(super) name: &'a [u8],
    pub(super) new_value: Option<Cow<'a, str>>,
    pub(super) is_dropped: bool,
}

pub(super) struct Header<'a> {
    game: Game<'a>,
    pub(super) slots: Vec<Slot<'a>>,
    added: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> Header<'a> {
    pub(super) fn of(game: Game<'a>) -> Header<'a> {
        let slots = game.syntax.tags.iter().map(|tag| Slot {
            tag,
            name: tag.name.of(game.text),
            new_value: None,
            is_dropped: false,
        });
        Header {
            game,
            slots: slots.collect(),
            added: Vec::new(),
        }
    }

    /// The slots that a user means by `name`: those with exactly that name or, without any, those
    /// that have it in another letter case.
    pub(super) fn named(&self, name: &str) -> Vec<usize> {
        let mut found = Vec::new();
        for (index, slot) in self.slots.iter().enumerate() {
            if !slot.is_dropped && slot.name.eq_ignore_ascii_case(name.as_bytes()) {
                found.push(index);
            }
        }
        let is_exact = |index: &usize| self.slots[*index].name == name.as_bytes();
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        found
    }

    pub(super) fn old_name(&self, index: usize) -> &'a [u8] {
        self.slots[index].tag.name.of(self.game.text)
    }

    /// The tag's value, after the changes made so far.
    pub(super) fn value(&self, index: usize) -> Cow<'a, str> {
        let slot = &self.slots[index];
        if let Some(value) = &slot.new_value {
            return value.clone();
        }
        into_text(slot.tag.text(self.game.text))
    }

    pub(super) fn set_value(&mut self, index: usize, value: Cow<'a, str>) {
        if self.value(index) != value {
            self.slots[index].new_value = Some(value);
        }
    }

    /// Gives every tag of this name the value, or adds one.
    pub(super) fn set(&mut self, name: &'a str, value: Cow<'a, str>) {
        let indices = self.named(name);
        for &index in &indices {
            self.set_value(index, value.clone());
        }
        if indices.is_empty() {
            self.added.push((name, value));
        }
    }

    /// Whether the game had tags, and is to have none.
    pub(super) fn is_emptied(&self) -> bool {
        !self.slots.is_empty()
            && self.added.is_empty()
            && self.slots.iter().all(|slot| slot.is_dropped)
    }

    /// Whether FEN, SetUp or Variant is among the tags that change.
    pub(super) fn changes_setup(&self) -> bool {
        let is_setup = |name: &[u8]| {
            let mut setup = TagName::SETUP.iter();
            setup.any(|(_, known)| known.as_bytes().eq_ignore_ascii_case(name))
        };
        let is_affected = |slot: &Slot<'_>| {
            let old_name = slot.tag.name.of(self.game.text);
            (slot.is_dropped || slot.new_value.is_some() || slot.name != old_name)
                && (is_setup(slot.name) || is_setup(old_name))
        };
        self.slots.iter().any(is_affected)
            || self.added.iter().any(|(name, _)| is_setup(name.as_bytes()))
    }

    /// The changes, in no particular order.
    pub(super) fn splices(&self) -> Vec<Splice> {
        let mut splices = Vec::new();
        for slot in &self.slots {
            self.change(slot, &mut splices);
        }
        let mut added: Vec<_> = self.added.iter().collect();
        added.order_by_key(|(name, _)| roster_place(name.as_bytes()));
        for (name, value) in added {
            let tag = tag_text(name.as_bytes(), value.as_bytes());
            splices.push(self.insertion(name, tag));
        }
        if self.slots.is_empty()
            && let Some(last) = splices.last_mut()
        {
            last.text.extend_from_slice(line_ending(self.game.text));
        }
        splices
    }

    fn change(&self, slot: &Slot<'_>, splices: &mut Vec<Splice>) {
        let tag = slot.tag;
        let text = self.game.text;
        let mut replace = |range, text| splices.push(Splice { range, text });
        if slot.is_dropped {
            replace(with_its_space(text, extent(text, tag)), Vec::new());
            return;
        }
        if let Some(value) = &slot.new_value {
            let value = value.as_bytes();
            // Where the quotes or brackets are broken, a new value could not be found again.
            if !matches!(tag.flaw, None | Some(TagFlaw::TextAfterValue)) {
                replace(tag.span.range(), tag_text(slot.name, value));
                return;
            }
            let mut quoted = Vec::new();
            write::quoted(&mut quoted, value);
            replace(tag.value.start() - 1..tag.value.end() + 1, quoted);
        }
        if slot.name != tag.name.of(text) {
            replace(tag.name.range(), slot.name.to_vec());
        }
    }

    /// A tag of the roster goes to its place there, and any other after the last.
    fn insertion(&self, name: &str, tag: Vec<u8>) -> Splice {
        let text = self.game.text;
        let place = roster_place(name.as_bytes());
        let comes_before =
            |slot: &&Slot<'_>| place == TagName::ROSTER.len() || roster_place(slot.name) < place;
        let insert = |at: usize, parts: [&[u8]; 2]| Splice {
            range: at..at,
            text: parts.concat(),
        };
        let Some(previous) = self.slots.iter().rfind(comes_before) else {
            let start = text.len() - skip_blank(text).len();
            return insert(start, [&tag, line_ending(text)]);
        };
        let end = extent(text, previous.tag).end;
        match next_line(text, end) {
            Some(start) => insert(start, [&tag, line_ending(&text[end..])]),
            None => insert(end, [b" ", &tag]),
        }
    }
}

/// The index of a tag in the seven-tag roster, or 7 for any other tag.
fn roster_place(name: &[u8]) -> usize {
    let mut roster = TagName::ROSTER.iter();
    let place = roster.position(|(_, known)| known.as_bytes() == name);
    place.unwrap_or(TagName::ROSTER.len())
}

fn tag_text(name: &[u8], value: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(name.len() + value.len() + 8);
    text.push(b'[');
    text.extend_from_slice(name);
    text.push(b' ');
    write::quoted(&mut text, value);
    text.push(b']');
    text
}

/// The range of a tag up to its closing bracket, even if other text follows the value.
fn extent(text: &[u8], tag: &Tag) -> Range<usize> {
    let mut range = tag.span.range();
    if tag.flaw == Some(TagFlaw::TextAfterValue) {
        range.end += memchr::memchr(b']', &text[range.end..]).map_or(0, |at| at + 1);
    }
    range
}

fn after_spaces(text: &[u8], at: usize) -> usize {
    inline_space(&text[at..]).map_or(at, |(rest, ())| text.len() - rest.len())
}

/// Where the next line starts, if only spaces follow on this one.
fn next_line(text: &[u8], at: usize) -> Option<usize> {
    let (rest, ()) = line_end(&text[after_spaces(text, at)..]).ok()?;
    Some(text.len() - rest.len())
}

/// The range to remove with a tag: its whole line if it stands alone there, and otherwise the tag
/// and the spaces on one side.
fn with_its_space(text: &[u8], tag: Range<usize>) -> Range<usize> {
    let spaces = text[..tag.start].iter().rev();
    let start = tag.start - spaces.take_while(|byte| b" \t".contains(byte)).count();
    let before = &text[..start];
    let starts_line =
        before.ends_with(BYTE_ORDER_MARK) || before.last().is_none_or(|&byte| is_line_end(byte));
    match next_line(text, tag.end) {
        _ if !starts_line => start..tag.end,
        Some(end) => start..end,
        None => tag.start..after_spaces(text, tag.end),
    }
}

/// Appends `text` with the splices made.
pub(super) fn apply(text: &[u8], splices: &mut [Splice], out: &mut Vec<u8>) {
    splices.order_by_key(|splice| (splice.range.start, splice.range.end));
    let mut done = 0;
    for splice in splices {
        // Two tags that are dropped from one line may both claim the space between them.
        out.extend_from_slice(&text[done..splice.range.start.max(done)]);
        out.extend_from_slice(&splice.text);
        done = done.max(splice.range.end);
    }
    out.extend_from_slice(&text[done..]);
}
