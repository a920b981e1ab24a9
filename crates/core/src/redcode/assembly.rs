//! The assembler's three stages, run in order.

use super::diagnostic::Diagnostics;
use super::encode::encode;
use super::expand::expand;
use super::lines::Line;
use super::lines_reached::LinesReached;
use super::problem::Problems;
use super::read::read;
use super::scope::Scope;
use super::settings::Target;
use super::source::Source;
use super::warrior::Warrior;

/// A warrior, and the warnings that it drew.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// The first warrior of the source.
    pub warrior: Warrior,
    /// In the order of their lines. None is an error.
    pub warnings: Diagnostics,
    lines_reached: LinesReached,
}

impl Assembly {
    /// The lines of the source that was assembled, each in the [`Section`](super::Section) where it was found.
    pub fn lines<'a>(&self, source: &'a Source) -> Vec<Line<'a>> {
        self.lines_reached.lines(source)
    }
}

/// Assembles the first warrior in `source`.
///
/// # Errors
/// If there is any error: all the diagnostics, warnings too, in the order of their lines.
pub fn assemble(source: &Source, target: &Target) -> Result<Assembly, Diagnostics> {
    let mut problems = Problems::default();
    let mut scope = Scope::new(target);
    let outcome = run_stages(source, target, &mut scope, &mut problems);
    // Faults past the length limit go unreported, but running out of budget there must still be an error.
    if let Some(problem) = scope.overrun() {
        problems.add(problem);
    }
    let diagnostics = problems.into_diagnostics(source, |span| scope.outermost_use(span));
    match outcome {
        Some((warrior, lines_reached)) if !diagnostics.has_errors() => Ok(Assembly {
            warrior,
            warnings: diagnostics,
            lines_reached,
        }),
        _ => Err(diagnostics),
    }
}

/// Gives `None` if the source is too large, or expands too far, to go on with.
fn run_stages(
    source: &Source,
    target: &Target,
    scope: &mut Scope,
    problems: &mut Problems,
) -> Option<(Warrior, LinesReached)> {
    let program = read(source, &mut scope.names, problems)?;
    let expansion = expand(&program, target, scope, problems)?;
    let encoding = encode(&expansion.statements, target, scope, problems);
    let warrior = Warrior {
        name: program.name,
        author: program.author,
        code: encoding.code,
        breakpoints: encoding.breakpoints,
    };
    Some((warrior, expansion.lines_reached))
}
