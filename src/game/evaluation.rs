//! Writing an engine's score into the comments of a move.

use super::{Game, tree::NodeId};
use crate::{Evaluation, record::TextKind, write::pgn::Strip};

impl Game {
    /// Takes every `[%eval]` from a move, and gives it `evaluation` in their place.
    pub(crate) fn set_evaluation(&mut self, node: NodeId, evaluation: Option<Evaluation>) {
        let strip = Strip {
            evals: true,
            ..Strip::default()
        };
        let tree = &mut self.tree;
        let mut command = evaluation.map(command);
        let mut notes = Vec::new();
        for note in std::mem::take(&mut tree[node].notes) {
            let Some(comment) = tree.comment(&note) else {
                if note.variation().is_some() {
                    notes.extend(command.take().map(|it| tree.text_note(TextKind::Free, &it)));
                }
                notes.push(note);
                continue;
            };
            let Some(kept) = strip.comment(comment.as_bytes()) else {
                continue;
            };
            let mut text = String::from_utf8_lossy(kept.trim_ascii()).into_owned();
            // The first score counts, so the new one comes first. It shares a comment with other
            // commands, as at Lichess, but not with words, which may be an engine's `+0.3/12 1s`.
            let first = command.take_if(|_| !text.starts_with("[%"));
            if let Some(command) = command.take() {
                text = format!("{command} {text}");
            }
            let is_unchanged = text == comment;
            notes.extend(first.map(|command| tree.text_note(TextKind::Free, &command)));
            notes.push(match is_unchanged {
                true => note,
                false => tree.text_note(TextKind::Free, &text),
            });
        }
        notes.extend(command.map(|command| tree.text_note(TextKind::Free, &command)));
        tree[node].notes = notes;
    }
}

fn command(evaluation: Evaluation) -> String {
    match evaluation {
        Evaluation::Centipawns(count) => format!("[%eval {:.2}]", count as f64 / 100.0),
        Evaluation::MateIn(moves) => format!("[%eval #{moves}]"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_new_score_comes_first_and_all_else_stays() {
        for (before, after) in [
            ("e4", "e4 { [%eval -0.07] }"),
            ("e4! (1. d4)", "e4 $1 { [%eval -0.07] } (1. d4)"),
            (
                "e4 { [%eval 1.0] [%clk 0:01:00] }",
                "e4 { [%eval -0.07] [%clk 0:01:00] }",
            ),
            (
                "e4 {+0.3/12 1s} {[%eval #2]}",
                "e4 { [%eval -0.07] } { +0.3/12 1s }",
            ),
            ("e4 {Good. [%eval 1.0]}", "e4 { [%eval -0.07] } { Good. }"),
        ] {
            let mut game: Game = format!("1. {before} *").parse().unwrap();
            game.set_evaluation(game.last_node(), Some(Evaluation::Centipawns(-7)));
            let text = game.to_string();
            assert!(text.ends_with(&format!("\n1. {after} *\n\n")), "{text}");
        }
    }
}
