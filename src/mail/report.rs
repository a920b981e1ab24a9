//! The wording of letters.

use std::time::Duration;

use crate::service::{OpponentResult, QueuedLetter, Result, ServedHill, Service};
use corehill_core::redcode::replace_control_characters;
use corehill_report::TableWindow;

/// A reply to an address that nobody has confirmed should stay within a few kilobytes.
const MAX_LINES: usize = 50;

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

pub fn help(service: &Service) -> String {
    let hill = |served: &ServedHill| {
        let settings = served.rules.settings();
        format!(
            ";redcode-{:12} {}: core {}, length {}\n",
            served.key, served.title, settings.core_size, settings.max_length
        )
    };
    format!(
        "{HELP}\n{}",
        service
            .hills
            .all()
            .map(|served| hill(served))
            .collect::<String>()
    )
}

async fn table(served: &ServedHill, lines: usize) -> String {
    format!(
        "{}\n\n{}\n",
        served.title,
        corehill_report::classic_table(
            &served.snapshot().await.hill,
            &TableWindow {
                rows: 0..lines,
                ..TableWindow::ALL
            }
        )
    )
}

/// Of one hill, or the top of each.
pub async fn status(service: &Service, key: Option<&str>) -> Result<String> {
    if let Some(key) = key {
        return Ok(table(service.hills.find(key)?, MAX_LINES).await);
    }
    let mut text = String::new();
    for served in service.hills.all() {
        text += &table(served, (MAX_LINES / service.hills.all().count()).max(3)).await;
    }
    Ok(text)
}

fn results(outcomes: &[OpponentResult]) -> String {
    let line = |OpponentResult {
                    warrior,
                    record: cell,
                    ..
                }: &OpponentResult| {
        format!(
            "{:>25.25} {:6} {:6} {:6}\n",
            warrior.name, cell.wins, cell.losses, cell.ties
        )
    };
    let lines: String = outcomes.iter().take(MAX_LINES).map(line).collect();
    let more = outcomes
        .get(MAX_LINES..)
        .filter(|rest| !rest.is_empty())
        .map(|rest| format!("and {} more\n", rest.len()));
    format!(
        "{:>25}   Wins Losses   Ties\n{lines}{}\n",
        "",
        more.unwrap_or_default()
    )
}

/// A letter's subject and text. `url` is where the public finds the server.
pub async fn word(
    service: &Service,
    outgoing: &QueuedLetter,
    url: &str,
) -> Result<(String, String)> {
    let letter = &outgoing.letter;
    let (mut subject, mut text) = ("corehill".to_owned(), String::new());
    if let Some(id) = letter.challenge {
        let progress = service.challenges.progress(id, Duration::ZERO).await?;
        let challenge = &progress.challenge;
        subject = format!(
            "{}: {} challenge results",
            challenge.hill, challenge.warrior.name
        );
        let verdict = challenge
            .summary()
            .unwrap_or("The server could not finish the challenge.".into());
        text = format!(
            "{}{verdict}\n{url}/challenges/{id}\n\n",
            if challenge.is_test {
                "Only a test: "
            } else {
                ""
            }
        );
        if challenge.held_back.is_some() && !outgoing.is_confirmed {
            text += "All unconfirmed addresses count as one sender. Confirm yours by the link at the end.\n\n";
        }
        text += &results(&progress.results);
        if let Some(served) = service.hills.by_key(&challenge.hill) {
            text += &table(served, MAX_LINES).await;
        }
    }
    text += &letter.text;
    let link = format!("{url}/notices/{}", outgoing.token);
    match (letter.challenge, outgoing.is_confirmed) {
        (None, _) => {
            text += &format!("\n\n-- \n{url}/\nYour address's own link, for notices: {link}\n")
        }
        (Some(_), true) => text += &format!("\n-- \nTo stop notices of challenges: {link}\n"),
        (Some(_), false) => {
            text += &format!(
                "\n-- \nTo be told when your warriors are challenged or pushed off: {link}\n"
            )
        }
    }
    match letter.thread.as_ref().map(|thread| thread.subject.trim()) {
        None | Some("") => {}
        Some(asked) if asked.to_lowercase().starts_with("re:") => asked.clone_into(&mut subject),
        Some(asked) => subject = format!("Re: {asked}"),
    }
    Ok((subject, replace_control_characters(&text)))
}
