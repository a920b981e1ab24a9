//! `corehill import`: enters a folder or a zip file of warriors on a hill.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use indicatif::ProgressBar;

use super::data::{ConfigOption, DataOption};
use super::fleet::FleetOptions;
use super::terminal::{print, print_error, progress_bar};
use crate::archive::Archive;
use crate::keeper::{Import, Imported, KeeperTools};
use crate::store::DataFolder;
use corehill_core::hill::PairingRunner;

#[derive(clap::Args)]
pub struct Options {
    /// The key of the hill
    hill: String,
    /// A folder or a zip file of warriors
    #[arg(value_name = "DIR|ZIP")]
    archive: PathBuf,
    /// Let everyone read the sources, and not only those that say `;show source`
    #[arg(long)]
    public: bool,
    #[command(flatten)]
    data: DataOption,
    #[command(flatten)]
    config: ConfigOption,
    #[command(flatten)]
    fleet: FleetOptions,
}

pub fn run(options: Options) -> anyhow::Result<()> {
    let runner = options.fleet.runner()?;
    import(options, runner)
}

#[tokio::main]
async fn import(options: Options, runner: Arc<dyn PairingRunner>) -> anyhow::Result<()> {
    let archive = Archive::open_all(&options.archive)
        .with_context(|| format!("cannot import {}", options.archive.display()))?;
    let config = options.config.load()?;
    let folder = DataFolder::create(&options.data.folder)?;
    let _lock = folder
        .lock_for_import(|| print_error("Waiting for another import to finish.\n"))
        .await?;
    let keeper = KeeperTools::open(folder).await?;
    let is_new_hill = !keeper.has_hill(&options.hill).await?;

    let mut progress = ImportProgress::new(archive.len());
    let import = Import::start(&keeper, &options.hill, &config, options.public, runner).await?;
    import
        .run(archive, |file, outcomes| progress.add_file(file, outcomes))
        .await?;
    keeper.close().await;
    progress.bar.finish_and_clear();

    if is_new_hill {
        print_error(&format!(
            "The hill `{}` is new in {}. If you meant another, check --data and --config.\n",
            options.hill,
            options.data.folder.display()
        ));
    }
    let ImportProgress {
        entered,
        imported_before,
        skipped,
        ..
    } = progress;
    print(&format!(
        "{entered} entered, {imported_before} imported before, {skipped} skipped\n"
    ));
    anyhow::ensure!(entered + imported_before > 0, "every file was skipped");
    Ok(())
}

/// Counts the warriors, and tells the keeper of each that did not simply enter.
struct ImportProgress {
    bar: ProgressBar,
    entered: usize,
    imported_before: usize,
    skipped: usize,
}

impl ImportProgress {
    fn new(files: usize) -> Self {
        Self {
            bar: progress_bar(files),
            entered: 0,
            imported_before: 0,
            skipped: 0,
        }
    }

    fn add_file(&mut self, file: &Path, outcomes: Vec<Imported>) {
        let has_several = outcomes.len() > 1;
        for (number, outcome) in (1..).zip(outcomes) {
            let mut place = file.display().to_string();
            if has_several {
                place += &format!(", warrior {number}");
            }
            self.add_warrior(&place, outcome);
        }
        self.bar.inc(1);
    }

    fn add_warrior(&mut self, place: &str, outcome: Imported) {
        match outcome {
            Imported::Queued(omissions) => {
                self.entered += 1;
                for omission in omissions.0 {
                    self.say(&format!("note on {place}: {omission}"));
                }
            }
            Imported::ImportedBefore => self.imported_before += 1,
            Imported::AlreadyOnHill => {
                self.imported_before += 1;
                self.say(&format!(
                    "note on {place}: the hill has this warrior already"
                ));
            }
            Imported::Skipped(reason) => {
                self.skipped += 1;
                self.say(&format!("skipped {place}: {reason}"));
            }
        }
    }

    fn say(&self, line: &str) {
        self.bar.suspend(|| print_error(&format!("{line}\n")));
    }
}
