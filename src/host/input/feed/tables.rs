//! How the feed opens a table.

#[cfg(feature = "parquet")]
use std::fs::File;
use std::{
    io,
    sync::{Arc, mpsc::Receiver},
};

use super::{Cutter, Feed, OpenSource};
#[cfg(feature = "parquet")]
use crate::jobs::input::Part;
use crate::{
    NoticeKind,
    host::input::walk::FileKind,
    jobs::{
        counted,
        input::{FeedOptions, Reader, Source, table::TableReader},
        message::Notice,
    },
    record::Encoding,
};

impl FeedOptions {
    /// Whether text is cut into rows.
    pub(super) fn reads_rows(&self) -> bool {
        self.columns.is_given() || self.has_record_per_line
    }

    pub(super) fn file_kind(&self) -> FileKind {
        if self.columns.is_given() {
            FileKind::Tables
        } else {
            FileKind::Chess
        }
    }
}

impl Feed {
    pub(super) fn open_table(
        &mut self,
        name: &str,
        mut reader: TableReader,
        encoding: Option<Encoding>,
        starts_late: bool,
        remarks: Option<Receiver<&'static str>>,
    ) {
        if let count @ 1.. = reader.lines_skipped() {
            let lines = counted(count, "line");
            let text = format!("{name}: the header comes after {lines} of other text");
            self.notice(Notice::new(NoticeKind::Remark, text));
        }
        if let Some(table) = Arc::get_mut(&mut reader.table) {
            table.set_folders(name);
        }
        let source = Source {
            name: name.to_owned(),
            input: self.input,
            file: None,
            encoding,
            starts_late,
            table: Some(Arc::clone(&reader.table)),
            settings: self.settings.clone(),
        };
        self.current = Some(OpenSource {
            source: Arc::new(source),
            cutter: Cutter::Rows(reader),
            remarks,
        });
    }

    /// `is_counted` says whether its bytes have counted as progress already.
    #[cfg(feature = "parquet")]
    pub(super) fn open_parquet(
        &mut self,
        name: &str,
        file: File,
        is_counted: bool,
    ) -> io::Result<()> {
        let progress = (!is_counted).then(|| self.control.clone());
        let reader = TableReader::of_parquet(file, None, progress, &self.options)?;
        self.open_table(name, reader, None, false, None);
        Ok(())
    }

    /// Opens the row groups that fall to a shard's part of the file.
    #[cfg(feature = "parquet")]
    pub(super) fn open_parquet_part(
        &mut self,
        name: &str,
        file: File,
        part: &Part,
    ) -> io::Result<()> {
        let progress = Some(self.control.clone());
        let reader = TableReader::of_parquet(file, Some(part), progress, &self.options)?;
        if reader
            .table
            .shard_rows()
            .is_some_and(|rows| rows.is_empty())
        {
            let text =
                format!("{name} is divided by row groups, and other shards read all of them");
            self.notice(Notice::new(NoticeKind::Remark, text));
        }
        self.open_table(name, reader, None, false, None);
        Ok(())
    }

    #[cfg(feature = "parquet")]
    pub(super) fn open_parquet_stream(&mut self, name: &str, reader: Reader) -> io::Result<()> {
        self.open_parquet(name, super::super::archive::spool(reader)?, true)
    }

    #[cfg(not(feature = "parquet"))]
    pub(super) fn open_parquet_stream(&mut self, _: &str, _: Reader) -> io::Result<()> {
        let reason = "Parquet is read only with the crate's feature `parquet`";
        Err(super::unsupported(reason))
    }
}
