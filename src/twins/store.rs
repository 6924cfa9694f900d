//! Byte strings that are written once and seldom read again, and so can wait in a file.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

/// Where a byte string is in its [`Store`]. Later ones have higher addresses. Its six bytes, with
/// ten of a fingerprint, fill a hash table's entry of sixteen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address(pub(crate) [u8; 6]);

impl Address {
    pub(crate) fn new(offset: u64) -> Address {
        let [_, _, bytes @ ..] = offset.to_be_bytes();
        Address(bytes)
    }

    pub(crate) fn offset(self) -> u64 {
        let [a, b, c, d, e, f] = self.0;
        u64::from_be_bytes([0, 0, a, b, c, d, e, f])
    }
}

/// The strings stand end to end, each after its length in four bytes.
pub(crate) struct Store<File> {
    file: File,
    file_length: u64,
    /// The strings that come after the file's.
    pending: Vec<u8>,
    max_pending: usize,
}

/// A store that stays in memory.
impl Default for Store<Cursor<Vec<u8>>> {
    fn default() -> Self {
        Store::new(Cursor::default(), usize::MAX)
    }
}

pub(crate) fn damaged() -> io::Error {
    io::Error::other("a temporary file is damaged")
}

impl<File: Read + Write + Seek> Store<File> {
    /// `file` is used only once there are more than `max_pending` bytes.
    pub(crate) fn new(file: File, max_pending: usize) -> Store<File> {
        Store {
            file,
            file_length: 0,
            pending: Vec::new(),
            max_pending,
        }
    }

    /// The string is given in parts, which are joined.
    pub(crate) fn push(&mut self, parts: &[&[u8]]) -> io::Result<Address> {
        let address = Address::new(self.file_length + self.pending.len() as u64);
        let length: usize = parts.iter().map(|part| part.len()).sum();
        let length = u32::try_from(length).map_err(io::Error::other)?;
        self.pending.extend_from_slice(&length.to_le_bytes());
        for part in parts {
            self.pending.extend_from_slice(part);
        }
        if self.pending.len() > self.max_pending {
            self.file.seek(SeekFrom::End(0))?;
            self.file.write_all(&self.pending)?;
            self.file_length += self.pending.len() as u64;
            self.pending.clear();
        }
        Ok(address)
    }

    pub(crate) fn get(&mut self, address: Address) -> io::Result<Vec<u8>> {
        if let Some(start) = address.offset().checked_sub(self.file_length) {
            return read_string(&mut &self.pending[start as usize..]);
        }
        self.file.seek(SeekFrom::Start(address.offset()))?;
        read_string(&mut self.file)
    }

    /// All the strings, in their order.
    pub(crate) fn into_strings(
        mut self,
    ) -> io::Result<impl Iterator<Item = io::Result<(Address, Vec<u8>)>>> {
        let end = self.file_length + self.pending.len() as u64;
        self.file.rewind()?;
        let file = io::BufReader::with_capacity(256 << 10, self.file);
        let mut reader = file.chain(Cursor::new(self.pending));
        let mut offset = 0;
        Ok(std::iter::from_fn(move || {
            (offset < end).then(|| {
                let (address, string) = (Address::new(offset), read_string(&mut reader)?);
                offset += 4 + string.len() as u64;
                Ok((address, string))
            })
        }))
    }
}

fn read_string(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    reader.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_is_found_again_whether_or_not_it_has_gone_to_the_file() {
        let mut store = Store::new(Cursor::new(Vec::new()), 50);
        let mut pushed = Vec::new();
        for length in 0..22 {
            let string = vec![length; usize::from(length)];
            pushed.push((store.push(&[&string]).unwrap(), string));
            // Reading moves the place in the file, and must not disturb the next write.
            let (address, string) = &pushed[pushed.len() / 2];
            assert_eq!(&store.get(*address).unwrap(), string);
        }
        assert!(store.file_length > 0);
        let all: io::Result<Vec<_>> = store.into_strings().unwrap().collect();
        assert_eq!(all.unwrap(), pushed);
    }
}
