//! One call that reads a source. JavaScript adds the inputs, and then calls the method of its job.

use std::io;

use chesskit::{
    Database, Input, Output, Per, PgnOptions, ReadOptions, Rule, Summary, TableFormat, Validator,
    jobs::{Export, FindingSink, Format, Positions, Validate, counted},
};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{
    failure::{Failure, Kind, Result, json},
    findings::{All, First},
    host::Host,
    options::Options,
    unpack::{Part, Unpacker},
};

/// A JavaScript string holds a little less than 512 MiB.
const MAX_BYTES: usize = 500_000_000;

#[wasm_bindgen]
pub struct Request {
    options: Options,
    host: Host,
    now: f64,
    read: ReadOptions,
    has_encoding: bool,
    unpacker: Unpacker,
}

#[wasm_bindgen]
impl Request {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, host: Host, now: f64) -> Result<Request> {
        let mut options = Options::new(options)?;
        let limit = options.take("maxBytes")?.unwrap_or(MAX_BYTES);
        Ok(Request {
            has_encoding: options.has("encoding"),
            read: options.reading()?,
            unpacker: Unpacker::new(limit, host.clone()),
            options,
            host,
            now,
        })
    }

    /// Fails if so many more bytes would pass the limit, which saves copying them.
    pub fn expect(&self, name: &str, bytes: f64) -> Result<()> {
        self.unpacker.expect(name, bytes as usize)
    }

    pub fn add_bytes(&mut self, name: String, bytes: Vec<u8>) -> Result<()> {
        self.unpacker.add(name, bytes)
    }

    pub fn add_text(&mut self, name: String, bytes: Vec<u8>) -> Result<()> {
        if self.has_encoding {
            let reason = "a string is decoded already; give the bytes of the file";
            return Err(Failure::option("encoding", reason));
        }
        self.unpacker.add_plain(name, bytes)
    }

    pub fn validate(&mut self) -> Result<Vec<u8>> {
        let mut findings = All(b"[".to_vec());
        self.check(&mut findings)?;
        findings.0.push(b']');
        Ok(findings.0)
    }

    pub fn inspect(&mut self) -> Result<Vec<u8>> {
        let mut first = First::new(self.options.take("limit")?.unwrap_or(1000));
        // Offsets are into one text.
        let name = self.unpacker.parts.first().map(|part| part.name.clone());
        let bytes = self.joined_text()?;
        self.unpacker
            .parts
            .extend(name.map(|name| Part { name, bytes }));
        if self.has_encoding {
            self.read = self.read.encoding("utf-8")?;
        }
        let summary = self.check(&mut first)?;
        Ok(json(&json!({ "findings": first.findings, "summary": summary })).into())
    }

    pub fn fix(&mut self) -> Result<Vec<u8>> {
        let rules = self.options.validator(self.now)?;
        self.options.finish()?;
        let (text, summary) = self.fixed(&rules)?;
        let (fixed, left) = (
            counted(summary.fixed, "finding"),
            counted(summary.errors, "error"),
        );
        self.host
            .say("summary", &format!("{fixed} fixed; {left} left"));
        Ok(text)
    }

    pub fn text(&mut self) -> Result<Vec<u8>> {
        self.options.finish()?;
        self.joined_text()
    }

    pub fn format(&mut self) -> Result<Vec<u8>> {
        let mut job = Format::default();
        job.options = self.options.writing()?;
        job.html = self.options.take("html")?;
        job.to_utf8 = true;
        self.read = self.read.repair(self.options.flag("repair")?);
        let database = self.selected()?;
        self.options.finish()?;
        let mut text = Vec::new();
        let _ = job.run(database, Output::writer(&mut text))?;
        Ok(text)
    }

    pub fn game_html(&mut self) -> Result<Vec<u8>> {
        let offset = self.options.take("offset")?.unwrap_or(0);
        self.options.finish()?;
        let mut games = self.database().limit(1).map(move |game| {
            let html = game.playable_part()?.to_html(&PgnOptions::default());
            Ok(json!({ "html": html, "move": game.move_at(offset) }))
        });
        let none = || Failure::new(Kind::Input, "there is no game");
        Ok(json(&games.next().ok_or_else(none)??).into())
    }

    pub fn normalize_fen(&mut self) -> Result<Vec<u8>> {
        let mut job = Positions::fen();
        job.en_passant = self.options.word("epMode")?.unwrap_or(job.en_passant);
        job.castling = self.options.word("castling")?;
        self.read = self
            .read
            .notation("fen")?
            .repair(self.options.flag("repair")?);
        self.options.finish()?;
        let mut text = Vec::new();
        let report = job.run(self.database(), Output::writer(&mut text))?;
        if report.selected != 1 {
            let message = format!(
                "this is not one FEN, but {}",
                counted(report.selected, "line")
            );
            return Err(Failure::new(Kind::Argument, message));
        }
        Ok(text)
    }

    /// JSON Lines, with a row for each `game`, `ply` or `position`.
    pub fn rows(&mut self, per: &str) -> Result<Vec<u8>> {
        let mut job = Export::default();
        let of_positions = per == "position";
        let per = if per == "ply" { Per::Ply } else { Per::Game };
        job.schema = self.options.schema(per, of_positions)?;
        job.format = Some(TableFormat::JsonLines);
        let database = self.selected()?;
        let database = database.on_invalid(self.options.word("onInvalid")?.unwrap_or_default());
        self.options.finish()?;
        let mut text = Vec::new();
        let _ = job.run(database, Output::writer(&mut text))?;
        Ok(text)
    }
}

