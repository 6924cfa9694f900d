//! Reading the inputs of a join once more, to learn in time whether their encodings clash.

use std::{cell::LazyCell, rc::Rc};

use super::Encodings;
use crate::{
    engine::{
        Database, Input, Result, input,
        run::{Context, Entry, Handled, Job, Log, Sink, Tables, Verdict},
    },
    record::Item,
};

/// The encodings that one output of all inputs would have. They are read only when this is asked
/// for, so that a join of UTF-8 pays nothing.
pub(crate) type Survey = Rc<LazyCell<Encodings, Box<dyn FnOnce() -> Encodings>>>;

impl Database {
    /// `None` if there is nothing to join.
    pub(crate) fn survey(&self) -> Option<Survey> {
        let is_archive = |input: &Input| input.name().to_ascii_lowercase().ends_with(".zip");
        if self.inputs.len() < 2 && !self.inputs.iter().any(is_archive) {
            return None;
        }
        // A pipe can be read only once. An empty text keeps its place among the inputs.
        let again = |input: &Input| match &input.origin {
            input::Origin::File(path) if !input.may_block() => Input::path(path),
            input::Origin::Memory(bytes) => Input::new(input::Origin::Memory(bytes.clone())),
            _ => Input::text(""),
        };
        let mut database = self.alike([]);
        database.inputs = self.inputs.iter().map(again).collect();
        (database.options, database.threads) = (self.options, self.threads);
        database.keeps_going = true;
        Some(Rc::new(LazyCell::new(Box::new(|| {
            let mut encodings = Encodings::default();
            // The job itself reports what cannot be read.
            let _ = database.run(BeyondAscii, &mut encodings);
            encodings
        }))))
    }
}

/// Passes on the text that is not plain ASCII.
#[derive(Clone)]
struct BeyondAscii;

impl Job for BeyondAscii {
    type Batch = Vec<u8>;
    type Note = ();

    fn tables(&self) -> Tables {
        Tables::Copied
    }

    fn only_copies(&self) -> bool {
        true
    }

    fn item(&mut self, item: &Item<'_>, context: &mut Context<'_, BeyondAscii>) -> Handled<()> {
        if !item.text().is_ascii() {
            context.out.batch().extend_from_slice(item.text());
        }
        Handled::new(Verdict::Ignored, (), Vec::new())
    }
}

impl Sink<BeyondAscii> for Encodings {
    fn entry(&mut self, entry: Entry<'_, BeyondAscii>, log: &mut Log) -> Result<()> {
        match entry.row {
            Some(row) => self.foresee(entry.origin(), &row.text()),
            None => self.foresee(entry.origin(), entry.bytes()),
        }
        if self.to_utf8 {
            log.stop();
        }
        Ok(())
    }
}
