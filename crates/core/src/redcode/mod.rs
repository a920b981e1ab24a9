//! Source text to a [`Warrior`], or diagnostics that point into the source.
//!
//! ```
//! use corehill_core::redcode::{Settings, Source, Target, assemble};
//!
//! let source = Source::new(";name Imp\nmov 0, 1");
//! let imp = assemble(&source, &Target::duel(Settings::STANDARD, 1))?.warrior;
//! assert_eq!(imp.name, "Imp");
//! assert_eq!(imp.code.len(), 1);
//! # Ok::<(), corehill_core::redcode::Diagnostics>(())
//! ```
//!
//! - [`assemble`] turns a [`Source`] into [`Code`] for a [`Target`], and [`Listing`] turns code back into text.
//! - [`Entry`] is what a hill takes from a source: one warrior, and the [`Directives`] that count for it.
//! - [`Source::lines`] says what each line is, without assembling.
//! - [`Formula`] and [`ScoreFormula`] use the assembler's expressions for other ends.
//!
//! The dialect is pMARS 0.9.5's, and most of its quirks follow from its three stages:
//! `read` cuts the text into lines, `expand` unrolls macros and loops, and `encode` works out the numbers.

mod assembly;
mod command;
mod cursor;
mod diagnostic;
mod directives;
mod encode;
mod entry;
mod expand;
mod expression;
mod formula;
mod headings;
mod instruction;
mod keyword;
mod legality;
mod lines;
mod lines_reached;
mod listing;
mod parse;
mod password;
mod problem;
mod read;
mod scope;
mod settings;
mod source;
mod token;
mod warrior;

pub use assembly::{Assembly, assemble};
pub use diagnostic::{Diagnostic, Diagnostics, Place, Severity};
pub use directives::{Directives, NoticeLevel, UnknownNoticeLevel};
pub use entry::{Entry, PASSWORD_SPELLING, SAVE_AS_UTF_8};
pub use expression::Number;
pub use formula::{Formula, FormulaError, ScoreFormula, calculate};
pub use instruction::{Instruction, InvalidWord, Mode, Modifier, Opcode, UnknownMnemonic, Word};
pub use keyword::{Keyword, Pseudo};
pub use lines::{Line, LineKind, Lines, Section, could_be_operands, leading_keyword};
pub use listing::{Listing, signed};
pub use password::{EmptyPassword, Password, PasswordLine};
pub use settings::{Dialect, MAX_WARRIORS, Settings, SettingsError, Target};
pub use source::{
    MAX_SOURCE_BYTES, Source, has_lost_bytes, is_word_part, replace_control_characters,
};
pub use warrior::{ANONYMOUS, Code, Warrior};
