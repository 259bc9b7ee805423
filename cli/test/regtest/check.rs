//! One line that a reply must, or must not, contain.

use regex_lite::Regex;

use crate::test::diff;
use crate::test::player::Player;
use crate::test::results::Failure;
use crate::text::counted;

pub struct Check {
    pattern: Pattern,
    inverted: bool,
    /// Whether a failure ends the test.
    vital: bool,
    on_status: bool,
    /// The fewest times that it must appear.
    count: usize,
}

enum Pattern {
    Literal(String),
    Regex(Regex),
}

impl Check {
    pub fn parse(mut rest: &str) -> Result<Check, String> {
        let (mut inverted, mut vital, mut on_status, mut count) = (false, false, false, 1);
        while let Some((modifier, after)) = split_modifier(rest) {
            match modifier.split_once('=').unwrap_or((modifier, "")) {
                ("invert", "") => inverted = true,
                ("vital", "") => vital = true,
                ("status", "") => on_status = true,
                ("count", number) if let Ok(number @ 1..) = number.parse() => count = number,
                _ => {
                    return Err(format!(
                        "`{{{modifier}}}` is not one of `{{invert}}`, `{{vital}}`, `{{status}}` \
                         and `{{count=N}}`, where N is 1 or more."
                    ));
                }
            }
            rest = after.trim_start();
        }
        if matches!(rest, "" | "/") {
            return Err("This check has nothing to look for.".into());
        }
        let pattern = match rest.strip_prefix('/').map(str::trim_start) {
            Some(regex) => Pattern::Regex(
                Regex::new(regex)
                    .map_err(|why| format!("This regular expression is unusable: {why}."))?,
            ),
            None => Pattern::Literal(rest.to_owned()),
        };
        Ok(Check { pattern, inverted, vital, on_status, count })
    }

    /// Checks the last reply, and tells whether the test can go on.
    pub fn apply(&self, player: &mut Player, line: usize) -> bool {
        let status = self.on_status.then(|| player.status());
        let text = status.as_ref().unwrap_or(&player.reply);
        let found = match &self.pattern {
            Pattern::Literal(literal) => text.matches(literal.as_str()).count(),
            Pattern::Regex(regex) => text.lines().map(|line| regex.find_iter(line).count()).sum(),
        };
        if (found >= self.count) != self.inverted {
            return true;
        }
        let failure = self.failure(text, found, line);
        player.fail(failure);
        !self.vital
    }

    fn failure(&self, text: &str, found: usize, line: usize) -> Failure {
        let place = if self.on_status { "The status line" } else { "The reply" };
        let (sought, near_miss) = match &self.pattern {
            Pattern::Literal(literal) => (
                format!("\"{literal}\""),
                (found == 0).then(|| diff::near_miss(literal, text)).flatten(),
            ),
            Pattern::Regex(regex) => (format!("/{regex}/"), None),
        };
        let (count, times) = (self.count, counted(found, "time"));
        let message = match (self.inverted, count) {
            (false, 1) => format!("{place} lacks {sought}"),
            (true, 1) => format!("{place} should not contain {sought}"),
            (false, _) => format!("{place} has {sought} {times}, and should have at least {count}"),
            (true, _) => {
                format!("{place} has {sought} {times}, and should have fewer than {count}")
            }
        };
        let near_miss = near_miss.map(|diff| format!("nearest: {diff}\n")).unwrap_or_default();
        let quoted: String = text
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| format!("| {line}\n"))
            .collect();
        Failure { detail: near_miss + &quoted, ..Failure::new(line, message) }
    }
}

/// A leading `!` or `{word}`, and what follows it.
fn split_modifier(text: &str) -> Option<(&str, &str)> {
    if let Some(rest) = text.strip_prefix('!') {
        return Some(("invert", rest));
    }
    let (modifier, rest) = text.strip_prefix('{')?.split_once('}')?;
    let is_word = modifier.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'='));
    is_word.then_some((modifier, rest))
}
