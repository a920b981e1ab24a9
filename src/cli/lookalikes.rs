//! `corehill lookalikes`: what a warrior does, and what it resembles.

use std::path::PathBuf;
use std::time::Instant;

use corehill_core::hill::Rules;
use corehill_lab::lookalikes::{Behaviour, Index, Match, vote};
use corehill_report::{Column, Row, Table, Value};
use rayon::prelude::*;
use serde_json::json;

use super::files::{InputWarrior, WarriorFile, is_same_file, load_warriors};
use super::output::Format;
use super::preset::PresetOptions;
use crate::archive::strategy_label;

#[derive(clap::Args)]
pub struct Options {
    /// The warrior. Without --preset, its ;redcode line picks the hill, or else 94
    file: PathBuf,
    /// A folder of warriors, whose subfolders are named for their strategies
    #[arg(long, value_name = "DIR")]
    among: PathBuf,
    #[command(flatten)]
    preset: PresetOptions,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// A warrior of the `--among` folder.
struct KnownWarrior {
    file: WarriorFile,
    /// The name of its subfolder.
    strategy: Option<String>,
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    let input = InputWarrior::load(&options.file, &options.preset)?;
    let warrior = &input.assembly.warrior;
    let index = index_folder(options, &input.rules)?;

    let start = Instant::now();
    let behaviour = Behaviour::of(&warrior.code, input.rules.settings())?;
    let matches = index.search(&behaviour, |_| true);
    let voters = index.search(&behaviour, |known| known.strategy.is_some());
    let winner = vote(&voters, |known| known.strategy.as_deref());
    let search_ms = 1000.0 * start.elapsed().as_secs_f64();

    let conclusion = if behaviour.dies_at_once {
        "dies at once".to_owned()
    } else if let Some((strategy, share)) = winner {
        let percent = 100.0 * share;
        format!("probably behaves as {strategy} ({percent:.0}% of the vote)")
    } else if voters.is_empty() {
        "has no lookalike in a subfolder, whose name would be its strategy".to_owned()
    } else {
        "is not enough like any one strategy to name it".to_owned()
    };
    let table = matches_table(format!("{} {conclusion}", warrior.name), &matches);
    let (strategy, share) = winner.unzip();
    let json = json!({
        "dies_at_once": behaviour.dies_at_once,
        "strategy": strategy,
        "share": share,
        "matches": table.to_json(),
        "search_ms": search_ms,
    });
    options.format.print(&[table], json)
}

/// Indexes the `--among` folder, without the warrior that is being asked about.
fn index_folder(options: &Options, rules: &Rules) -> anyhow::Result<Index<KnownWarrior>> {
    let mut files = load_warriors(std::slice::from_ref(&options.among), rules)?;
    files.retain(|file| !is_same_file(&options.file, &file.path));
    let behaviours: Vec<Behaviour> = files
        .par_iter()
        .map(|file| Behaviour::of(&file.warrior.code, rules.settings()))
        .collect::<Result<_, _>>()?;
    let mut index = Index::default();
    for (file, behaviour) in files.into_iter().zip(&behaviours) {
        let strategy = strategy_label(&file.path, &options.among);
        index.insert(KnownWarrior { file, strategy }, behaviour);
    }
    Ok(index)
}

fn matches_table(title: String, matches: &[Match<KnownWarrior>]) -> Table {
    let columns = vec![
        Column::text("name", "Name"),
        Column::text("strategy", "Strategy"),
        Column::number("likeness", "Likeness"),
        Column::text("file", "File"),
    ];
    let mut rows = Vec::new();
    for found in matches {
        let KnownWarrior { file, strategy } = found.warrior;
        rows.push(Row::from(vec![
            Value::Text(file.warrior.name.clone()),
            strategy.clone().map_or(Value::Empty, Value::Text),
            Value::Figure(found.likeness, 2),
            Value::Text(file.path.display().to_string()),
        ]));
    }
    Table {
        title,
        columns,
        rows,
    }
}
