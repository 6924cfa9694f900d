//! Outputs that are HTML pages.

use std::io::{self, Write};

use super::{Content, Output, Target, Writer};
use crate::{
    Database, Input, PgnOptions,
    jobs::{Format, Result, message::Notice, run::Log},
    write::html::page::MAX_SIZE,
};

const EXTENSIONS: [&str; 2] = ["html", "htm"];

pub(crate) fn too_large() -> String {
    let megabytes = MAX_SIZE / 1_000_000;
    format!(
        "a page holds at most {megabytes} MB, which is about 10,000 games, so that a browser can \
         open it; select fewer games or moves"
    )
}

/// Notes the options that only concern the text of PGN.
pub(crate) fn note_unused(options: &PgnOptions, database: &mut Database) {
    let PgnOptions { style, chosen } = options;
    for (option, is_given) in [
        ("width", chosen.width),
        ("layout", chosen.layout),
        ("fen_comments", chosen.fen_comments),
        ("ep_mode", style.positions.en_passant.is_some()),
        ("castling", style.positions.castling.is_some()),
    ] {
        database
            .unused
            .extend(is_given.then_some((option, "in HTML")));
    }
}

impl<'a> Output<'a> {
    /// Whether its name asks for HTML.
    pub(crate) fn is_page(&self) -> bool {
        self.extension()
            .is_some_and(|it| EXTENSIONS.contains(&&*it))
    }

    pub(crate) fn open_page(self, database: &Database) -> Result<Writer<'a>> {
        self.open_as(&EXTENSIONS, database, Content::Other)
    }

    /// Opens a page for a job that writes PGN. When the job finishes, the page gets those games.
    pub(crate) fn open_page_of_pgn(
        self,
        database: &Database,
        options: PgnOptions,
    ) -> Result<Writer<'a>> {
        let name = self.path().map(super::display_name).unwrap_or_default();
        let target = PgnToPage {
            pgn: Vec::new(),
            options,
            page: Some(self.open_page(database)?),
        };
        let mut writer = Writer::new(Box::new(target), name);
        writer.encodings.to_utf8 = true;
        Ok(writer)
    }
}

struct PgnToPage<'a> {
    pgn: Vec<u8>,
    options: PgnOptions,
    /// Until it has been written.
    page: Option<Writer<'a>>,
}

impl Write for PgnToPage<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pgn.len() + bytes.len() > MAX_SIZE {
            return Err(io::Error::other(too_large()));
        }
        self.pgn.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Target for PgnToPage<'_> {
    fn approve(&mut self, _: bool, log: &mut Log) -> Result<bool> {
        let Some(mut page) = self.page.take() else {
            return Ok(false);
        };
        let job = Format {
            options: self.options.clone(),
            html: Some(true),
            ..Format::default()
        };
        let (games, mut html) = (Input::text(std::mem::take(&mut self.pgn)), Vec::new());
        // The report is dropped, since the job that wrote the games has reported their faults.
        _ = job.run(Database::new([games]), Output::writer(&mut html))?;
        page.put(html)?;
        page.finish(log)?;
        Ok(true)
    }

    fn commit(self: Box<Self>) -> Result<Option<Notice>> {
        Ok(None)
    }
}
