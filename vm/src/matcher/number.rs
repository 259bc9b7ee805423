//! Numbers, in digits and in the library's words.

use super::Parse;
use super::dictionary::job;
use super::token::{HYPHENS, Span};
use super::word::Word;

impl Parse<'_> {
    /// The number that the tokens spell. One that is too large for a story is still too large here.
    pub(super) fn number(&self, span: Span) -> Option<i64> {
        if span.len() == 1
            && let Some(number) = digits(self.spelling(span))
        {
            return Some(number);
        }
        let mut sum = Sum::default();
        for at in span.range() {
            let token = self.tokens[at];
            if token.is(job::ARTICLE) && at == span.start
                || token.is(job::AND) && sum.scaled && at + 1 < span.end
            {
                continue;
            }
            let whole = self.spelling(Span::at(at));
            for piece in whole.split(|c| !token.is(job::NUMBER) && HYPHENS.contains(&c)) {
                let entry = self
                    .dictionary
                    .get(Word::of(piece))
                    .filter(|entry| entry.jobs & job::NUMBER != 0)?;
                sum.add(entry.number.into())?;
            }
        }
        sum.total()
    }

    /// The position among so many that an ordinal means.
    pub(super) fn ordinal(&self, at: usize, count: usize) -> i64 {
        let number =
            i64::from(self.dictionary.get(self.tokens[at].word).map_or(0, |entry| entry.number));
        if number < 0 { count as i64 + 1 + number } else { number }
    }

    /// The number that starts the tokens, with where it ends, leaving at least one token after it.
    pub(super) fn leading_number(&self, span: Span) -> Option<(i64, usize)> {
        (span.start + 1..span.end).rev().find_map(|end| Some((self.number(span.to(end))?, end)))
    }
}

fn digits(text: &str) -> Option<i64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let mut number: i64 = 0;
    for c in digits.chars().filter(|&c| c != ',') {
        number = number.saturating_mul(10).saturating_add(c.to_digit(10)?.into());
    }
    digits.starts_with(|c: char| c.is_ascii_digit()).then_some(sign * number)
}

/// Number words added up so far. A power of ten from 100 up multiplies what precedes it, and -1 is a sign.
#[derive(Default)]
struct Sum {
    thousands: i64,
    group: i64,
    last: Option<i64>,
    negative: bool,
    scaled: bool,
}

impl Sum {
    fn add(&mut self, value: i64) -> Option<()> {
        self.scaled = value >= 100 && 10_i64.pow(value.ilog10()) == value;
        if value == -1 && self.last.is_none() {
            self.negative = true;
            return Some(());
        }
        if self.scaled {
            self.group = self.group.max(1).saturating_mul(value);
            if value >= 1000 {
                self.thousands = self.thousands.saturating_add(std::mem::take(&mut self.group));
            }
        } else if self.last.is_none_or(|last| {
            value > 0 && last % 10_i64.pow(value.ilog10() + 1) == 0 && last > value
        }) {
            self.group = self.group.saturating_add(value);
        } else {
            return None;
        }
        self.last = Some(value);
        Some(())
    }

    fn total(&self) -> Option<i64> {
        let total = self.thousands.saturating_add(self.group);
        self.last.map(|_| if self.negative { total.saturating_neg() } else { total })
    }
}
