//! Findings as JSON: plain, as the command writes them, or with what an editor needs.

use chesskit::{
    CastlingStyle, Diagnostic, EnPassantMode, Error, Remedy, Severity, TextEdit, jobs::FindingSink,
};
use serde::Serialize;
use serde_json::{Value, json};

/// The keys of `chesskit validate --format json`.
#[derive(Serialize)]
#[serde(tag = "type", rename = "finding")]
pub struct Finding<'a> {
    file: &'a str,
    #[serde(flatten)]
    diagnostic: &'a Diagnostic,
    fixable: bool,
}

impl<'a> Finding<'a> {
    pub fn new(file: &'a str, diagnostic: &'a Diagnostic) -> Finding<'a> {
        Finding {
            file,
            diagnostic,
            fixable: diagnostic.is_fixable(),
        }
    }
}

/// Names the command in advice that the package has no option for.
pub fn respell(diagnostic: &mut Diagnostic) {
    diagnostic.respell(|remedy| match remedy {
        Remedy::ConvertToEpd => "`chesskit epd`".to_owned(),
        Remedy::PlayMoves => "`chesskit fen --moves`".to_owned(),
        Remedy::Column => "`chesskit validate --column NAME`".to_owned(),
        Remedy::KeepPartial => "the command's `--keep-partial`".to_owned(),
        other => other.to_string(),
    });
}

/// Writes all findings as the items of a JSON array, without the closing bracket.
pub struct All(pub Vec<u8>);

impl FindingSink for All {
    fn finding(&mut self, file: &str, mut diagnostic: Diagnostic) -> Result<(), Error> {
        respell(&mut diagnostic);
        if self.0.len() > 1 {
            self.0.push(b',');
        }
        let written = serde_json::to_writer(&mut self.0, &Finding::new(file, &diagnostic));
        written.map_err(|error| Error::System(error.into()))
    }
}

/// Keeps the first errors and the first warnings, so that many warnings cannot hide an error.
#[derive(Default)]
pub struct First {
    limit: usize,
    errors: usize,
    warnings: usize,
    pub findings: Vec<Value>,
}

impl First {
    pub fn new(limit: usize) -> First {
        First {
            limit,
            ..First::default()
        }
    }
}

impl FindingSink for First {
    fn finding(&mut self, file: &str, mut diagnostic: Diagnostic) -> Result<(), Error> {
        let count = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            _ => &mut self.warnings,
        };
        if *count < self.limit {
            *count += 1;
            respell(&mut diagnostic);
            self.findings.push(detailed(file, &diagnostic));
        }
        Ok(())
    }
}

fn detailed(file: &str, diagnostic: &Diagnostic) -> Value {
    let corrections = diagnostic.corrections().iter();
    let corrections = corrections.map(|(text, it)| json!({ "text": text, "edits": edits(it) }));
    let position = diagnostic.position();
    let mut finding = json!(Finding::new(file, diagnostic));
    finding["start"] = json!(diagnostic.byte_range().start);
    finding["end"] = json!(diagnostic.byte_range().end);
    finding["fen"] =
        json!(position.map(|it| it.to_fen(EnPassantMode::Always, CastlingStyle::XFen)));
    finding["players"] = json!(diagnostic.players());
    finding["edits"] = edits(diagnostic.edits());
    finding["corrections"] = corrections.collect();
    finding
}

fn edits(edits: &[TextEdit]) -> Value {
    let edit = |edit: &TextEdit| {
        let text = String::from_utf8_lossy(&edit.replacement);
        json!({ "start": edit.range.start, "end": edit.range.end, "text": text })
    };
    edits.iter().map(edit).collect()
}
