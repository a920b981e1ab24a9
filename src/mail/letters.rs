//! Words a letter of the outbox: any verdict, the text that was stored with it, and the link for notices.

use std::time::Duration;

use corehill_core::redcode::replace_control_characters;
use uuid::Uuid;

use super::standings;
use crate::service::{QueuedLetter, Result, Service};

pub struct Wording {
    pub subject: String,
    pub text: String,
}

/// `url` is where the public finds the server.
pub async fn word_letter(service: &Service, queued: &QueuedLetter, url: &str) -> Result<Wording> {
    let letter = &queued.letter;
    let mut wording = match letter.challenge {
        Some(id) => word_challenge(service, id, queued, url).await?,
        None => Wording {
            subject: "corehill".to_owned(),
            text: String::new(),
        },
    };
    wording.text += &letter.text;
    wording.text += &footer(queued, url);
    wording.text = replace_control_characters(&wording.text);
    if let Some(thread) = &letter.thread
        && let Some(subject) = subject_of_reply(&thread.subject)
    {
        wording.subject = subject;
    }
    Ok(wording)
}

/// The page on which the letter's recipient starts and stops notices.
pub fn notices_link(queued: &QueuedLetter, url: &str) -> String {
    format!("{url}/notices/{}", queued.token)
}

async fn word_challenge(
    service: &Service,
    id: Uuid,
    queued: &QueuedLetter,
    url: &str,
) -> Result<Wording> {
    let progress = service.challenges.progress(id, Duration::ZERO).await?;
    let challenge = &progress.challenge;
    let mut text = String::new();
    if challenge.is_test {
        text += "Only a test: ";
    }
    match challenge.summary() {
        Some(verdict) => text += &verdict,
        None => text += "The server could not finish the challenge.",
    }
    text += &format!("\n{url}/challenges/{id}\n\n");
    if challenge.held_back.is_some() && !queued.is_confirmed {
        text += "All unconfirmed addresses count as one sender. Confirm yours by the link at the end.\n\n";
    }
    text += &standings::results(&progress.results);
    if let Some(served) = service.hills.by_key(&challenge.hill) {
        text += &standings::of_hill(served).await;
    }
    let subject = format!(
        "{}: {} challenge results",
        challenge.hill, challenge.warrior.name
    );
    Ok(Wording { subject, text })
}

fn footer(queued: &QueuedLetter, url: &str) -> String {
    let link = notices_link(queued, url);
    if queued.letter.challenge.is_none() {
        format!("\n\n-- \n{url}/\nYour address's own link, for notices: {link}\n")
    } else if queued.is_confirmed {
        format!("\n-- \nTo stop notices of challenges: {link}\n")
    } else {
        format!("\n-- \nTo be told when your warriors are challenged or pushed off: {link}\n")
    }
}

/// `None` if the message that is answered had no subject.
fn subject_of_reply(subject: &str) -> Option<String> {
    let subject = subject.trim();
    if subject.is_empty() {
        None
    } else if subject.to_lowercase().starts_with("re:") {
        Some(subject.to_owned())
    } else {
        Some(format!("Re: {subject}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subject_of_a_reply_has_one_re() {
        assert_eq!(subject_of_reply("koth").unwrap(), "Re: koth");
        assert_eq!(subject_of_reply("RE: koth").unwrap(), "RE: koth");
        assert_eq!(subject_of_reply(" "), None);
    }
}
