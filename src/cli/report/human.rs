//! The format for people: the source line, the game, the reason and a hint.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Reporter;
use crate::{
    Color,
    cli::console::Palette,
    engine::{Result, output::Writer},
    lint::{Diagnostic, Severity},
    syntax::text::printable,
    write::diagram,
};

pub(super) struct Human {
    pub(super) palette: Palette,
}

impl Reporter for Human {
    fn finding(&mut self, out: &mut Writer<'_>, file: &str, diagnostic: &Diagnostic) -> Result<()> {
        let Diagnostic {
            line,
            column,
            rule,
            detail,
            ..
        } = diagnostic;
        let level = if diagnostic.severity == Severity::Error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let (source, span) = &detail.excerpt;
        let file = printable(file);
        let mut group = Group::with_title(
            level
                .primary_title(printable(&diagnostic.message))
                .id(*rule),
        );
        group = match source.is_empty() {
            true => group.element(Origin::path(&file)),
            false => {
                let token = AnnotationKind::Primary.span(span.clone());
                group.element(
                    Snippet::source(source)
                        .path(&file)
                        .line_start(*line as usize)
                        .annotation(token),
                )
            }
        };
        if let Some(game) = game(diagnostic) {
            group = group.element(Level::NOTE.with_name("game").message(game));
        }
        if let Some(position) = &detail.board {
            let board = format!(
                "{position}\n{}",
                diagram::plain(position, Color::White).trim_end()
            );
            group = group.element(Level::NOTE.with_name("board").message(board));
        }
        let fix = detail
            .is_fixable
            .then(|| "`chesskit validate --fix` fixes this".to_owned());
        if let Some(help) = diagnostic.help.as_deref().map(printable).or(fix) {
            group = group.element(Level::HELP.message(help));
        }
        let renderer = if self.palette.is_colored {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        // The renderer counts the column within the excerpt, which need not start its line.
        let counted = format!(
            "{file}:{line}:{}\n",
            source[..span.start].chars().count() + 1
        );
        out.put(
            renderer
                .render(&[group])
                .replacen(&counted, &format!("{file}:{line}:{column}\n"), 1)
                + "\n\n",
        )
    }
}

/// "3, Alpha vs Beta, Black's move 12".
fn game(diagnostic: &Diagnostic) -> Option<String> {
    let players = diagnostic.detail.players.as_deref()?;
    let players = (players != "? vs ?").then(|| printable(players));
    let at_move = diagnostic
        .detail
        .at_move
        .map(|(number, color)| format!("{color}'s move {number}"));
    Some(
        [
            diagnostic.record.map(|number| number.to_string()),
            players,
            at_move,
        ]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", "),
    )
}
