//! Folders such as `Variant=Antichess/`, in which a data set keeps the values of a column.

use percent_encoding::percent_decode_str;

/// The name and the value of each such folder in a path with forward slashes. An empty value is
/// null. Of two folders for one name, the deeper one counts.
pub(crate) fn folder_columns(path: &str) -> Vec<(String, String)> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut columns: Vec<(String, String)> = Vec::new();
    for folder in path.rsplit_once('/').map_or("", |(it, _)| it).split('/') {
        let Some((name, value)) = folder.split_once('=').filter(|(name, _)| !name.is_empty())
        else {
            continue;
        };
        let is_null = value == "__HIVE_DEFAULT_PARTITION__";
        let (name, value) = (decode(name), decode(if is_null { "" } else { value }));
        columns.retain(|(earlier, _)| *earlier != name);
        columns.push((name, value));
    }
    columns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_decoded_and_a_files_own_name_is_no_folder() {
        let path = "a=1/d/Variant=King%20of%20the%20Hill/=x/a=__HIVE_DEFAULT_PARTITION__/b=2.csv";
        let expected = [("Variant", "King of the Hill"), ("a", "")];
        let expected = expected.map(|(name, value)| (name.to_owned(), value.to_owned()));
        assert_eq!(folder_columns(path), expected);
    }
}
