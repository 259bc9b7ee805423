//! Differences word by word, marked as `[-expected-]{+actual+}`.

use std::time::Duration;

use similar::{DiffOp, DiffTag, TextDiff};

/// After this long, a diff of two huge texts settles for a coarser answer.
const PATIENCE: Duration = Duration::from_millis(200);

fn diff<'a>(expected: &'a str, actual: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure().timeout(PATIENCE).diff_words(expected, actual)
}

pub fn words(expected: &str, actual: &str) -> String {
    let diff = diff(expected, actual);
    mark(&diff, diff.ops())
}

/// Joins changes that only white space parts, so that a new phrase reads as a phrase.
fn mark(diff: &TextDiff<str>, ops: &[DiffOp]) -> String {
    let (mut marked, mut removed, mut added) = (String::new(), String::new(), String::new());
    for (index, op) in ops.iter().enumerate() {
        let old: String = op.old_range().filter_map(|at| diff.old_slice(at)).collect();
        let is_last = index + 1 == ops.len();
        let in_change = !removed.is_empty() || !added.is_empty();
        let unchanged = op.tag() == DiffTag::Equal && (is_last || !in_change || old != " ");
        if !unchanged {
            removed += &old;
            added.extend(op.new_range().filter_map(|at| diff.new_slice(at)));
        }
        if unchanged || is_last {
            for (open, text, close) in [("[-", &mut removed, "-]"), ("{+", &mut added, "+}")] {
                if !text.is_empty() {
                    marked += &format!("{open}{}{close}", std::mem::take(text));
                }
            }
        }
        if unchanged {
            marked += &old;
        }
    }
    marked
}

/// How `sought` differs from the stretch of `text` that shares most words with it, if any does.
pub fn near_miss(sought: &str, text: &str) -> Option<String> {
    let key = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let wanted: Vec<_> = sought.split_whitespace().map(key).collect();
    let lines: Vec<Vec<&str>> =
        text.lines().map(|line| line.split_whitespace().collect()).collect();
    let stretches = lines.iter().flat_map(|line| line.windows(wanted.len().min(line.len()).max(1)));
    let score = |stretch: &[&str]| -> usize {
        let keys = stretch.iter().map(|word| key(word)).zip(&wanted);
        keys.map(|(key, aligned)| {
            2 * usize::from(wanted.contains(&key)) + usize::from(key == *aligned)
        })
        .sum()
    };
    let (score, stretch) =
        stretches.map(|stretch| (score(stretch), stretch)).max_by_key(|best| best.0)?;
    (score >= wanted.len()).then(|| words(sought, &stretch.join(" ")))
}
