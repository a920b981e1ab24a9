//! `corehill import`: seats an archive.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use super::data::{ConfigOption, DataOption};
use super::fleet::FleetOptions;
use super::terminal::{complain, print, progress_bar};
use crate::hill::Fighter;
use crate::service::{Archive, Folder, Imported, Keeper};

#[derive(clap::Args)]
pub struct Options {
    /// The key of the hill
    hill: String,
    /// A folder or a zip file of .red files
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
    let archive =
        Archive::open(&options.archive).with_context(|| format!("cannot import {}", options.archive.display()))?;
    let (config, bar) = (options.config.load()?, progress_bar(archive.len()));
    let (mut entered, mut known, mut skipped) = (0, 0, 0);
    let report = |file: &Path, imported| {
        match imported {
            Imported::Queued => entered += 1,
            Imported::Known => known += 1,
            Imported::Skipped(reason) => {
                skipped += 1;
                bar.suspend(|| complain(&format!("skipped {}: {reason}\n", file.display())));
            }
        }
        bar.inc(1);
    };
    let keeper = Keeper::open(Folder::create(&options.data.folder)?).await?;
    let is_new = !keeper.has_hill(&options.hill).await?;
    keeper.import(&options.hill, &config, archive, options.public, fighter, report).await?;
    bar.finish_and_clear();
    if is_new {
        let folder = options.data.folder.display();
        complain(&format!(
            "The hill `{}` is new in {folder}. If you meant another, check --data and --config.\n",
            options.hill
        ));
    }
    print(&format!("{entered} entered, {known} imported before, {skipped} skipped\n"));
    anyhow::ensure!(entered + known > 0, "every file was skipped");
    Ok(())
}
