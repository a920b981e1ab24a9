//! `corehill hill`: a hill without a server.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::fleet::FleetOptions;
use super::output::Format;
use super::preset::PresetOptions;
use super::{files, terminal};
use corehill_core::hill::{Distance, Entrant, Hill, Rule, Urgency, WarriorNumber, seed_from};
use corehill_report::json::{self, HillView};
use corehill_report::{SummaryRow, hill_table, summary_table};
use corehill_report::{Table, TableKind, TableWindow};

#[derive(clap::Args)]
#[command(after_help = "The default is --preset diversity.")]
pub struct Options {
    #[command(flatten)]
    preset: PresetOptions,
    /// Slots, in place of the preset's
    #[arg(long, value_name = "N")]
    slots: Option<usize>,
    /// Push nobody off, and give recursive scores too
    #[arg(long, conflicts_with = "slots")]
    unlimited: bool,
    /// Who goes: score, nearest, closest-pair or discriminant
    #[arg(long)]
    rule: Option<Rule>,
    /// The distance that the rule uses: 1 or 2
    #[arg(long, value_name = "N")]
    distance: Option<Distance>,
    /// Seeds the placements of a hill that draws them at random
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print only this table: standings, discriminant1, discriminant2, distance1, distance2, matrix, recursive or summary
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    fleet: FleetOptions,
    /// Warriors, or folders of them, in order of entry
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

pub fn run(options: Options) -> anyhow::Result<()> {
    let mut rules = options.preset.rules("diversity")?;
    rules.slots = options.slots.or(rules.slots).filter(|_| !options.unlimited);
    rules.rule = options.rule.unwrap_or(rules.rule);
    rules.distance = options.distance.unwrap_or(rules.distance);
    rules.check()?;
    let offered = TableKind::offered_by(&rules);
    let wanted = |name: &str| options.table.as_deref().is_none_or(|table| table == name);
    anyhow::ensure!(
        wanted("summary") || offered.iter().any(|kind| wanted(kind.into())),
        "this hill has no such table"
    );

    let fighter = options.fleet.fighter()?;
    let warriors = files::load(&options.files, &rules)?;
    let (bar, mut rng) = (
        terminal::progress_bar(warriors.len()),
        fastrand::Rng::with_seed(options.seed),
    );
    let mut hill = Hill::new(Arc::new(rules));
    let mut verdicts = Vec::new();
    for (loaded, number) in bar.wrap_iter(warriors.into_iter()).zip(1..) {
        let entrant = Entrant::new(
            WarriorNumber(number),
            loaded.warrior,
            seed_from(rng.u64(..)),
        );
        let results = hill.fight(&entrant, &*fighter, Urgency::Bulk, &|_, _| {})?;
        verdicts.push(hill.challenge(Arc::new(entrant), results));
    }
    bar.finish_and_clear();

    let tables = offered
        .into_iter()
        .filter(|kind| wanted(kind.into()))
        .filter_map(|kind| hill_table(&hill, kind, &TableWindow::ALL));
    let turns = (1..).zip(&verdicts).map(|(turn, verdict)| SummaryRow {
        turn,
        verdict: Some(verdict),
        departures: &verdict.departures,
    });
    let tables: Vec<Table> = tables
        .chain(wanted("summary").then(|| summary_table(turns)))
        .collect();
    let mut whole = json!(HillView::of(&hill, &TableWindow::ALL));
    whole["summary"] = json!(verdicts.iter().map(json::Verdict::from).collect::<Vec<_>>());
    options.format.print(
        &tables,
        if options.table.is_some() {
            tables[0].to_json()
        } else {
            whole
        },
    )
}
