//! JSON Lines: a line for each finding, and the summary last.

use serde::Serialize;

use super::{Reporter, Result, inert_json};
use crate::{Diagnostic, Summary, Writer};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line<'a> {
    Finding {
        file: &'a str,
        #[serde(flatten)]
        diagnostic: &'a Diagnostic,
        fixable: bool,
    },
    Summary(&'a Summary),
}

pub(super) struct Json;

impl Reporter for Json {
    fn finding(&mut self, out: &mut Writer<'_>, file: &str, diagnostic: &Diagnostic) -> Result<()> {
        out.put(
            inert_json(&Line::Finding {
                file,
                diagnostic,
                fixable: diagnostic.is_fixable(),
            })? + "\n",
        )
    }

    fn finish(&mut self, out: &mut Writer<'_>, totals: &Summary, _: u64) -> Result<()> {
        out.put(inert_json(&Line::Summary(totals))? + "\n")
    }
}
