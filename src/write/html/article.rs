//! One game as an `<article>`: its heading, what is wrong with it, its moves and its tags.

use super::{Html, Moves};
use crate::{
    board::{Color, Position},
    syntax::tag_value::{VariantTag, is_unknown},
    write::pgn::{PgnStyle, TagPair},
};

/// A game, with what a list of games says about it.
#[derive(Default)]
pub(crate) struct Article {
    pub(super) title: String,
    /// The event, or the study of which the game is a chapter.
    pub(super) event: String,
    pub(super) date: String,
    pub(super) result: String,
    pub(super) has_problems: bool,
    tags: Tags,
    pub(crate) html: Html,
}

#[derive(Default)]
struct Tags(Vec<(String, String)>);

impl Tags {
    /// The value of a tag, which is empty if the tag is absent or says that it is not known.
    fn get(&self, name: &str) -> &str {
        let found = self.0.iter().find(|(known, _)| known == name);
        let value = found.map_or("", |(_, value)| value.trim());
        if is_unknown(value.as_bytes()) {
            ""
        } else {
            value
        }
    }

    /// A player's name with the rating. `color` is `White` or `Black`.
    fn player(&self, color: &str) -> String {
        match (self.get(color), self.get(&format!("{color}Elo"))) {
            ("", _) => String::new(),
            (name, "" | "0") => name.to_owned(),
            (name, rating) => format!("{name} ({rating})"),
        }
    }

    /// The names of the event and, in a study of Lichess, of the chapter.
    fn event_and_chapter(&self) -> (&str, &str) {
        let event = self.get("Event");
        match (self.get("StudyName"), self.get("ChapterName")) {
            // Older exports have only an Event of the form `Study: Chapter`.
            ("", "") if self.get("Site").contains("lichess.org/study/") => {
                event.rsplit_once(": ").unwrap_or((event, ""))
            }
            ("", chapter) => (event, chapter),
            names => names,
        }
    }
}

