//! SARIF 2.1.0, with what GitHub code scanning requires.

use std::{
    cell::RefCell,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    path::Path,
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{
    Serialize, Serializer,
    ser::{Error, SerializeSeq},
};
use serde_json::{Value, json, value::RawValue};
use tempfile::SpooledTempFile;

use super::{Reporter, Result, full_message, inert_json};
use crate::{
    Diagnostic, Related, Rule, Severity, Summary, Writer,
    jobs::counted,
    text::{printable, relative_name},
};

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

pub(super) struct Sarif {
    /// One on each line, held back until the document is written.
    results: BufWriter<SpooledTempFile>,
    notifications: Vec<Value>,
}

impl Default for Sarif {
    fn default() -> Sarif {
        Sarif {
            results: BufWriter::new(SpooledTempFile::new(8 << 20)),
            notifications: Vec::new(),
        }
    }
}

impl Reporter for Sarif {
    fn finding(&mut self, _: &mut Writer<'_>, file: &str, diagnostic: &Diagnostic) -> Result<()> {
        let result = inert_json(&result(file, diagnostic))?;
        Ok(writeln!(self.results, "{result}")?)
    }

    fn failure(&mut self, _: &mut Writer<'_>, file: &str, reason: &str) -> Result<()> {
        self.notifications.push(json!({
            "level": "error",
            "message": text(&printable(reason)),
            "locations": [{ "physicalLocation": { "artifactLocation": artifact(file) } }],
        }));
        Ok(())
    }

    fn finish(&mut self, out: &mut Writer<'_>, totals: &Summary, hidden: u64) -> Result<()> {
        if hidden > 0 {
            let message = text(&format!("{} not listed", counted(hidden, "more finding")));
            self.notifications
                .push(json!({ "level": "warning", "message": message }));
        }
        let invocation = json!({
            "executionSuccessful": totals.unreadable == 0,
            "toolExecutionNotifications": self.notifications,
        });
        self.results.rewind()?;
        let log = Log {
            schema: "https://json.schemastore.org/sarif-2.1.0.json",
            version: "2.1.0",
            runs: [Run {
                tool: inert(&tool())?,
                column_kind: "unicodeCodePoints",
                newline_sequences: ["\r\n", "\n", "\r"],
                results: JsonLines(RefCell::new(self.results.get_mut())),
                invocations: [inert(&invocation)?],
                properties: totals,
            }],
        };
        let mut document = BufWriter::new(SpooledTempFile::new(8 << 20));
        let mut json = serde_json::Serializer::with_formatter(&mut document, RawValuesOnLines);
        log.serialize(&mut json).map_err(io::Error::from)?;
        document.rewind()?;
        out.copy(document.get_mut())?;
        out.put("\n")
    }
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Box<RawValue>,
    column_kind: &'static str,
    newline_sequences: [&'static str; 3],
    results: JsonLines<'a>,
    invocations: [Box<RawValue>; 1],
    properties: &'a Summary,
}

/// Serialises as an array, with one value in memory at a time.
struct JsonLines<'a>(RefCell<&'a mut SpooledTempFile>);

impl Serialize for JsonLines<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(None)?;
        for line in BufReader::new(&mut **self.0.borrow_mut()).lines() {
            let line = line.map_err(S::Error::custom)?;
            array.serialize_element(&RawValue::from_string(line).map_err(S::Error::custom)?)?;
        }
        array.end()
    }
}

/// Compact JSON in which each result starts a line.
struct RawValuesOnLines;

impl serde_json::ser::Formatter for RawValuesOnLines {
    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, raw: &str) -> io::Result<()> {
        write!(out, "\n{raw}")
    }
}

fn inert(value: &Value) -> Result<Box<RawValue>> {
    Ok(RawValue::from_string(inert_json(value)?).map_err(io::Error::from)?)
}

fn tool() -> Value {
    let rules: Vec<Value> = Rule::all().map(descriptor).collect();
    let version = env!("CARGO_PKG_VERSION");
    json!({ "driver": { "name": "chesskit", "version": version, "rules": rules } })
}

fn descriptor(rule: &Rule) -> Value {
    let (explanation, bad, good) = (rule.explanation, rule.bad, rule.good);
    json!({
        "id": rule.name,
        "shortDescription": text(rule.summary),
        "fullDescription": text(explanation),
        "help": text(&format!("{explanation}\n\nWrong:\n{bad}\n\nRight:\n{good}")),
        "defaultConfiguration": {
            "enabled": rule.severity().is_some(),
            "level": rule.severity().unwrap_or(Severity::Warning),
        },
    })
}

fn result(file: &str, diagnostic: &Diagnostic) -> Value {
    let (excerpt, token) = diagnostic.excerpt();
    let mut location = location(
        file,
        diagnostic.line,
        diagnostic.column,
        diagnostic.end_column,
    );
    location["physicalLocation"]["region"]["snippet"] = json!({ "text": &excerpt[token] });
    let hash = format!("{:016x}", diagnostic.record_hash());
    let mut result = json!({
        "ruleId": diagnostic.rule,
        "level": diagnostic.severity,
        "message": text(&full_message(diagnostic)),
        "locations": [location],
        "partialFingerprints": { "recordHash/v1": hash },
    });
    if !diagnostic.related().is_empty() {
        result["relatedLocations"] = (1..)
            .zip(diagnostic.related())
            .map(|(id, related)| related_location(id, file, related))
            .collect();
    }
    // Not as `fixes`, which editors offer to apply: these are guesses.
    if !diagnostic.repairs().is_empty() {
        result["properties"] = json!({ "repairs": diagnostic.repairs() });
    }
    result
}

fn related_location(id: usize, file: &str, related: &Related) -> Value {
    let file = related.file.as_deref().unwrap_or(file);
    let mut location = location(file, related.line, related.column, related.end_column);
    location["id"] = id.into();
    location["message"] = text(&printable(&related.message));
    location
}

fn location(file: &str, line: u64, column: u64, end_column: u64) -> Value {
    let region = json!({
        "startLine": line,
        "startColumn": column,
        "endLine": line,
        "endColumn": end_column,
    });
    json!({ "physicalLocation": { "artifactLocation": artifact(file), "region": region } })
}

/// Relative to the working directory where possible, which in CI is the repository's root.
fn artifact(file: &str) -> Value {
    let name = relative_name(Path::new(file));
    let mut uri = utf8_percent_encode(&name, ESCAPED_IN_URI).to_string();
    if Path::new(&name).is_absolute() {
        uri = format!("file:///{}", uri.trim_start_matches('/'));
    }
    json!({ "uri": uri })
}

/// Braces would be read as placeholders, and brackets as links.
fn text(plain: &str) -> Value {
    let escaped = plain
        .replace('{', "{{")
        .replace('}', "}}")
        .replace('[', "\\[")
        .replace(']', "\\]");
    json!({ "text": escaped })
}
