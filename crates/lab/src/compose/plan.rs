//! Parses a plan, and builds its state machine on the way.
//!
//! ```text
//! plan       = repetition {"then" repetition} ["else" plan]
//! repetition = term {"while" "winning" | "until" NUMBER ("losses" | "loss") ["in" "a" "row"]}
//! term       = NAME
//!            | "(" plan ")"
//!            | "each" "(" plan {"," plan} ")"
//!            | "share" "(" plan ":" NUMBER {"," plan ":" NUMBER} ")"
//! ```

use std::collections::HashMap;
use std::iter::Peekable;
use std::rc::Rc;
use std::str::SplitWhitespace;

use anyhow::{Context, bail, ensure};

use super::machine::{Losses, Machine};

const MAX_DEPTH: usize = 50;
const MAX_LIST_LENGTH: usize = 50;
const MAX_NUMBER: usize = 100;
/// The most states in all the plans of a brain and their parts. This bounds the time and memory that a brain takes.
const MAX_STATES_BUILT: usize = 500_000;

/// The roles and plans that a brain has defined so far.
#[derive(Default)]
pub struct Plans {
    /// The machines are shared, so that another name for a plan costs nothing.
    by_name: HashMap<String, Rc<Machine>>,
    states_built: usize,
}

impl Plans {
    pub fn is_defined(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn define(&mut self, name: &str, machine: Rc<Machine>) {
        self.by_name.insert(name.to_owned(), machine);
    }

    pub fn parse(&mut self, text: &str) -> anyhow::Result<Rc<Machine>> {
        let mut spaced = text.to_owned();
        for sign in ['(', ')', ',', ':'] {
            spaced = spaced.replace(sign, &format!(" {sign} "));
        }
        let mut parser = Parser {
            words: spaced.split_whitespace().peekable(),
            plans: self,
        };
        let machine = parser.plan(0)?;
        if let Some(word) = parser.words.next() {
            bail!("`{word}` has no meaning here");
        }
        Ok(machine)
    }

    /// Counts a new machine's states against the brain's limit.
    fn count(&mut self, machine: Machine) -> anyhow::Result<Rc<Machine>> {
        self.states_built += machine.states.len();
        ensure!(
            self.states_built <= MAX_STATES_BUILT,
            "the plans and their parts have over {MAX_STATES_BUILT} states in all"
        );
        Ok(Rc::new(machine))
    }

    fn sequence(&mut self, machines: &[Rc<Machine>]) -> anyhow::Result<Rc<Machine>> {
        match machines {
            [only] => Ok(Rc::clone(only)),
            _ => self.count(Machine::sequence(machines.iter().map(Rc::as_ref))?),
        }
    }
}

/// One item of `share(...)`, such as `paper: 3`.
struct Share {
    machine: Rc<Machine>,
    turns: usize,
}

struct Parser<'a> {
    words: Peekable<SplitWhitespace<'a>>,
    plans: &'a mut Plans,
}

impl Parser<'_> {
    fn plan(&mut self, depth: usize) -> anyhow::Result<Rc<Machine>> {
        ensure!(
            depth < MAX_DEPTH,
            "the plan is nested over {MAX_DEPTH} deep"
        );
        let mut machines = vec![self.repetition(depth)?];
        while self.accept("then") {
            machines.push(self.repetition(depth)?);
        }
        if self.accept("else") {
            let fallback = self.plan(depth + 1)?;
            machines.push(self.plans.count(fallback.forever())?);
        }
        self.plans.sequence(&machines)
    }

    fn repetition(&mut self, depth: usize) -> anyhow::Result<Rc<Machine>> {
        let mut machine = self.term(depth)?;
        loop {
            let repeated = if self.accept("while") {
                self.expect("winning")?;
                machine.while_winning()
            } else if self.accept("until") {
                machine.until(self.losses()?)?
            } else {
                return Ok(machine);
            };
            machine = self.plans.count(repeated)?;
        }
    }

    /// What follows `until`, such as `2 losses in a row`.
    fn losses(&mut self) -> anyhow::Result<Losses> {
        let count = self.number()?;
        ensure!(
            self.accept("losses") || self.accept("loss"),
            "`until` counts losses, as in `until 2 losses`"
        );
        let in_a_row = self.accept("in");
        if in_a_row {
            self.expect("a")?;
            self.expect("row")?;
        }
        Ok(Losses { count, in_a_row })
    }

    fn term(&mut self, depth: usize) -> anyhow::Result<Rc<Machine>> {
        match self.words.next().context("a plan is missing")? {
            "(" => {
                let machine = self.plan(depth + 1)?;
                self.expect(")")?;
                Ok(machine)
            }
            "each" => {
                let machines = self.list(|parser| parser.item_of_each(depth + 1))?;
                self.plans.sequence(&machines)
            }
            "share" => {
                let shares = self.list(|parser| parser.item_of_share(depth + 1))?;
                self.plans.sequence(&spread_evenly(&shares))
            }
            name => match self.plans.by_name.get(name) {
                Some(machine) => Ok(Rc::clone(machine)),
                None => bail!("`{name}` is no role or plan defined above"),
            },
        }
    }

    fn item_of_each(&mut self, depth: usize) -> anyhow::Result<Rc<Machine>> {
        let first_loss = Losses {
            count: 1,
            in_a_row: false,
        };
        let machine = self.plan(depth)?;
        self.plans.count(machine.until(first_loss)?)
    }

    fn item_of_share(&mut self, depth: usize) -> anyhow::Result<Share> {
        let machine = self.plan(depth)?;
        self.expect(":")?;
        let turns = self.number()?;
        Ok(Share { machine, turns })
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> anyhow::Result<T>) -> anyhow::Result<Vec<T>> {
        self.expect("(")?;
        let mut items = vec![item(self)?];
        while self.accept(",") {
            ensure!(
                items.len() < MAX_LIST_LENGTH,
                "a list may have at most {MAX_LIST_LENGTH} plans"
            );
            items.push(item(self)?);
        }
        self.expect(")")?;
        Ok(items)
    }

    fn number(&mut self) -> anyhow::Result<usize> {
        match self.words.next().map(str::parse) {
            Some(Ok(number @ 1..=MAX_NUMBER)) => Ok(number),
            _ => bail!("a number from 1 to {MAX_NUMBER} is missing"),
        }
    }

    /// Consumes the next word if it is this one.
    fn accept(&mut self, word: &str) -> bool {
        self.words.next_if_eq(&word).is_some()
    }

    fn expect(&mut self, word: &str) -> anyhow::Result<()> {
        if self.accept(word) {
            return Ok(());
        }
        let found = self.words.peek().unwrap_or(&"the end of the line");
        bail!("`{word}` is missing before `{found}`")
    }
}

/// Each plan as many times as it has turns, spread evenly: `share(a: 2, b: 1)` gives a, b, a.
fn spread_evenly(shares: &[Share]) -> Vec<Rc<Machine>> {
    let mut schedule = Vec::new();
    for share in shares {
        for turn in 0..share.turns {
            let time = (turn as f64 + 0.5) / share.turns as f64;
            schedule.push((time, Rc::clone(&share.machine)));
        }
    }
    schedule.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    schedule.into_iter().map(|(_, machine)| machine).collect()
}
