//! SARIF 2.1.0, with what GitHub code scanning requires. Results are written as they come.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Reporter, Totals, full_message, inert_json};
use crate::{
    engine::{Result, counted, input::relative_name, output::Writer},
    lint::{Diagnostic, Level, Rule, rules},
    syntax::text::printable,
};

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

#[derive(Default)]
pub(super) struct Sarif {
    is_started: bool,
    has_results: bool,
    notifications: Vec<Value>,
}

/// Braces would be read as placeholders, and brackets as links.
fn text(plain: &str) -> Value {
    json!({ "text": plain.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]") })
}

/// Relative to the working directory where possible, which in CI is the repository's root.
fn artifact(file: &str) -> Value {
    let name = relative_name(Path::new(file));
    let encoded = utf8_percent_encode(&name, ESCAPED_IN_URI).to_string();
    json!({ "uri": if Path::new(&name).is_absolute() { format!("file:///{}", encoded.trim_start_matches('/')) } else { encoded } })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": text(rule.summary),
        "fullDescription": text(rule.explanation),
        "help": text(&format!("{}\n\nWrong:\n{}\n\nRight:\n{}", rule.explanation, rule.bad, rule.good)),
        "defaultConfiguration": { "enabled": rule.level != Level::Allow, "level": if rule.level == Level::Deny { "error" } else { "warning" } },
    })
}

impl Sarif {
    fn start(&mut self, out: &mut Writer<'_>) -> Result<()> {
        if std::mem::replace(&mut self.is_started, true) {
            return Ok(());
        }
        let rules: Vec<Value> = rules::all().map(descriptor).collect();
        let tool = json!({ "driver": { "name": "chesskit", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
        out.put(r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"#)?;
        out.put(format!(
            r#""tool":{tool},"columnKind":"unicodeCodePoints","newlineSequences":["\r\n","\n","\r"],"results":["#
        ))
    }
}

impl Reporter for Sarif {
    fn finding(&mut self, out: &mut Writer<'_>, file: &str, diagnostic: &Diagnostic) -> Result<()> {
        self.start(out)?;
        let Diagnostic {
            line,
            column,
            end_column,
            severity,
            rule,
            detail,
            ..
        } = diagnostic;
        let snippet = json!({ "text": &detail.excerpt.0[detail.excerpt.1.clone()] });
        let region = json!({ "startLine": line, "startColumn": column, "endLine": line, "endColumn": end_column, "snippet": snippet });
        let result = json!({
            "ruleId": rule,
            "level": severity,
            "message": text(&full_message(diagnostic)),
            "locations": [{ "physicalLocation": { "artifactLocation": artifact(file), "region": region } }],
            "partialFingerprints": { "recordHash/v1": format!("{:016x}", detail.fingerprint.0 as u64) },
        });
        out.put(if std::mem::replace(&mut self.has_results, true) {
            ",\n"
        } else {
            "\n"
        })?;
        out.put(inert_json(&result)?)
    }

    fn failure(&mut self, _: &mut Writer<'_>, file: &str, reason: &str) -> Result<()> {
        let location = json!({ "physicalLocation": { "artifactLocation": artifact(file) } });
        self.notifications
            .push(json!({ "level": "error", "message": text(&printable(reason)), "locations": [location] }));
        Ok(())
    }

    fn finish(&mut self, out: &mut Writer<'_>, totals: &Totals, hidden: u64) -> Result<()> {
        self.start(out)?;
        if hidden > 0 {
            self.notifications.push(json!({ "level": "warning", "message": text(&format!("{} not listed", counted(hidden, "more finding"))) }));
        }
        let invocation = json!({ "executionSuccessful": totals.unreadable == 0, "toolExecutionNotifications": self.notifications });
        out.put(format!(
            "\n],\"invocations\":[{}],\"properties\":{}}}]}}\n",
            inert_json(&invocation)?,
            inert_json(totals)?
        ))
    }
}
