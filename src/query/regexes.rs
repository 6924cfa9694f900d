//! Compiling regular expressions within a limit on their memory.

use regex::{Regex, RegexBuilder};

/// For all regular expressions of one selection together.
const MAX_BYTES: usize = 32 << 20;
/// What a short expression is counted as.
const LEAST_BYTES: usize = 4 << 10;

/// How much memory the regular expressions of a selection have taken so far.
#[derive(Clone, Debug, Default)]
pub(super) struct RegexBudget {
    used: usize,
}

impl RegexBudget {
    /// The crate does not tell the size of an expression, but does stop at a limit. So the limit
    /// is doubled until the expression fits, and then counts as its size.
    pub(super) fn compile(&mut self, text: &str) -> Result<Regex, String> {
        let mut limit = LEAST_BYTES;
        while self.used + limit <= MAX_BYTES {
            match RegexBuilder::new(text).size_limit(limit).build() {
                Ok(regex) => {
                    self.used += limit;
                    return Ok(regex);
                }
                Err(regex::Error::CompiledTooBig(_)) => limit *= 2,
                Err(error) => {
                    // The lines before the last repeat the expression.
                    let error = error.to_string();
                    let cause = error.lines().last().unwrap_or_default();
                    let cause = cause.trim_start_matches("error: ");
                    return Err(format!("this is no regular expression: {cause}"));
                }
            }
        }
        Err(format!(
            "the regular expressions of a selection may take {} MiB together, and this one passes \
             that; `\\w` takes far more than `.` or `[a-z]`",
            MAX_BYTES >> 20
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_small_expressions_fit_and_many_large_ones_do_not() {
        let mut budget = RegexBudget::default();
        for number in 0..1000 {
            assert!(budget.compile(&format!("^Player {number},")).is_ok());
        }
        let refusal = (0..100).find_map(|_| budget.compile(r"\w{100}").err());
        assert!(refusal.unwrap().contains("32 MiB"));
    }
}
