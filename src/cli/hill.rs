//! `corehill hill`: a hill without a server.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::fleet::FleetOptions;
use super::output::Format;
use super::preset::PresetOptions;
use super::{files, terminal};
use crate::hill::{Distance, Entrant, Hill, Rule, Sheet, TableKind, Urgency, Window};
use crate::web::HillView;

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
    anyhow::ensure!(wanted("summary") || offered.iter().any(|kind| wanted(kind.into())), "this hill has no such table");

    let fighter = options.fleet.fighter()?;
    let warriors = files::load(&options.files, &rules)?;
    let (bar, mut rng) = (terminal::progress_bar(warriors.len()), fastrand::Rng::with_seed(options.seed));
    let mut hill = Hill::new(Arc::new(rules));
    let mut verdicts = Vec::new();
    for (loaded, number) in bar.wrap_iter(warriors.into_iter()).zip(1..) {
        let entrant = Entrant::local(number, loaded.warrior, &mut rng);
        let results = hill.fight(&entrant, &*fighter, Urgency::Bulk, &|_, _| {})?;
        verdicts.push(hill.challenge(Arc::new(entrant), results));
    }
    bar.finish_and_clear();

    let tables = offered.into_iter().filter(|kind| wanted(kind.into())).map(|kind| hill.sheet(kind, &Window::ALL));
    let turns = (1..).zip(&verdicts).map(|(turn, verdict)| (turn, Some(verdict), &verdict.departures[..]));
    let sheets: Vec<Sheet> = tables.chain(wanted("summary").then(|| Sheet::summary(turns))).collect();
    let mut whole = json!(HillView::of(&hill, &Window::ALL));
    whole["summary"] = json!(verdicts);
    options.format.print(&sheets, if options.table.is_some() { sheets[0].to_json() } else { whole })
}
