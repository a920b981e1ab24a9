//! A fight played one instruction at a time, for the debugger and for `--trace`.

use std::io::{BufWriter, Stdout, Write};

use crate::terminal::is_written;
use corehill_core::mars::{Arena, Fight, Tally};
use corehill_core::redcode::{Instruction, Listing, Settings, signed};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum TraceFormat {
    /// Round, cycle, warrior, address and instruction, in columns
    Text,
    /// A JSON object on each line
    Json,
}

pub struct Session {
    pub settings: Settings,
    pub arena: Arena,
    pub tally: Tally,
    /// From 1.
    pub round: u32,
    pub rounds: u32,
    /// The instructions that each warrior has executed in this round.
    executed: Vec<u64>,
    trace: Option<(TraceFormat, BufWriter<Stdout>)>,
}

impl Session {
    pub fn new(fight: &Fight, trace: Option<TraceFormat>) -> Self {
        let warriors = fight.warriors().len();
        Self {
            settings: *fight.settings(),
            arena: fight.arena(),
            tally: Tally::new(warriors),
            round: 1,
            rounds: fight.rounds(),
            executed: vec![0; warriors],
            trace: trace.map(|format| (format, BufWriter::new(std::io::stdout()))),
        }
    }

    pub fn is_over(&self) -> bool {
        self.round > self.rounds
    }

    /// Executes one instruction, and starts the next round if that ended this one.
    pub fn step(&mut self) {
        let (warrior, at) = self.arena.up_next();
        self.executed[warrior] += 1;
        if !is_written(self.trace(warrior, at)) {
            self.trace = None;
        }
        self.arena.turn(&mut ());
        if self.arena.is_over() {
            self.tally.record(self.arena.survivors(), 1);
            self.arena.next_round();
            self.executed.fill(0);
            self.round += 1;
        }
    }

    pub fn finish(mut self) -> Tally {
        while !self.is_over() {
            self.step();
        }
        self.flush();
        self.tally
    }

    pub fn flush(&mut self) {
        self.trace.take_if(|(_, out)| !is_written(out.flush()));
    }

    fn trace(&mut self, warrior: usize, at: u16) -> std::io::Result<()> {
        let Some((format, out)) = &mut self.trace else {
            return Ok(());
        };
        let (round, cycle) = (self.round, self.executed[warrior]);
        let instruction @ Instruction { word, a, b } = self.arena.core()[usize::from(at)];
        match format {
            TraceFormat::Text => {
                writeln!(
                    out,
                    "{round:5} {cycle:6} {warrior:2}  {at:05}   {}",
                    Listing(&self.settings).instruction(instruction)
                )
            }
            TraceFormat::Json => {
                let [a, b] = [a, b].map(|number| signed(number, self.settings.core_size));
                let (opcode, modifier) =
                    (<&str>::from(word.opcode()), <&str>::from(word.modifier()));
                let (a_mode, b_mode) = (word.a_mode().symbol(), word.b_mode().symbol());
                write!(
                    out,
                    r#"{{"round":{round},"cycle":{cycle},"warrior":{warrior},"address":{at},"#
                )?;
                writeln!(
                    out,
                    r#""opcode":"{opcode}","modifier":"{modifier}","a_mode":"{a_mode}","a":{a},"b_mode":"{b_mode}","b":{b}}}"#
                )
            }
        }
    }
}
