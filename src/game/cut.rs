//! Making less of a game: its first plies, its later plies, or one line at a time.

use std::ops::AddAssign;

use super::{
    Game,
    tree::{Attachment, NodeId, Tree},
};
use crate::Outcome;

/// How much has been left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dropped {
    pub(crate) plies: u64,
    /// The comments and NAGs of those plies.
    pub(crate) annotations: u64,
}

impl AddAssign for Dropped {
    fn add_assign(&mut self, more: Dropped) {
        self.plies += more.plies;
        self.annotations += more.annotations;
    }
}

impl Game {
    /// Ends every line after this many plies from the start. If that shortens the main line, the
    /// result becomes `*`.
    pub fn truncate(&mut self, plies: usize) {
        self.cut_after_ply(plies);
    }

    pub(crate) fn cut_after_ply(&mut self, plies: usize) -> Dropped {
        let tree = &mut self.tree;
        let mut dropped = Dropped::default();
        // The heads of lines, each with the plies that have been played there.
        let mut waiting = vec![(NodeId::START, 0)];
        while let Some((mut node, mut played)) = waiting.pop() {
            while let Some(next) = tree[node].next
                && played < plies
            {
                let heads = tree[next].notes.iter().filter_map(Attachment::variation);
                waiting.extend(heads.map(|head| (head, played)));
                node = next;
                played += 1;
            }
            dropped += tree.cut_after(node);
        }
        if !self.tree.has(self.last) {
            self.put_outcome(Outcome::Open);
            self.find_end();
        }
        dropped
    }

    /// Makes the game start after this many plies of its main line, or at its end if it is shorter.
    /// The FEN tag then holds that position. What was written before it is removed, with the
    /// variations that branch off there.
    pub fn drop_plies(&mut self, plies: usize) {
        self.cut_before_ply(plies);
    }

    pub(crate) fn cut_before_ply(&mut self, plies: usize) -> Dropped {
        let Some(last_dropped) = self.main_nodes().take(plies).last() else {
            return Dropped::default();
        };
        self.start = self.replay(last_dropped);
        let tree = &mut self.tree;
        tree.forget_checkpoints();
        let first_kept = tree[last_dropped].next.take();
        let mut dropped = tree.cut_after(NodeId::START);
        dropped.annotations += std::mem::take(&mut tree[NodeId::START].notes).len() as u64;
        match first_kept {
            Some(first) => tree.link(NodeId::START, first),
            None => self.last = NodeId::START,
        }
        self.describe_start();
        self.update_ply_count();
        dropped
    }

    /// A game for each line, from the start to the line's end, with the main line first.
    ///
    /// Each has this game's tags, and the comments and NAGs along its way. A variation's result is
    /// `*`, unless it ends in mate or stalemate.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 e5 (1... c5 2. Nf3) 1-0".parse()?;
    /// let lines: Vec<String> = game.split_variations().map(|line| line.to_string()).collect();
    /// assert!(lines[0].ends_with("1. e4 e5 1-0\n\n"));
    /// assert!(lines[1].ends_with("1. e4 c5 2. Nf3 *\n\n"));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn split_variations(&self) -> impl Iterator<Item = Game> {
        let mut waiting = vec![NodeId::START];
        std::iter::from_fn(move || {
            let mut node = waiting.pop()?;
            while let [first, others @ ..] = &self.tree.children(node)[..] {
                waiting.extend(others.iter().rev());
                node = *first;
            }
            Some(self.line_to(node))
        })
    }

    fn line_to(&self, end: NodeId) -> Game {
        let source = &self.tree;
        let path = self.tree.path(end);
        let mut tree = Tree::with_capacity(path.len());
        let mut last = NodeId::START;
        // A NAG before the first move belongs to the main line's.
        let starts_as_main_line = path.first().copied() == source[NodeId::START].next;
        for note in &source[NodeId::START].notes {
            if starts_as_main_line || note.nag().is_none() {
                tree.copy_note(last, source, note);
            }
        }
        for id in path {
            let Some(played) = source[id].played else {
                continue;
            };
            last = tree.extend_line(last, played);
            // What opens a variation follows its move here. Before the move, it would belong to
            // the previous one.
            if let Some(head) = source.head_before(id).filter(|&head| head != NodeId::START) {
                for note in &source[head].notes {
                    tree.copy_note(last, source, note);
                }
            }
            for note in source.annotations(id) {
                tree.copy_note(last, source, note);
            }
        }
        let mut line = Game {
            tags: self.tags.clone(),
            start: self.start.clone(),
            end: self.end.clone(),
            other_result: self.other_result.clone(),
            tree,
            last,
            ..*self
        };
        if end != self.last {
            line.put_outcome(Outcome::Open);
            line.set_end(last, self.replay(end));
        }
        line
    }
}

