//! The warriors of a fight, checked against its settings.

use std::sync::Arc;

use super::error::FightError;
use crate::redcode::{Code, Opcode, Settings};

/// Valid settings, and warriors that fit them.
///
/// The tuned simulator checks no bounds, so its soundness rests on the checks in [`Lineup::new`].
#[derive(Clone)]
pub struct Lineup {
    settings: Settings,
    warriors: Arc<[Code]>,
}

impl Lineup {
    pub fn new(settings: Settings, warriors: Arc<[Code]>) -> Result<Self, FightError> {
        settings.check(warriors.len())?;
        if let Some(index) = warriors.iter().position(|code| !fits(code, &settings)) {
            return Err(FightError::Misfit(index + 1));
        }
        Ok(Self { settings, warriors })
    }

    #[inline]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    #[inline]
    pub fn warriors(&self) -> &[Code] {
        &self.warriors
    }

    /// Whether any warrior has this opcode. If none has, it can never appear in the core, unless it is `DAT`.
    pub fn uses(&self, opcode: Opcode) -> bool {
        self.warriors.iter().any(|code| code.uses(opcode))
    }
}

/// Whether the code is within the length limit, and all its numbers are below the size of the core.
fn fits(code: &Code, settings: &Settings) -> bool {
    let size = settings.core_size;
    code.len() <= settings.max_length as usize
        && code.start < size
        && code
            .instructions
            .iter()
            .all(|instruction| instruction.a < size && instruction.b < size)
}
