//! Tables as a page of HTML.

use super::{Look, Part};
use crate::{HtmlPage, Table};

impl Look<'_> {
    /// A single table that has a heading, such as that of one event, gives the page its title.
    pub(super) fn page(self, table: &Table) -> String {
        let mut parts = self.parts(table, "");
        let own_title = match &mut parts[..] {
            [only] => only.heading.take(),
            _ => None,
        };
        let mut page = HtmlPage::new(own_title.as_deref().unwrap_or(self.name));
        add_parts(&mut page, &parts);
        page.finish()
    }

    pub(crate) fn add_to(self, page: &mut HtmlPage, table: &Table) {
        add_parts(page, &self.parts(table, ""));
    }
}

fn add_parts(page: &mut HtmlPage, parts: &[Part]) {
    if parts.is_empty() {
        page.paragraph("There is nothing to list.");
    }
    for part in parts {
        page.heading(part.heading.as_deref().unwrap_or_default());
        let names: Vec<String> = part.columns.iter().map(|it| label(&it.cells[0])).collect();
        let columns = names.iter().zip(&part.columns);
        let columns = columns.map(|(name, it)| (&**name, &it.cells[1..], it.is_numeric));
        page.table(&columns.collect::<Vec<_>>(), &part.counts);
    }
}

/// The name of a column, for readers who never see it as a key.
fn label(name: &str) -> String {
    match name {
        "number" => "No.".to_owned(),
        "sonneborn_berger" => "Sonneborn-Berger".to_owned(),
        "acpl" | "los" => name.to_uppercase(),
        _ => {
            let mut words = name.replace("_elo", " Elo").replace('_', " ");
            if let Some(first) = words.get_mut(..1) {
                first.make_ascii_uppercase();
            }
            words
        }
    }
}
