//! `corehill bench`: one warrior against a folder of them.

use std::path::PathBuf;

use serde_json::json;

use super::files::Subject;
use super::output::Format;
use super::preset::PresetOptions;
use super::{files, terminal};
use crate::hill::{Cell, Column, Fighter, Local, Pairing, Schedule, Sheet, Urgency, Value, draw_seed};

#[derive(clap::Args)]
#[command(override_usage = "corehill bench <WARRIOR> --against <DIR>... [OPTIONS]")]
pub struct Options {
    /// The warrior to measure. Without --preset, its ;redcode line picks the hill, or else 94
    warrior: PathBuf,
    /// Opponents, or folders or zip files of them
    #[arg(long, value_name = "DIR", required = true, num_args = 1..)]
    against: Vec<PathBuf>,
    #[command(flatten)]
    preset: PresetOptions,
    /// Seeds the placements of a hill that draws them at random
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(options: Options) -> anyhow::Result<()> {
    let Subject { preset, rules, assembly, .. } = Subject::load(&options.warrior, &options.preset)?;
    let warrior = assembly.warrior;
    let opponents = files::load(&options.against, &rules)?;

    // Each opponent has placements of its own, so that their errors are independent.
    let mut rng = fastrand::Rng::with_seed(options.seed);
    let pairings: Vec<Pairing> = (opponents.iter())
        .map(|opponent| Pairing {
            challenger: &warrior.code,
            opponent: &opponent.warrior.code,
            seed: draw_seed(&mut rng),
        })
        .collect();
    let bar = terminal::progress_bar(pairings.len());
    let cells = Local.play(&rules.terms, &pairings, Urgency::Bulk, &|_, _| bar.inc(1))?;
    bar.finish_and_clear();

    let is_exact = rules.terms.schedule == Schedule::EveryPlacement;
    let margin = |cells: &[Cell]| if is_exact { 0.0 } else { Cell::margin_of_error(cells) };
    let row = |names: [&str; 3], cells: &[Cell]| {
        let total: Cell = cells.iter().copied().sum();
        let mut values: Vec<Value> = names.map(|name| Value::Text(name.to_owned())).into();
        values.extend([total.percent_score(), margin(cells)].map(|figure| Value::Figure(figure, 1)));
        values.extend(<[u32; 3]>::from(total).map(|count| Value::Count(count.into())));
        values.into()
    };
    let texts = ["Opponent", "Author", "File"].map(Column::text);
    let columns = texts.into_iter().chain(["Score", "Margin", "Wins", "Losses", "Ties"].map(Column::number)).collect();
    let rows = opponents.iter().zip(cells.chunks(1)).map(|(opponent, cell)| {
        row([&opponent.warrior.name, &opponent.warrior.author, &opponent.file.to_string_lossy()], cell)
    });
    let mut sheet =
        Sheet { title: format!("{} by {}, on {preset}", warrior.name, warrior.author), columns, rows: rows.collect() };
    let score = cells.iter().copied().sum::<Cell>().percent_score();
    let json = json!({ "name": warrior.name, "preset": preset, "score": score, "margin": margin(&cells), "opponents": sheet.to_json() });
    sheet.rows.push(row(["Overall", "", ""], &cells));
    options.format.print(&[sheet], json)
}
