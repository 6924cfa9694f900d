//! Making one game of its copies, without losing what any of them says.

use std::collections::{HashMap, HashSet};

use super::{
    Game,
    tree::{Attachment, NodeId, Tree},
};
use crate::{
    CastlingStyle, EnPassantMode, Outcome,
    board::Move,
    record::TextKind,
    twins::{comment_parts, is_fuller},
};

/// Each copy adds its own value to these, since they name or quote somebody's work.
const LISTED_TAGS: [&str; 6] = [
    "Annotator",
    "Source",
    "Remark",
    "Comment",
    "Attachment",
    "Notes",
];

/// A game that takes in the tags, the result and the annotations of its copies.
pub(crate) struct Joined {
    game: Game,
    /// Where each tag first stands, by its name in lower case.
    tags: HashMap<String, usize>,
    /// The commands and words that each node's comments have.
    comments: HashSet<(NodeId, String)>,
    /// The values that each of the [`LISTED_TAGS`] has, by the tag's place.
    listed: HashMap<usize, HashSet<String>>,
    has_grown: bool,
}

impl Joined {
    /// `game` is the copy with the longest main line.
    pub(crate) fn new(game: Game) -> Joined {
        let names = game.tags.iter().map(|(name, _)| name.to_lowercase());
        let tags = names.enumerate().rev().map(|(index, name)| (name, index));
        let mut comments = HashSet::new();
        for (node, _) in game.tree.subtree(NodeId::START) {
            for note in &game.tree[node].notes {
                let parts = parts(&game.tree, note).into_iter();
                comments.extend(parts.map(|part| (node, part)));
            }
        }
        Joined {
            tags: tags.collect(),
            comments,
            listed: HashMap::new(),
            has_grown: false,
            game,
        }
    }

    /// The main line of `copy` must be the game's, or the start of it.
    pub(crate) fn add(&mut self, copy: &Game) {
        let is_open = |game: &Game| game.outcome == Outcome::Open && game.other_result.is_none();
        if is_open(&self.game) && !is_open(copy) {
            self.game.outcome = copy.outcome;
            self.game.other_result.clone_from(&copy.other_result);
            self.has_grown = true;
        }
        for (name, value) in copy.tags() {
            let is_outdated = name == "Termination"
                && value.eq_ignore_ascii_case("unterminated")
                && !is_open(&self.game);
            // The writer takes the Result tag from the outcome.
            if name != "Result" && !is_outdated {
                self.add_tag(name, value);
            }
        }
        let mut lines = vec![(NodeId::START, NodeId::START)];
        while let Some((head, head_in_copy)) = lines.pop() {
            self.add_line(head, &copy.tree, head_in_copy, &mut lines);
        }
    }

    /// `None` if the copies have added nothing.
    pub(crate) fn finish(self) -> Option<Game> {
        self.has_grown.then_some(self.game)
    }

    fn add_tag(&mut self, name: &str, value: &str) {
        let game = &mut self.game;
        let Some(&index) = self.tags.get(&name.to_lowercase()) else {
            // A shorter copy has these for its own end.
            let value = match name {
                "PlyCount" => game.tree.line_after(NodeId::START).count().to_string(),
                "CurrentPosition" => game.end.to_fen(EnPassantMode::Legal, CastlingStyle::XFen),
                _ => value.to_owned(),
            };
            self.tags.insert(name.to_lowercase(), game.tags.len());
            game.tags.push((name.to_owned(), value));
            self.has_grown = true;
            return;
        };
        let old = &mut game.tags[index].1;
        let was_unterminated = name == "Termination" && old.eq_ignore_ascii_case("unterminated");
        if is_fuller(name, value, old) || was_unterminated && old != value {
            value.clone_into(old);
            self.has_grown = true;
        } else if LISTED_TAGS.contains(&name) && is_fuller(name, value, "") {
            let listed = self.listed.entry(index);
            let listed = listed.or_insert_with(|| old.split("; ").map(String::from).collect());
            for part in value.split("; ") {
                if listed.insert(part.to_owned()) {
                    *old += &format!("; {part}");
                    self.has_grown = true;
                }
            }
        }
    }

    /// Lays a line of the copy over one of the game. Its variations are left in `lines`, as the
    /// heads in the game and in the copy.
    fn add_line(
        &mut self,
        mut node: NodeId,
        copy: &Tree,
        head: NodeId,
        lines: &mut Vec<(NodeId, NodeId)>,
    ) {
        for in_copy in std::iter::once(head).chain(copy.line_after(head)) {
            if let Some(played) = copy[in_copy].played {
                node = self.follow(node, played);
            }
            for note in &copy[in_copy].notes {
                match *note {
                    Attachment::Nag(_) => self.add_nag(node, note),
                    Attachment::Text(kind, ref range) => {
                        self.add_text(node, kind, copy.text(range), parts(copy, note));
                    }
                    Attachment::Variation(head) => {
                        let first = copy[head].next.and_then(|first| copy[first].played);
                        lines.push((self.variation(node, first), head));
                    }
                }
            }
        }
    }

