//! The grammar of queries, loosest first. Names mean nothing here; `compile` looks them up.
//!
//! ```text
//! query      = all ("or" all)*
//! all        = negation ("and" negation)*
//! negation   = "not" negation | sum (operator sum)?
//! sum        = "-"? product (("+" | "-") product)*
//! product    = primary (("*" | "/") "-"? primary)*
//! primary    = "(" query ")" | text | number | men ("[" squares "]")?
//!            | name "(" query ("," query)* ")" | name
//! ```

use std::ops::Range;

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{tag, take_while, take_while1},
    character::complete::{char, satisfy},
    combinator::{recognize, value, verify},
    error::{ErrorKind, ParseError},
};

use super::{
    arithmetic::Factor,
    board::{Men, squares},
    comparison::Operator,
    error::Fault,
};
use crate::{board::Bitboard, syntax::text::excerpt};

/// Parentheses, functions and `not` may nest this deep.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Expression {
    pub(super) span: Range<usize>,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Or(Vec<Expression>),
    And(Vec<Expression>),
    Not(Box<Expression>),
    Compare(Box<Expression>, Operator, Box<Expression>),
    /// Each term with 1 or -1.
    Sum(Vec<(f64, Expression)>),
    /// The first part is a multiplier.
    Product(Vec<(Factor, Expression)>),
    /// Digits and dots, so that a date is one too.
    Number(String),
    Text(String),
    Name(String),
    Men(Men),
    Call(String, Vec<Expression>),
}

/// A parser that does not apply has no fault.
#[derive(Debug)]
pub(super) struct Stop(Option<Fault>);

impl ParseError<&str> for Stop {
    fn from_error_kind(_: &str, _: ErrorKind) -> Stop {
        Stop(None)
    }

    fn append(_: &str, _: ErrorKind, other: Stop) -> Stop {
        other
    }
}

type Parsed<'a, T> = IResult<&'a str, T, Stop>;

pub(super) fn parse(text: &str) -> Result<Expression, Fault> {
    let grammar = Grammar { text, depth: 0 };
    match grammar.query(text) {
        Ok((rest, expression)) if rest.trim().is_empty() => Ok(expression),
        Ok((rest, _)) => Err(grammar.unexpected(rest, "`and`, `or` or the end")),
        Err(nom::Err::Failure(Stop(Some(fault)))) => Err(fault),
        Err(_) => Err(grammar.unexpected(text, "a query")),
    }
}

fn fail<'a, T>(fault: Fault) -> Parsed<'a, T> {
    Err(nom::Err::Failure(Stop(Some(fault))))
}

fn name(input: &str) -> Parsed<'_, &str> {
    let first = satisfy(|first| first.is_alphabetic() || first == '_');
    let others = take_while(|next: char| next.is_alphanumeric() || next == '_');
    recognize((first, others)).parse(input)
}

fn keyword<'a>(word: &str, input: &'a str) -> Parsed<'a, &'a str> {
    verify(name, |found: &str| found.eq_ignore_ascii_case(word)).parse(input.trim_start())
}

fn symbol(wanted: char, input: &str) -> Parsed<'_, char> {
    char(wanted)(input.trim_start())
}

pub(super) fn operator(input: &str) -> Parsed<'_, Operator> {
    alt((
        value(Operator::NotEqual, tag("!=")),
        value(Operator::NotMatches, tag("!~")),
        value(Operator::LessOrEqual, tag("<=")),
        value(Operator::GreaterOrEqual, tag(">=")),
        value(Operator::Equal, alt((tag("=="), tag("=")))),
        value(Operator::Less, tag("<")),
        value(Operator::Greater, tag(">")),
        value(Operator::Matches, tag("~")),
    ))
    .parse(input.trim_start())
}

fn sign(input: &str) -> Parsed<'_, f64> {
    alt((value(1.0, char('+')), value(-1.0, char('-')))).parse(input.trim_start())
}

fn factor(input: &str) -> Parsed<'_, Factor> {
    let multiplier = value(Factor::Multiplier, char('*'));
    alt((multiplier, value(Factor::Divisor, char('/')))).parse(input.trim_start())
}

#[derive(Clone, Copy)]
struct Grammar<'a> {
    text: &'a str,
    depth: usize,
}

impl<'a> Grammar<'a> {
    /// From the first thing in `before` to the start of `after`.
    fn span(self, before: &str, after: &str) -> Range<usize> {
        let end = self.text.len() - after.len();
        end.min(self.text.len() - before.trim_start().len())..end
    }

