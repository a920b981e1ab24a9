//! `-e`: steps through a fight, on commands from a terminal or a pipe.

mod commands;
mod cursor;
mod display;

use std::collections::BTreeSet;

use anyhow::ensure;
use corehill_core::mars::Tally;
use corehill_core::redcode::{Instruction, Source, Target, Warrior, assemble};

use crate::report::Report;
use crate::session::Session;
use crate::terminal::{print, print_error};
use commands::Command;
use cursor::{Cursor, View};

/// Lets the user step through a fight. Gives the results of the whole fight, or `None` if the user quits.
pub fn debug(session: Session, warriors: &[Warrior], report: &Report) -> Option<Tally> {
    let mut debugger = Debugger {
        cursor: Cursor::at_next_instruction(&session),
        breakpoints: BTreeSet::new(),
        session,
        warriors,
        report,
    };
    debugger.reset_breakpoints();
    debugger.show_next_instruction();
    match debugger.read_commands() {
        Exit::FinishFight => Some(debugger.session.finish()),
        Exit::Quit => None,
    }
}

/// The ways to leave the debugger.
enum Exit {
    FinishFight,
    Quit,
}

struct Debugger<'a> {
    session: Session,
    warriors: &'a [Warrior],
    report: &'a Report<'a>,
    /// Addresses in the core.
    breakpoints: BTreeSet<usize>,
    cursor: Cursor,
}

