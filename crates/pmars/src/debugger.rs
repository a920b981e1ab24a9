//! `-e`: steps a fight, from a terminal or a pipe.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use anyhow::{Context, ensure};
use itertools::Itertools;

use super::commands::Command;
use super::session::Session;
use crate::terminal::{print, print_error};
use corehill_core::mars::Tally;
use corehill_core::redcode::{Instruction, Listing, Source, Target, Warrior, assemble, calculate};

/// What `list` lists.
#[derive(Clone, Copy)]
enum View {
    Core,
    Queue(usize),
    PSpace(usize),
    Warriors,
}

enum Exit {
    Finish,
    Quit,
}

struct Debugger<'a> {
    session: Session,
    warriors: &'a [Warrior],
    report: &'a dyn Fn(&Tally) -> String,
    breakpoints: BTreeSet<usize>,
    view: View,
    /// The current address, in the view.
    dot: usize,
}

/// `None` if the user quits.
pub fn debug<'a>(
    session: Session,
    warriors: &'a [Warrior],
    report: &'a dyn Fn(&Tally) -> String,
) -> Option<Tally> {
    let mut debugger = Debugger {
        session,
        warriors,
        report,
        breakpoints: BTreeSet::new(),
        view: View::Core,
        dot: 0,
    };
    debugger.flag_breakpoints();
    debugger.show_next();
    match debugger.converse() {
        Exit::Finish => Some(debugger.session.finish()),
        Exit::Quit => None,
    }
}

fn prompt(text: &str) -> Option<String> {
    print(text);
    std::io::stdin().lines().next()?.ok()
}

