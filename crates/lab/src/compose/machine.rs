//! A plan as a state machine: the ways to build one from others, and to make one smaller.

use std::collections::HashMap;

use anyhow::ensure;
use itertools::Itertools;

/// This is far more than fit in a warrior, since many states may yet be merged.
const MAX_STATES: usize = 2000;
pub const FIRST_STATE: usize = 0;

/// The result of a round, numbered as cell 0 of P-space gives it in a duel.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Loss = 0,
    Win = 1,
    Tie = 2,
}

impl Outcome {
    pub const ALL: [Self; 3] = [Self::Loss, Self::Win, Self::Tie];
}

/// The losses that end an `until`.
#[derive(Clone, Copy)]
pub struct Losses {
    pub count: usize,
    pub in_a_row: bool,
}

/// One round of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The index of the role that plays the round.
    pub role: usize,
    /// The next state after each outcome. `None` ends the plan.
    next: [Option<usize>; Outcome::ALL.len()],
}

#[derive(Clone, Debug)]
pub struct Machine {
    pub states: Vec<State>,
}

impl Machine {
    pub fn one_round(role: usize) -> Self {
        let state = State {
            role,
            next: [None; Outcome::ALL.len()],
        };
        Self {
            states: vec![state],
        }
    }

    /// Runs each machine until it ends, and then the next.
    pub fn sequence<'a>(machines: impl IntoIterator<Item = &'a Self>) -> anyhow::Result<Self> {
        let mut machines = machines.into_iter().peekable();
        let mut states = Vec::new();
        while let Some(machine) = machines.next() {
            let start = states.len();
            let end = start + machine.states.len();
            check_size(end)?;
            let following_machine = machines.peek().is_some().then_some(end);
            states.extend(machine.redirected(|_, next| match next {
                Some(next) => Some(start + next),
                None => following_machine,
            }));
        }
        Ok(Self { states })
    }

    /// Starts again whenever it has ended.
    pub fn forever(&self) -> Self {
        let states = self.redirected(|_, next| next.or(Some(FIRST_STATE)));
        Self { states }
    }

    /// Repeats, and ends after the first round that is not won.
    pub fn while_winning(&self) -> Self {
        let states = self.redirected(|outcome, next| match outcome {
            Outcome::Win => next.or(Some(FIRST_STATE)),
            Outcome::Loss | Outcome::Tie => None,
        });
        Self { states }
    }

    /// Repeats, and ends after these losses. It counts them by having a copy of the states for each count.
    pub fn until(&self, losses: Losses) -> anyhow::Result<Self> {
        let size = self.states.len();
        check_size(losses.count * size)?;
        let mut states = Vec::new();
        for lost_before in 0..losses.count {
            states.extend(self.redirected(|outcome, next| {
                let lost = match outcome {
                    Outcome::Loss => lost_before + 1,
                    _ if losses.in_a_row => 0,
                    _ => lost_before,
                };
                (lost < losses.count).then(|| lost * size + next.unwrap_or(FIRST_STATE))
            }));
        }
        Ok(Self { states })
    }

    /// The state after a round, in a machine that starts again when it ends.
    pub fn next_state(&self, state: usize, outcome: Outcome) -> usize {
        self.states[state].next[outcome as usize].unwrap_or(FIRST_STATE)
    }

    pub fn depends_on_outcomes(&self) -> bool {
        self.states
            .iter()
            .any(|state| !state.next.iter().all_equal())
    }

    /// The indexes of the roles that some state plays, in rising order.
    pub fn roles(&self) -> Vec<usize> {
        self.states
            .iter()
            .map(|state| state.role)
            .sorted()
            .dedup()
            .collect()
    }

    /// The smallest machine that plays the same roles after every series of outcomes.
    pub fn minimised(&self) -> Self {
        let each_in_its_own_class = Vec::from_iter(0..self.states.len());
        let reachable = self.with_one_state_per_class(&each_in_its_own_class);
        reachable.with_one_state_per_class(&reachable.equivalence_classes())
    }

    /// A class for each state, such that no series of outcomes tells two states of one class apart. This is Moore's
    /// algorithm: start with a class for each role, and split classes whose states lead to different classes.
    fn equivalence_classes(&self) -> Vec<usize> {
        let mut classes: Vec<usize> = self.states.iter().map(|state| state.role).collect();
        let mut class_count = 0;
        loop {
            let signatures = self.redirected(|_, next| Some(classes[next?]));
            let mut class_by_signature = HashMap::new();
            for (class, signature) in classes.iter_mut().zip(signatures) {
                let new_class = class_by_signature.len();
                *class = *class_by_signature.entry(signature).or_insert(new_class);
            }
            if class_by_signature.len() == class_count {
                return classes;
            }
            class_count = class_by_signature.len();
        }
    }

    /// Keeps one state of each class that can be reached, and numbers them breadth first.
    fn with_one_state_per_class(&self, classes: &[usize]) -> Self {
        let mut states = vec![self.states[FIRST_STATE]];
        let mut index_by_class = HashMap::from([(classes[FIRST_STATE], FIRST_STATE)]);
        let mut renumbered = 0;
        while let Some(mut state) = states.get(renumbered).copied() {
            for next in state.next.iter_mut().flatten() {
                let class = classes[*next];
                let index = *index_by_class.entry(class).or_insert(states.len());
                if index == states.len() {
                    states.push(self.states[*next]);
                }
                *next = index;
            }
            states[renumbered] = state;
            renumbered += 1;
        }
        Self { states }
    }

    /// The same states with other transitions. `redirect` is given each outcome and the state that it led to.
    fn redirected(&self, redirect: impl Fn(Outcome, Option<usize>) -> Option<usize>) -> Vec<State> {
        self.states
            .iter()
            .map(|state| State {
                role: state.role,
                next: Outcome::ALL.map(|outcome| redirect(outcome, state.next[outcome as usize])),
            })
            .collect()
    }
}

fn check_size(states: usize) -> anyhow::Result<()> {
    ensure!(
        states <= MAX_STATES,
        "the plan has over {MAX_STATES} states"
    );
    Ok(())
}
