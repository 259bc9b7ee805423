//! The author's daily work on a full-length game.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use super::Row;
use crate::Result;
use crate::figure::Figure;
use crate::job::{Job, race};
use crate::lab::Lab;
use crate::sample::Sample;

pub const ROWS: &[Row] = &[
    Row::new("sample-build", "build the largest sample", |lab| {
        seconds(&lab.build_path("sample", &Sample::largest()?.folder))
    }),
    Row::new("sample-test", "run its tests", |lab| {
        seconds(&lab.advc(&["test", &Sample::largest()?.folder.to_string_lossy()]))
    }),
    Row::new("sample-watch", "from saving a change to the reply that shows it", watch),
];

const EDITS: usize = 10;

fn seconds(job: &Job) -> Result<Figure> {
    Ok(Figure::Seconds { ours: race([job])?[0], at_most: None })
}

fn watch(lab: &Lab) -> Result<Figure> {
    for (number, source) in Sample::largest()?.sources.iter().enumerate() {
        lab.write(&format!("watched/{number}.adv"), source)?;
    }
    let edit = |n| {
        lab.write("watched/edit.adv", &format!("command \"edition\" {{ say \"Edition {n}.\" }}"))
    };
    edit(0)?;
    let (output, writer) = std::io::pipe()?;
    let mut command = lab.advc(&["play", "watched", "--watch"]).command(&[]);
    let mut game =
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    drop(command);
    let mut input = game.stdin.take().ok_or("the game has no input")?;
    let mut lines = BufReader::new(output).lines().map_while(std::io::Result::ok);
    let mut expect = |start: &str, text: &str| match lines.find(|line| line.contains(start)) {
        Some(line) if line.contains(text) => Ok(()),
        other => Err(format!("expected {text:?}, but got {other:?}")),
    };
    writeln!(input, "edition")?;
    expect("Edition", "Edition 0.")?;

    let mut best = f64::INFINITY;
    for edition in 1..=EDITS {
        let began = Instant::now();
        edit(edition)?;
        expect("buil", "Rebuilt")?;
        writeln!(input, "edition")?;
        expect("Edition", &format!("Edition {edition}."))?;
        best = best.min(began.elapsed().as_secs_f64());
    }
    drop(input);
    game.wait()?;
    Ok(Figure::Seconds { ours: best, at_most: Some(0.1) })
}