impl Article {
    /// Starts an article with its heading. `untitled` is its title if the tags give none.
    pub(crate) fn new<'a>(
        tags: impl IntoIterator<Item = TagPair<'a>>,
        result: &str,
        untitled: &str,
        style: &PgnStyle,
    ) -> Article {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let kept = tags.into_iter().filter(|it| !style.strip.has_tag(it.known));
        let tags = Tags(kept.map(|it| (text(it.name), text(&it.value))).collect());
        let (event, chapter) = tags.event_and_chapter();
        let players = match (tags.get("White"), tags.get("Black")) {
            ("", "") => String::new(),
            ("", black) => format!("? – {black}"),
            (white, "") => format!("{white} – ?"),
            (white, black) => format!("{white} – {black}"),
        };
        // Without players, UTCDate is only the day on which a study was typed in.
        let played = if players.is_empty() {
            ""
        } else {
            tags.get("UTCDate")
        };
        let date = [tags.get("Date"), played];
        Article {
            title: first_of([&players, chapter, event, untitled]).to_owned(),
            event: event.to_owned(),
            date: first_of(date).trim_end_matches(['?', '.']).to_owned(),
            result: match result {
                _ if style.strip.results => "",
                "*" => "",
                "1/2-1/2" => "½-½",
                other => other,
            }
            .to_owned(),
            tags,
            ..Article::default()
        }
    }

    /// Completes the article. With `is_limited`, it is cut short once it is too large for any page.
    pub(crate) fn with_moves(
        mut self,
        start: &Position,
        moves: &Moves<'_>,
        problems: &[String],
        is_limited: bool,
    ) -> Article {
        let is_flipped = self.tags.get("Orientation").eq_ignore_ascii_case("black");
        let bottom = if is_flipped {
            Color::Black
        } else {
            Color::White
        };
        let mut html = Html::default();
        html.markup(r#"<article class="ck-game""#)
            .attribute("data-white", self.tags.player("White"))
            .attribute("data-black", self.tags.player("Black"))
            .markup(if is_flipped { " data-flipped" } else { "" });
        moves.write_start(&mut html);
        self.write_heading(html.markup(">"), Some(start), problems);
        html.markup(r#"<div class="ck-body"><div class="ck-moves">"#);
        moves.write(&mut html, bottom, is_limited);
        if !moves.is_broken {
            html.wrap(r#"<span class="ck-result">"#, &self.result, "</span>");
        }
        html.markup("</div></div>\n");
        self.finish(html)
    }

    /// Completes the article of a record that cannot be replayed at all, with its text.
    pub(crate) fn with_text(mut self, text: &str, problems: &[String]) -> Article {
        let mut html = Html::default();
        self.write_heading(html.markup(r#"<article class="ck-game">"#), None, problems);
        html.wrap(r#"<pre class="ck-unread">"#, text.trim(), "</pre>\n");
        self.finish(html)
    }

    fn write_heading(&mut self, html: &mut Html, start: Option<&Position>, problems: &[String]) {
        html.markup("\n<header><h2>").text(&self.title);
        html.wrap(r#" <span class="ck-result">"#, &self.result, "</span>");
        html.markup("</h2>");
        let (event, details) = (joined([&self.event], &self.title), self.details(start));
        let dot = if details.is_empty() {
            "</span>"
        } else {
            " · </span>"
        };
        // A page whose title is the event hides it here.
        html.markup("<p>")
            .wrap(r#"<span class="ck-event">"#, &event, dot);
        html.text(details).markup("</p></header>\n");
        self.has_problems = !problems.is_empty();
        if self.has_problems {
            html.markup(r#"<div class="ck-problem" role="note">"#);
            for problem in problems {
                write_problem(html, problem);
            }
            html.markup("</div>\n");
        }
    }

    /// What follows the event, in the line under the title.
    fn details(&self, start: Option<&Position>) -> String {
        let tags = &self.tags;
        let round = match tags.get("Round") {
            "" => String::new(),
            round => format!("Round {round}"),
        };
        let rules = start.filter(|it| it.is_variant() || it.is_chess960());
        let rules = rules.map_or(String::new(), |start| {
            let (variant, chess960) = (start.variant(), start.is_chess960());
            VariantTag { variant, chess960 }.text()
        });
        let opening = format!("{} {}", tags.get("ECO"), tags.get("Opening"));
        let site = Some(tags.get("Site")).filter(|site| !site.contains("://"));
        let details = [
            tags.event_and_chapter().1,
            site.unwrap_or(""),
            &round,
            &self.date,
            &rules,
            opening.trim(),
        ];
        joined(details, &self.title)
    }

    fn finish(mut self, mut html: Html) -> Article {
        let Tags(tags) = std::mem::take(&mut self.tags);
        if !tags.is_empty() {
            html.markup(r#"<details class="ck-tags"><summary>Tags</summary><dl>"#);
            for (name, value) in tags {
                html.markup("<dt>").text(name).markup("<dd>").text(value);
            }
            html.markup("</dl></details>");
        }
        html.markup("</article>\n");
        Article { html, ..self }
    }
}

/// A message quotes the input between backticks.
fn write_problem(html: &mut Html, message: &str) {
    html.markup("<p>");
    for (index, piece) in message.split('`').enumerate() {
        if index % 2 == 1 {
            html.wrap("<code>", piece, "</code>");
        } else {
            html.text(piece);
        }
    }
    html.markup("</p>");
}

fn first_of<const N: usize>(texts: [&str; N]) -> &str {
    texts.into_iter().find(|it| !it.is_empty()).unwrap_or("")
}

/// The details that are not empty and do not repeat `title`, on one line.
pub(super) fn joined<const N: usize>(details: [&str; N], title: &str) -> String {
    let shown = details
        .into_iter()
        .filter(|it| !it.is_empty() && *it != title);
    shown.collect::<Vec<_>>().join(" · ")
}
