//! Why a call fails. It is thrown as JSON, of which JavaScript makes a `ChesskitError`.

use std::fmt::Display;

use chesskit::{Error, ParseError};
use serde::Serialize;
use wasm_bindgen::JsValue;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Argument,
    Input,
    TooLarge,
    LeftOut,
}

#[derive(Serialize)]
pub struct Failure {
    kind: Kind,
    message: String,
    /// The faulty part of a query, in UTF-16 units.
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<[usize; 2]>,
}

impl Failure {
    pub fn new(kind: Kind, message: impl Display) -> Failure {
        Failure {
            kind,
            message: message.to_string(),
            span: None,
        }
    }

    pub fn option(name: &str, reason: impl Display) -> Failure {
        Failure::new(Kind::Argument, format!("{name}: {reason}"))
    }

    pub fn query(query: &str, error: &ParseError) -> Failure {
        let units = |byte: usize| {
            let before = query.char_indices().take_while(|&(at, _)| at < byte);
            before.map(|(_, it)| it.len_utf16()).sum()
        };
        Failure {
            span: Some([error.span().start, error.span().end].map(units)),
            ..Failure::new(Kind::Argument, error)
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let kind = match error {
            Error::LeftOut(_) => Kind::LeftOut,
            Error::Field(_) | Error::Request(_) => Kind::Argument,
            _ => Kind::Input,
        };
        Failure::new(kind, error)
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Failure {
        Failure::new(Kind::Argument, error)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> JsValue {
        json(&failure).into()
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("all keys are text")
}
