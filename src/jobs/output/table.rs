//! Rows that are written back as the kind of table that they came from.

mod text;

use std::{collections::HashMap, sync::Arc};

use super::TextOrigin;
#[cfg(feature = "parquet")]
use crate::jobs::input::table::Format;
use crate::{
    Error, Output,
    jobs::{
        Result,
        input::{
            Source, display_name, folder_columns,
            table::{self, StoredRow, Table},
        },
    },
};

/// A function that appends to the file with the given number: either text with its origin, or plain
/// bytes.
pub(crate) type Put<'a> = &'a mut dyn FnMut(usize, Option<TextOrigin>, &[u8]) -> Result<()>;

/// Writes one table or several, which are numbered from 0 and all have the first input's header.
pub(crate) struct TableWriter {
    /// The extension of the output's name, if it has one.
    extension: Option<String>,
    is_terminal: bool,
    table: Option<Arc<Table>>,
    has_other_input: bool,
    /// Whether the main column gets new values.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    rewrites: bool,
    /// The columns that the folders of the output's own path stand for.
    output_folders: Vec<(String, String)>,
    /// The folder columns of the current input, without those that the output's path has too.
    folders: Vec<(String, String)>,
    /// For each file of text, the folder columns of its first row. All its rows must agree, since
    /// text gets no columns added.
    text_folders: HashMap<usize, Vec<(String, String)>>,
    text: text::Files,
    /// A buffer for a rewritten row.
    new_row: Vec<u8>,
    #[cfg(feature = "parquet")]
    parquet: Option<crate::jobs::system::ParquetFiles>,
}

impl TableWriter {
    pub(crate) fn new(output: Option<&Output<'_>>, to_utf8: bool) -> TableWriter {
        let path = output.and_then(Output::path).map(display_name);
        TableWriter {
            extension: output.and_then(Output::extension),
            is_terminal: output.is_some_and(|output| output.is_terminal),
            table: None,
            has_other_input: false,
            rewrites: false,
            output_folders: folder_columns(&path.unwrap_or_default()),
            folders: Vec::new(),
            text_folders: HashMap::new(),
            text: text::Files::new(to_utf8),
            new_row: Vec::new(),
            #[cfg(feature = "parquet")]
            parquet: None,
        }
    }

    /// For a sink that gives the main column new values.
    pub(crate) fn rewriting(output: &Output<'_>, to_utf8: bool) -> TableWriter {
        TableWriter {
            rewrites: true,
            ..TableWriter::new(Some(output), to_utf8)
        }
    }

    /// Checks that the rows of this source can follow the earlier ones.
    pub(crate) fn start(&mut self, source: &Source) -> Result<()> {
        let of_input = source.table.iter().flat_map(|table| &table.folders);
        let is_new =
            |(name, _): &&(String, String)| self.output_folders.iter().all(|it| it.0 != *name);
        let folders: Vec<_> = of_input.filter(is_new).cloned().collect();
        let names = || folders.iter().map(|(name, _)| name);
        let fits = match (&self.table, &source.table) {
            (_, Some(own)) if own.is_empty => return Ok(()),
            (Some(first), Some(own)) => {
                first.is_like(own) && names().eq(self.folders.iter().map(|(name, _)| name))
            }
            (Some(_), None) => false,
            (None, Some(_)) => !self.has_other_input,
            (None, None) => true,
        };
        if !fits {
            return Err(Error::Request(format!(
                "{} has another format or other columns than the input before it, so their rows \
                 cannot be written as one table",
                source.name
            )));
        }
        match &source.table {
            Some(table) if self.table.is_none() => {
                self.check_output(&source.name, table)?;
                self.table = Some(Arc::clone(table));
                self.text.set_head(source, &table.head);
                #[cfg(feature = "parquet")]
                if let Format::Arrow(layout) = &table.format {
                    let added = names().cloned().collect();
                    let files = crate::jobs::system::ParquetFiles::new(
                        &source.name,
                        layout,
                        self.rewrites,
                        added,
                    )?;
                    self.parquet = Some(files);
                }
            }
            Some(_) => {}
            None => self.has_other_input = true,
        }
        #[cfg(feature = "parquet")]
        if let Some(files) = &mut self.parquet {
            files.set_added(folders.iter().map(|(_, value)| value.clone()).collect())?;
        }
        self.folders = folders;
        Ok(())
    }

    fn check_output(&self, name: &str, table: &Table) -> Result<()> {
        let (kind, own) = table.kind();
        if self.is_terminal && !table.is_text() {
            return Err(Error::Request(format!(
                "{name} is written back as {kind}, which is not for a terminal; name an output file"
            )));
        }
        let names_format = |extension: &&str| {
            table::EXTENSIONS.contains(extension) || ["pgn", "fen", "epd"].contains(extension)
        };
        match self.extension.as_deref().filter(names_format) {
            Some(other) if !own.contains(&other) => Err(Error::Request(format!(
                "{name} is written back as {kind}, which is no .{other} file; \
                 an export can change the format"
            ))),
            _ => Ok(()),
        }
    }

    /// Writes a row, with `cell` in place of its main cell if that is given.
    pub(crate) fn put(
        &mut self,
        file: usize,
        row: &StoredRow,
        cell: Option<&[u8]>,
        put: Put<'_>,
    ) -> Result<()> {
        let Some(table) = &self.table else {
            return Ok(());
        };
        #[cfg(feature = "parquet")]
        if let Some(files) = &mut self.parquet {
            return files.put(file, row, cell, put);
        }
        if !self.folders.is_empty() {
            let first = self
                .text_folders
                .entry(file)
                .or_insert_with(|| self.folders.clone());
            if let Some(((name, _), _)) = self.folders.iter().zip(&*first).find(|(a, b)| a != b) {
                return Err(Error::Request(format!(
                    "only their folders give the rows their `{name}`, which one table of them \
                     would lose; split by it, or export it as a column"
                )));
            }
        }
        let own_text = row.text();
        let mut text = &own_text[..];
        if let (Some(cell), Some(span)) = (cell, row.cell) {
            self.new_row.clear();
            table.replace_cell(text, span, cell, &mut self.new_row);
            text = &self.new_row;
        }
        self.text.put(table, file, row.origin, text, put)
    }

    /// Writes the text of whole rows, unless the text is empty or no table has been started.
    pub(crate) fn put_lines(
        &mut self,
        file: usize,
        origin: TextOrigin,
        text: &[u8],
        put: Put<'_>,
    ) -> Result<()> {
        match &self.table {
            Some(table) if !text.is_empty() => self.text.put(table, file, origin, text, put),
            _ => Ok(()),
        }
    }

    /// Ends the first `files` files. One that has got no row is a table without rows.
    pub(crate) fn finish(mut self, files: usize, put: Put<'_>) -> Result<()> {
        let (Some(table), Some(last)) = (self.table.take(), files.checked_sub(1)) else {
            return Ok(());
        };
        #[cfg(feature = "parquet")]
        if let Some(files) = self.parquet {
            return files.finish(last, put);
        }
        self.text.start(&table, last, put)
    }
}
