//! Giving a new file the owner, group, mode, ACL and attributes of the one that it replaces.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

/// A file that is to replace another is private until it has got that one's permissions.
pub(super) fn create_new(path: &Path, is_replacement: bool) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    if is_replacement {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.open(path)
}

pub(super) fn copy_access(old: &Path, new: &File) -> io::Result<()> {
    let metadata = fs::metadata(old)?;
    #[cfg(unix)]
    {
        unix::copy_ownership(old, &metadata, new)?;
        unix::copy_attributes(old, &metadata, new)?;
    }
    new.set_permissions(metadata.permissions())
}

#[cfg(unix)]
mod unix {
    use std::{
        fs::{File, Metadata},
        io,
        os::unix::fs::{MetadataExt, fchown},
        path::Path,
    };

    use xattr::FileExt;

    use crate::syntax::order::Order;

    /// The attribute in which Linux keeps a file's ACL.
    const ACL: &str = "system.posix_acl_access";
    const NAMED_USER: u8 = 2;
    const OWNING_GROUP: u8 = 4;

    /// After a version of four bytes, each entry is a kind and permissions of two bytes each, and an
    /// id of four, all little-endian. Entries are sorted by kind and id.
    fn split_acl(acl: &[u8]) -> (&[u8], &[[u8; 8]]) {
        let (version, entries) = acl.split_at(acl.len().min(4));
        (version, entries.as_chunks().0)
    }

    /// With an ACL, the group's bits of the mode are only an upper limit.
    fn group_permissions(mode: u32, acl: &[u8]) -> u32 {
        let entry = split_acl(acl)
            .1
            .iter()
            .find(|entry| entry[0] == OWNING_GROUP);
        (mode >> 3) & entry.map_or(0o7, |entry| u32::from(entry[2]))
    }

    pub(super) fn copy_ownership(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
        // Only root may give a file away, but any member of a group may give a file to the group.
        let _ = fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())));
        let acl = xattr::get(path, ACL).ok().flatten().unwrap_or_default();
        let group_matters = group_permissions(old.mode(), &acl) != old.mode() & 0o7;
        if group_matters && new.metadata()?.gid() != old.gid() {
            return Err(io::Error::other(
                "it would lose its group, of which you are not a member",
            ));
        }
        Ok(())
    }

    pub(super) fn copy_attributes(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
        // The directory may have handed down an ACL that the old file does not have.
        let _ = new.remove_xattr(ACL);
        // A file system without attributes has none to list.
        for name in xattr::list(path).into_iter().flatten() {
            // Some attributes are the system's own, and no user may set them.
            if let (true, Ok(Some(value))) = (name != ACL, xattr::get(path, &name)) {
                let _ = new.set_xattr(&name, &value);
            }
        }
        if let Ok(Some(mut acl)) = xattr::get(path, ACL) {
            if new.metadata()?.uid() != old.uid() {
                acl = with_user(&acl, old.uid(), (old.mode() >> 6) as u8 & 0o7);
            }
            new.set_xattr(ACL, &acl)?;
        }
        Ok(())
    }

    /// The ACL with an entry for `user`, who would otherwise be locked out of a file that was theirs.
    fn with_user(acl: &[u8], user: u32, permissions: u8) -> Vec<u8> {
        let (version, entries) = split_acl(acl);
        let mut entries = entries.to_vec();
        let key = |&[kind, _, _, _, id @ ..]: &[u8; 8]| (kind, u32::from_le_bytes(id));
        let mut added = [NAMED_USER, 0, permissions, 0, 0, 0, 0, 0];
        added[4..].copy_from_slice(&user.to_le_bytes());
        entries.retain(|entry| key(entry) != key(&added));
        entries.push(added);
        entries.order_by_key(key);
        [version, entries.as_flattened()].concat()
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn the_old_owner_gets_an_entry_in_its_place() {
            let acl = |entries: &[(u8, u8, u32)]| {
                let mut bytes = vec![2, 0, 0, 0];
                for &(kind, permissions, id) in entries {
                    bytes.extend([kind, 0, permissions, 0]);
                    bytes.extend(id.to_le_bytes());
                }
                bytes
            };
            let (owner, member, group) = ((1, 6, u32::MAX), (2, 6, 1002), (4, 0, u32::MAX));
            let wanted = acl(&[owner, (2, 6, 1001), member, group]);
            assert_eq!(with_user(&acl(&[owner, member, group]), 1001, 6), wanted);
            assert_eq!(with_user(&wanted, 1001, 6), wanted);
            assert_eq!(group_permissions(0o660, &wanted), 0);
            assert_eq!(group_permissions(0o660, &[]), 6);
        }
    }
}
