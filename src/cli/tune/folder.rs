//! The folder that keeps the results of tuning runs.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use corehill_lab::tune::Findings;

use crate::cli::files::{is_same_file, read_json};
use crate::cli::output::{prepare_folder, write_file};

pub struct TuneFolder {
    path: PathBuf,
    /// The latest result, which has the same file name as the source.
    tuned_path: PathBuf,
}

impl TuneFolder {
    /// Makes the folder, and finds any problem with it before the search has spent its time.
    pub fn prepare(path: &Path, source_path: &Path) -> anyhow::Result<Self> {
        let tuned_path = path.join(source_path.file_name().context("name a file")?);
        ensure!(
            !is_same_file(&tuned_path, source_path),
            "the result would replace {}; name another folder with --out",
            source_path.display()
        );
        prepare_folder(path)?;
        let folder = Self {
            path: path.to_owned(),
            tuned_path,
        };
        folder.read_runs()?;
        Ok(folder)
    }

    /// Stores a run and its tuned source. Returns all the folder's runs, with this one last.
    pub fn add_run(
        &self,
        findings: &Findings,
        tuned_source: &[u8],
    ) -> anyhow::Result<Vec<Findings>> {
        let mut runs = self.read_runs()?;
        runs.push(findings.clone());
        // The next run replaces the latest result and may do worse, so each run also has a file of its own.
        let own_path = self.path.join(format!("runs/{}.red", runs.len()));
        write_file(&own_path, tuned_source)?;
        write_file(&self.tuned_path, tuned_source)?;
        write_file(&self.runs_path(), serde_json::to_vec(&runs)?)?;
        Ok(runs)
    }

    pub fn write_report(&self, html: &str) -> anyhow::Result<()> {
        write_file(&self.report_path(), html)
    }

    fn read_runs(&self) -> anyhow::Result<Vec<Findings>> {
        if self.runs_path().exists() {
            read_json(&self.runs_path())
        } else {
            Ok(Vec::new())
        }
    }

    pub fn tuned_path(&self) -> &Path {
        &self.tuned_path
    }

    pub fn report_path(&self) -> PathBuf {
        self.path.join("report.html")
    }

    fn runs_path(&self) -> PathBuf {
        self.path.join("runs.json")
    }
}
