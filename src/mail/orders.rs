//! Carries out what a message asks for, and words the immediate answer.

use itertools::Itertools;

use super::message::{Item, Message};
use super::report;
use super::wrapping::broken_line;
use crate::hill::Named;
use crate::redcode::{Diagnostics, Directives};
use crate::service::{Checked, Delivery, Error, Result, Service, Submission, Viewer};

const MAX_ITEMS: usize = 20;
const NOTHING_FOUND: &str = "\
Nothing was done. Quoted and forwarded text is not read, so paste the warrior
into the message itself, or attach it as plain text.";

/// When this succeeds, the message is on disk or has been before.
pub async fn receive(service: &Service, Message { envelope, items, has_redcode }: Message) -> Result<()> {
    let Some(mut delivery) = service.deliver(envelope).await? else { return Ok(()) };
    let mut answer = Vec::new();
    if items.iter().filter(|item| item.is_warrior).count() > MAX_ITEMS || items.len() > 2 * MAX_ITEMS {
        return delivery
            .commit(|_| Some(format!("A message may hold at most {MAX_ITEMS} warriors. None was entered.")))
            .await;
    }
    let all: Vec<Directives> = items.iter().map(|item| Directives::read(&item.source)).collect();
    for (item, directives) in items.iter().zip(&share_out(service, &items, &all)) {
        if item.is_warrior {
            answer.extend(warrior(&mut delivery, item, directives).await?);
        } else if !directives.kills.is_empty() {
            answer.push(told(kill(&mut delivery, directives).await, "Nothing was killed")?);
        }
        if directives.new_password.is_some() {
            answer.push(told(change_password(&mut delivery, directives).await, "The password is unchanged")?);
        }
    }
    if let Some(directives) = all.iter().find(|directives| directives.status.is_some()) {
        let key = [&directives.status, &directives.key].into_iter().flatten().find(|key| !key.is_empty());
        answer.push(told(report::status(service, key.map(String::as_str)).await, "There is no status")?);
    }
    // A `;redcode` line that asks for nothing is someone trying. A message with no sign of that is not answered.
    let has_warrior = items.iter().any(|item| item.is_warrior);
    if all.iter().any(|directives| directives.wants_help) {
        answer.push(report::help(service));
    } else if !has_warrior && answer.is_empty() && has_redcode {
        answer.extend([NOTHING_FOUND.to_owned(), report::help(service)]);
    }
    tracing::info!(has_warrior, has_answer = !answer.is_empty(), "a mail came");
    let reply = |refused: Vec<(Named, Error)>| {
        answer.extend(refused.iter().map(|(warrior, error)| format!("{} was not entered. {error}", warrior.name)));
        (!answer.is_empty()).then(|| answer.iter().map(|part| part.trim_end()).join("\n\n"))
    };
    delivery.commit(reply).await
}

/// Commands on their own speak for the warriors beside them. What cannot be taken back goes to one at most.
fn share_out(service: &Service, items: &[Item], all: &[Directives]) -> Vec<Directives> {
    let (warriors, commands): (Vec<usize>, Vec<usize>) = (0..items.len()).partition(|&at| items[at].is_warrior);
    let mut shared = all.to_vec();
    // Lines above the first `;redcode` line may well belong with those below it.
    for (&upper, &lower) in commands.iter().tuple_windows() {
        if all[upper].key.is_none() && lower == upper + 1 {
            shared[upper].adopt(&all[lower]);
            shared[lower].adopt(&all[upper]);
        }
    }
    let hill = |directives: &Directives| {
        let key = directives.key.clone().filter(|key| !key.is_empty())?;
        Some(service.ring(&key).map_or(key, |ring| ring.key.clone()))
    };
    for command in commands {
        let beside = shared[command].clone();
        warriors.iter().for_each(|&warrior| shared[warrior].adopt(&beside));
        if let [only] = warriors[..] {
            shared[only].show_source = shared[only].show_source.or(beside.show_source);
        }
        let is_on_its_hill = |&&warrior: &&usize| beside.key.is_none() || hill(&shared[warrior]) == hill(&beside);
        if let Some(&first) = warriors.iter().find(is_on_its_hill) {
            shared[command].kills.clear();
            shared[first].kills.extend(beside.kills);
        }
    }
    shared
}

