//! The statements of a brain.

use anyhow::{Context, bail, ensure};
use corehill_core::redcode::Source;

use super::machine::Machine;
use super::plan::Plans;

const MAX_ROLES: usize = 100;

/// One of the warriors that a switcher can play.
#[derive(Clone, Debug)]
pub struct Role {
    /// The name by which plans know it.
    pub name: String,
    /// The path of its source, as the brain gives it.
    pub file: String,
}

/// A switcher's roles, and the plan that says when to play each.
#[derive(Clone, Debug)]
pub struct Brain {
    /// The name of the warrior.
    pub name: String,
    /// The author of the warrior.
    pub author: Option<String>,
    /// In the order of their `role` lines.
    pub roles: Vec<Role>,
    /// The plan of the `play` line, repeated for ever.
    pub(super) machine: Machine,
}

impl Brain {
    /// Reads a brain. The caller reads the files of its roles.
    ///
    /// # Errors
    /// If a line is malformed, if the plans are too large, or if there is no `play` line.
    pub fn parse(source: &Source) -> anyhow::Result<Self> {
        let mut reader = BrainReader::default();
        for (line, number) in source.text().lines().zip(1..) {
            let statement = line.split(';').next().unwrap_or_default().trim();
            reader
                .read_statement(statement)
                .with_context(|| format!("line {number}"))?;
        }
        Ok(Self {
            name: reader.name.unwrap_or_else(|| "Switcher".to_owned()),
            author: reader.author,
            roles: reader.roles,
            machine: reader.machine.context("the brain has no `play` line")?,
        })
    }
}

/// What the lines so far have said.
#[derive(Default)]
struct BrainReader {
    name: Option<String>,
    author: Option<String>,
    roles: Vec<Role>,
    plans: Plans,
    machine: Option<Machine>,
}

impl BrainReader {
    fn read_statement(&mut self, statement: &str) -> anyhow::Result<()> {
        let (keyword, rest) = statement
            .split_once(char::is_whitespace)
            .unwrap_or((statement, ""));
        let rest = rest.trim();
        match keyword {
            "" => {}
            "name" => self.name = Some(rest.to_owned()),
            "author" => self.author = Some(rest.to_owned()),
            "role" => self.read_role(rest)?,
            "plan" => self.read_plan(rest)?,
            "play" => self.read_play(rest)?,
            _ => bail!("`{keyword}` is not one of name, author, role, plan and play"),
        }
        Ok(())
    }

    fn read_role(&mut self, definition: &str) -> anyhow::Result<()> {
        let (name, file) = self.split_definition(definition)?;
        ensure!(
            self.roles.len() < MAX_ROLES,
            "a brain may have at most {MAX_ROLES} roles"
        );
        self.plans
            .define(name, Machine::one_round(self.roles.len()).into());
        self.roles.push(Role {
            name: name.to_owned(),
            file: file.trim_matches('"').to_owned(),
        });
        Ok(())
    }

    fn read_plan(&mut self, definition: &str) -> anyhow::Result<()> {
        let (name, plan) = self.split_definition(definition)?;
        let machine = self.plans.parse(plan)?;
        self.plans.define(name, machine);
        Ok(())
    }

    fn read_play(&mut self, plan: &str) -> anyhow::Result<()> {
        ensure!(self.machine.is_none(), "there is a `play` line already");
        self.machine = Some(self.plans.parse(plan)?.forever());
        Ok(())
    }

    /// Splits `NAME = VALUE`, and checks the name.
    fn split_definition<'a>(&self, definition: &'a str) -> anyhow::Result<(&'a str, &'a str)> {
        let (name, value) = definition.split_once('=').context("`=` is missing")?;
        let name = name.trim();
        ensure!(
            is_valid_name(name) && !self.plans.is_defined(name),
            "`{name}` must be a new name, of letters and digits"
        );
        Ok((name, value.trim()))
    }
}

fn is_valid_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric())
}
