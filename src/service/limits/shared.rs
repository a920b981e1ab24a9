//! A limit on how much of something is in use at once, of which no one sender can have all.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::sender::Sender;

#[derive(Default)]
struct Taken {
    in_all: usize,
    by_sender: HashMap<Sender, usize>,
}

/// A clone draws on the same supply.
#[derive(Clone)]
pub struct SharedLimit {
    total: usize,
    per_sender: usize,
    taken: Arc<Mutex<Taken>>,
}

/// A part of a [`SharedLimit`], which is given back when this is dropped.
pub struct Permit {
    limit: SharedLimit,
    sender: Sender,
    amount: usize,
}

impl SharedLimit {
    pub fn new(total: usize, per_sender: usize) -> Self {
        Self {
            total,
            per_sender,
            taken: Arc::default(),
        }
    }

    /// The same supply, with no limit for each sender.
    pub fn without_sender_limit(&self) -> Self {
        Self {
            per_sender: self.total,
            ..self.clone()
        }
    }

    /// `None` if there is not so much left, in all or for this sender.
    pub fn take(&self, sender: &Sender, amount: usize) -> Option<Permit> {
        let mut taken = self.taken.lock().expect("counting does not panic");
        let own = taken.by_sender.get(sender).copied().unwrap_or(0) + amount;
        if taken.in_all + amount > self.total || own > self.per_sender {
            return None;
        }
        taken.in_all += amount;
        taken.by_sender.insert(sender.clone(), own);
        Some(Permit {
            limit: self.clone(),
            sender: sender.clone(),
            amount,
        })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut taken = self.limit.taken.lock().expect("counting does not panic");
        taken.in_all -= self.amount;
        let own = taken.by_sender.remove(&self.sender).unwrap_or(0);
        if own > self.amount {
            taken
                .by_sender
                .insert(self.sender.clone(), own - self.amount);
        }
    }
}
