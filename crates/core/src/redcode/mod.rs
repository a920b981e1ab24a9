//! Source text to a [`Warrior`], or diagnostics that point into the source.
//!
//! The dialect is pMARS 0.9.5's, and most of its quirks follow from its three stages:
//! `read` cuts the text into lines, `expand` unrolls macros and loops, and `encode` works out the numbers.
//!
//! ```
//! use corehill_core::redcode::{Settings, Source, Target, assemble};
//!
//! let imp = assemble(&Source::new(";name Imp\nmov 0, 1"), &Target::duel(Settings::default(), 1)).unwrap().warrior;
//! assert_eq!((imp.name.as_str(), imp.code.len()), ("Imp", 1));
//! ```

mod command;
mod diagnostic;
mod directives;
mod encode;
mod entry;
mod expand;
mod expression;
mod formula;
mod headings;
mod instruction;
mod legality;
mod lines;
mod listing;
mod parse;
mod password;
mod read;
mod route;
mod scope;
mod settings;
mod source;
mod token;

use serde::{Deserialize, Serialize};

pub use diagnostic::{Diagnostic, Diagnostics, Place, Severity};
pub use directives::{Directives, NoticeLevel};
pub use entry::{Entry, PASSWORD_SPELLING, SAVE_AS_UTF_8};
pub use expression::Number;
pub use formula::{Formula, FormulaError, ScoreFormula, calculate};
pub use instruction::{Instruction, Mode, Modifier, Opcode, Word};
pub use lines::{Line, LineKind, Lines, Section, could_be_operands, leading_keyword};
pub use listing::{Listing, signed};
pub use password::{Password, PasswordLine};
pub use read::ANONYMOUS;
pub use settings::{Dialect, MAX_WARRIORS, Settings, SettingsError, Target};
pub use source::{
    MAX_SOURCE_BYTES, Source, has_lost_bytes, is_word_part, replace_control_characters,
};
pub use token::{Keyword, Pseudo};

use diagnostic::Report;
use route::Route;
use scope::Scope;

/// All of a warrior that the simulator needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// Where the first process starts, from the first instruction. It may lie outside the code.
    pub start: u16,
    pub pin: Option<i64>,
}

impl Code {
    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    pub fn is_empty(&self) -> bool {
        self.instructions.is_empty()
    }

    pub fn uses(&self, opcode: Opcode) -> bool {
        self.instructions
            .iter()
            .any(|instruction| instruction.word.opcode() == opcode)
    }
}

/// An assembled warrior.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warrior {
    pub name: String,
    pub author: String,
    pub code: Code,
    /// The instructions that `;break` and `;trace` flag for the debugger.
    pub breakpoints: Vec<usize>,
}

impl From<&Code> for Code {
    fn from(code: &Code) -> Self {
        code.clone()
    }
}

impl From<Warrior> for Code {
    fn from(warrior: Warrior) -> Self {
        warrior.code
    }
}

impl From<&Warrior> for Code {
    fn from(warrior: &Warrior) -> Self {
        warrior.code.clone()
    }
}

/// A warrior, and the warnings that it drew.
#[derive(Clone, Debug)]
pub struct Assembly {
    pub warrior: Warrior,
    pub warnings: Diagnostics,
    route: Route,
}

impl Assembly {
    /// The lines of the source that was assembled, each in the part where the assembler found it.
    pub fn lines<'a>(&self, source: &'a Source) -> Vec<Line<'a>> {
        self.route.lines(source)
    }
}

/// Assembles the first warrior in `source`.
///
/// # Errors
/// If there is any error: all the diagnostics, warnings too, in the order of their lines.
pub fn assemble(source: &Source, target: &Target) -> Result<Assembly, Diagnostics> {
    let mut report = Report::default();
    let mut scope = Scope::new(target);
    let built = build(source, target, &mut scope, &mut report);
    // An error wherever it struck, even past the last instruction that fits, where other faults go unsaid.
    if let Some(problem) = scope.overrun() {
        report.add(problem);
    }
    let diagnostics = report.finish(source, &scope);
    match built {
        Some((warrior, route)) if !diagnostics.has_errors() => Ok(Assembly {
            warrior,
            warnings: diagnostics,
            route,
        }),
        _ => Err(diagnostics),
    }
}

fn build(
    source: &Source,
    target: &Target,
    scope: &mut Scope,
    report: &mut Report,
) -> Option<(Warrior, Route)> {
    let read = read::read(source, &mut scope.names, report)?;
    let (statements, route) = expand::expand(&read, target, scope, report)?;
    let (code, breakpoints) = encode::encode(&statements, target, scope, report);
    Some((
        Warrior {
            name: read.name,
            author: read.author,
            code,
            breakpoints,
        },
        route,
    ))
}
