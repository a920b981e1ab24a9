//! `corehill evolve`: breeds warriors.

mod config_file;
mod folder;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use corehill_lab::Interrupted;
use corehill_lab::evolve::{Breeding, Evaluator, Evolution, Population};

use self::config_file::ConfigFile;
use self::folder::{EvolveFolder, Plan};
use super::files::load_codes;
use super::fleet::FleetOptions;
use super::search::SearchOptions;
use super::stop_signal::StopSignal;
use super::terminal::print;

const DEFAULT_PRESET: &str = "nano";
const DEFAULT_SECONDS: u64 = 60;
const DEFAULT_FOLDER: &str = "evolved";
const DEFAULT_FITNESS: &str = "score";
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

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

impl Options {
    /// Takes from a config file whatever the command line has left open.
    fn fill_in_from(&mut self, config: ConfigFile) {
        let search = &mut self.search;
        if search.against.is_empty() {
            search.against = config.against;
        }
        if self.from.is_empty() {
            self.from = config.from;
        }
        // Either limit on the command line replaces both of the file's.
        if search.seconds.is_none() && search.steps.is_none() {
            search.seconds = config.seconds;
            search.steps = config.steps;
        }
        search.preset.preset = search.preset.preset.take().or(config.preset);
        search.preset.rounds = search.preset.rounds.or(config.rounds);
        search.seed = search.seed.or(config.seed);
        search.out = search.out.take().or(config.out);
        self.fitness = self.fitness.take().or(config.fitness);
    }
}

pub fn run(mut options: Options) -> anyhow::Result<()> {
    if let Some(path) = &options.generate_config {
        return ConfigFile::generate(path)
            .with_context(|| format!("cannot make {}", path.display()));
    }
    let config = match &options.run_config {
        Some(path) => ConfigFile::read(path)
            .with_context(|| format!("cannot use the config file {}", path.display()))?,
        None => ConfigFile::default(),
    };
    let breeding = config.breeding.clone();
    breeding.check()?;
    options.fill_in_from(config);
    if options.search.steps.is_none() {
        options.search.seconds.get_or_insert(DEFAULT_SECONDS);
    }
    evolve(&options, breeding)
}

fn evolve(options: &Options, breeding: Breeding) -> anyhow::Result<()> {
    let search = &options.search;
    let rules = search.preset.rules(DEFAULT_PRESET)?;
    let opponents = search.load_opponents(&rules)?;
    let founders = if options.from.is_empty() {
        Vec::new()
    } else {
        load_codes(&options.from, &rules)?
    };
    let fitness = options.fitness.as_deref().unwrap_or(DEFAULT_FITNESS);
    let seed = search.seed();
    let folder = EvolveFolder {
        path: search.out.as_deref().unwrap_or(Path::new(DEFAULT_FOLDER)),
        hill_key: search.preset.key(DEFAULT_PRESET),
        plan: Plan {
            terms: &rules.terms,
            opponents: &opponents,
            founders: &founders,
            fitness,
            seed,
            breeding: &breeding,
            melee: rules.melee.as_ref(),
        },
    };
    let mut population = folder.resume_or_start()?;

    let runner = options.fleet.runner()?;
    let evolution = Evolution {
        settings: *rules.settings(),
        breeding: breeding.clone(),
        seed,
        founders: &founders,
        evaluator: Evaluator::new(fitness, &rules, &opponents, seed, &*runner)?,
    };
    step_until_stopped(&evolution, &mut population, search, &folder)?;
    save_and_print_result(&population, &folder)
}

fn step_until_stopped(
    evolution: &Evolution,
    population: &mut Population,
    options: &SearchOptions,
    folder: &EvolveFolder,
) -> anyhow::Result<()> {
    let stop = StopSignal::start(options.seconds)?;
    let mut last_saved = Instant::now();
    options.run_steps(population.steps(), || {
        // The first step may run over time, since there is nothing to save until it has ended.
        let is_first = population.steps() == 0;
        let should_continue = || !stop.is_cancelled() && (is_first || stop.has_time_left());
        ensure!(should_continue(), Interrupted);
        evolution.step(population, &should_continue)?;
        if last_saved.elapsed() >= SAVE_INTERVAL {
            folder.save(population)?;
            last_saved = Instant::now();
        }
        let best = population.best_fitness().unwrap_or_default();
        Ok(ControlFlow::Continue(format!("best fitness {best:.2}")))
    })?;
    Ok(())
}

fn save_and_print_result(population: &Population, folder: &EvolveFolder) -> anyhow::Result<()> {
    let best = folder.save(population)?;
    print(&format!(
        "at step {} the best fitness is {:.2}: {}\n",
        population.steps(),
        best.fitness,
        folder.best_path().display()
    ));
    Ok(())
}