impl Tree {
    /// The comments and NAGs after a node, with those of variations that hold no move.
    pub(super) fn annotations(&self, id: NodeId) -> impl Iterator<Item = &Attachment> {
        self[id].notes.iter().flat_map(|note| match note {
            Attachment::Variation(head) if self[*head].next.is_none() => &self[*head].notes[..],
            Attachment::Variation(_) => &[],
            _ => std::slice::from_ref(note),
        })
    }

    /// Gives the node `id` a comment or a NAG of another tree.
    fn copy_note(&mut self, id: NodeId, source: &Tree, note: &Attachment) {
        let copy = match note {
            Attachment::Text(kind, range) => self.text_note(*kind, source.text(range)),
            _ => note.clone(),
        };
        self[id].notes.push(copy);
    }

    /// Ends a line at `id`. The move that followed goes with all its variations.
    pub(super) fn cut_after(&mut self, id: NodeId) -> Dropped {
        let mut dropped = Dropped::default();
        let Some(next) = self[id].next.take() else {
            return dropped;
        };
        self.claim_early_nags(next);
        for (removed, _) in self.subtree(next) {
            let node = &mut self[removed];
            node.is_removed = true;
            dropped.plies += u64::from(node.played.is_some());
            for note in std::mem::take(&mut node.notes) {
                dropped.annotations += u64::from(note.variation().is_none());
            }
        }
        dropped
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::{
        PgnOptions, PgnPart,
        game::tests::{all_lines, game, movetext, random_movetext, with_record},
    };

    #[test]
    fn truncating_cuts_every_line_and_opens_the_result() {
        let text = "[PlyCount \"4\"]\n\n1. f3 (1. e4 e5 2. d4! {a}) e5 {b} 2. g4 (2. e4) Qh4# 0-1";
        let mut cut = game(text);
        assert_eq!(cut.cut_after_ply(4), Dropped::default());
        assert_eq!(cut, game(text));
        assert_eq!(
            cut.cut_after_ply(2),
            Dropped {
                plies: 4,
                annotations: 2
            }
        );
        assert_eq!(movetext(&cut), "1. f3 (1. e4 e5) 1... e5 { b } *");
        assert!(cut.tags().eq([("PlyCount", "2"), ("Result", "*")]));
    }

    #[test]
    fn dropping_plies_moves_the_start() {
        let mut cut = game("{a} 1. e4 (1. d4) e5 (1... c5) 2. Nf3 1-0");
        assert_eq!(
            cut.cut_before_ply(1),
            Dropped {
                plies: 2,
                annotations: 1
            }
        );
        let fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1";
        assert_eq!(cut.tag("FEN"), Some(fen));
        assert_eq!(
            movetext(&game(&cut.to_string())),
            "1... e5 (1... c5) 2. Nf3 1-0"
        );
        cut.drop_plies(9);
        assert_eq!((cut.start(), &*movetext(&cut)), (cut.end(), "1-0"));
    }

    #[test]
    fn each_line_has_the_annotations_along_it() {
        let tree = game("{i} $1 1. e4 {a} ({b} $2 1. f3 e5 2. g4 Qh4#) ({c}) e5 (1... c5) 1-0");
        let lines: Vec<String> = tree
            .split_variations()
            .map(|line| movetext(&line))
            .collect();
        let expected = [
            "{ i } $1 1. e4 { a } { c } 1... e5 1-0",
            "{ i } $1 1. e4 { a } { c } 1... c5 *",
            "{ i } 1. f3 { b } $2 1... e5 2. g4 Qh4# 0-1",
        ];
        assert_eq!(lines, expected);
    }

    #[test]
    fn cutting_and_stripping_agree_with_the_lines_and_the_writer() {
        let mut random = Rng::with_seed(3);
        for _ in 0..100 {
            let text = random_movetext(&mut random);
            let whole = game(&text);
            let mut cut = whole.clone();
            let plies = random.usize(..8);
            cut.truncate(plies);
            let mut expected = all_lines(&whole);
            expected.retain(|line| line.split_whitespace().count() <= plies);
            assert_eq!(all_lines(&cut), expected);

            let parts = [
                PgnPart::Clocks,
                PgnPart::Nags,
                PgnPart::Variations,
                PgnPart::Comments,
            ];
            let options = PgnOptions::default().strip(random.choice(parts).unwrap());
            let stripped = with_record(text.as_bytes(), |record| {
                Game::from_record_without(record, options.style.strip).unwrap()
            });
            assert_eq!(stripped.to_string(), whole.to_pgn(&options));
        }
    }
}
