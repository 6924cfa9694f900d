//! The short form of a query: a field, an operator and a value that needs no quotes.

use super::{
    comparison::{Check, Comparison},
    error::Fault,
    grammar::operator,
    program::{NodeId, Program},
};

const OPERATOR_STARTS: [char; 5] = ['=', '!', '<', '>', '~'];

pub(super) fn compile(program: &mut Program, text: &str) -> Result<NodeId, Fault> {
    let misshapen = || {
        let cause =
            "a condition is a field, one of = != < <= > >= ~ !~ and a value, as in WhiteElo>=2500";
        Fault::new(0..text.len(), cause)
    };
    let at = text.find(OPERATOR_STARTS).ok_or_else(misshapen)?;
    let (rest, operator) = operator(&text[at..]).map_err(|_| misshapen())?;
    let name = text[..at].trim();
    let is_reversed = text[at..].starts_with('=') && text[at + 1..].starts_with(['<', '>', '~']);
    if name.is_empty() || name.contains(char::is_whitespace) || is_reversed {
        return Err(misshapen());
    }
    let value_span = text.len() - rest.trim_start().len()..text.len();
    let value = match unquoted(rest.trim()) {
        Some(value) => value,
        None if has_second_condition(name, rest) => {
            let cause = "this holds more than one comparison, which takes a query, as in \
                `Result = \"1-0\" or Result = \"0-1\"`. If it is all one value, put it in quotes";
            let kind = crate::ParseErrorKind::NeedsQuery;
            return Err(Fault {
                kind,
                ..Fault::new(value_span, cause)
            });
        }
        None => rest.trim(),
    };
    let first_field = program.fields.len();
    let any = program.with_builtins_or_tags(|program| {
        let mut alternatives = Vec::new();
        for operand in program
            .operands(name)
            .map_err(|cause| Fault::new(0..at, cause))?
        {
            let check = Check::new(&operand.field, operator, value, &mut program.regexes)
                .map_err(|cause| Fault::new(value_span.clone(), cause))?;
            alternatives.push(program.add_comparison(Comparison::Meets(operand, check)));
        }
        Ok(program.any(alternatives))
    })?;
    Ok(if operator.is_negative() {
        program.negation(any, first_field)
    } else {
        any
    })
}

/// What stands between the quotes, if there is one pair around all of it.
fn unquoted(text: &str) -> Option<&str> {
    let quote = text
        .chars()
        .next()
        .filter(|first| matches!(first, '"' | '\''))?;
    let inner = text[1..].strip_suffix(quote)?;
    let is_two_values = inner.contains(quote) && has_second_condition("", inner);
    (!is_two_values).then_some(inner)
}

/// Whether the value goes on as in `1-0 or Result=0-1`. `Rock and Roll` does not.
fn has_second_condition(name: &str, value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    [" or ", " and ", "&&", "||"].into_iter().any(|joint| {
        value.split(joint).skip(1).any(|rest| {
            let rest = rest
                .trim_start_matches([' ', '('])
                .trim_start_matches("not ");
            let after_name =
                rest.trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
            let is_comparison = after_name.len() < rest.len() && operator(after_name).is_ok();
            is_comparison || name.eq_ignore_ascii_case("result")
        })
    })
}