impl Debugger<'_> {
    fn converse(&mut self) -> Exit {
        let mut chain = String::new();
        while let Some(line) = prompt("(cdb) ") {
            if !line.trim().is_empty() {
                chain = line;
            }
            for link in chain.split('~').filter(|link| !link.trim().is_empty()) {
                match Command::parse(link)
                    .and_then(|(command, argument)| self.obey(command, argument))
                {
                    Ok(ControlFlow::Break(exit)) => return exit,
                    Ok(_) if self.session.is_over() => return Exit::Finish,
                    Ok(_) => {}
                    Err(error) => print_error(&format!("{error:#}\n")),
                }
            }
        }
        print("\n");
        Exit::Finish
    }

    fn obey(&mut self, command: Command, argument: &str) -> anyhow::Result<ControlFlow<Exit>> {
        let mover = self.session.arena.up_next().0;
        match command {
            Command::Continue => return Ok(ControlFlow::Break(Exit::Finish)),
            Command::Quit => return Ok(ControlFlow::Break(Exit::Quit)),
            Command::Step => self.run(|_| true),
            Command::Skip => {
                let mut left = if argument.is_empty() {
                    0
                } else {
                    self.value(argument)?
                };
                self.run(|_| {
                    left -= 1;
                    left < 0
                });
            }
            Command::Thread => {
                let mut left = self.session.arena.queue(mover).len();
                self.run(|debugger| {
                    left -= usize::from(debugger.session.arena.up_next().0 == mover);
                    left == 0 || debugger.session.arena.queue(mover).is_empty()
                });
            }
            Command::Go => self.run(|debugger| {
                debugger
                    .breakpoints
                    .contains(&debugger.session.arena.up_next().1.into())
            }),
            Command::Trace => self.breakpoints.extend(self.cells(argument)?),
            Command::Untrace => {
                self.breakpoints = &self.breakpoints - &self.cells(argument)?.into_iter().collect()
            }
            Command::List => {
                let range = self.range(argument)?;
                self.dot = range.last().copied().unwrap_or(0);
                print(&range.into_iter().map(|index| self.line(index)).join(""));
            }
            Command::Edit => self.edit(argument)?,
            Command::Fill => {
                let (cells, instruction) =
                    (self.cells(argument)?, self.read_instruction("With: ")?);
                instruction
                    .into_iter()
                    .cartesian_product(cells)
                    .for_each(|(new, at)| self.session.arena.set_cell(at as u16, new));
            }
            Command::ProcessQueue | Command::PSpace | Command::WarriorQueue => {
                self.choose_view(command, argument, mover)?
            }
            Command::Registers => print(&self.registers(mover)),
            Command::Progress => print(&(self.report)(&self.session.tally)),
            Command::Calc => print(&format!("{}\n", self.value(argument)?)),
            Command::Echo => print(&format!("{argument}\n")),
            Command::Help => print(&Command::help()),
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Steps until `stops` holds or the round ends.
    fn run(&mut self, mut stops: impl FnMut(&Self) -> bool) {
        let round = self.session.round;
        self.session.step();
        while self.session.round == round && !stops(self) {
            self.session.step();
        }
        self.session.flush();
        if self.session.round != round {
            print(&format!("End of round {round}\n"));
            self.flag_breakpoints();
        }
        if !self.session.is_over() {
            self.show_next();
        }
    }

    /// Sets those of the sources, and no others: a new round has moved the warriors.
    fn flag_breakpoints(&mut self) {
        let size = self.session.arena.core().len();
        let placed = self
            .warriors
            .iter()
            .zip(self.session.arena.start().positions());
        let flagged = placed.flat_map(|(warrior, &at)| {
            warrior
                .breakpoints
                .iter()
                .map(move |offset| usize::from(at) + offset)
        });
        self.breakpoints = flagged.map(|at| at % size).collect();
    }

    fn show_next(&mut self) {
        (self.view, self.dot) = (View::Core, self.session.arena.up_next().1.into());
        print(&self.line(self.dot));
    }

    fn choose_view(
        &mut self,
        command: Command,
        argument: &str,
        mover: usize,
    ) -> anyhow::Result<()> {
        if argument == "off" {
            self.show_next();
            return Ok(());
        }
        let warrior = if argument.is_empty() {
            mover
        } else {
            (self.value(argument)? as usize).wrapping_sub(1)
        };
        ensure!(
            warrior < self.warriors.len(),
            "the warriors are 1 to {}",
            self.warriors.len()
        );
        self.dot = 0;
        self.view = match command {
            Command::ProcessQueue => View::Queue(warrior),
            Command::PSpace => View::PSpace(warrior),
            _ => View::Warriors,
        };
        print(&self.line(0));
        Ok(())
    }

    fn edit(&mut self, range: &str) -> anyhow::Result<()> {
        for at in self.cells(range)? {
            print(&self.cell(at));
            if let Some(instruction) = self.read_instruction(&format!("{at:05}   "))? {
                self.session.arena.set_cell(at as u16, instruction);
                print(&self.cell(at));
            }
        }
        Ok(())
    }

    fn read_instruction(&self, question: &str) -> anyhow::Result<Option<Instruction>> {
        let source = Source::new(&prompt(question).unwrap_or_default());
        let code = assemble(
            &source,
            &Target::duel(self.session.settings, self.session.rounds),
        )?
        .warrior
        .code;
        ensure!(
            !code.is_empty() || source.text().trim().is_empty(),
            "that is no instruction"
        );
        Ok(code.instructions.first().copied())
    }

    fn length(&self) -> usize {
        match self.view {
            View::Core => self.session.arena.core().len(),
            View::Queue(warrior) => self.session.arena.queue(warrior).len(),
            View::PSpace(_) => self.session.settings.p_space_size().into(),
            View::Warriors => self.warriors.len(),
        }
    }

    fn value(&self, text: &str) -> anyhow::Result<i64> {
        let arena = &self.session.arena;
        let current = arena.core()[self.dot % arena.core().len()];
        let counters: Vec<(String, i64)> = (0..self.warriors.len())
            .filter_map(|warrior| {
                Some((
                    format!("PC{}", warrior + 1),
                    i64::from(*arena.queue(warrior).front()?),
                ))
            })
            .collect();
        let mut values = vec![
            (".", self.dot as i64),
            ("$", self.length() as i64 - 1),
            ("PC", arena.up_next().1.into()),
        ];
        values.extend([("A", current.a.into()), ("B", current.b.into())]);
        values.extend(counters.iter().map(|(name, at)| (name.as_str(), *at)));
        Ok(calculate(text, &values)?)
    }

    fn range(&self, text: &str) -> anyhow::Result<Vec<usize>> {
        let length = Some(self.length())
            .filter(|&length| length > 0)
            .context("that warrior has no processes")?;
        let end = |text: &str, default: usize| match text.trim() {
            "" => Ok(default),
            text => {
                let from = if text.starts_with(['+', '-']) {
                    self.dot as i64
                } else {
                    0
                };
                anyhow::Ok(
                    self.value(text)?
                        .wrapping_add(from)
                        .rem_euclid(length as i64) as usize,
                )
            }
        };
        let (first, last) = match text.split_once(',') {
            Some((first, last)) => (end(first, 0)?, end(last, length - 1)?),
            None => (end(text, self.dot)?, end(text, self.dot)?),
        };
        Ok((first..=first + (last + length - first) % length)
            .map(|index| index % length)
            .collect())
    }

    fn cells(&self, range: &str) -> anyhow::Result<Vec<usize>> {
        ensure!(
            matches!(self.view, View::Core),
            "that works on the core; `pqueue off` goes back to it"
        );
        self.range(range)
    }

    /// As in cdb, an empty cell is left blank.
    fn cell(&self, at: usize) -> String {
        let (instruction, is_flagged) = (
            self.session.arena.core()[at],
            self.breakpoints.contains(&at),
        );
        if instruction == Instruction::EMPTY && !is_flagged {
            return format!("{at:05}   \n");
        }
        format!(
            "{at:05}   {}    {}\n",
            Listing(&self.session.settings).instruction(instruction),
            if is_flagged { 'T' } else { ' ' }
        )
    }

    fn line(&self, index: usize) -> String {
        let arena = &self.session.arena;
        let process = |warrior, index| {
            arena
                .queue(warrior)
                .get(index)
                .map_or("dead\n".to_owned(), |&at| self.cell(at.into()))
        };
        match self.view {
            View::Core => self.cell(index),
            View::Queue(warrior) => format!("{index:<4}->{}", process(warrior, index)),
            View::PSpace(warrior) => {
                format!("[{index:4}]={:<5}\n", arena.p_spaces().load(warrior, index))
            }
            View::Warriors => format!("#{index:<2}:  {}", process(index, 0)),
        }
    }

    fn registers(&self, mover: usize) -> String {
        const SHOWN: usize = 10;
        let Session {
            arena,
            round,
            rounds,
            ..
        } = &self.session;
        let mut text = format!(
            "Round {round} of {rounds}, {} cycles left\n",
            arena.cycles_left()
        );
        for (index, warrior) in self.warriors.iter().enumerate() {
            let (queue, turn) = (
                arena.queue(index),
                if index == mover { ", to move" } else { "" },
            );
            let cells = 0..SHOWN.min(self.session.settings.p_space_size().into());
            text += &format!("Warrior {}: {}{turn}\n", index + 1, warrior.name);
            text += &format!(
                "  Processes active {}: {}\n",
                queue.len(),
                queue.iter().take(SHOWN).join(" ")
            );
            text += &format!(
                "  P-space: {}\n",
                cells
                    .map(|cell| arena.p_spaces().load(index, cell))
                    .join(" ")
            );
        }
        text
    }
}
