//! `corehill import`: seats an archive.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use super::data::{ConfigOption, DataOption};
use super::fleet::FleetOptions;
use super::terminal::{print, print_error, progress_bar};
use crate::archive::Archive;
use crate::keeper::{Import, Imported, KeeperTools};
use crate::store::DataFolder;
use corehill_core::hill::Fighter;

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
    let fighter = options.fleet.fighter()?;
    import(options, fighter)
}

#[tokio::main]
async fn import(options: Options, fighter: Arc<dyn Fighter>) -> anyhow::Result<()> {
    let archive = Archive::open_all(&options.archive)
        .with_context(|| format!("cannot import {}", options.archive.display()))?;
    let config = options.config.load()?;
    let folder = DataFolder::create(&options.data.folder)?;
    let _lock = folder
        .lock_for_import(|| print_error("Waiting for another import to finish.\n"))
        .await?;
    let bar = progress_bar(archive.len());
    let (mut entered, mut known, mut skipped) = (0, 0, 0);
    let report = |file: &Path, outcomes: Vec<Imported>| {
        let has_several = outcomes.len() > 1;
        for (outcome, number) in outcomes.into_iter().zip(1..) {
            let which = if has_several {
                format!(", warrior {number}")
            } else {
                String::new()
            };
            let place = format!("{}{which}", file.display());
            match outcome {
                Imported::Queued(omissions) => {
                    entered += 1;
                    for omission in omissions.0 {
                        bar.suspend(|| print_error(&format!("note on {place}: {omission}\n")));
                    }
                }
                Imported::ImportedBefore => known += 1,
                Imported::AlreadyOnHill => {
                    known += 1;
                    bar.suspend(|| {
                        print_error(&format!(
                            "note on {place}: the hill has this warrior already\n"
                        ))
                    });
                }
                Imported::Skipped(reason) => {
                    skipped += 1;
                    bar.suspend(|| print_error(&format!("skipped {place}: {reason}\n")));
                }
            }
        }
        bar.inc(1);
    };
    let keeper = KeeperTools::open(folder).await?;
    let is_new = !keeper.has_hill(&options.hill).await?;
    let import = Import::start(&keeper, &options.hill, &config, options.public, fighter).await?;
    import.run(archive, report).await?;
    keeper.close().await;
    bar.finish_and_clear();
    if is_new {
        let folder = options.data.folder.display();
        print_error(&format!(
            "The hill `{}` is new in {folder}. If you meant another, check --data and --config.\n",
            options.hill
        ));
    }
    print(&format!(
        "{entered} entered, {known} imported before, {skipped} skipped\n"
    ));
    anyhow::ensure!(entered + known > 0, "every file was skipped");
    Ok(())
}
