//! A whole page, which refers to nothing outside itself.

use super::{Article, Html, article::joined};

/// A browser needs many seconds for a larger page of games.
pub(crate) const MAX_SIZE: usize = 50_000_000;

pub(in crate::write) const PIECES: &str = include_str!("assets/pieces.svg");

const STYLES: &str = concat!(
    include_str!("assets/viewer.css"),
    include_str!("assets/page.css")
);

/// Each module comes after those that it imports.
const MODULES: &str = concat!(
    include_str!("assets/board.js"),
    include_str!("assets/viewer.js"),
    include_str!("assets/games.js")
);

// A change to an asset changes its hash. `python/tests/test_html.py` then fails with the new one.
const STYLE_HASH: &str = "/kc9KvrJN5FhMLdtqxHf3tWc0Qqn/6XqtDGfzys0mS0=";
const SCRIPT_HASH: &str = "GH+dZUvVQ8bRJ+ZvPAiSouZFoRlE/TCv0awaim5xvQ8=";

/// Puts `body` under a heading. The page's policy lets only its own styles and script take effect,
/// and lets it load nothing.
pub(crate) fn page(title: &str, body: &Html, has_viewer: bool) -> String {
    // A browser hashes the text with LF line ends, whatever the files of a checkout have.
    let styles: Vec<&'static str> = STYLES.lines().collect();
    // The modules become one, so they need no imports.
    let script = MODULES.lines().filter(|line| !line.starts_with("import "));
    let script: Vec<&'static str> = script.collect();
    let mut policy = format!("default-src 'none'; style-src 'sha256-{STYLE_HASH}'");
    if has_viewer {
        policy += &format!("; script-src 'sha256-{SCRIPT_HASH}'");
    }
    policy += "; base-uri 'none'; form-action 'none'";

    let mut html = Html::default();
    html.markup("<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n")
        .markup(r#"<meta http-equiv="Content-Security-Policy""#)
        .attribute("content", policy)
        .markup(">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n")
        .markup("<meta name=\"generator\" content=\"chesskit\">\n")
        .wrap("<title>", title, "</title>\n");
    write_lines(html.markup("<style>"), &styles).markup("</style>\n</head>\n<body>\n");
    html.markup(PIECES)
        .wrap("<header><h1>", title, "</h1></header>\n")
        .append(body);
    if has_viewer {
        write_lines(html.markup(r#"<script type="module">"#), &script).markup("</script>\n");
    }
    html.markup("</body>\n</html>\n");
    html.into_string()
}

fn write_lines<'a>(html: &'a mut Html, lines: &[&'static str]) -> &'a mut Html {
    for line in lines {
        html.markup(line).markup("\n");
    }
    html
}

/// A page of games, while they are gathered. Their list comes first, so none can be written before
/// the last is known.
#[derive(Default)]
pub(crate) struct GamesPage {
    /// Without their HTML, which is in `sections`.
    listed: Vec<Article>,
    /// The last one is still open, so that text after its game can join it.
    sections: Html,
    /// About how much the list will take.
    list_size: usize,
    /// Text before the first game.
    introduction: Html,
}

impl GamesPage {
    pub(crate) fn add(&mut self, mut article: Article) {
        let html = &mut self.sections;
        if !self.listed.is_empty() {
            html.markup("</section>\n");
        }
        html.markup("<section")
            .attribute("id", format_args!("game-{}", self.listed.len() + 1))
            .markup(">")
            .append(&std::mem::take(&mut self.introduction))
            .append(&std::mem::take(&mut article.html));
        self.list_size += 100 + article.title.len() + article.event.len();
        self.listed.push(article);
    }

    /// Adds text that stands between games.
    pub(crate) fn add_remark(&mut self, text: &str) {
        let html = match self.listed.is_empty() {
            true => &mut self.introduction,
            false => &mut self.sections,
        };
        html.wrap(r#"<p class="ck-remark">"#, text.trim(), "</p>\n");
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.introduction.len() + self.sections.len() + self.list_size > MAX_SIZE
    }

    /// The title is the event of all the games or, if they have none in common, `untitled`.
    pub(crate) fn finish(self, untitled: &str) -> String {
        let event = self.listed.first().map_or("", |first| &first.event);
        let is_shared = !event.is_empty() && self.listed.iter().all(|it| it.event == event);
        let title = if is_shared { event } else { untitled };
        let mut body = Html::default();
        if self.listed.len() > 1 {
            self.write_list(&mut body, title);
        }
        body.markup(match is_shared {
            true => "<main class=\"ck-games ck-one-event\">\n",
            false => "<main class=\"ck-games\">\n",
        });
        if self.listed.is_empty() {
            body.append(&self.introduction);
            body.markup("<p>There are no games.</p>\n");
        } else {
            body.append(&self.sections).markup("</section>\n");
        }
        page(title, body.markup("</main>\n"), true)
    }

    fn write_list(&self, html: &mut Html, page_title: &str) {
        html.markup(r#"<nav aria-label="Games"><details open><summary>"#)
            .text(format_args!("All {} games", self.listed.len()))
            .markup("</summary><ol>\n");
        for (number, article) in (1_u32..).zip(&self.listed) {
            let event = Some(&*article.event).filter(|&event| event != page_title);
            let details = joined([event.unwrap_or(""), &article.date], &article.title);
            html.markup("<li><a")
                .attribute("href", format_args!("#game-{number}"))
                .attribute("data-number", number)
                .wrap("><b>", &article.title, "</b>")
                .wrap(" <i>", &article.result, "</i>");
            if article.has_problems {
                html.markup(" <small><strong>Has errors</strong> ");
                html.text(details).markup("</small>");
            } else {
                html.wrap(" <small>", &details, "</small>");
            }
            html.markup("</a></li>\n");
        }
        html.markup("</ol></details></nav>\n");
    }
}