    /// The node for this move after `node`, which is added if there is none.
    fn follow(&mut self, node: NodeId, played: Move) -> NodeId {
        let tree = &mut self.game.tree;
        match tree[node].next {
            Some(next) if tree[next].played == Some(played) => next,
            Some(next) => {
                let head = self.variation(next, Some(played));
                self.follow(head, played)
            }
            None => {
                self.has_grown = true;
                tree.extend_line(node, played)
            }
        }
    }

    /// The head of the alternative to `node` that starts with this move, which is added if there is
    /// none. A variation without a move holds only comments.
    fn variation(&mut self, node: NodeId, first: Option<Move>) -> NodeId {
        let tree = &mut self.game.tree;
        let starts_so = |&head: &NodeId| tree[head].next.and_then(|it| tree[it].played) == first;
        let heads = tree.variations(tree.first_alternative(node));
        if let Some(head) = heads.into_iter().find(starts_so) {
            return head;
        }
        self.has_grown = true;
        let head = tree.open_variation(node);
        if let Some(first) = first {
            tree.extend_line(head, first);
        }
        head
    }

    fn add_nag(&mut self, node: NodeId, nag: &Attachment) {
        let notes = &mut self.game.tree[node].notes;
        if !notes.contains(nag) {
            let nags = notes.iter().take_while(|note| note.nag().is_some()).count();
            notes.insert(nags, nag.clone());
            self.has_grown = true;
        }
    }

    /// Of a comment with several parts, only those are added that the node lacks.
    fn add_text(&mut self, node: NodeId, kind: TextKind, text: &str, mut parts: Vec<String>) {
        let count = parts.len();
        parts.retain(|part| self.comments.insert((node, part.clone())));
        let tree = &mut self.game.tree;
        let note = match parts.len() {
            0 => return,
            new if new == count => tree.text_note(kind, text),
            _ => tree.text_note(TextKind::Free, &parts.join(" ")),
        };
        let notes = &mut tree[node].notes;
        let variations = notes.iter().rev();
        let variations = variations.take_while(|it| it.variation().is_some()).count();
        notes.insert(notes.len() - variations, note);
        self.has_grown = true;
    }
}

fn parts(tree: &Tree, note: &Attachment) -> Vec<String> {
    match note {
        Attachment::Text(_, range) => comment_parts(tree.comment(note).unwrap_or(tree.text(range))),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join(game: &str, copy: &str) -> Option<Game> {
        let mut joined = Joined::new(game.parse().unwrap());
        joined.add(&copy.parse().unwrap());
        joined.finish()
    }

    #[test]
    fn each_annotation_is_there_once_and_at_its_move() {
        for (game, copy, expected) in [
            ("e4 {a} e5", "{z} e4! {a} {b}", "{z} e4! {a} {b} e5"),
            ("e4 (d4 d5)", "e4 (d4 {a} d5 c4)", "e4 (d4 {a} d5 c4)"),
            ("e4 (d4 d5)", "e4 (d4 f5) (c4)", "e4 (d4 d5 (f5)) (c4)"),
            ("e4 (d4)", "e4 {a} ({b} d4)", "e4 {a} ({b} d4)"),
            (
                "e4 {[%clk 0:01:00]}",
                "e4 {[%eval 0.2] [%clk 0:01:00] a}",
                "e4 {[%clk 0:01:00]} {[%eval 0.2] a}",
            ),
        ] {
            let [game, copy, expected] = [game, copy, expected].map(|it| format!("1. {it} *"));
            assert_eq!(join(&game, &copy), expected.parse().ok(), "{game} + {copy}");
        }
    }

    #[test]
    fn a_copy_that_says_the_same_adds_nothing() {
        let game = "[White \"Tal, Mikhail\"]\n1. e4! {a b} (1. d4) (1. c4) e5 1-0";
        let copy = "[White \"GM M. Tal (URS)\"]\n1. e4 $1 {a\n b} (1. d4 (1. c4)) *";
        assert_eq!(join(game, copy), None);
    }

    #[test]
    fn each_annotator_and_remark_is_there_once() {
        let tagged = |it| format!("[Annotator \"{it}\"] [Remark \"{it}\"] 1. e4 *");
        let joined = join(&tagged("Ann; Bo"), &tagged("Bo; An")).unwrap();
        assert_eq!(joined.tag("Remark"), Some("Ann; Bo; An"));
        assert_eq!(joined.tag("Annotator"), Some("Ann; Bo; An"));
    }

    #[test]
    fn missing_and_fuller_tags_are_taken() {
        let game =
            "[Event \"A\"] [Date \"1960.??.??\"] [White \"Tal,M\"] [WhiteElo \"0\"] 1. e4 e5 *";
        let copy = "[Event \"B\"] [Date \"1960.03.15\"] [White \"Tal, Mikhail\"] \
                    [WhiteElo \"2700\"] [PlyCount \"1\"] 1. e4 1-0";
        let joined = join(game, copy).unwrap();
        let values: Vec<_> = joined.tags().map(|(_, value)| value).collect();
        assert_eq!(values, ["A", "1960.03.15", "Tal, Mikhail", "2700", "2"]);
        assert_eq!(joined.outcome().text(), "1-0");
    }
}
