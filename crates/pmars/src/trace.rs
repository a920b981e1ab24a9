//! `--trace`: a line for each instruction that is executed.

use std::io::{self, BufWriter, Stdout, Write};

use corehill_core::redcode::{Instruction, Listing, Settings, signed};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum TraceFormat {
    /// Round, cycle, warrior, address and instruction, in columns
    Text,
    /// A JSON object on each line
    Json,
}

/// An instruction that is about to be executed. Rounds and cycles count from 1, and warriors from 0.
#[derive(Clone, Copy)]
pub struct Turn {
    pub round: u32,
    pub cycle: u64,
    pub warrior: usize,
    pub address: u16,
    pub instruction: Instruction,
}

/// Writes turns to standard output, through a buffer.
pub struct Tracer {
    format: TraceFormat,
    settings: Settings,
    out: BufWriter<Stdout>,
}

impl Tracer {
    pub fn new(format: TraceFormat, settings: Settings) -> Self {
        Self {
            format,
            settings,
            out: BufWriter::new(io::stdout()),
        }
    }

    pub fn write(&mut self, turn: Turn) -> io::Result<()> {
        match self.format {
            TraceFormat::Text => self.write_text(turn),
            TraceFormat::Json => self.write_json(turn),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn write_text(&mut self, turn: Turn) -> io::Result<()> {
        let Turn {
            round,
            cycle,
            warrior,
            address,
            instruction,
        } = turn;
        let instruction = Listing(&self.settings).instruction(instruction);
        writeln!(
            self.out,
            "{round:5} {cycle:6} {warrior:2}  {address:05}   {instruction}"
        )
    }

    /// No value needs escaping, so the object is written without a JSON library.
    fn write_json(&mut self, turn: Turn) -> io::Result<()> {
        let Turn {
            round,
            cycle,
            warrior,
            address,
            instruction,
        } = turn;
        let opcode: &str = instruction.word.opcode().into();
        let modifier: &str = instruction.word.modifier().into();
        let a_mode = instruction.word.a_mode().symbol();
        let b_mode = instruction.word.b_mode().symbol();
        let a = signed(instruction.a, self.settings.core_size);
        let b = signed(instruction.b, self.settings.core_size);
        let out = &mut self.out;
        write!(out, r#"{{"round":{round},"cycle":{cycle},"#)?;
        write!(out, r#""warrior":{warrior},"address":{address},"#)?;
        write!(out, r#""opcode":"{opcode}","modifier":"{modifier}","#)?;
        write!(out, r#""a_mode":"{a_mode}","a":{a},"#)?;
        writeln!(out, r#""b_mode":"{b_mode}","b":{b}}}"#)
    }
}
