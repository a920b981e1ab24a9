//! Compiles a brain and its roles to one P-space switcher.

mod brain;
mod machine;
mod role;

use anyhow::{Context, ensure};
pub use brain::{Brain, Role};
use itertools::Itertools;
pub use machine::Machine;
use machine::RESULTS;

use corehill_core::hill::Rules;
use corehill_core::redcode::{Assembly, Code, Dialect, Source, Target};

/// The cell of P-space that holds the state. Any would do but 0, and the low ones are the first to be brainwashed.
pub const MEMORY: u16 = 307;

pub struct Composition {
    pub redcode: String,
    /// Before and after the optimiser.
    pub states: [usize; 2],
    pub instructions: [usize; 2],
    /// The jumps and NOPs at the starts of roles that the table leads past.
    pub shortcuts: usize,
}

/// The lines that pick a role. Each entry of the table jumps to a role, and holds what to remember.
fn switch(
    machine: &Machine,
    heeds_results: bool,
    roles: &[Role],
    core_size: u16,
    memory: u16,
) -> Vec<String> {
    if let [only] = machine.states[..] {
        return vec![format!("        org     play{}", roles[only.role].name)];
    }
    // What is remembered, plus the result, is an index into the table. In the first round the result is -1.
    let width = if heeds_results { RESULTS } else { 1 };
    let size = 1 + width * machine.states.len();
    let first = if heeds_results {
        (usize::from(core_size) - 1) % size
    } else {
        0
    };
    let row = |state: usize| (first + 1 + width * state) % size;
    let entry = |to: usize, when: String| {
        format!(
            "jmp     {:24}; {when}: state {to}",
            format!("play{}, {}", roles[machine.states[to].role].name, row(to))
        )
    };
    let mut table = vec![entry(0, "the first round".into()); size];
    for (state, result) in (0..machine.states.len()).cartesian_product(0..width) {
        let outcome = if heeds_results {
            ["loss", "win", "tie"][result]
        } else {
            "round"
        };
        table[(row(state) + result) % size] = entry(
            machine.after(state, result),
            format!("after a {outcome} in state {state}"),
        );
    }
    let load = match heeds_results {
        true => vec![
            "ldp.ab  #0, pick".into(),
            format!("ldp.a   #{memory}, 1"),
            "add.ab  #0, pick".into(),
        ],
        false => vec![format!("ldp.ab  #{memory}, pick")],
    };
    let guard = format!(
        "mod.ab  {:24}; right even after a brainwash",
        format!("#{size}, pick")
    );
    let choose = [
        guard,
        "add.ab  #1, pick".into(),
        format!("stp.b   @pick, #{memory}"),
        "jmp     @0, 0".into(),
    ];
    let pick = load.len() + choose.len() - 1;
    let label = |index| {
        if index == 0 {
            "think"
        } else if index == pick {
            "pick"
        } else {
            ""
        }
    };
    let lines = load
        .into_iter()
        .chain(choose)
        .chain(table)
        .enumerate()
        .map(|(index, line)| format!("{:8}{line}", label(index)));
    ["        org     think".to_owned()]
        .into_iter()
        .chain(lines)
        .collect()
}

/// `sources` are those of the brain's roles, in order. `key` is the hill's.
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
    let assemble = |(role, source): (&Role, &Source)| {
        rules
            .assemble(source)
            .with_context(|| format!("the role `{}` ({})", role.name, role.file))
    };
    let assemblies: Vec<Assembly> = brain
        .roles
        .iter()
        .zip(sources)
        .map(assemble)
        .try_collect()?;
    let codes: Vec<&Code> = assemblies
        .iter()
        .map(|assembly| &assembly.warrior.code)
        .collect();
    let machine = brain.machine.reachable().merged();
    let memory = 1 + (MEMORY - 1) % (settings.p_space_size() - 1);
    let switch_of = |machine: &Machine, heeds_results| {
        switch(
            machine,
            heeds_results,
            &brain.roles,
            settings.core_size,
            memory,
        )
    };
    let lines = switch_of(&machine, machine.heeds_results());
    let used: Vec<usize> = machine
        .states
        .iter()
        .map(|state| state.role)
        .sorted()
        .dedup()
        .collect();

    let parts = [("the brain".to_owned(), lines.len() - 1)]
        .into_iter()
        .chain(
            used.iter()
                .map(|&role| (format!("`{}`", brain.roles[role].name), codes[role].len())),
        );
    let parts: Vec<(String, usize)> = parts
        .sorted_by_key(|&(_, length)| std::cmp::Reverse(length))
        .collect();
    let (length, limit) = (
        parts.iter().map(|(_, length)| length).sum::<usize>(),
        settings.max_length,
    );
    let shares = parts
        .iter()
        .map(|(part, length)| format!("{part} has {length}"))
        .join(", ");
    ensure!(
        length <= limit as usize,
        "the warrior has {length} instructions, and the limit is {limit}. The longest part comes first: {shares}"
    );

    let author = brain
        .author
        .as_ref()
        .map(|author| format!(";author {author}\n"))
        .unwrap_or_default();
    let names = used.iter().map(|&role| &brain.roles[role].name).join(", ");
    let head = format!(
        ";redcode-{key}\n;name {}\n{author};strategy P-switcher: {names}\n;assert CORESIZE == {}\n\n",
        brain.name, settings.core_size
    );
    let (mut body, mut starts, mut at, mut shortcuts) =
        (String::new(), String::new(), lines.len() - 1, 0);
    let target = Target::duel(*settings, rules.terms.rounds_per_fight());
    for &role in &used {
        let (name, code) = (&brain.roles[role].name, codes[role]);
        let [own, listing] = role::texts(name, &sources[role], &assemblies[role], settings);
        let entry = role::entry(code, settings.core_size);
        shortcuts += usize::from(entry != usize::from(code.start));
        // In ORG an address counts from the first instruction, and elsewhere from a label.
        starts += &format!(
            "{:16}equ     {}{}\n",
            format!("play{name}"),
            if lines.len() > 1 { "think+" } else { "" },
            at + entry
        );
        body += &format!(
            "\n; The role {name}\n{}",
            if role::is_faithful(&own, code, at, &target) {
                own
            } else {
                listing
            }
        );
        at += code.len();
    }
    let plain = switch_of(&brain.machine, true).len() - 1
        + codes.iter().map(|code| code.len()).sum::<usize>();
    let redcode = format!("{head}{starts}\n{}\n{body}        end\n", lines.join("\n"));
    Ok(Composition {
        redcode,
        states: [brain.machine.states.len(), machine.states.len()],
        instructions: [plain, length],
        shortcuts,
    })
}
