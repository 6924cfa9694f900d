//! The forms in which a comment is written.

use crate::{
    syntax::{
        command::commands,
        leaf::{self, is_line_end, is_space},
    },
    write::wrap::Lines,
};

/// Whether a brace comment could not hold the text, since it has a brace or a tag pair.
pub(super) fn needs_semicolons(text: &[u8]) -> bool {
    text.iter().any(|byte| b"{}".contains(byte)) || text.windows(2).any(|pair| pair == b"\"]")
}

/// Whether a reader could take a line that starts so for an escape or a tag.
fn looks_structural(text: &[u8]) -> bool {
    text.starts_with(b"%") || (text.starts_with(b"[") && !text.starts_with(b"[%"))
}

/// A `;` comment for each line.
pub(super) fn semicolons(lines: &mut Lines<'_>, text: &[u8]) {
    for line in text.split(|&byte| is_line_end(byte)) {
        if !line.trim_ascii().is_empty() {
            let out = lines.word();
            out.extend_from_slice(b"; ");
            out.extend_from_slice(line.trim_ascii());
            lines.end_line();
        }
    }
}

/// Between braces, with its words filling the lines.
pub(super) fn wrapped(lines: &mut Lines<'_>, text: &[u8]) {
    lines.word().push(b'{');
    let mut spans = commands(text)
        .filter(|command| command.operands.is_some())
        .map(|command| command.span)
        .peekable();
    let mut rest = leaf::run(text, is_space).0;
    let mut is_first = true;
    while let (after, word @ [_, ..]) = leaf::run(rest, |byte| !is_space(byte)) {
        let at = text.len() - rest.len();
        while spans.next_if(|span| span.end() <= at).is_some() {}
        // A line never starts inside a command, nor with what a reader could take for an
        // escape or a tag.
        if std::mem::take(&mut is_first)
            || looks_structural(word)
            || spans.peek().is_some_and(|span| span.start() < at)
        {
            lines.out.push(b' ');
            lines.glue_next();
        }
        lines.word().extend_from_slice(word);
        rest = leaf::run(after, is_space).0;
    }
    lines.out.extend_from_slice(b" }");
}

/// Between braces, with its own line breaks.
pub(super) fn unwrapped(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'{');
    let mut rest = text.trim_ascii();
    if !rest.is_empty() {
        out.push(b' ');
    }
    loop {
        let (after, line) = leaf::rest_of_line(rest);
        out.extend_from_slice(line.trim_ascii_end());
        let Ok((next, ())) = leaf::line_end(after) else {
            break;
        };
        out.push(b'\n');
        if looks_structural(next) {
            out.push(b' ');
        }
        rest = next;
    }
    out.extend_from_slice(b" }");
}

/// For a layout that has no `;` comments.
pub(super) fn without_braces(text: &[u8]) -> Vec<u8> {
    let replace = |&byte: &u8| match byte {
        b'{' => b'(',
        b'}' => b')',
        other => other,
    };
    text.iter().map(replace).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::write::to_string;

    #[test]
    fn no_line_of_a_comment_looks_like_a_tag_or_an_escape() {
        let text = b"see\n[White] or\n%5";
        let kept = to_string(|out| unwrapped(out, text));
        assert_eq!(kept, "{ see\n [White] or\n %5 }");

        let filled = to_string(|out| {
            let mut lines = Lines::new(out, 1);
            wrapped(&mut lines, text);
            lines.end_line();
        });
        assert_eq!(filled, "{ see [White]\nor %5 }\n");
    }

    #[test]
    fn only_a_brace_or_a_tag_pair_needs_semicolons() {
        assert!(needs_semicolons(b"a } b") && needs_semicolons(b"[Site \"?\"]"));
        assert!(!needs_semicolons(b"\"a\" [b]; (c)"));
    }
}
