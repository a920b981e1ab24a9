//! A fight played one instruction at a time, for the debugger and for `--trace`.

use std::io;

use corehill_core::mars::{Arena, Fight, Tally};
use corehill_core::redcode::Settings;

use crate::terminal::exit_unless_pipe_closed;
use crate::trace::{TraceFormat, Tracer, Turn};

pub struct Session {
    pub settings: Settings,
    pub arena: Arena,
    /// The results of the rounds that have ended.
    pub tally: Tally,
    /// The current round, counted from 1.
    pub round: u32,
    pub rounds: u32,
    /// The number of turns that each warrior has had in this round.
    turns_taken: Vec<u64>,
    tracer: Option<Tracer>,
}

impl Session {
    pub fn new(fight: &Fight, trace: Option<TraceFormat>) -> Self {
        let settings = *fight.settings();
        let warriors = fight.warriors().len();
        Self {
            settings,
            arena: fight.arena(),
            tally: Tally::new(warriors),
            round: 1,
            rounds: fight.rounds(),
            turns_taken: vec![0; warriors],
            tracer: trace.map(|format| Tracer::new(format, settings)),
        }
    }

    pub fn warrior_count(&self) -> usize {
        self.turns_taken.len()
    }

    /// The warrior whose turn it is.
    pub fn next_warrior(&self) -> usize {
        let (warrior, _) = self.arena.next_turn();
        warrior
    }

    /// The address of the instruction that is executed next.
    pub fn next_address(&self) -> usize {
        let (_, address) = self.arena.next_turn();
        address.into()
    }

    /// Whether the last round has ended.
    pub fn is_over(&self) -> bool {
        self.round > self.rounds
    }

    /// Executes one instruction, and starts the next round if that ended this one.
    pub fn step(&mut self) {
        let (warrior, address) = self.arena.next_turn();
        self.turns_taken[warrior] += 1;
        if let Some(tracer) = &mut self.tracer {
            let turn = Turn {
                round: self.round,
                cycle: self.turns_taken[warrior],
                warrior,
                address,
                instruction: self.arena.core()[usize::from(address)],
            };
            if let Err(error) = tracer.write(turn) {
                self.stop_tracing(&error);
            }
        }
        self.arena.turn(&mut ());
        if self.arena.is_over() {
            self.start_next_round();
        }
    }

    fn start_next_round(&mut self) {
        self.tally.add_rounds(self.arena.survivors(), 1);
        self.arena.next_round();
        self.turns_taken.fill(0);
        self.round += 1;
    }

    /// Plays the rest of the fight.
    pub fn finish(mut self) -> Tally {
        while !self.is_over() {
            self.step();
        }
        self.flush_trace();
        self.tally
    }

    /// Call this before printing anything else, so that the output comes in order.
    pub fn flush_trace(&mut self) {
        if let Some(tracer) = &mut self.tracer
            && let Err(error) = tracer.flush()
        {
            self.stop_tracing(&error);
        }
    }

    fn stop_tracing(&mut self, error: &io::Error) {
        exit_unless_pipe_closed(error);
        self.tracer = None;
    }
}
