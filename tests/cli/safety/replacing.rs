//! Which files an output may replace or add to, and what the new file keeps of the old.

use std::fs;

use crate::{Sandbox, game, good};

const SPLIT: &str = "filter --split-by White --out-dir d";

#[test]
fn a_split_replaces_files_only_if_asked() {
    let sandbox = Sandbox::new();
    sandbox.write("d/Alpha.pgn", game("Alpha", "1. d4"));
    let games = game("Gamma", "1. c4") + &good();
    sandbox.pipe(SPLIT, &games).exits(2).says("`--overwrite`");
    assert_eq!(sandbox.list("d"), ["Alpha.pgn"]);
    assert_eq!(sandbox.read("d/Alpha.pgn"), game("Alpha", "1. d4"));
    sandbox
        .pipe(&format!("{SPLIT} --overwrite"), &games)
        .exits(0);
    assert_eq!(sandbox.read("d/Alpha.pgn"), good());
}

#[test]
fn games_are_added_only_to_plain_pgn() {
    let sandbox = Sandbox::new();
    let compressed = |name| {
        sandbox.pipe(&format!("filter -o {name}"), good()).exits(0);
        fs::read(sandbox.path(name)).unwrap()
    };
    let positions = b"4k3/8/8/8/8/8/8/4K3 w - - 0 1\n".to_vec();
    for old in [
        compressed("a.gz"),
        compressed("a.zst"),
        positions,
        b"%PDF-1.4\n".to_vec(),
    ] {
        sandbox.write("d/Alpha.pgn", &old);
        let run = sandbox.pipe(&format!("{SPLIT} --append"), good());
        run.exits(2).says("nothing can be added");
        assert_eq!(fs::read(sandbox.path("d/Alpha.pgn")).unwrap(), old);
    }
}

#[test]
fn an_input_without_records_empties_no_file() {
    for command in [
        "filter",
        "fmt",
        "sort --by Date",
        "edit --ply-count",
        "fen",
        "merge",
        "export --format csv",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("master", good());
        for input in ["", "% nothing\n"] {
            let run = sandbox.pipe(&format!("{command} -o master"), input);
            run.exits(2).says("no records");
            assert_eq!(sandbox.read("master"), good());
        }
        // An empty result can be written, and written again.
        for _ in 0..2 {
            sandbox.run(&format!("{command} -o new.gz")).exits(0);
        }
    }
}

#[test]
fn a_field_that_no_record_has_neither_splits_nor_sorts() {
    let sandbox = Sandbox::new();
    for command in [
        "filter --split-by ECO --out-dir .",
        "sort --by Date,ECO -o out",
    ] {
        let run = sandbox.pipe(command, good());
        run.exits(2).says("no record has the field `ECO`");
        assert_eq!(sandbox.list("."), [""; 0]);
    }
}

#[test]
fn an_output_is_not_named_as_what_it_is_not() {
    let sandbox = Sandbox::new();
    for command in [
        "show -o b.png",
        "show --svg b.PDF",
        "fmt -o b.svg",
        "export --format csv -o b.xlsx",
        "stats -o b.docx.gz",
    ] {
        sandbox
            .pipe(command, good())
            .exits(2)
            .says("this output is");
        assert_eq!(sandbox.list("."), [""; 0]);
    }
    sandbox.pipe("show -o b.svg", good()).exits(0);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_attributes() {
    use std::os::unix::fs::PermissionsExt;

    for command in [
        "edit --ply-count --write d/Alpha.pgn",
        "filter -o d/Alpha.pgn",
        "filter --split-by White --out-dir d --append",
        "filter --split-by White --out-dir d --overwrite",
    ] {
        let sandbox = Sandbox::new();
        let path = sandbox.write("d/Alpha.pgn", good()).path("d/Alpha.pgn");
        // Not every file system has attributes.
        let _ = xattr::set(&path, "user.origin", b"club");
        let attribute = || xattr::get(&path, "user.origin").ok();
        let before = attribute();
        fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
        sandbox.pipe(command, good()).exits(0);
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(attribute(), before, "{command}");
    }
}

#[test]
fn a_shorter_split_is_not_mixed_with_the_rest_of_an_older_one() {
    let (sandbox, new) = (Sandbox::new(), game("New", "1. d4"));
    let split = "filter --split-every 1 --out-dir d --overwrite";
    sandbox.pipe(split, good().repeat(2)).exits(0);
    sandbox.pipe(split, &new).exits(2).says("000002.pgn");
    assert_eq!(sandbox.read("d/000001.pgn"), good());
    sandbox.pipe(split, new.repeat(2)).exits(0);
    assert_eq!(sandbox.read("d/000002.pgn"), new);
}
