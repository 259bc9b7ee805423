//! The folder that the rows work in, and the programs that they run there.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::job::Job;

/// Where Debian puts them.
const INFORM_LIBRARY: &str = "+include_path=/usr/share/inform6/library";
const DFROTZ: &str = "/usr/games/dfrotz";

pub struct Lab {
    advc: PathBuf,
    folder: PathBuf,
}

impl Lab {
    pub fn new(advc: PathBuf, folder: PathBuf) -> Result<Lab> {
        fs::create_dir_all(&folder)?;
        Ok(Lab { advc, folder })
    }

    pub fn write(&self, name: &str, text: &str) -> Result {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
        Ok(fs::write(path, text)?)
    }

    pub fn advc(&self, arguments: &[&str]) -> Job {
        Job::new(&self.advc, arguments, &self.folder)
    }

    /// Builds `NAME.advi` from a file or folder.
    pub fn build_path(&self, name: &str, story: &Path) -> Job {
        self.advc(&["build", &story.to_string_lossy(), "-o", &format!("{name}.advi")])
    }

    /// Builds `NAME.advi` from this source.
    pub fn build(&self, name: &str, source: &str) -> Result<Job> {
        let file = format!("{name}.adv");
        self.write(&file, source)?;
        Ok(self.build_path(name, file.as_ref()))
    }

    /// Plays `NAME.advi`.
    pub fn play(&self, name: &str) -> Job {
        self.advc(&["play", &format!("{name}.advi")])
    }

    /// Builds this source now, and gives the job that plays it.
    pub fn game(&self, name: &str, source: &str) -> Result<Job> {
        self.build(name, source)?.run()?;
        Ok(self.play(name))
    }

    /// Builds `NAME.z8` with Inform 6 and its library.
    pub fn inform(&self, name: &str, source: &str) -> Result<Job> {
        self.inform_with(&["-v8", INFORM_LIBRARY], name, source, "z8")
    }

    /// Builds for Glulx, which has no limit on size, and which Debian's library cannot target.
    pub fn bare_inform(&self, name: &str, source: &str) -> Result<Job> {
        self.inform_with(&["-G"], name, source, "ulx")
    }

    fn inform_with(&self, options: &[&str], name: &str, source: &str, format: &str) -> Result<Job> {
        let (input, output) = (format!("{name}.inf"), format!("{name}.{format}"));
        self.write(&input, source)?;
        Ok(Job::new("inform6", &[options, &[&input, &output]].concat(), &self.folder))
    }

    /// Plays `NAME.z8`.
    pub fn dfrotz(&self, name: &str) -> Job {
        Job::new(DFROTZ, &["-m", "-p", "-q", "-w", "80", &format!("{name}.z8")], &self.folder)
    }

    pub fn lua(&self, name: &str, source: &str) -> Result<Job> {
        let file = format!("{name}.lua");
        self.write(&file, source)?;
        Ok(Job::new("lua5.4", &[&file], &self.folder))
    }
}
