//! A role's Redcode, made fit to stand beside others.

use corehill_core::redcode::{
    Assembly, Code, Keyword, Line, Listing, Mode, Opcode, Pseudo, Section, Settings, Source,
    Target, assemble, is_word_part,
};

/// Where a process that starts the role first does something: past any plain jumps and NOPs.
pub fn entry(code: &Code, core_size: u16) -> usize {
    let is_plain = |mode| matches!(mode, Mode::Immediate | Mode::Direct);
    let follow = |&at: &usize| {
        let cell = code
            .instructions
            .get(at)
            .filter(|cell| is_plain(cell.word.b_mode()) && cell.word.a_mode() == Mode::Direct)?;
        let next = match cell.word.opcode() {
            Opcode::Jmp => (at + usize::from(cell.a)) % usize::from(core_size),
            Opcode::Nop => at + 1,
            _ => return None,
        };
        Some(next).filter(|&next| next < code.len())
    };
    std::iter::successors(Some(code.start.into()), follow)
        .take(code.len() + 1)
        .last()
        .unwrap_or(0)
}

/// The ways to write a role, best first: its own text with `name_` before each of its names, and its listing.
/// The first is wrong for a source that leans on `CURLINE` or registers, so the caller has to check it.
pub fn texts(name: &str, source: &Source, assembly: &Assembly, settings: &Settings) -> [String; 2] {
    let code = &assembly.warrior.code;
    let listing = code
        .instructions
        .iter()
        .map(|&cell| format!("        {}\n", Listing(settings).instruction(cell)))
        .collect();
    [renamed(name, &assembly.lines(source), settings), listing]
}

/// Whether `text` assembles to these instructions when `before` others stand above it.
pub fn is_faithful(text: &str, code: &Code, before: usize, target: &Target) -> bool {
    let source = Source::new(&format!("{}{text}dat 0\n", "dat 0\n".repeat(before)));
    let roomy = Target {
        settings: Settings {
            max_length: u32::MAX,
            ..target.settings
        },
        ..*target
    };
    assemble(&source, &roomy).is_ok_and(|assembly| {
        assembly
            .warrior
            .code
            .instructions
            .get(before..assembly.warrior.code.len() - 1)
            == Some(&code.instructions)
    })
}

fn renamed(prefix: &str, lines: &[Line], settings: &Settings) -> String {
    let predefined = Target::duel(*settings, 1).predefined();
    let is_own = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && Keyword::of(word).is_none()
            && predefined.iter().all(|&(name, _)| name != word)
    };
    let mut text = String::new();
    for line in lines
        .iter()
        .filter(|line| matches!(line.section, Section::Warrior | Section::Skipped))
    {
        let line = line.without_password();
        let (code, comment) = line.text.split_at(line.code().len());
        let pieces: Vec<&str> = code.split_inclusive(|c| !is_word_part(c)).collect();
        let word = |at: usize| pieces[at].trim_end_matches(|c| !is_word_part(c));
        let is_modifier = |at: usize| at > 0 && pieces[at - 1].ends_with('.');
        let rename = |at: usize| {
            if is_own(word(at)) && !is_modifier(at) {
                format!("{prefix}_{}", pieces[at])
            } else {
                pieces[at].to_owned()
            }
        };
        let is_dropped = |&at: &usize| {
            matches!(
                word(at).parse(),
                Ok(Pseudo::Org | Pseudo::Pin | Pseudo::End)
            )
        };
        let pseudo = (0..pieces.len())
            .find(is_dropped)
            .filter(|_| line.section == Section::Warrior);
        let kept: String = (0..pseudo.unwrap_or(pieces.len())).map(rename).collect();
        // A comment on a line of its own may be a directive, which would then speak for the whole warrior.
        let has_code = !kept.trim().is_empty();
        if has_code {
            text += &format!("{}\n", (kept + comment).trim_end());
        }
        if pseudo.is_some_and(|at| word(at).parse() == Ok(Pseudo::End)) {
            // An empty loop binds a last label to the end of the role, as END did.
            text.extend(has_code.then(|| format!("{prefix}_ for 0\n        rof\n")));
            break;
        }
    }
    text
}
