//! The debugger's commands, by cdb's names.

use anyhow::Context;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Step,
    Skip,
    Thread,
    Go,
    Continue,
    Quit,
    Trace,
    Untrace,
    List,
    Edit,
    Fill,
    Registers,
    ProcessQueue,
    PSpace,
    WarriorQueue,
    Progress,
    Calc,
    Echo,
    Help,
}

/// Each with its usage, in which brackets mark the shortest form, and what it does.
const COMMANDS: [(Command, &str, &str); 19] = [
    (Command::Step, "(s)tep", "execute the next instruction"),
    (
        Command::Skip,
        "(sk)ip [count]",
        "execute count instructions silently, then step",
    ),
    (
        Command::Thread,
        "(th)read",
        "run until this process is up again",
    ),
    (
        Command::Go,
        "(g)o",
        "run until a breakpoint or the next round",
    ),
    (
        Command::Continue,
        "(c)ontinue",
        "leave the debugger and finish the fight",
    ),
    (Command::Quit, "(q)uit", "stop, with status 4"),
    (Command::Trace, "(t)race [range]", "set breakpoints"),
    (Command::Untrace, "(u)ntrace [range]", "clear breakpoints"),
    (
        Command::List,
        "(l)ist [range]",
        "list the core, or what pqueue, pspace or wqueue chose",
    ),
    (
        Command::Edit,
        "(e)dit [range]",
        "read an instruction for each cell; an empty line keeps it",
    ),
    (
        Command::Fill,
        "(f)ill [range]",
        "read one instruction for all the cells",
    ),
    (
        Command::Registers,
        "(r)egisters",
        "show the round, the cycles left and each warrior's processes",
    ),
    (
        Command::ProcessQueue,
        "(pq)ueue [warrior|off]",
        "make list show a process queue",
    ),
    (
        Command::PSpace,
        "(ps)pace [warrior|off]",
        "make list show a P-space",
    ),
    (
        Command::WarriorQueue,
        "(wq)ueue [off]",
        "make list show each warrior's next instruction",
    ),
    (Command::Progress, "(p)rogress", "show the results so far"),
    (Command::Calc, "(ca)lc expression", "print its value"),
    (Command::Echo, "(ec)ho text", "print the text"),
    (Command::Help, "(h)elp", "show this"),
];

impl Command {
    /// The command that starts a line, and the rest of the line.
    pub fn parse(line: &str) -> anyhow::Result<(Self, &str)> {
        let line = line.trim();
        let (word, rest) = line.split_at(
            line.find(|c: char| !c.is_ascii_alphabetic())
                .unwrap_or(line.len()),
        );
        let word = word.to_ascii_lowercase();
        let is_meant = |usage: &str| {
            let (shortest, _) = usage[1..].split_once(')').unwrap_or_default();
            word.starts_with(shortest) && usage.replace(['(', ')'], "").starts_with(&word)
        };
        let found = COMMANDS.iter().find(|(_, usage, _)| is_meant(usage));
        found
            .map(|&(command, ..)| (command, rest.trim()))
            .with_context(|| format!("`{line}` is no command; try `help`"))
    }

    pub fn help() -> String {
        let lines: String = COMMANDS
            .iter()
            .map(|(_, usage, effect)| format!("{usage:24}{effect}\n"))
            .collect();
        lines
            + "A range is FROM or FROM,TO. Each is an expression, in which . is the current address and $ the last,\n\
                 PC is the next instruction, PC1, PC2 and so on each warrior's next, and A and B the current numbers.\n\
                 A leading + or - counts from the current address. An empty line repeats, and ~ separates commands.\n"
    }
}
