//! The wording of help, refusals and warnings.

use corehill_core::redcode::{Diagnostics, Directives, PASSWORD_SPELLING};

use super::passwords::PasswordFault;
use super::reading::{Flaw, Item, MAX_LINES, MAX_PARTS, MAX_WARRIORS, Unread, find_broken_line};
use crate::service::{Error, Service};

/// Any further diagnostics take one line each.
const MAX_QUOTED_DIAGNOSTICS: usize = 5;
const MAX_NAMED_FILES: usize = 5;

const HELP: &str = "\
Send a warrior in the body of a message, or as an attached file. Start it with
;redcode-KEY, where KEY is one of the hills below. You get the result by return.

;redcode-KEY test     fight, but change nothing
;redcode-KEY quiet    notices only when the warrior is pushed off
;redcode-KEY verbose  notices of every challenge, failed ones too
;test                 only assemble the warrior
;password WORDS       claims your ;author name, and proves it from then on
;newpasswd WORDS      changes the password; needs ;author and ;password
;kill NAME            removes your warriors whose names start with NAME
;show source          lets everyone read the source
;status KEY           the standings of one hill, or of all
;help                 this text
";

pub const NOTHING_FOUND: &str = "\
Nothing was done. Quoted and forwarded text is not read, so paste the warrior
into the message itself, or attach it as plain text. Start it with a ;redcode
line.";

pub const IGNORED_IN_SIGNATURE: &str = "\
A command in your signature was not obeyed. Only passwords and ;test count
below the -- line.";

pub const SHOW_WITHHELD: &str = "\
The source stays secret, since the typed ;show source may be meant for another
warrior. To publish a source, put that line below the warrior's ;name line.";

/// Why a `;kill` that is typed outside any warrior is not obeyed: the warrior that it makes room for may be missing.
#[derive(Clone, Copy)]
pub enum KillObstacle {
    Unread(Unread),
    RefusedWarrior,
}

pub fn help(service: &Service) -> String {
    let mut text = format!("{HELP}\n");
    for served in service.hills.all() {
        let settings = served.rules.settings();
        text += &format!(
            ";redcode-{:12} {}: core {}, length {}\n",
            served.key, served.title, settings.core_size, settings.max_length
        );
    }
    text
}

pub fn flaw(flaw: Flaw) -> String {
    match flaw {
        Flaw::TooLong => format!(
            "A message may hold at most {MAX_WARRIORS} warriors, {MAX_PARTS} parts and {MAX_LINES} lines. \
             Nothing was done."
        ),
        Flaw::Wrapped { line } => {
            format!(
                "Nothing was done, since what you meant is in doubt.\n{}",
                wrapped(line)
            )
        }
    }
}

fn wrapped(line: usize) -> String {
    format!(
        "Your mail program seems to have wrapped line {line}. Send the warrior as an attachment instead."
    )
}

pub fn unread_files(files: &[String]) -> String {
    let mut names: Vec<String> = files
        .iter()
        .take(MAX_NAMED_FILES)
        .map(|name| format!("{:.60}", name.replace(char::is_control, " ")))
        .collect();
    if files.len() > MAX_NAMED_FILES {
        names.push(format!("{} more", files.len() - MAX_NAMED_FILES));
    }
    format!(
        "No warrior was read from: {}.\n\
         Attach each warrior as a plain .red file, or up to {MAX_WARRIORS} in a zip file with no password.",
        names.join(", ")
    )
}

pub fn kill_withheld(obstacle: KillObstacle) -> String {
    let reason = match obstacle {
        KillObstacle::Unread(Unread::File) => "no warrior was read from an attached file",
        KillObstacle::Unread(Unread::Code) => {
            "the message has Redcode that is not read, as in quoted or forwarded text"
        }
        KillObstacle::RefusedWarrior => "a warrior was refused",
    };
    format!(
        "The typed ;kill was not obeyed, since {reason}. Send it again with the new warrior, or by itself."
    )
}

pub fn password_fault(fault: PasswordFault) -> String {
    match fault {
        PasswordFault::Misspelt => misspelt_password(),
        PasswordFault::ForAnotherAuthor => {
            "The message has a password, but none for this warrior's author, so the warrior would be nobody's. \
             Give it ;author and ;password lines, or send it by itself."
                .to_owned()
        }
        PasswordFault::NoAuthorAmongSeveral => {
            "The message names several authors, and this warrior names none. Put its own ;author line in it.".to_owned()
        }
        PasswordFault::ForUnknownAuthor => {
            "The message names several authors, and has a password with no ;author line. \
             Put each password below its author's line."
                .to_owned()
        }
    }
}

pub fn misspelt_password() -> String {
    format!(
        "A line seems to hold a password, and is not read as one. {PASSWORD_SPELLING} `;newpasswd` changes it."
    )
}

pub fn warrior_refused(warrior: &Item, directives: &Directives, error: &Error) -> String {
    let name = directives.name.as_deref().unwrap_or("Your warrior");
    match error {
        Error::Assembly(errors) => format!(
            "{name:.80} was not entered: it does not assemble.\n\n{}",
            diagnostics(warrior, errors)
        ),
        _ => format!("{name:.80} was not entered. {error}"),
    }
}

/// A warrior's errors or warnings. If a wrapped line seems to be their cause, that is said first.
pub fn diagnostics(warrior: &Item, diagnostics: &Diagnostics) -> String {
    let mut text = String::new();
    if warrior.is_typed
        && let Some(line) = find_broken_line(&warrior.source.without_passwords(), diagnostics)
    {
        text += &wrapped(line);
        text += "\n\n";
    }
    let quoted = diagnostics.0.iter().take(MAX_QUOTED_DIAGNOSTICS);
    text += &Diagnostics(quoted.cloned().collect()).render(&warrior.source);
    for diagnostic in diagnostics.0.iter().skip(MAX_QUOTED_DIAGNOSTICS) {
        let severity = diagnostic.severity.to_string().to_lowercase();
        text += &format!("{severity}: {diagnostic}\n");
    }
    text
}
