//! The language of brains. `docs/compose.md` describes it.

use std::collections::HashMap;
use std::iter::Peekable;

use anyhow::{Context, bail, ensure};

use super::machine::Machine;
use crate::redcode::Source;

const MAX_DEPTH: usize = 50;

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
        let mut brain = Self { name: "Switcher".into(), author: None, roles: Vec::new(), machine: Machine::default() };
        let mut plans = HashMap::new();
        for (line, number) in source.text().lines().zip(1..) {
            let line = line.split(';').next().unwrap_or_default().trim();
            brain.statement(line, &mut plans).with_context(|| format!("line {number}"))?;
        }
        ensure!(!brain.machine.states.is_empty(), "the brain has no `play` line");
        Ok(brain)
    }

    fn statement(&mut self, line: &str, plans: &mut HashMap<String, Machine>) -> anyhow::Result<()> {
        let (verb, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
        let definition = || {
            let (name, value) =
                rest.split_once('=').map(|(name, value)| (name.trim(), value.trim())).context("`=` is missing")?;
            let is_word =
                name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric());
            ensure!(is_word && !plans.contains_key(name), "`{name}` must be a new name, of letters and digits");
            Ok((name.to_owned(), value))
        };
        match verb {
            "" => {}
            "name" => rest.clone_into(&mut self.name),
            "author" => self.author = Some(rest.to_owned()),
            "role" => {
                let (name, file) = definition()?;
                plans.insert(name.clone(), Machine::round(self.roles.len()));
                self.roles.push(Role { name, file: file.trim_matches('"').to_owned() });
            }
            "plan" => {
                let (name, text) = definition()?;
                plans.insert(name, plan(text, plans)?);
            }
            "play" if self.machine.states.is_empty() => self.machine = plan(rest, plans)?.forever(),
            "play" => bail!("there is a `play` line already"),
            _ => bail!("`{verb}` is not one of name, author, role, plan and play"),
        }
        Ok(())
    }
}

fn plan(text: &str, plans: &HashMap<String, Machine>) -> anyhow::Result<Machine> {
    let spaced =
        ["(", ")", ",", ":"].iter().fold(text.to_owned(), |text, sign| text.replace(sign, &format!(" {sign} ")));
    let mut parser = Parser { words: spaced.split_whitespace().peekable(), plans };
    let machine = parser.chain(0)?;
    parser.words.next().map_or(Ok(machine), |word| bail!("`{word}` has no meaning here"))
}

struct Parser<'a> {
    words: Peekable<std::str::SplitWhitespace<'a>>,
    plans: &'a HashMap<String, Machine>,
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

    fn chain(&mut self, depth: usize) -> anyhow::Result<Machine> {
        ensure!(depth < MAX_DEPTH, "the plan is nested over {MAX_DEPTH} deep");
        let mut machine = self.repeated(depth)?;
        while self.takes("then") {
            machine = machine.then(&self.repeated(depth)?)?;
        }
        if self.takes("else") { machine.then(&self.chain(depth + 1)?.forever()) } else { Ok(machine) }
    }

    fn repeated(&mut self, depth: usize) -> anyhow::Result<Machine> {
        let mut machine = self.single(depth)?;
        loop {
            machine = if self.takes("while") {
                self.expect("winning")?;
                machine.while_winning()
            } else if self.takes("until") {
                let losses = self.count()?;
                ensure!(self.takes("losses") || self.takes("loss"), "`until` counts losses, as in `until 2 losses`");
                let in_a_row = self.takes("in");
                ["a", "row"].iter().filter(|_| in_a_row).try_for_each(|word| self.expect(word))?;
                machine.until_losses(losses, in_a_row)?
            } else {
                return Ok(machine);
            };
        }
    }

    fn single(&mut self, depth: usize) -> anyhow::Result<Machine> {
        match self.words.next().context("a plan is missing")? {
            "(" => self.chain(depth + 1).and_then(|machine| self.expect(")").map(|()| machine)),
            "each" => {
                let tries = self.list(|parser| parser.chain(depth + 1)?.until_losses(1, false))?;
                tries.iter().try_fold(Machine::default(), Machine::then)
            }
            "share" => {
                let shares = self
                    .list(|parser| Ok((parser.chain(depth + 1)?, parser.expect(":").and_then(|()| parser.count())?)))?;
                // A plan's turns are spread evenly through the cycle.
                let turns = |(plan, (_, share)): (usize, &(Machine, usize))| {
                    let share = *share;
                    (0..share).map(move |turn| ((turn as f64 + 0.5) / share as f64, plan))
                };
                let mut order: Vec<(f64, usize)> = shares.iter().enumerate().flat_map(turns).collect();
                order.sort_by(|a, b| a.0.total_cmp(&b.0));
                order.into_iter().map(|(_, plan)| &shares[plan].0).try_fold(Machine::default(), Machine::then)
            }
            name => self.plans.get(name).cloned().with_context(|| format!("`{name}` is no role or plan defined above")),
        }
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> anyhow::Result<T>) -> anyhow::Result<Vec<T>> {
        self.expect("(")?;
        let mut items = vec![item(self)?];
        while self.takes(",") {
            ensure!(items.len() < MAX_DEPTH, "a list may have at most {MAX_DEPTH} plans");
            items.push(item(self)?);
        }
        self.expect(")").map(|()| items)
    }
}
