//! What came of the tests, for people, GitHub and JUnit.

use anstyle::AnsiColor;

use crate::report::{Format, Place, Record};
use crate::text::{counted, printable, xml};

/// One failure often causes the rest, so a person is shown this many of each test.
const SHOWN_FAILURES: usize = 10;

#[derive(Clone)]
pub struct Failure {
    pub line: usize,
    pub message: String,
    /// None for the opening text, and for a mistake in the test itself.
    pub command: Option<String>,
    pub detail: String,
}

impl Failure {
    pub fn new(line: usize, message: impl Into<String>) -> Failure {
        Failure { line, message: message.into(), command: None, detail: String::new() }
    }

    fn describe(&self) -> String {
        let command = self.command.as_ref().map(|command| format!("> {command}\n"));
        let text = format!("{}{}\n{}", command.unwrap_or_default(), self.message, self.detail);
        printable(text.trim_end()).into_owned()
    }
}

pub struct Outcome {
    file: String,
    name: String,
    pub failures: Vec<Failure>,
    pub blessed: bool,
    /// The coverage probes that it reached.
    pub probes: Vec<u32>,
}

impl Outcome {
    pub fn new(file: String, name: String) -> Outcome {
        Outcome { file, name, failures: Vec::new(), blessed: false, probes: Vec::new() }
    }

    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}

pub fn human(outcomes: &[Outcome]) -> String {
    let red = AnsiColor::Red.on_default().bold();
    let mut out = String::new();
    for Outcome { file, name, failures, blessed, .. } in outcomes {
        let (file, name) = (printable(file), printable(name));
        if *blessed {
            out += &format!("Updated {file}\n");
        }
        for failure in failures.iter().take(SHOWN_FAILURES) {
            let description = textwrap::indent(&failure.describe(), "  ");
            out += &format!("{red}FAIL{red:#} {file}:{}: {name}\n{description}\n\n", failure.line);
        }
        if let Some(more @ 1..) = failures.len().checked_sub(SHOWN_FAILURES) {
            out += &format!("…and {} in {name}.\n\n", counted(more, "more failure"));
        }
    }
    out
}

pub fn records(outcomes: &[Outcome], format: Format) -> String {
    let mut out = String::new();
    for Outcome { file, name, failures, .. } in outcomes {
        for failure in failures {
            let (message, place) = (failure.describe(), Place::line(file, failure.line as u32));
            out += &Record::error("test", name, &message, place).render(format);
        }
    }
    out
}

fn count_failed(outcomes: &[Outcome]) -> usize {
    outcomes.iter().filter(|outcome| !outcome.passed()).count()
}

pub fn tally(outcomes: &[Outcome]) -> String {
    let failed = count_failed(outcomes);
    format!("{} passed, {failed} failed\n", outcomes.len() - failed)
}

pub fn junit(outcomes: &[Outcome]) -> String {
    let counts =
        |of: &[Outcome]| format!("tests=\"{}\" failures=\"{}\"", of.len(), count_failed(of));
    let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    out += &format!("<testsuites {}>\n", counts(outcomes));
    for suite in outcomes.chunk_by(|a, b| a.file == b.file) {
        let file = xml(&suite[0].file);
        out += &format!("  <testsuite name=\"{file}\" {}>\n", counts(suite));
        for Outcome { name, failures, .. } in suite {
            out += &format!(
                "    <testcase name=\"{}\" classname=\"{file}\" file=\"{file}\">",
                xml(name)
            );
            if let Some(first) = failures.first() {
                let describe =
                    |one: &Failure| format!("{file}:{}\n{}\n", one.line, xml(&one.describe()));
                let all: String = failures.iter().map(describe).collect();
                out += &format!("<failure message=\"{}\">{all}</failure>", xml(&first.message));
            }
            out += "</testcase>\n";
        }
        out += "  </testsuite>\n";
    }
    out + "</testsuites>\n"
}
