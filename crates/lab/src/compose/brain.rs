//! The language of brains. `docs/compose.md` describes it.

use std::collections::HashMap;
use std::iter::Peekable;
use std::rc::Rc;

use anyhow::{Context, bail, ensure};

use super::machine::Machine;
use corehill_core::redcode::Source;

const MAX_DEPTH: usize = 50;
const MAX_ROLES: usize = 100;
/// In all the plans of a brain and their parts, which bounds its time and memory.
const MAX_STATES_BUILT: usize = 500_000;

pub struct Role {
    pub name: String,
    /// As the brain names it.
    pub file: String,
}

pub struct Brain {
    pub name: String,
    pub author: Option<String>,
    pub roles: Vec<Role>,
    /// It never ends.
    pub machine: Machine,
}

impl Brain {
    pub fn parse(source: &Source) -> anyhow::Result<Self> {
        let mut brain = Self {
            name: "Switcher".into(),
            author: None,
            roles: Vec::new(),
            machine: Machine::default(),
        };
        let mut plans = Plans::default();
        for (line, number) in source.text().lines().zip(1..) {
            let line = line.split(';').next().unwrap_or_default().trim();
            brain
                .statement(line, &mut plans)
                .with_context(|| format!("line {number}"))?;
        }
        ensure!(
            !brain.machine.states.is_empty(),
            "the brain has no `play` line"
        );
        Ok(brain)
    }

    fn statement(&mut self, line: &str, plans: &mut Plans) -> anyhow::Result<()> {
        let (verb, rest) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
        let definition = || {
            let (name, value) = rest
                .split_once('=')
                .map(|(name, value)| (name.trim(), value.trim()))
                .context("`=` is missing")?;
            let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric());
            ensure!(
                is_word && !plans.by_name.contains_key(name),
                "`{name}` must be a new name, of letters and digits"
            );
            Ok((name.to_owned(), value))
        };
        match verb {
            "" => {}
            "name" => rest.clone_into(&mut self.name),
            "author" => self.author = Some(rest.to_owned()),
            "role" => {
                let (name, file) = definition()?;
                ensure!(
                    self.roles.len() < MAX_ROLES,
                    "a brain may have at most {MAX_ROLES} roles"
                );
                plans
                    .by_name
                    .insert(name.clone(), Machine::round(self.roles.len()).into());
                self.roles.push(Role {
                    name,
                    file: file.trim_matches('"').to_owned(),
                });
            }
            "plan" => {
                let (name, text) = definition()?;
                let machine = plan(text, plans)?;
                plans.by_name.insert(name, machine);
            }
            "play" if self.machine.states.is_empty() => self.machine = plan(rest, plans)?.forever(),
            "play" => bail!("there is a `play` line already"),
            _ => bail!("`{verb}` is not one of name, author, role, plan and play"),
        }
        Ok(())
    }
}

#[derive(Default)]
struct Plans {
    /// Shared, so that another name for a plan costs nothing.
    by_name: HashMap<String, Rc<Machine>>,
    states_built: usize,
}

fn plan(text: &str, plans: &mut Plans) -> anyhow::Result<Rc<Machine>> {
    let spaced = ["(", ")", ",", ":"]
        .iter()
        .fold(text.to_owned(), |text, sign| {
            text.replace(sign, &format!(" {sign} "))
        });
    let mut parser = Parser {
        words: spaced.split_whitespace().peekable(),
        plans,
    };
    let machine = parser.chain(0)?;
    parser
        .words
        .next()
        .map_or(Ok(machine), |word| bail!("`{word}` has no meaning here"))
}

struct Parser<'a> {
    words: Peekable<std::str::SplitWhitespace<'a>>,
    plans: &'a mut Plans,
}

