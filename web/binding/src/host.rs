//! What a job tells JavaScript while it runs.

use std::io::{self, Cursor, Read};

use chesskit::{Message, NoticeKind};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{
    failure::json,
    findings::{Finding, respell},
    options::camel_case,
};

#[wasm_bindgen]
extern "C" {
    /// Its methods never throw.
    #[derive(Clone)]
    #[wasm_bindgen(
        typescript_type = "{ progress(done: number, total: number): boolean; message(json: string): void }"
    )]
    pub type Host;

    /// Returns whether to go on.
    #[wasm_bindgen(method)]
    fn progress(this: &Host, done: usize, total: usize) -> bool;

    #[wasm_bindgen(method)]
    fn message(this: &Host, json: &str);
}

#[derive(Serialize)]
struct Said<'a> {
    kind: &'a str,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<Finding<'a>>,
}

impl Host {
    /// `kind` is one of the kinds of `Message` in `types.ts`.
    pub fn say(&self, kind: &str, text: &str) {
        let finding = None;
        self.message(&json(&Said {
            kind,
            text,
            finding,
        }));
    }

    pub fn pass_on(&self, message: Message) {
        match message {
            Message::Finding {
                file,
                mut diagnostic,
            } => {
                respell(&mut diagnostic);
                let text = &format!("{file}:{diagnostic}");
                self.message(&json(&Said {
                    kind: "finding",
                    text,
                    finding: Some(Finding::new(&file, &diagnostic)),
                }));
            }
            Message::Notice { kind, text } => match kind {
                NoticeKind::UnusedOption(name) => {
                    self.say("notice", &text.replacen(name, &camel_case(name), 1));
                }
                NoticeKind::AssumedEncoding => self.say("encoding", &text),
                NoticeKind::Summary => self.say("summary", &text),
                _ => self.say("notice", &text),
            },
            other => self.say("notice", &other.to_string()),
        }
    }

    /// A reader that reports its progress. `before` of the `total` bytes are in earlier inputs.
    pub fn watch<T>(&self, bytes: T, before: usize, total: usize) -> Watched<T> {
        Watched {
            bytes: Cursor::new(bytes),
            before,
            total,
            host: self.clone(),
        }
    }
}

pub struct Watched<T> {
    bytes: Cursor<T>,
    before: usize,
    total: usize,
    host: Host,
}

impl<T: AsRef<[u8]>> Read for Watched<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        let done = self.before + self.bytes.position() as usize;
        if self.host.progress(done, self.total) {
            Ok(count)
        } else {
            Err(io::Error::other("a callback has thrown an error"))
        }
    }
}
