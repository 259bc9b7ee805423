//! Which of the story's own handlers and prose the tests reached.

use std::collections::BTreeMap;

use advc_compiler::{Probe, ProbeKind};
use advc_syntax::Span;

use super::results::Outcome;
use crate::story::Loaded;
use crate::text::{clip, printable};

pub struct Coverage<'a> {
    loaded: &'a Loaded,
    /// How many tests reached each place. Code that is compiled twice has two probes at one place.
    places: BTreeMap<(Span, &'static str), usize>,
}

impl<'a> Coverage<'a> {
    pub fn new(loaded: &'a Loaded, probes: &[Probe], outcomes: &[Outcome]) -> Self {
        let mut hits = vec![0; probes.len()];
        for &probe in outcomes.iter().flat_map(|outcome| &outcome.probes) {
            hits[probe as usize] += 1;
        }
        let mut places = BTreeMap::new();
        for (Probe { span, what }, hits) in probes.iter().zip(hits) {
            if loaded.sources.index_at(span.start) >= loaded.library_files {
                let what = match what {
                    ProbeKind::Handler => "handler",
                    ProbeKind::Prose => "prose",
                };
                let most = places.entry((*span, what)).or_default();
                *most = hits.max(*most);
            }
        }
        Coverage { loaded, places }
    }

    fn line(&self, span: Span) -> (&str, u32) {
        (self.loaded.path_of(span), self.loaded.sources.file_of(span).line(span.start))
    }

    pub fn human(&self) -> String {
        let mut missed = Vec::new();
        for (&(span, what), _) in self.places.iter().filter(|(_, hits)| **hits == 0) {
            let (file, line) = self.line(span);
            let source = self.loaded.sources.file_of(span);
            let rest = &source.text[source.line_starts()[line as usize - 1] as usize..];
            let excerpt = clip(rest.trim_start().chars());
            missed.push(
                printable(&format!("{file}:{line}: {what} not reached: {excerpt}\n")).to_string(),
            );
        }
        missed.dedup();
        let share = |kind: &str| {
            let all = self.places.iter().filter(|((_, what), _)| *what == kind);
            format!("{} of {}", all.clone().filter(|(_, hits)| **hits > 0).count(), all.count())
        };
        missed.concat()
            + &format!(
                "Reached {} handlers and {} pieces of prose.\n",
                share("handler"),
                share("prose")
            )
    }

    /// A line counts as covered only if all that starts on it was reached.
    pub fn lcov(&self) -> String {
        let mut files: BTreeMap<&str, BTreeMap<u32, usize>> = BTreeMap::new();
        for (&(span, _), &hits) in &self.places {
            let (file, line) = self.line(span);
            let least = files.entry(file).or_default().entry(line).or_insert(hits);
            *least = hits.min(*least);
        }
        let mut out = String::new();
        for (file, lines) in files {
            out += &format!("SF:{}\n", file.replace('\n', " "));
            out.extend(lines.iter().map(|(line, hits)| format!("DA:{line},{hits}\n")));
            let covered = lines.values().filter(|hits| **hits > 0).count();
            out += &format!("LF:{}\nLH:{covered}\nend_of_record\n", lines.len());
        }
        out
    }
}