impl Request {
    /// Uses up the inputs.
    fn database(&mut self) -> Database {
        let parts = std::mem::take(&mut self.unpacker.parts);
        let total = parts.iter().map(|part| part.bytes.len()).sum();
        let mut before = 0;
        let inputs = parts.into_iter().map(|Part { name, bytes }| {
            let start = before;
            before += bytes.len();
            Input::reader(name, self.host.watch(bytes, start, total))
        });
        let host = self.host.clone();
        Database::new(inputs)
            .options(self.read)
            .on_message(move |message| host.pass_on(message))
    }

    fn selected(&mut self) -> Result<Database> {
        let database = self.database();
        self.options.select(database)
    }

    fn check(&mut self, findings: &mut dyn FindingSink) -> Result<Summary> {
        let rules = self.options.validator(self.now)?;
        self.options.finish()?;
        let database = self.database().rules(&rules);
        Ok(Validate::default().run(database, Output::writer(io::sink()), findings)?)
    }

    fn fixed(&mut self, rules: &Validator) -> Result<(Vec<u8>, Summary)> {
        let mut job = Validate::default();
        (job.fix, job.to_utf8) = (true, true);
        let mut text = Vec::new();
        let database = self.database().rules(rules);
        let summary = job.run(database, Output::writer(&mut text), &mut First::new(0))?;
        // What is not chess is copied without being decoded.
        if str::from_utf8(&text).is_err() {
            let message = "this is not chess notation; if it is UTF-16, name that encoding";
            return Err(Failure::new(Kind::Input, message));
        }
        Ok((text, summary))
    }

    /// All inputs as one text in UTF-8. Uses them up.
    fn joined_text(&mut self) -> Result<Vec<u8>> {
        if let [only] = &mut self.unpacker.parts[..]
            && !self.has_encoding
            && str::from_utf8(&only.bytes).is_ok()
        {
            let text = std::mem::take(&mut only.bytes);
            self.unpacker.parts.clear();
            return Ok(text);
        }
        // With no rule on, fixing only decodes the records, and keeps the inputs apart.
        let no_rules =
            Rule::all().try_fold(Validator::new(), |it, rule| it.level(rule.name, None))?;
        Ok(self.fixed(&no_rules)?.0)
    }
}
