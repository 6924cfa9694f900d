//! The names of outputs: those that would mislead, and those that are made from a record's text.

/// The longest stem of a name that is made from a label, in bytes.
const MAX_STEM: usize = 100;

/// What a file with this extension is taken for, if that is nothing like text or a table of ours.
pub(crate) fn promised_format(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "avif" | "bmp" | "eps" | "gif" | "heic" | "ico" | "jpeg" | "jpg" | "png" | "svg"
        | "svgz" | "tif" | "tiff" | "webp" => "an image",
        "doc" | "docx" | "epub" | "htm" | "html" | "odp" | "odt" | "pdf" | "ppt" | "pptx"
        | "ps" | "rtf" => "a document",
        "ods" | "xls" | "xlsx" => "a spreadsheet",
        "2cbh" | "cbh" | "cbv" | "ctg" | "si4" | "si5" => "another program's chess database",
        "arrow" | "duckdb" | "feather" | "sqlite" | "sqlite3" => "a binary table",
        _ => return None,
    })
}

/// A name that is one harmless path component on Linux, macOS and Windows.
pub(crate) fn safe_stem(label: &str) -> String {
    let mut stem = String::new();
    for character in label.trim().chars() {
        let is_safe =
            character.is_alphanumeric() || (!stem.is_empty() && " ,.-_+()".contains(character));
        if stem.len() < MAX_STEM {
            stem.push(if is_safe { character } else { '_' });
        }
    }
    let device = stem
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_ascii_uppercase();
    let is_device = matches!(
        device.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    );
    if is_device || stem.is_empty() {
        format!("_{stem}")
    } else {
        stem
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_cannot_leave_the_directory_or_name_a_device() {
        assert_eq!(safe_stem("Tal, M."), "Tal, M.");
        assert_eq!(safe_stem("../a/b"), "_._a_b");
        assert_eq!(safe_stem("nul.x"), "_nul.x");
        assert_eq!(safe_stem(" "), "_");
    }
}
