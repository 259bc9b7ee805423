//! `advc solve`, on a generated story and on a full-length game.

use std::fs;
use std::time::Instant;

use super::Row;
use crate::figure::Figure;
use crate::job::Job;
use crate::lab::Lab;
use crate::sample::Sample;
use crate::vault::vault;
use crate::{Result, repository};

pub const ROWS: &[Row] = &[
    Row::new("solve-vault", "win a story of 50 rooms, 40 locks and 100 portables", |lab| {
        within(1.0, &solve_vault(lab, &[])?)
    }),
    Row::new("solve-vault-proof", "prove that it has no dead end", |lab| {
        within(10.0, &solve_vault(lab, &["--dead-ends"])?)
    }),
    Row::new("solve-sample", "win the largest sample", |lab| {
        within(10.0, &solve_sample(lab, "", &[])?)
    }),
    Row::new("solve-sample-proof", "prove that it has no dead end", proof),
    Row::new("solve-plants", "find a dead end planted in it: the slowest of ten", plants),
    Row::new("solve-memory", "peak memory while finding one", |lab| {
        let ours = planted(lab, &fs::read_to_string(repository("bench/plants/cut.adv"))?)?;
        Ok(Figure::Megabytes { ours: ours.megabytes()?, at_most: 2000.0 })
    }),
];

const THOROUGH: &[&str] = &["--dead-ends", "--time", "300"];

/// These take too long to be run more than once.
fn within(seconds: f64, job: &Job) -> Result<Figure> {
    Ok(Figure::Seconds { ours: job.run()?, at_most: Some(seconds) })
}

fn solve(lab: &Lab, story: &str, options: &[&str]) -> Job {
    lab.advc(&[&["solve", story, "--threads", "2"], options].concat())
}

fn solve_vault(lab: &Lab, options: &[&str]) -> Result<Job> {
    lab.write("vault.adv", &vault(50, 40, 100))?;
    Ok(solve(lab, "vault.adv", options))
}

fn solve_sample(lab: &Lab, addition: &str, options: &[&str]) -> Result<Job> {
    for (number, source) in Sample::largest()?.sources.iter().enumerate() {
        lab.write(&format!("solved/{number}.adv"), source)?;
    }
    lab.write("solved/addition.adv", addition)?;
    Ok(solve(lab, "solved", options))
}

fn proof(lab: &Lab) -> Result<Figure> {
    let (job, began) = (solve_sample(lab, "", &["--dead-ends", "--time", "60"])?, Instant::now());
    match job.command(&[]).output()?.status.code() {
        Some(0) => Ok(Figure::Seconds { ours: began.elapsed().as_secs_f64(), at_most: Some(60.0) }),
        Some(3) => Ok(Figure::Undecided { after: 60.0 }),
        _ => Err("the sample was refuted, or did not build".into()),
    }
}

/// The first line of a plant gives what the report must say of it.
fn planted(lab: &Lab, plant: &str) -> Result<Job> {
    let sign = plant.lines().next().and_then(|line| line.strip_prefix("// Found by: "));
    let sign = sign.ok_or("a plant does not say how it is found")?;
    Ok(solve_sample(lab, plant, THOROUGH)?.exiting(1).printing(sign))
}

fn plants(lab: &Lab) -> Result<Figure> {
    let mut slowest = 0.0;
    for plant in repository("bench/plants").read_dir()? {
        slowest = planted(lab, &fs::read_to_string(plant?.path())?)?.run()?.max(slowest);
    }
    Ok(Figure::Seconds { ours: slowest, at_most: None })
}
