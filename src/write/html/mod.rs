//! HTML: games, diagrams, and the page around them. `assets/` has the script and the styles that
//! make a viewer of them.

mod article;
mod diagram;
mod moves;
mod nags;
pub(crate) mod page;
mod report;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display, Write};

pub(crate) use article::Article;
pub(crate) use diagram::Diagram;
pub(crate) use moves::Moves;
pub use report::HtmlPage;

/// The one writer of HTML. Markup has to be a literal, and all else is escaped, so text from an
/// input cannot become markup.
#[derive(Clone, Debug, Default)]
pub(crate) struct Html(String);

impl Html {
    pub(crate) fn markup(&mut self, markup: &'static str) -> &mut Html {
        self.0.push_str(markup);
        self
    }

    /// The text is safe both between tags and in an attribute in double quotes.
    pub(crate) fn text(&mut self, text: impl Display) -> &mut Html {
        // Writing to a string cannot fail.
        let _ = write!(Escaping(&mut self.0), "{text}");
        self
    }

    /// Adds an attribute to a start tag that is still open. An empty value adds nothing.
    pub(crate) fn attribute(&mut self, name: &'static str, value: impl Display) -> &mut Html {
        let before = self.len();
        let value_start = self.markup(" ").markup(name).markup("=\"").len();
        if self.text(value).len() == value_start {
            self.0.truncate(before);
            return self;
        }
        self.markup("\"")
    }

    /// Adds text between two tags, unless it is empty.
    pub(crate) fn wrap(&mut self, start: &'static str, text: &str, end: &'static str) -> &mut Html {
        if text.is_empty() {
            return self;
        }
        self.markup(start).text(text).markup(end)
    }

    pub(crate) fn append(&mut self, other: &Html) -> &mut Html {
        self.0.push_str(&other.0);
        self
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn into_string(self) -> String {
        self.0
    }
}

struct Escaping<'a>(&'a mut String);

impl Write for Escaping<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            match character {
                '&' => self.0.push_str("&amp;"),
                '<' => self.0.push_str("&lt;"),
                '>' => self.0.push_str("&gt;"),
                '"' => self.0.push_str("&quot;"),
                '\t' | '\n' | '\r' => self.0.push(character),
                // HTML allows no other control character, and a terminal would obey one.
                _ if character.is_control() => self.0.push(char::REPLACEMENT_CHARACTER),
                _ => self.0.push(character),
            }
        }
        Ok(())
    }
}
