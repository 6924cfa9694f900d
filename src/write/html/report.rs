//! A page of tables.

use super::{Diagram, Html, page::page};
use crate::board::{Color, Position};

/// A column of words no longer than this, such as the results of a crosstable, is ruled as a grid.
const MAX_SHORT_WORD: usize = 5;

/// A page of headings, tables and diagrams, as `chesskit standings --format html` writes it. It is
/// one file without scripts, and all text is escaped. For games, see [`Format`](crate::jobs::Format).
///
/// ```
/// let mut page = chesskit::HtmlPage::new("Club championship");
/// page.table(&[("Player", &["Tal <b>".into()], false), ("Points", &["6.5".into()], true)], &[]);
/// assert!(page.finish().contains("<td>Tal &lt;b&gt;"));
/// ```
#[derive(Clone, Debug)]
pub struct HtmlPage {
    title: String,
    body: Html,
}

impl HtmlPage {
    /// A page that has only its title.
    pub fn new(title: &str) -> HtmlPage {
        let mut body = Html::default();
        body.markup("<main class=\"ck-report\">\n");
        let title = title.to_owned();
        HtmlPage { title, body }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: &str) {
        self.body.wrap("<h2>", text, "</h2>\n");
    }

    /// Adds a paragraph, unless it is empty.
    pub fn paragraph(&mut self, text: &str) {
        self.body.wrap("<p>", text, "</p>\n");
    }

    /// Adds a board, with White at the bottom.
    pub fn diagram(&mut self, position: &Position) {
        let diagram = Diagram {
            position,
            last_move: None,
            shapes: &[],
            bottom: Color::White,
        };
        diagram.write(&mut self.body, "ck-diagram");
    }

    /// Adds a table. Each column has a name, its cells, and whether those are numbers. Unless `bars`
    /// is empty, each row ends in a bar in proportion to its count there.
    pub fn table(&mut self, columns: &[(&str, &[String], bool)], bars: &[u64]) {
        let html = &mut self.body;
        let classes: Vec<&str> = columns.iter().map(class).collect();
        // The focus lets a keyboard scroll a table that is wider than the screen.
        html.markup(r#"<div class="ck-table" tabindex="0"><table><thead><tr>"#);
        for ((name, ..), class) in columns.iter().zip(&classes) {
            html.markup(r#"<th scope="col""#).attribute("class", class);
            html.markup(">").text(name).markup("</th>");
        }
        if !bars.is_empty() {
            html.markup(r#"<th aria-hidden="true"></th>"#);
        }
        html.markup("</tr></thead><tbody>\n");
        let largest = bars.iter().copied().max().unwrap_or(0).max(1);
        let rows = columns.iter().map(|(_, cells, _)| cells.len()).max();
        for row in 0..rows.unwrap_or(0) {
            html.markup("<tr>");
            for ((_, cells, _), class) in columns.iter().zip(&classes) {
                html.markup("<td").attribute("class", class).markup(">");
                html.text(cells.get(row).map_or("", String::as_str));
                html.markup("</td>");
            }
            if let Some(&count) = bars.get(row) {
                // Any count above zero shows.
                let percent = (100.0 * count as f64 / largest as f64).ceil();
                html.markup(r#"<td class="ck-bar" aria-hidden="true"><svg><rect height="100%""#)
                    .attribute("width", format_args!("{percent}%"))
                    .markup(r#" rx="2"/></svg></td>"#);
            }
            html.markup("</tr>\n");
        }
        html.markup("</tbody></table></div>\n");
    }

    /// The whole document.
    pub fn finish(mut self) -> String {
        page(&self.title, self.body.markup("</main>\n"), false)
    }
}

fn class(&(name, cells, is_numeric): &(&str, &[String], bool)) -> &'static str {
    let is_short = |cell: &String| {
        cell.split(' ')
            .all(|it| it.chars().count() <= MAX_SHORT_WORD)
    };
    if is_numeric {
        "ck-number"
    } else if name.chars().count() <= 3 && cells.iter().all(is_short) {
        "ck-short"
    } else {
        ""
    }
}