impl Debugger<'_> {
    /// Reads and executes commands until the user leaves, the fight is over or the input ends.
    fn read_commands(&mut self) -> Exit {
        let mut last_line = String::new();
        while let Some(line) = prompt("(cdb) ") {
            // An empty line repeats the last one.
            if !line.trim().is_empty() {
                last_line = line;
            }
            if let Some(exit) = self.execute_line(&last_line) {
                return exit;
            }
        }
        print("\n");
        Exit::FinishFight
    }

    /// Executes commands that are separated by `~`. One that fails does not stop the others.
    fn execute_line(&mut self, line: &str) -> Option<Exit> {
        for text in line.split('~').filter(|text| !text.trim().is_empty()) {
            match self.execute(text) {
                Ok(Some(exit)) => return Some(exit),
                Ok(None) if self.session.is_over() => return Some(Exit::FinishFight),
                Ok(None) => {}
                Err(error) => print_error(&format!("{error:#}\n")),
            }
        }
        None
    }

    fn execute(&mut self, text: &str) -> anyhow::Result<Option<Exit>> {
        let (command, argument) = Command::parse(text)?;
        match command {
            Command::Continue => return Ok(Some(Exit::FinishFight)),
            Command::Quit => return Ok(Some(Exit::Quit)),
            Command::Step => self.step_until(|_| true),
            Command::Skip => self.skip(argument)?,
            Command::Thread => self.follow_process(),
            Command::Go => self.step_until(Self::is_at_breakpoint),
            Command::Trace => self.set_breakpoints(argument)?,
            Command::Untrace => self.clear_breakpoints(argument)?,
            Command::List => self.list(argument)?,
            Command::Edit => self.edit(argument)?,
            Command::Fill => self.fill(argument)?,
            Command::ProcessQueue => {
                self.choose_view(argument, |warrior| View::ProcessQueue { warrior })?
            }
            Command::PSpace => self.choose_view(argument, |warrior| View::PSpace { warrior })?,
            Command::WarriorQueue => self.choose_view(argument, |_| View::Warriors)?,
            Command::Registers => print(&display::registers(&self.session, self.warriors)),
            Command::Progress => print(&self.report.render(&self.session.tally)),
            Command::Calc => print(&format!("{}\n", self.evaluate(argument)?)),
            Command::Echo => print(&format!("{argument}\n")),
            Command::Help => print(&Command::help()),
        }
        Ok(None)
    }

    /// Steps at least once, and then until `should_stop` holds or the round ends.
    fn step_until(&mut self, mut should_stop: impl FnMut(&Self) -> bool) {
        let round = self.session.round;
        self.session.step();
        while self.session.round == round && !should_stop(self) {
            self.session.step();
        }
        self.session.flush_trace();
        if self.session.round != round {
            print(&format!("End of round {round}\n"));
            self.reset_breakpoints();
        }
        if !self.session.is_over() {
            self.show_next_instruction();
        }
    }

    fn skip(&mut self, count: &str) -> anyhow::Result<()> {
        let count = if count.is_empty() {
            0
        } else {
            self.evaluate(count)?
        };
        let mut steps = 0;
        self.step_until(|_| {
            steps += 1;
            steps > count
        });
        Ok(())
    }

    /// Steps until the current process is up again, which takes one turn for each process of its warrior.
    fn follow_process(&mut self) {
        let warrior = self.session.next_warrior();
        let mut turns_left = self.session.arena.queue(warrior).len();
        self.step_until(|debugger| {
            let session = &debugger.session;
            if session.next_warrior() == warrior {
                turns_left -= 1;
            }
            turns_left == 0 || session.arena.queue(warrior).is_empty()
        });
    }

    fn is_at_breakpoint(&self) -> bool {
        self.breakpoints.contains(&self.session.next_address())
    }

    fn set_breakpoints(&mut self, range: &str) -> anyhow::Result<()> {
        let addresses = self.cursor.range_in_core(&self.session, range)?;
        self.breakpoints.extend(addresses);
        Ok(())
    }

    fn clear_breakpoints(&mut self, range: &str) -> anyhow::Result<()> {
        for address in self.cursor.range_in_core(&self.session, range)? {
            self.breakpoints.remove(&address);
        }
        Ok(())
    }

    /// Sets the breakpoints that the sources ask for, and drops all others, since a new round moves the warriors.
    fn reset_breakpoints(&mut self) {
        let arena = &self.session.arena;
        self.breakpoints.clear();
        for (warrior, &position) in self.warriors.iter().zip(arena.start().positions()) {
            for offset in &warrior.breakpoints {
                let address = (usize::from(position) + offset) % arena.core().len();
                self.breakpoints.insert(address);
            }
        }
    }

    fn show_next_instruction(&mut self) {
        self.cursor = Cursor::at_next_instruction(&self.session);
        print(&self.line(self.cursor.address));
    }

    fn list(&mut self, range: &str) -> anyhow::Result<()> {
        let mut text = String::new();
        for address in self.cursor.range(&self.session, range)? {
            text += &self.line(address);
            self.cursor.address = address;
        }
        print(&text);
        Ok(())
    }

    /// The argument is `off`, or a warrior's number from 1. If it is empty, it means the warrior whose turn it is.
    fn choose_view(&mut self, argument: &str, view_of: fn(usize) -> View) -> anyhow::Result<()> {
        if argument == "off" {
            self.show_next_instruction();
            return Ok(());
        }
        let warrior = if argument.is_empty() {
            self.session.next_warrior()
        } else {
            self.warrior_numbered(argument)?
        };
        self.cursor = Cursor {
            view: view_of(warrior),
            address: 0,
        };
        print(&self.line(0));
        Ok(())
    }

    fn warrior_numbered(&self, expression: &str) -> anyhow::Result<usize> {
        let number = self.evaluate(expression)?;
        let count = self.warriors.len() as i64;
        ensure!(
            (1..=count).contains(&number),
            "the warriors are 1 to {count}"
        );
        Ok(number as usize - 1)
    }

    fn edit(&mut self, range: &str) -> anyhow::Result<()> {
        for address in self.cursor.range_in_core(&self.session, range)? {
            print(&self.line(address));
            if let Some(instruction) = self.read_instruction(&format!("{address:05}   "))? {
                self.session.arena.set_cell(address as u16, instruction);
                print(&self.line(address));
            }
        }
        Ok(())
    }

    fn fill(&mut self, range: &str) -> anyhow::Result<()> {
        let addresses = self.cursor.range_in_core(&self.session, range)?;
        if let Some(instruction) = self.read_instruction("With: ")? {
            for address in addresses {
                self.session.arena.set_cell(address as u16, instruction);
            }
        }
        Ok(())
    }

    /// Asks for one instruction. An empty answer gives `None`.
    fn read_instruction(&self, question: &str) -> anyhow::Result<Option<Instruction>> {
        let source = Source::new(&prompt(question).unwrap_or_default());
        let target = Target::duel(self.session.settings, self.session.rounds);
        let code = assemble(&source, &target)?.warrior.code;
        let is_blank = source.text().trim().is_empty();
        ensure!(is_blank || !code.is_empty(), "that is no instruction");
        Ok(code.instructions.first().copied())
    }

    fn evaluate(&self, expression: &str) -> anyhow::Result<i64> {
        self.cursor.evaluate(&self.session, expression)
    }

    /// One line of the current view.
    fn line(&self, address: usize) -> String {
        display::line(&self.session, &self.breakpoints, self.cursor.view, address)
    }
}

/// Prints a question and reads the answer. Gives `None` at the end of the input.
fn prompt(question: &str) -> Option<String> {
    print(question);
    std::io::stdin().lines().next()?.ok()
}
