//! The web page: its size, and its speed in Chromium. The timed rows need `npm ci` in `web/`.

use std::path::Path;
use std::process::{Command, Stdio};

use super::Row;
use crate::figure::Figure;
use crate::lab::Lab;
use crate::{Result, repository};

pub const ROWS: &[Row] = &[
    Row::new("web-size", "the page of Cloak of Darkness", size),
    Row::new("web-start", "open that page, to its prompt", start),
    Row::new("web-turn", "a turn there after 2,000 turns", late_turn),
];

/// Builds the page, and gives it to `measure`.
fn with_page<T>(lab: &Lab, measure: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let folder = tempfile::tempdir()?;
    let (story, page) = (repository("samples/cloak"), folder.path().join("cloak.html"));
    lab.advc(&["build", "--web", &story.to_string_lossy(), "-o", &page.to_string_lossy()]).run()?;
    measure(&page)
}

fn in_browser<const N: usize>(lab: &Lab, what: &str) -> Result<[f64; N]> {
    let output = with_page(lab, |page| {
        let mut node = Command::new("node");
        node.arg(repository("web/bench.js")).arg(what).arg(page).stderr(Stdio::inherit());
        Ok(node.output().map_err(|error| format!("node: {error}"))?)
    })?;
    let printed = String::from_utf8(output.stdout)?;
    let seconds: Vec<f64> = printed.split_whitespace().flat_map(str::parse).collect();
    seconds.try_into().map_err(|_| format!("web/bench.js ended with {}", output.status).into())
}

fn size(lab: &Lab) -> Result<Figure> {
    let bytes = with_page(lab, |page| Ok(page.metadata()?.len()))?;
    Ok(Figure::Megabytes { ours: bytes as f64 / 1e6, at_most: 0.6 })
}

fn start(lab: &Lab) -> Result<Figure> {
    let [ours] = in_browser(lab, "start")?;
    Ok(Figure::Seconds { ours, at_most: Some(0.2) })
}

fn late_turn(lab: &Lab) -> Result<Figure> {
    let [ours, theirs] = in_browser(lab, "turn")?;
    Ok(Figure::Within { ours, base: "at the start", theirs, at_most: Some(1.2) })
}
