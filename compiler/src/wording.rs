//! Small helpers for the sentences of diagnostics.

use advc_syntax::Diagnostic;

/// The candidate that `written` is most likely a slip for.
pub fn nearest<S: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let lower = written.to_lowercase();
    let allowed = lower.chars().count().div_ceil(3);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let name = candidate.as_ref();
        if name == written || name.len().abs_diff(written.len()) > allowed {
            return None;
        }
        let distance = strsim::osa_distance(&lower, &name.to_lowercase());
        (distance <= allowed && distance < lower.len()).then_some((distance, candidate))
    });
    let best = scored.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())));
    best.map(|(_, candidate)| candidate)
}

/// Offers the candidate nearest to `written`, or else all of them if they are few.
pub fn offer<S: AsRef<str>>(
    diagnostic: Diagnostic,
    written: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Diagnostic {
    let mut candidates: Vec<S> = candidates.into_iter().collect();
    if let Some(name) = nearest(written, &candidates) {
        return diagnostic.suggest(name.as_ref());
    }
    if !(1..=12).contains(&candidates.len()) {
        return diagnostic;
    }
    candidates.sort_by(|a, b| a.as_ref().cmp(b.as_ref()));
    candidates.dedup_by(|a, b| a.as_ref() == b.as_ref());
    diagnostic.help(format!("It can be {}.", listed(&candidates, "or")))
}

/// "`a`, `b` or `c`"
pub fn listed<S: AsRef<str>>(names: &[S], conjunction: &str) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => quoted.concat(),
    }
}

/// "1 argument", "2 arguments"
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `turnOn` as "turn" and "on".
pub fn words_of(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    letters
        .chunk_by(|_, next| !next.is_uppercase())
        .map(|word| String::from_iter(word).to_lowercase())
        .collect()
}

pub fn upper_first(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn lower_first(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
