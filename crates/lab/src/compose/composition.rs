//! Puts the switch and the roles together as one source.

use std::cmp::Reverse;

use anyhow::{bail, ensure};
use corehill_core::hill::Rules;
use corehill_core::redcode::{Dialect, Settings, Source};
use itertools::Itertools;

use super::brain::Brain;
use super::role::AssembledRole;
use super::switch::{Switch, entry_label};

/// A compiled switcher, and what the optimiser saved.
#[derive(Clone, Debug)]
pub struct Composition {
    /// The source of the warrior.
    pub redcode: String,
    /// The size of the warrior.
    pub size: Size,
    /// The size that it would have had with every state and every role of the brain.
    pub unoptimised_size: Size,
    /// How many roles are entered past the jumps and NOPs that they start with.
    pub shortcuts: usize,
}

/// How large a switcher is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The states of its state machine.
    pub states: usize,
    /// The instructions of the switch and the roles together.
    pub instructions: usize,
}

/// Compiles a brain for a hill. `sources` are those of [`Brain::roles`], in the same order. `key` names the hill in
/// the `;redcode` line.
///
/// # Errors
/// If the hill has no P-space, if a role does not assemble, or if the warrior would be too long.
///
/// # Panics
/// If a role that is played has no source.
pub fn compose(
    brain: &Brain,
    sources: &[Source],
    key: &str,
    rules: &Rules,
) -> anyhow::Result<Composition> {
    let settings = rules.settings();
    ensure!(
        settings.dialect == Dialect::Icws94 && settings.p_space_size() > 1,
        "a switcher needs a hill with P-space"
    );
    let mut all_roles = Vec::new();
    for (role, source) in brain.roles.iter().zip(sources) {
        all_roles.push(AssembledRole::new(role, source, rules)?);
    }
    let unoptimised = Switcher {
        switch: Switch {
            machine: &brain.machine,
            roles: &brain.roles,
            settings,
            reads_outcome: true,
        },
        roles: all_roles.iter().collect(),
    };
    let machine = brain.machine.minimised();
    let optimised = Switcher {
        switch: Switch {
            machine: &machine,
            reads_outcome: machine.depends_on_outcomes(),
            ..unoptimised.switch
        },
        roles: machine
            .roles()
            .into_iter()
            .map(|index| &all_roles[index])
            .collect(),
    };
    optimised.check_length(settings.max_length)?;
    Ok(Composition {
        redcode: header(brain, &optimised.roles, key, settings) + &optimised.redcode(),
        size: optimised.size(),
        unoptimised_size: unoptimised.size(),
        shortcuts: optimised
            .roles
            .iter()
            .filter(|role| role.has_shortcut())
            .count(),
    })
}

/// A switch, and the roles that follow it in the core.
struct Switcher<'a> {
    switch: Switch<'a>,
    roles: Vec<&'a AssembledRole<'a>>,
}

impl Switcher<'_> {
    fn size(&self) -> Size {
        let length_of_roles: usize = self.roles.iter().map(|role| role.length()).sum();
        Size {
            states: self.switch.machine.states.len(),
            instructions: self.switch.length() + length_of_roles,
        }
    }

    fn check_length(&self, limit: u32) -> anyhow::Result<()> {
        let length = self.size().instructions;
        if length <= limit as usize {
            return Ok(());
        }
        let mut parts = vec![("the brain".to_owned(), self.switch.length())];
        for assembled in &self.roles {
            parts.push((format!("`{}`", assembled.role.name), assembled.length()));
        }
        parts.sort_by_key(|&(_, length)| Reverse(length));
        let parts = parts
            .iter()
            .map(|(part, length)| format!("{part} has {length}"))
            .join(", ");
        bail!(
            "the warrior has {length} instructions, and the limit is {limit}. The longest part comes first: {parts}"
        )
    }

    fn redcode(&self) -> String {
        let mut entry_labels = String::new();
        let mut roles = String::new();
        let mut offset = self.switch.length();
        for assembled in &self.roles {
            let label = entry_label(assembled.role);
            let address = self.switch.address(offset + assembled.entry());
            entry_labels += &format!("{label:16}equ     {address}\n");
            roles += &format!("\n; The role {}\n", assembled.role.name);
            roles += &assembled.redcode(offset);
            offset += assembled.length();
        }
        let switch = self.switch.redcode();
        format!("{entry_labels}\n{switch}{roles}        end\n")
    }
}

fn header(brain: &Brain, roles: &[&AssembledRole], key: &str, settings: &Settings) -> String {
    let mut header = format!(";redcode-{key}\n;name {}\n", brain.name);
    if let Some(author) = &brain.author {
        header += &format!(";author {author}\n");
    }
    let names = roles
        .iter()
        .map(|assembled| &assembled.role.name)
        .join(", ");
    header += &format!(";strategy P-switcher: {names}\n");
    header += &format!(";assert CORESIZE == {}\n\n", settings.core_size);
    header
}
