//! The format for people: the source line, the game, the reason and a hint.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Reporter, Result, place};
use crate::{Color, Diagnostic, Related, Severity, Writer, cli::console::Palette, text::printable};

pub(super) struct Human {
    pub(super) palette: Palette,
}

impl Reporter for Human {
    fn finding(&mut self, out: &mut Writer<'_>, file: &str, diagnostic: &Diagnostic) -> Result<()> {
        let level = if diagnostic.severity == Severity::Error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let file = printable(file);
        let other = diagnostic.related().iter().find(|other| other.is_likeliest);
        let excerpts = excerpts(diagnostic, other);
        let mut group = Group::with_title(
            level
                .primary_title(printable(&diagnostic.message))
                .id(diagnostic.rule),
        );
        if diagnostic.excerpt().0.is_empty() {
            group = group.element(Origin::path(&file));
        } else {
            group = group.elements(excerpts.iter().map(|excerpt| excerpt.snippet(&file)));
        }
        if let Some(game) = game(diagnostic) {
            group = group.element(Level::NOTE.with_name("game").message(game));
        }
        if let Some(other) = other.filter(|other| other.excerpt.is_none()) {
            let place = printable(&place(&file, other));
            group = group.element(Level::NOTE.with_name(&other.message).message(place));
        }
        if let Some(position) = diagnostic.position() {
            let board = format!(
                "{position}\n{}",
                position.to_diagram(Color::White).trim_end()
            );
            group = group.element(Level::NOTE.with_name("board").message(board));
        }
        let fix = diagnostic
            .is_fixable()
            .then(|| "`chesskit validate --fix` fixes this".to_owned());
        if let Some(help) = diagnostic.help.as_deref().map(printable).or(fix) {
            group = group.element(Level::HELP.message(help));
        }
        let renderer = if self.palette.is_colored {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        let text = renderer.render(&[group]);
        out.put(with_true_columns(&text, &file, &excerpts) + "\n\n")
    }
}

/// A stretch of one line, and what is marked in it. The first mark is at `column`.
struct Excerpt<'a> {
    text: &'a str,
    line: u64,
    column: u64,
    marks: Vec<Mark>,
}

struct Mark {
    kind: AnnotationKind,
    bytes: Range<usize>,
    label: Option<String>,
}

impl Excerpt<'_> {
    fn snippet<'a>(&'a self, file: &'a str) -> Snippet<'a, Annotation<'a>> {
        let annotation = |mark: &'a Mark| {
            let marked = mark.kind.span(mark.bytes.clone());
            marked.label(mark.label.as_deref())
        };
        Snippet::source(self.text)
            .path(file)
            .line_start(self.line as usize)
            .annotations(self.marks.iter().map(annotation))
    }

    /// The column of the first mark within `text`, which need not start its line.
    fn column_in_text(&self) -> u64 {
        self.text[..self.marks[0].bytes.start].chars().count() as u64 + 1
    }
}

/// The place of the finding, and then that of the move which may have caused it.
fn excerpts<'a>(diagnostic: &'a Diagnostic, cause: Option<&'a Related>) -> Vec<Excerpt<'a>> {
    let (text, bytes) = diagnostic.excerpt();
    let mut own = Excerpt {
        text,
        line: diagnostic.line,
        column: diagnostic.column,
        marks: vec![Mark {
            kind: AnnotationKind::Primary,
            bytes,
            label: None,
        }],
    };
    let Some((cause, (text, bytes))) = cause.and_then(|it| Some((it, it.excerpt.as_ref()?))) else {
        return vec![own];
    };
    let mark = Mark {
        kind: AnnotationKind::Context,
        bytes: bytes.clone(),
        label: Some(printable(&cause.message)),
    };
    if cause.line == own.line && text == own.text {
        own.marks.push(mark);
        return vec![own];
    }
    let earlier = Excerpt {
        text,
        line: cause.line,
        column: cause.column,
        marks: vec![mark],
    };
    vec![own, earlier]
}

/// The renderer heads each excerpt with the column that it has counted within that excerpt.
fn with_true_columns(mut rendered: &str, file: &str, excerpts: &[Excerpt<'_>]) -> String {
    let mut text = String::new();
    for excerpt in excerpts {
        let heading = |column: u64| format!("{file}:{}:{column}\n", excerpt.line);
        if let Some((before, after)) = rendered.split_once(&heading(excerpt.column_in_text())) {
            text += before;
            text += &heading(excerpt.column);
            rendered = after;
        }
    }
    text + rendered
}

/// "3, Alpha vs Beta, Black's move 12".
fn game(diagnostic: &Diagnostic) -> Option<String> {
    let players = diagnostic.players()?;
    let players = (players != "? vs ?").then(|| printable(players));
    let at_move = diagnostic
        .at_move()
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
