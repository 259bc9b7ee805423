//! The largest of the repository's samples, which stands for a full-length game.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::walk::Step;
use crate::{Result, repository};

#[derive(Default)]
pub struct Sample {
    pub folder: PathBuf,
    pub sources: Vec<String>,
    tests: Vec<String>,
}

impl Sample {
    pub fn largest() -> Result<Sample> {
        // A folder with no source of its own, such as `recipes`, holds many stories.
        let sources =
            WalkDir::new(repository("samples")).min_depth(2).max_depth(2).into_iter().flatten();
        let sources = sources.filter(|file| file.path().extension().is_some_and(|it| it == "adv"));
        let folders: BTreeSet<_> =
            sources.filter_map(|file| Some(file.path().parent()?.to_owned())).collect();
        let samples = folders.into_iter().map(Sample::read).collect::<Result<Vec<_>>>()?;
        let size = |sample: &Sample| sample.sources.iter().map(String::len).sum::<usize>();
        Ok(samples.into_iter().max_by_key(size).ok_or("there is no sample")?)
    }

    fn read(folder: PathBuf) -> Result<Sample> {
        let mut sample = Sample::default();
        for entry in WalkDir::new(&folder).sort_by_file_name() {
            let path = entry?.into_path();
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("adv") => sample.sources.push(fs::read_to_string(path)?),
                Some("regtest" | "transcript") => sample.tests.push(fs::read_to_string(path)?),
                _ => {}
            }
        }
        Ok(Sample { folder, ..sample })
    }

    /// The commands of the test that has the most. `advc test` is what checks the replies.
    pub fn longest_test(&self) -> Vec<Step> {
        let commands = |test: &str| -> Vec<Step> {
            let typed = test.lines().filter_map(|line| line.strip_prefix('>'));
            typed
                .filter(|line| !line.starts_with('{'))
                .map(|line| Step::new(line.trim(), &[]))
                .collect()
        };
        let tests = self.tests.iter().flat_map(|file| file.split("\n*"));
        tests.map(commands).max_by_key(Vec::len).unwrap_or_default()
    }
}
