//! Where each node of a program holds in one game: a row of bits for each node, with a bit for each
//! position.

use super::program::NodeId;

/// How the positions that were visited follow one another. Position 0 is the start.
pub(super) struct Lines {
    pub(super) positions: usize,
    /// For each position, the one that it comes from. Without variations that is the one before,
    /// and this stays empty.
    parents: Vec<u32>,
}

impl Lines {
    pub(super) fn new(has_variations: bool) -> Lines {
        let parents = if has_variations { vec![0] } else { Vec::new() };
        Lines {
            positions: 1,
            parents,
        }
    }

    /// Of the latest position.
    #[inline]
    pub(super) fn note_parent(&mut self, parent: u32) {
        if !self.parents.is_empty() {
            self.parents.push(parent);
        }
    }

    /// Every position but the start, with its parent, which comes before it.
    #[inline]
    fn steps(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        (1..self.positions).map(|position| {
            let parent = self.parents.get(position);
            (
                position,
                parent.map_or(position - 1, |&parent| parent as usize),
            )
        })
    }
}

/// Rows start empty. Each method fills the row `node` from the row `part`.
pub(super) struct Truth {
    words: Vec<u64>,
    /// The words from one row to the next.
    stride: usize,
    positions: usize,
}

impl Truth {
    pub(super) fn new(nodes: usize, most_positions: usize) -> Truth {
        let stride = most_positions.div_ceil(64);
        Truth {
            words: vec![0; nodes * stride],
            stride,
            positions: most_positions,
        }
    }

    /// Says how many positions there are, once that is known.
    pub(super) fn limit(&mut self, positions: usize) {
        self.positions = positions;
    }

    #[inline]
    fn row(&mut self, node: NodeId) -> &mut [u64] {
        &mut self.words[node * self.stride..][..self.positions.div_ceil(64)]
    }

    pub(super) fn into_row(mut self, node: NodeId) -> Vec<u64> {
        let (start, length) = (node * self.stride, self.positions.div_ceil(64));
        self.words.copy_within(start..start + length, 0);
        self.words.truncate(length);
        self.words
    }

    #[inline]
    fn get(&self, node: NodeId, position: usize) -> bool {
        self.words[node * self.stride + position / 64] >> (position % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn set(&mut self, node: NodeId, position: usize) {
        self.words[node * self.stride + position / 64] |= 1 << (position % 64);
    }

    fn is_empty(&mut self, node: NodeId) -> bool {
        self.row(node).iter().all(|&word| word == 0)
    }

    /// Clears the bits past the last position.
    fn trim(&mut self, node: NodeId) {
        let spare = self.positions.next_multiple_of(64) - self.positions;
        if let Some(last) = self.row(node).last_mut() {
            *last &= !0 >> spare;
        }
    }

    pub(super) fn fill(&mut self, node: NodeId) {
        self.row(node).fill(!0);
        self.trim(node);
    }

    #[inline]
    pub(super) fn combine(&mut self, node: NodeId, part: NodeId, join: impl Fn(u64, u64) -> u64) {
        for index in 0..self.positions.div_ceil(64) {
            let other = self.words[part * self.stride + index];
            let word = &mut self.words[node * self.stride + index];
            *word = join(*word, other);
        }
    }

    /// Turns the positions at which a value changes into the value: each bit becomes the parity of
    /// those up to it. Read from position 0, `01001` becomes `01110`.
    pub(super) fn accumulate_changes(&mut self, node: NodeId) {
        let mut carried = 0;
        for word in self.row(node) {
            for shift in [1, 2, 4, 8, 16, 32] {
                *word ^= *word << shift;
            }
            *word ^= carried;
            carried = if *word >> 63 == 1 { !0 } else { 0 };
        }
        self.trim(node);
    }

    pub(super) fn previous(&mut self, node: NodeId, part: NodeId, lines: &Lines) {
        if self.is_empty(part) {
            return;
        }
        for (position, parent) in lines.steps() {
            if self.get(part, parent) {
                self.set(node, position);
            }
        }
    }

    pub(super) fn holds(&mut self, node: NodeId, part: NodeId, count: u32, lines: &Lines) {
        if self.is_empty(part) {
            return;
        }
        // For how many positions in a row it has held.
        let mut runs = vec![0; self.positions];
        for (position, parent) in [(0, 0)].into_iter().chain(lines.steps()) {
            if self.get(part, position) {
                runs[position] = runs[parent] + 1;
                if runs[position] >= count {
                    self.set(node, position);
                }
            }
        }
    }

    pub(super) fn earlier(&mut self, node: NodeId, part: NodeId, lines: &Lines) {
        if self.is_empty(part) {
            return;
        }
        for (position, parent) in lines.steps() {
            if self.get(part, parent) || self.get(node, parent) {
                self.set(node, position);
            }
        }
    }

    /// The line of a position is the way to it from the start, and its own continuation.
    pub(super) fn ever(&mut self, node: NodeId, part: NodeId, lines: &Lines) {
        if self.is_empty(part) {
            return;
        }
        self.earlier(node, part, lines);
        // A continuation is visited before its alternatives, so going backwards it has the last
        // word.
        let mut is_later = vec![false; self.positions];
        for (position, parent) in lines.steps().rev() {
            is_later[parent] = is_later[position] || self.get(part, position);
        }
        for (position, is_later) in is_later.into_iter().enumerate() {
            if is_later || self.get(part, position) {
                self.set(node, position);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_are_carried_from_word_to_word() {
        let mut truth = Truth::new(1, 200);
        [1, 4, 60]
            .into_iter()
            .for_each(|position| truth.set(0, position));
        truth.limit(66);
        truth.accumulate_changes(0);
        assert_eq!(truth.into_row(0), [0xf000_0000_0000_000e, 0b11]);
    }
}