/// A refusal is for the sender to read. A failure of ours is for the mail server, which will try again.
fn told(outcome: Result<String>, refusal: &str) -> Result<String> {
    match outcome {
        Err(error) if !matches!(error, Error::Unavailable(_)) => Ok(format!("{refusal}. {error}")),
        outcome => outcome,
    }
}

/// Gives what is to be said at once. A warrior that is entered is answered with its verdict.
async fn warrior(delivery: &mut Delivery<'_>, item: &Item, directives: &Directives) -> Result<Option<String>> {
    let shown = item.source.without_passwords();
    let remarks = |diagnostics: &Diagnostics| {
        let broken = broken_line(&shown, diagnostics).filter(|_| item.is_typed);
        let advice = |line| {
            format!(
                "Your mail program seems to have wrapped line {line}. Send the warrior as an attachment instead.\n\n"
            )
        };
        broken.map(advice).unwrap_or_default()
            + &Diagnostics(diagnostics.0.iter().take(5).cloned().collect()).render(&shown)
    };
    let submission = Submission {
        hill: directives.key.clone(),
        author: directives.author.clone().filter(|author| !author.is_empty()),
        password: directives.password.clone(),
        is_public: directives.show_source == Some(true),
        is_test: directives.is_test,
        kills: directives.kills.clone(),
        ..Submission::of(item.source.clone())
    };
    let outcome = if directives.assemble_only {
        let said = |checked: Checked| {
            let (name, length, hill) = (checked.name, checked.code.len(), checked.hill);
            format!(
                "{name} assembles for {hill}, with a length of {length}. It was not entered.\n\n{}",
                remarks(&checked.warnings)
            )
        };
        delivery.check(submission).await.map(said)
    } else {
        delivery.enter(submission, directives.interest, remarks).await.map(|()| String::new())
    };
    let refusal = format!("{:.80} was not entered", directives.name.as_deref().unwrap_or("Your warrior"));
    let said = match outcome {
        Err(Error::Assembly(errors)) => format!("{refusal}: it does not assemble.\n\n{}", remarks(&errors)),
        outcome => told(outcome, &refusal)?,
    };
    Ok(Some(said).filter(|said| !said.is_empty()))
}

/// For a command that changes something.
async fn authenticate(delivery: &Delivery<'_>, directives: &Directives) -> Result<Viewer> {
    if directives.is_test || directives.assemble_only {
        return Err(Error::Invalid("A test changes nothing.".into()));
    }
    let (Some(author), Some(password)) = (&directives.author, &directives.password) else {
        return Err(Error::Unauthorized("That needs your ;author and ;password lines.".into()));
    };
    delivery.authenticate(author, password).await
}

async fn kill(delivery: &mut Delivery<'_>, directives: &Directives) -> Result<String> {
    let viewer = authenticate(delivery, directives).await?;
    let killed = delivery.kill(&viewer, directives.key.as_deref(), &directives.kills).await?;
    if killed.is_empty() {
        return Err(Error::NotFound("warrior of yours on that hill"));
    }
    Ok(format!("Killed: {}.", killed.iter().map(|warrior| &warrior.name).join(", ")))
}

async fn change_password(delivery: &mut Delivery<'_>, directives: &Directives) -> Result<String> {
    let viewer = authenticate(delivery, directives).await?;
    if let Some(new) = &directives.new_password {
        delivery.change_password(&viewer, new).await?;
    }
    Ok(format!("The password of {} is changed.", viewer.name))
}
