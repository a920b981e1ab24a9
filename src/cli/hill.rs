//! `corehill hill`: a hill without a server.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use corehill_core::hill::{
    Distance, Entrant, Hill, PairingRunner, PushOffRule, Rules, Urgency, Verdict, WarriorNumber,
    seed_from,
};
use corehill_report::json::{self, HillView};
use corehill_report::{SummaryRow, Table, TableKind, TableWindow, hill_table, summary_table};
use fastrand::Rng;
use serde_json::json;

use super::files::{WarriorFile, load_warriors};
use super::fleet::FleetOptions;
use super::output::Format;
use super::preset::PresetOptions;
use super::terminal::progress_bar;

const DEFAULT_PRESET: &str = "diversity";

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
    rule: Option<PushOffRule>,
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

impl Options {
    /// The preset's rules, with whatever the other options change.
    fn rules(&self) -> anyhow::Result<Rules> {
        let mut rules = self.preset.rules(DEFAULT_PRESET)?;
        rules.slots = if self.unlimited {
            None
        } else {
            self.slots.or(rules.slots)
        };
        rules.rule = self.rule.unwrap_or(rules.rule);
        rules.distance = self.distance.unwrap_or(rules.distance);
        rules.check()?;
        Ok(rules)
    }

    fn wants_table(&self, name: &str) -> bool {
        self.table.as_deref().is_none_or(|wanted| wanted == name)
    }
}

pub fn run(options: Options) -> anyhow::Result<()> {
    let rules = options.rules()?;
    let mut table_kinds = TableKind::offered_by(&rules);
    table_kinds.retain(|kind| options.wants_table(kind.into()));
    let wants_summary = options.wants_table("summary");
    ensure!(
        wants_summary || !table_kinds.is_empty(),
        "this hill has no such table"
    );

    let runner = options.fleet.runner()?;
    let warriors = load_warriors(&options.files, &rules)?;
    let mut hill = Hill::new(Arc::new(rules));
    let verdicts = challenge_in_turn(&mut hill, warriors, &*runner, options.seed)?;

    let mut tables: Vec<Table> = table_kinds
        .into_iter()
        .filter_map(|kind| hill_table(&hill, kind, &TableWindow::ALL))
        .collect();
    if wants_summary {
        tables.push(summary(&verdicts));
    }
    let json = match options.table {
        Some(_) => tables[0].to_json(),
        None => hill_json(&hill, &verdicts),
    };
    options.format.print(&tables, json)
}

fn challenge_in_turn(
    hill: &mut Hill,
    warriors: Vec<WarriorFile>,
    runner: &dyn PairingRunner,
    seed: u64,
) -> anyhow::Result<Vec<Verdict>> {
    let bar = progress_bar(warriors.len());
    let mut rng = Rng::with_seed(seed);
    let mut verdicts = Vec::new();
    for (file, number) in warriors.into_iter().zip(1..) {
        let entrant = Entrant::new(WarriorNumber(number), file.warrior, seed_from(rng.u64(..)));
        let results = hill.play_challenge(&entrant, runner, Urgency::Bulk, &|_, _| {})?;
        verdicts.push(hill.judge_challenge(Arc::new(entrant), results));
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(verdicts)
}

fn summary(verdicts: &[Verdict]) -> Table {
    let rows = verdicts.iter().zip(1..).map(|(verdict, turn)| SummaryRow {
        turn,
        verdict: Some(verdict),
        departures: &verdict.departures,
    });
    summary_table(rows)
}

fn hill_json(hill: &Hill, verdicts: &[Verdict]) -> serde_json::Value {
    let summary: Vec<json::Verdict> = verdicts.iter().map(json::Verdict::from).collect();
    let mut json = json!(HillView::of(hill, &TableWindow::ALL));
    json["summary"] = json!(summary);
    json
}
