//! `corehill evolve`: breeds warriors.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::files;
use super::fleet::FleetOptions;
use super::search::{SearchOptions, codes};
use super::stop_signal::StopSignal;
use super::terminal::print;
use corehill_core::redcode::{Listing, Settings};
use corehill_lab::Interrupted;
use corehill_lab::evolve::{Breeding, Evolution, Individual, Judge, Population};
use corehill_report::progress_plot;

const SAVE_EVERY: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(after_help = "The defaults are --preset nano --seconds 60 --out evolved.")]
pub struct Options {
    #[command(flatten)]
    search: SearchOptions,
    /// Warriors to start from, in place of random code
    #[arg(long, value_name = "DIR")]
    from: Vec<PathBuf>,
    /// `score`, `discriminant`, or a formula over the variables of a round [default: score]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    fitness: Option<String>,
    #[command(flatten)]
    fleet: FleetOptions,
    /// Write a commented config file, and do nothing else; it takes no other option
    #[arg(long, value_name = "FILE", exclusive = true)]
    generate_config: Option<PathBuf>,
    /// Take the options, and how to breed, from a config file
    #[arg(long, value_name = "FILE")]
    run_config: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    preset: Option<String>,
    against: Vec<PathBuf>,
    from: Vec<PathBuf>,
    fitness: Option<String>,
    seconds: Option<u64>,
    steps: Option<u64>,
    rounds: Option<u32>,
    seed: Option<u64>,
    out: Option<PathBuf>,
    breeding: Breeding,
}

impl Options {
    /// Fills in what the command line has left open.
    fn adopt(&mut self, path: &Path) -> anyhow::Result<Breeding> {
        let file: ConfigFile = toml::from_str(super::terminal::read_source(path)?.text())?;
        let beside = |relative: PathBuf| path.with_file_name("").join(relative);
        let search = &mut self.search;
        for (given, listed) in [
            (&mut search.against, file.against),
            (&mut self.from, file.from),
        ] {
            if given.is_empty() {
                given.extend(listed.into_iter().map(beside));
            }
        }
        if search.seconds.or(search.steps).is_none() {
            (search.seconds, search.steps) = (file.seconds, file.steps);
        }
        search.preset.preset = search.preset.preset.take().or(file.preset);
        search.preset.rounds = search.preset.rounds.or(file.rounds);
        search.seed = search.seed.or(file.seed);
        search.out = search.out.take().or(file.out.map(beside));
        self.fitness = self.fitness.take().or(file.fitness);
        Ok(file.breeding)
    }
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// All that the fitnesses and the steps depend on.
    plan: Value,
    population: Population,
}

pub fn run(mut options: Options) -> anyhow::Result<()> {
    if let Some(path) = &options.generate_config {
        let write = || std::fs::File::create_new(path)?.write_all(include_bytes!("evolve.toml"));
        return write().with_context(|| format!("cannot make {}", path.display()));
    }
    let breeding = match options.run_config.clone() {
        Some(path) => options
            .adopt(&path)
            .with_context(|| format!("cannot use the config file {}", path.display()))?,
        None => Breeding::default(),
    };
    breeding.check()?;
    let mut search = options.search;
    search.seconds = search.seconds.or(search.steps.is_none().then_some(60));
    let (rules, seed, fitness) = (
        search.preset.rules("nano")?,
        search.seed.unwrap_or(1),
        options.fitness.unwrap_or("score".into()),
    );
    let (opponents, settings) = (search.opponents(&rules)?, *rules.settings());
    let founders = if options.from.is_empty() {
        Vec::new()
    } else {
        codes(&options.from, &rules)?
    };
    let out = search.out.clone().unwrap_or("evolved".into());
    let mut plan = json!({"settings": rules.terms, "opponents": opponents, "from": founders, "fitness": fitness, "seed": seed, "breeding": breeding});
    if let Some(formula) = &rules.melee {
        plan["melee"] = json!(formula);
    }
    let mut checkpoint = resume(&out, plan)?;
    files::prepare_folder(&out)?;

    let fighter = options.fleet.fighter()?;
    let judge = Judge::new(&fitness, &rules, &opponents, seed, &*fighter)?;
    let evolution = Evolution {
        settings,
        breeding,
        seed,
        founders: &founders,
        judge,
    };
    let key = search.preset.key("nano");
    let stop = StopSignal::start(search.seconds)?;
    let mut saved = Instant::now();
    let steps = search.drive(checkpoint.population.steps, || {
        // There is nothing to write until the first step has ended.
        let is_first = checkpoint.population.steps == 0;
        let should_continue = || !stop.is_cancelled() && (is_first || stop.is_within(1.0));
        ensure!(should_continue(), Interrupted);
        evolution.step(&mut checkpoint.population, &should_continue)?;
        if saved.elapsed() >= SAVE_EVERY {
            save(&out, &checkpoint, key, &settings)?;
            saved = Instant::now();
        }
        Ok(checkpoint
            .population
            .records
            .last()
            .map(|(_, best)| format!("best fitness {best:.2}")))
    })?;
    let best = save(&out, &checkpoint, key, &settings)?;
    print(&format!(
        "at step {steps} the best fitness is {best:.2}: {}\n",
        out.join("best.red").display()
    ));
    Ok(())
}

fn resume(out: &Path, plan: Value) -> anyhow::Result<Checkpoint> {
    let path = out.join("checkpoint.json");
    if !path.exists() {
        ensure!(
            !out.join("best.red").exists() && !out.join("population").exists(),
            "{} is in use; name another folder with --out",
            out.display()
        );
        return Ok(Checkpoint {
            plan,
            population: Population::default(),
        });
    }
    let checkpoint: Checkpoint = serde_json::from_slice(&std::fs::read(&path)?)
        .with_context(|| format!("cannot read {}", path.display()))?;
    let differing = plan
        .as_object()
        .into_iter()
        .flatten()
        .find(|&(part, value)| checkpoint.plan[part] != *value);
    if let Some((part, _)) = differing {
        anyhow::bail!(
            "{} holds a run with other `{part}`; name another folder with --out, and to build on it add --from",
            out.display()
        );
    }
    Ok(checkpoint)
}

/// Gives the best fitness.
fn save(
    out: &Path,
    checkpoint: &Checkpoint,
    key: &str,
    settings: &Settings,
) -> anyhow::Result<f64> {
    let (population, ranked) = (&checkpoint.population, checkpoint.population.ranked());
    let best = *ranked.first().context("no step was made")?;
    let source = |rank: usize, Individual { code, fitness }: &Individual| {
        let (steps, core_size, listing) = (
            population.steps,
            settings.core_size,
            Listing(settings).code(code, &[]),
        );
        let strategy = format!(";strategy Evolved by corehill, to a fitness of {fitness:.2}.");
        format!(
            ";redcode-{key}\n;name Evolved {steps}-{rank}\n{strategy}\n;assert CORESIZE == {core_size}\n\n{listing}"
        )
    };
    files::write(
        &out.join("checkpoint.json"),
        serde_json::to_vec(checkpoint)?,
    )?;
    files::write(&out.join("best.red"), source(1, best))?;
    files::write(&out.join("progress.svg"), progress_plot(population))?;
    let file = |rank: usize| out.join(format!("population/{rank:04}.red"));
    for (individual, rank) in ranked.iter().zip(1..) {
        files::write(&file(rank), source(rank, individual))?;
    }
    // An island that has started again leaves fewer than there were.
    (ranked.len() + 1..)
        .map(file)
        .take_while(|stale| stale.exists())
        .try_for_each(std::fs::remove_file)?;
    Ok(best.fitness)
}