    fn found(self, before: &str, after: &'a str, kind: Kind) -> Parsed<'a, Expression> {
        let span = self.span(before, after);
        Ok((after, Expression { span, kind }))
    }

    fn unexpected(self, input: &str, wanted: &str) -> Fault {
        let input = input.trim_start();
        let Some(first) = input.chars().next() else {
            return Fault::new(
                self.span(input, input),
                format!("the query ends where {wanted} should follow"),
            );
        };
        let word = name(input).map_or(&input[..first.len_utf8()], |(_, word)| word);
        let hint = match first {
            '&' => "; write `and`",
            '|' => "; write `or`",
            '!' => "; write `not`",
            '\'' | '“' | '”' | '„' | '/' | '*' => "; text goes in plain double quotes",
            ':' => "; a tag of any name is read by tag(\"Name\")",
            '=' | '<' | '>' | '~' => {
                "; a comparison has one of = != < <= > >= ~ !~, and two are joined by `and`"
            }
            _ => "",
        };
        let cause = format!(
            "expected {wanted}, found `{}`{hint}",
            excerpt(word.as_bytes())
        );
        Fault::new(self.span(input, &input[word.len()..]), cause)
    }

    fn deeper(self, input: &str) -> Result<Grammar<'a>, nom::Err<Stop>> {
        if self.depth == MAX_DEPTH {
            let cause = format!("a query may nest at most {MAX_DEPTH} levels deep");
            let fault = Fault::new(self.span(input, input), cause);
            return Err(nom::Err::Failure(Stop(Some(fault))));
        }
        let depth = self.depth + 1;
        Ok(Grammar { depth, ..self })
    }