impl Parser<'_> {
    fn takes(&mut self, word: &str) -> bool {
        self.words.next_if_eq(&word).is_some()
    }

    fn expect(&mut self, word: &str) -> anyhow::Result<()> {
        ensure!(
            self.takes(word),
            "`{word}` is missing before `{}`",
            self.words.peek().unwrap_or(&"the end of the line")
        );
        Ok(())
    }

    fn count(&mut self) -> anyhow::Result<usize> {
        self.words
            .next()
            .and_then(|word| word.parse().ok())
            .filter(|count| (1..=100).contains(count))
            .context("a number from 1 to 100 is missing")
    }

    /// Counts a new machine against the brain's limit.
    fn keep(&mut self, machine: Machine) -> anyhow::Result<Rc<Machine>> {
        self.plans.states_built += machine.states.len();
        ensure!(
            self.plans.states_built <= MAX_STATES_BUILT,
            "the plans and their parts have over {MAX_STATES_BUILT} states in all"
        );
        Ok(machine.into())
    }

    fn sequence(&mut self, machines: &[Rc<Machine>]) -> anyhow::Result<Rc<Machine>> {
        match machines {
            [only] => Ok(only.clone()),
            _ => self.keep(Machine::sequence(machines.iter().map(Rc::as_ref))?),
        }
    }

    fn chain(&mut self, depth: usize) -> anyhow::Result<Rc<Machine>> {
        ensure!(
            depth < MAX_DEPTH,
            "the plan is nested over {MAX_DEPTH} deep"
        );
        let mut machines = vec![self.repeated(depth)?];
        while self.takes("then") {
            machines.push(self.repeated(depth)?);
        }
        if self.takes("else") {
            let fallback = self.chain(depth + 1)?;
            machines.push(self.keep(fallback.forever())?);
        }
        self.sequence(&machines)
    }

    fn repeated(&mut self, depth: usize) -> anyhow::Result<Rc<Machine>> {
        let mut machine = self.single(depth)?;
        loop {
            let repeating = if self.takes("while") {
                self.expect("winning")?;
                machine.while_winning()
            } else if self.takes("until") {
                let losses = self.count()?;
                ensure!(
                    self.takes("losses") || self.takes("loss"),
                    "`until` counts losses, as in `until 2 losses`"
                );
                let in_a_row = self.takes("in");
                if in_a_row {
                    self.expect("a")?;
                    self.expect("row")?;
                }
                machine.until_losses(losses, in_a_row)?
            } else {
                return Ok(machine);
            };
            machine = self.keep(repeating)?;
        }
    }

    fn single(&mut self, depth: usize) -> anyhow::Result<Rc<Machine>> {
        match self.words.next().context("a plan is missing")? {
            "(" => {
                let machine = self.chain(depth + 1)?;
                self.expect(")")?;
                Ok(machine)
            }
            "each" => {
                let tries = self.list(|parser| {
                    let machine = parser.chain(depth + 1)?;
                    parser.keep(machine.until_losses(1, false)?)
                })?;
                self.sequence(&tries)
            }
            "share" => {
                let shares = self.list(|parser| {
                    let machine = parser.chain(depth + 1)?;
                    parser.expect(":")?;
                    Ok((machine, parser.count()?))
                })?;
                self.sequence(&spread_evenly(&shares))
            }
            name => {
                let machine = self.plans.by_name.get(name);
                machine
                    .cloned()
                    .with_context(|| format!("`{name}` is no role or plan defined above"))
            }
        }
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> anyhow::Result<T>) -> anyhow::Result<Vec<T>> {
        self.expect("(")?;
        let mut items = vec![item(self)?];
        while self.takes(",") {
            ensure!(
                items.len() < MAX_DEPTH,
                "a list may have at most {MAX_DEPTH} plans"
            );
            items.push(item(self)?);
        }
        self.expect(")").map(|()| items)
    }
}

/// Each plan as many times as its share, with its turns spread evenly through the cycle.
fn spread_evenly(shares: &[(Rc<Machine>, usize)]) -> Vec<Rc<Machine>> {
    let mut turns = Vec::new();
    for (machine, share) in shares {
        turns.extend((0..*share).map(|turn| ((turn as f64 + 0.5) / *share as f64, machine)));
    }
    turns.sort_by(|a, b| a.0.total_cmp(&b.0));
    turns
        .into_iter()
        .map(|(_, machine)| machine.clone())
        .collect()
}
