//! The debugger's commands, which have the names that they have in cdb, the debugger of pMARS.

use anyhow::Context;

#[derive(Clone, Copy, Debug, PartialEq)]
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

struct HelpEntry {
    command: Command,
    /// The name and the arguments. Brackets mark the shortest form of the name, as in `(sk)ip [count]`.
    usage: &'static str,
    effect: &'static str,
}

impl HelpEntry {
    /// Whether a word is this command's name, or a long enough start of it: `sk`, `ski` or `skip`.
    fn is_named_by(&self, word: &str) -> bool {
        let (shortest, _) = self.usage[1..].split_once(')').unwrap_or_default();
        let plain_usage = self.usage.replace(['(', ')'], "");
        word.starts_with(shortest) && plain_usage.starts_with(word)
    }
}

const COMMANDS: &[HelpEntry] = &[
    HelpEntry {
        command: Command::Step,
        usage: "(s)tep",
        effect: "execute the next instruction",
    },
    HelpEntry {
        command: Command::Skip,
        usage: "(sk)ip [count]",
        effect: "execute count instructions silently, then step",
    },
    HelpEntry {
        command: Command::Thread,
        usage: "(th)read",
        effect: "run until this process is up again",
    },
    HelpEntry {
        command: Command::Go,
        usage: "(g)o",
        effect: "run until a breakpoint or the next round",
    },
    HelpEntry {
        command: Command::Continue,
        usage: "(c)ontinue",
        effect: "leave the debugger and finish the fight",
    },
    HelpEntry {
        command: Command::Quit,
        usage: "(q)uit",
        effect: "stop, with status 4",
    },
    HelpEntry {
        command: Command::Trace,
        usage: "(t)race [range]",
        effect: "set breakpoints",
    },
    HelpEntry {
        command: Command::Untrace,
        usage: "(u)ntrace [range]",
        effect: "clear breakpoints",
    },
    HelpEntry {
        command: Command::List,
        usage: "(l)ist [range]",
        effect: "list the core, or what pqueue, pspace or wqueue chose",
    },
    HelpEntry {
        command: Command::Edit,
        usage: "(e)dit [range]",
        effect: "read an instruction for each cell; an empty line keeps it",
    },
    HelpEntry {
        command: Command::Fill,
        usage: "(f)ill [range]",
        effect: "read one instruction for all the cells",
    },
    HelpEntry {
        command: Command::Registers,
        usage: "(r)egisters",
        effect: "show the round, the cycles left and each warrior's processes",
    },
    HelpEntry {
        command: Command::ProcessQueue,
        usage: "(pq)ueue [warrior|off]",
        effect: "make list show a process queue",
    },
    HelpEntry {
        command: Command::PSpace,
        usage: "(ps)pace [warrior|off]",
        effect: "make list show a P-space",
    },
    HelpEntry {
        command: Command::WarriorQueue,
        usage: "(wq)ueue [off]",
        effect: "make list show each warrior's next instruction",
    },
    HelpEntry {
        command: Command::Progress,
        usage: "(p)rogress",
        effect: "show the results so far",
    },
    HelpEntry {
        command: Command::Calc,
        usage: "(ca)lc expression",
        effect: "print its value",
    },
    HelpEntry {
        command: Command::Echo,
        usage: "(ec)ho text",
        effect: "print the text",
    },
    HelpEntry {
        command: Command::Help,
        usage: "(h)elp",
        effect: "show this",
    },
];

const SYNTAX_HELP: &str = "\
A range is FROM or FROM,TO. Each is an expression, in which . is the current address and $ the last,
PC is the next instruction, PC1, PC2 and so on each warrior's next, and A and B the current numbers.
A leading + or - counts from the current address. An empty line repeats, and ~ separates commands.
";

impl Command {
    /// The command that starts a line, and its argument. They need no space between them, as in `l0,9`.
    pub fn parse(line: &str) -> anyhow::Result<(Self, &str)> {
        let line = line.trim();
        let word_end = line
            .find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(line.len());
        let (word, argument) = line.split_at(word_end);
        let word = word.to_ascii_lowercase();
        let entry = COMMANDS
            .iter()
            .find(|entry| entry.is_named_by(&word))
            .with_context(|| format!("`{line}` is no command; try `help`"))?;
        Ok((entry.command, argument.trim()))
    }

    /// What `help` prints.
    pub fn help() -> String {
        let mut text = String::new();
        for HelpEntry { usage, effect, .. } in COMMANDS {
            text += &format!("{usage:24}{effect}\n");
        }
        text + SYNTAX_HELP
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_can_be_cut_down_to_its_shortest_form() {
        for word in ["sk", "ski", "SKIP"] {
            assert_eq!(Command::parse(word).unwrap(), (Command::Skip, ""));
        }
        assert_eq!(Command::parse("s").unwrap(), (Command::Step, ""));
    }

    #[test]
    fn an_argument_needs_no_space_before_it() {
        assert_eq!(Command::parse("l0,9").unwrap(), (Command::List, "0,9"));
    }

    #[test]
    fn an_unknown_word_is_an_error() {
        let error = Command::parse("skips").unwrap_err();
        assert_eq!(error.to_string(), "`skips` is no command; try `help`");
    }
}