    fn query(self, input: &'a str) -> Parsed<'a, Expression> {
        self.joined(input, "or", Grammar::all, Kind::Or)
    }

    fn all(self, input: &'a str) -> Parsed<'a, Expression> {
        self.joined(input, "and", Grammar::negation, Kind::And)
    }

    fn joined(
        self,
        input: &'a str,
        word: &str,
        part: fn(Self, &'a str) -> Parsed<'a, Expression>,
        kind: fn(Vec<Expression>) -> Kind,
    ) -> Parsed<'a, Expression> {
        let (mut rest, first) = part(self, input)?;
        if keyword(word, rest).is_err() {
            return Ok((rest, first));
        }
        let mut parts = vec![first];
        while let Ok((after_word, _)) = keyword(word, rest) {
            let (after, next) = part(self, after_word)?;
            parts.push(next);
            rest = after;
        }
        self.found(input, rest, kind(parts))
    }

    fn negation(self, input: &'a str) -> Parsed<'a, Expression> {
        if let Ok((rest, _)) = keyword("not", input) {
            let (rest, inner) = self.deeper(rest)?.negation(rest)?;
            return self.found(input, rest, Kind::Not(Box::new(inner)));
        }
        let (rest, left) = self.sum(input)?;
        let Ok((rest, operator)) = operator(rest) else {
            return Ok((rest, left));
        };
        let (rest, right) = self.sum(rest)?;
        self.found(
            input,
            rest,
            Kind::Compare(Box::new(left), operator, Box::new(right)),
        )
    }

    fn sum(self, input: &'a str) -> Parsed<'a, Expression> {
        let mut terms = Vec::new();
        let mut rest = input;
        if sign(input).is_err() {
            let (after, first) = self.product(input)?;
            if sign(after).is_err() {
                return Ok((after, first));
            }
            terms.push((1.0, first));
            rest = after;
        }
        while let Ok((after_sign, factor)) = sign(rest) {
            // `a - -5` has a sign of its own after the operator.
            let (after_sign, own) = sign(after_sign).unwrap_or((after_sign, 1.0));
            let (after, term) = self.product(after_sign)?;
            terms.push((factor * own, term));
            rest = after;
        }
        self.found(input, rest, Kind::Sum(terms))
    }

    fn product(self, input: &'a str) -> Parsed<'a, Expression> {
        let (mut rest, first) = self.primary(input)?;
        if factor(rest).is_err() {
            return Ok((rest, first));
        }
        let mut parts = vec![(Factor::Multiplier, first)];
        while let Ok((after_operator, factor)) = factor(rest) {
            let (after_sign, own) = sign(after_operator).unwrap_or((after_operator, 1.0));
            let (after, part) = self.primary(after_sign)?;
            let (after, signed) =
                self.found(after_operator, after, Kind::Sum(vec![(own, part)]))?;
            parts.push((factor, signed));
            rest = after;
        }
        self.found(input, rest, Kind::Product(parts))
    }

    fn primary(self, input: &'a str) -> Parsed<'a, Expression> {
        let input = input.trim_start();
        if let Ok((rest, _)) = symbol('(', input) {
            let (rest, inner) = self.deeper(rest)?.query(rest)?;
            let (rest, ()) = self.closing(input, rest, "`)`")?;
            return self.found(input, rest, inner.kind);
        }
        if input.starts_with('"') {
            return self.text(input);
        }
        let digits = take_while1::<_, _, Stop>(|next: char| next.is_ascii_digit() || next == '.');
        if let Ok((rest, digits)) = recognize(digits).parse(input) {
            return self.found(input, rest, Kind::Number(digits.to_owned()));
        }
        let is_keyword = |word: &str| {
            ["and", "or", "not"]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(word))
        };
        let Ok((rest, word)) = verify(name, |word: &str| !is_keyword(word)).parse(input) else {
            return fail(self.unexpected(input, "a field, a value or a function"));
        };
        if let Some(men) = Men::of_letter(word) {
            let (rest, squares) = self.squares(rest)?;
            return self.found(input, rest, Kind::Men(Men { squares, ..men }));
        }
        if symbol('(', rest).is_ok() {
            let (rest, arguments) = self.arguments(rest.trim_start())?;
            return self.found(input, rest, Kind::Call(word.to_owned(), arguments));
        }
        if symbol('[', rest).is_ok() {
            let cause = "squares follow one of K Q R B N P A, or k q r b n p a for Black";
            return fail(Fault::new(self.span(input, rest), cause));
        }
        self.found(input, rest, Kind::Name(word.to_owned()))
    }

    /// The `)` of the parenthesis with which `opening` starts.
    fn closing(self, opening: &str, input: &'a str, wanted: &str) -> Parsed<'a, ()> {
        match symbol(')', input) {
            Ok((rest, _)) => Ok((rest, ())),
            Err(_) if input.trim().is_empty() => fail(Fault::new(
                self.span(opening, &opening[1..]),
                "this parenthesis is never closed",
            )),
            Err(_) => fail(self.unexpected(input, wanted)),
        }
    }

    fn arguments(self, input: &'a str) -> Parsed<'a, Vec<Expression>> {
        let inner = self.deeper(input)?;
        let (mut rest, first) = inner.query(&input[1..])?;
        let mut arguments = vec![first];
        while let Ok((after_comma, _)) = symbol(',', rest) {
            let (after, next) = inner.query(after_comma)?;
            arguments.push(next);
            rest = after;
        }
        let (rest, ()) = self.closing(input, rest, "`,` or `)`")?;
        Ok((rest, arguments))
    }

    /// Only `\"` and `\\` are escapes, so that `\d` reaches a regular expression as it is.
    fn text(self, input: &'a str) -> Parsed<'a, Expression> {
        let mut character = alt((
            value('"', tag::<_, _, Stop>("\\\"")),
            value('\\', tag("\\\\")),
            satisfy(|next| next != '"'),
        ));
        let mut text = String::new();
        let mut rest = &input[1..];
        while let Ok((after, next)) = character.parse(rest) {
            text.push(next);
            rest = after;
        }
        match rest.strip_prefix('"') {
            Some(rest) => self.found(input, rest, Kind::Text(text)),
            None => fail(Fault::new(
                self.span(input, rest),
                "this quote is never closed",
            )),
        }
    }

    /// The list in brackets, or the whole board if there is none.
    fn squares(self, input: &'a str) -> Parsed<'a, Bitboard> {
        let Ok((mut rest, _)) = symbol('[', input) else {
            return Ok((input, Bitboard::ALL));
        };
        let mut all = Bitboard::EMPTY;
        loop {
            let (after, item) = take_while(|next| !matches!(next, ',' | ']' | ')'))(rest)?;
            if after.is_empty() || after.starts_with(')') {
                let bracket = input.trim_start();
                return fail(Fault::new(
                    self.span(bracket, &bracket[1..]),
                    "this bracket is never closed",
                ));
            }
            let Some(named) = squares(item) else {
                let cause = format!(
                    "`{}` names no squares; write them as d4, c, 7, c5-f7, light or dark, \
                     separated by commas",
                    excerpt(item.trim().as_bytes())
                );
                return fail(Fault::new(self.span(rest, after), cause));
            };
            all |= named;
            rest = &after[1..];
            if after.starts_with(']') {
                return Ok((rest, all));
            }
        }
    }
}
