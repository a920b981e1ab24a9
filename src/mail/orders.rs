//! Carries out what a message asks for, and words the immediate answer.

use itertools::Itertools;

use super::limits::{MAX_LINES, MAX_PARTS};
use super::message::{Flaw, Item, Message};
use super::passwords::{PasswordFault, Passwords, author_of, is_one_name};
use super::report;
use super::unread::Unread;
use super::wrapping::broken_line;
use crate::service::{Delivery, Error, Result, Service, Submission, Viewer};
use corehill_core::hill::WarriorRef;
use corehill_core::redcode::{Diagnostics, Directives, PASSWORD_SPELLING};

const MAX_ITEMS: usize = 20;
/// Any further diagnostics take one line each.
const MAX_QUOTED: usize = 5;
const NOTHING_FOUND: &str = "\
Nothing was done. Quoted and forwarded text is not read, so paste the warrior
into the message itself, or attach it as plain text. Start it with a ;redcode
line.";

const IGNORED_IN_SIGNATURE: &str = "\
A command in your signature was not obeyed. Only passwords and ;test count
below the -- line.";

const SHOW_WITHHELD: &str = "\
The source stays secret, since the typed ;show source may be meant for another
warrior. To publish a source, put that line below the warrior's ;name line.\n\n";

const WARRIOR_REFUSED: &str = "a warrior was refused";

/// An item of a message, and what is asked for it.
struct Order {
    item: Item,
    own: Directives,
    /// What commands on their own, elsewhere in the message, say for it.
    beside: Directives,
    password_fault: Option<PasswordFault>,
    is_show_withheld: bool,
}

impl Order {
    fn directives(&self) -> Directives {
        let mut directives = self.own.clone();
        directives.inherit(&self.beside);
        // A file's bare `;redcode` yields to a typed `;redcode-KEY`.
        if !self.item.is_typed && self.own.key.as_deref() == Some("") && self.beside.key.is_some() {
            directives.key.clone_from(&self.beside.key);
        }
        directives
    }

    /// The service reads the warrior's own directives, since it knows which of them the assembler reaches.
    fn submission(&self) -> Submission {
        let Self {
            item, own, beside, ..
        } = self;
        Submission {
            hill: self.directives().key,
            author: beside
                .author
                .clone()
                .filter(|author| own.author.is_none() && !author.is_empty()),
            password: beside.password.clone().filter(|_| own.password.is_none()),
            is_public: own.show_source.is_none() && beside.show_source == Some(true),
            is_test: beside.is_test,
            kills: beside.kills.clone(),
            ..Submission::of(item.source.clone())
        }
    }
}

/// When this succeeds, the message is on disk or has been before.
pub async fn receive(service: &Service, message: Message) -> Result<()> {
    let Message {
        envelope,
        items,
        has_redcode,
        unread_files,
        has_ignored_command,
        has_typed_test,
        unread,
        flaw,
    } = message;
    let Some(mut delivery) = service.mail.inbox.begin_delivery(envelope).await? else {
        return Ok(());
    };
    let warriors = items.iter().filter(|item| item.is_warrior).count();
    if matches!(flaw, Some(Flaw::TooLong)) || warriors > MAX_ITEMS || items.len() > 2 * MAX_ITEMS {
        let refusal = format!(
            "A message may hold at most {MAX_ITEMS} warriors, {MAX_PARTS} parts and {MAX_LINES} lines. Nothing was done."
        );
        return delivery.commit(|_| Some(refusal)).await;
    }
    if let Some(Flaw::Wrapped(line)) = flaw {
        let refusal = format!(
            "Nothing was done, since what you meant is in doubt.\n{}",
            wrapped(line)
        );
        return delivery.commit(|_| Some(refusal)).await;
    }
    let mut orders = orders_of(service, items, unread.is_some());
    let has_typed_test_fight = orders
        .iter()
        .any(|order| order.item.is_typed && order.own.is_test);
    for order in &mut orders {
        order.beside.assemble_only |= has_typed_test;
        order.beside.is_test |= has_typed_test_fight && !order.item.is_typed;
    }
    if let Some((author, password)) = orders
        .iter()
        .map(Order::directives)
        .find_map(|own| own.author.zip(own.password))
    {
        delivery.identify(&author, &password).await?;
    }
    let mut answer = Vec::new();
    for order in &orders {
        answer.extend(carry_out(service, &mut delivery, order).await?);
    }
    let has_typed_kill = orders.iter().any(|order| {
        !order.beside.kills.is_empty() || !order.item.is_warrior && !order.own.kills.is_empty()
    });
    let to_enter = orders
        .iter()
        .filter(|order| order.item.is_warrior && !order.directives().assemble_only);
    let reason = match unread {
        Some(Unread::File) => Some("no warrior was read from an attached file"),
        Some(Unread::Code) => {
            Some("the message has Redcode that is not read, as in quoted or forwarded text")
        }
        None if to_enter.count() > delivery.count_entries() => Some(WARRIOR_REFUSED),
        None => None,
    };
    let mut kill_answer = Vec::new();
    if reason.is_some() {
        delivery.withhold_kills();
    } else {
        for order in orders
            .iter()
            .filter(|order| !order.item.is_warrior && !order.own.kills.is_empty())
        {
            kill_answer.push(text_or_refusal(
                kill(&mut delivery, &order.directives()).await,
                "Nothing was killed",
            )?);
        }
    }
    if let Some(Order { own, .. }) = orders.iter().find(|order| order.own.status.is_some()) {
        let key = [&own.status, &own.key]
            .into_iter()
            .flatten()
            .find(|key| !key.is_empty());
        answer.push(text_or_refusal(
            report::status(service, key.map(String::as_str)).await,
            "There is no status",
        )?);
    }
    if !unread_files.is_empty() {
        answer.push(not_read(&unread_files));
    }
    if has_ignored_command {
        answer.push(IGNORED_IN_SIGNATURE.to_owned());
    }
    // Redcode that asks for nothing is someone trying. A message with no sign of that is not answered.
    if orders.iter().any(|order| order.own.wants_help) {
        answer.push(report::help(service));
    } else if warriors == 0 && answer.is_empty() && !has_typed_kill && has_redcode {
        answer.extend([NOTHING_FOUND.to_owned(), report::help(service)]);
    }
    tracing::info!(warriors, has_answer = !answer.is_empty(), "a mail came");
    let reply = |refused: Vec<(WarriorRef, Error)>| {
        answer.extend(
            refused
                .iter()
                .map(|(warrior, error)| format!("{} was not entered. {error}", warrior.name)),
        );
        match reason.or((!refused.is_empty()).then_some(WARRIOR_REFUSED)) {
            Some(reason) if has_typed_kill => answer.push(format!(
                "The typed ;kill was not obeyed, since {reason}. Send it again with the new warrior, or by itself."
            )),
            _ => answer.extend(kill_answer),
        }
        (!answer.is_empty()).then(|| answer.iter().map(|part| part.trim_end()).join("\n\n"))
    };
    delivery.commit(reply).await
}

/// Commands on their own speak for the warriors beside them. What cannot be taken back goes to one at most.
fn orders_of(service: &Service, items: Vec<Item>, has_unread: bool) -> Vec<Order> {
    let order = |item: Item| Order {
        own: Directives::read(&item.source),
        beside: Directives::default(),
        password_fault: None,
        is_show_withheld: false,
        item,
    };
    let mut orders: Vec<Order> = items.into_iter().map(order).collect();
    let (warriors, commands): (Vec<usize>, Vec<usize>) =
        (0..orders.len()).partition(|&at| orders[at].item.is_warrior);
    // Lines above the first `;redcode` line may well belong with those below it.
    for (&upper, &lower) in commands.iter().tuple_windows() {
        if lower == upper + 1
            && let [upper, lower] = &mut orders[upper..=lower]
            && upper.own.key.is_none()
        {
            upper.beside.inherit(&lower.own);
            lower.beside.inherit(&upper.own);
        }
    }
    let hill = |key: Option<&String>| {
        let key = key.filter(|key| !key.is_empty())?;
        Some(
            service
                .hills
                .find(key)
                .map_or(key, |served| &served.key)
                .clone(),
        )
    };
    for command in commands {
        let mut directives = orders[command].directives();
        directives.password = None;
        for &warrior in &warriors {
            orders[warrior].beside.inherit(&directives);
        }
        if let [only] = warriors[..]
            && !has_unread
        {
            let beside = &mut orders[only].beside;
            beside.show_source = beside.show_source.or(directives.show_source);
        } else if directives.show_source == Some(true) {
            for &warrior in &warriors {
                orders[warrior].is_show_withheld = orders[warrior].own.show_source.is_none();
            }
        }
        let is_on_its_hill = |warrior: &Order| {
            let warrior = warrior.directives();
            let authors = author_of(&directives).zip(author_of(&warrior));
            authors.is_none_or(|(one, other)| is_one_name(one, other))
                && (directives.key.is_none()
                    || hill(warrior.key.as_ref()) == hill(directives.key.as_ref()))
        };
        if let Some(&first) = warriors
            .iter()
            .find(|&&warrior| is_on_its_hill(&orders[warrior]))
        {
            orders[command].own.kills.clear();
            orders[first].beside.kills.extend(directives.kills);
        }
    }
    let mut passwords = Passwords::default();
    for order in &orders {
        passwords.add(&order.item, &order.directives());
    }
    for order in &mut orders {
        let directives = order.directives();
        order.password_fault = passwords.fault_of(&order.item, &directives);
        if directives.password.is_none() {
            order.beside.password = passwords.find(&directives).cloned();
        }
    }
    orders
}

/// Gives what is to be said at once.
async fn carry_out(
    service: &Service,
    delivery: &mut Delivery<'_>,
    order: &Order,
) -> Result<Vec<String>> {
    let directives = order.directives();
    let mut said = Vec::new();
    if order.item.is_warrior {
        said.extend(warrior(service, delivery, order, &directives).await?);
    } else {
        // Junk mail speaks of passwords too, and names no author or hill.
        if order.own.has_misspelt_password
            && (directives.author.is_some() || directives.key.is_some())
        {
            said.push(misspelt_password());
        }
    }
    if directives.new_password.is_some() {
        said.push(text_or_refusal(
            change_password(delivery, &directives).await,
            "The password is unchanged",
        )?);
    }
    Ok(said)
}

fn wrapped(line: usize) -> String {
    format!(
        "Your mail program seems to have wrapped line {line}. Send the warrior as an attachment instead."
    )
}

fn not_read(files: &[String]) -> String {
    let shown = |name: &String| format!("{:.60}", name.replace(char::is_control, " "));
    let mut names: Vec<String> = files.iter().take(MAX_QUOTED).map(shown).collect();
    if files.len() > MAX_QUOTED {
        names.push(format!("{} more", files.len() - MAX_QUOTED));
    }
    format!(
        "No warrior was read from: {}.\nAttach each warrior as a plain .red file, or up to {MAX_ITEMS} in a zip file with no password.",
        names.join(", ")
    )
}

fn password_fault(fault: PasswordFault) -> String {
    match fault {
        PasswordFault::Misspelt => misspelt_password(),
        PasswordFault::ForAnotherAuthor => "The message has a password, but none for this warrior's author, so the warrior would be nobody's. Give it ;author and ;password lines, or send it by itself.".to_owned(),
        PasswordFault::ForUnknownAuthor => "The message names several authors, and has a password with no ;author line. Put each password below its author's line.".to_owned(),
    }
}

fn misspelt_password() -> String {
    format!(
        "A line seems to hold a password, and is not read as one. {PASSWORD_SPELLING} `;newpasswd` changes it."
    )
}

/// A refusal is for the sender to read. A failure of ours is for the mail server, which will try again.
fn text_or_refusal(outcome: Result<String>, refusal: &str) -> Result<String> {
    match outcome {
        Err(error) if !matches!(error, Error::Unavailable(_)) => Ok(format!("{refusal}. {error}")),
        outcome => outcome,
    }
}

/// The diagnostics of a warrior, after any sign that it was wrapped.
fn remarks(item: &Item, diagnostics: &Diagnostics) -> String {
    let mut text = String::new();
    if item.is_typed
        && let Some(line) = broken_line(&item.source.without_passwords(), diagnostics)
    {
        text += &wrapped(line);
        text += "\n\n";
    }
    let (quoted, further) = diagnostics.0.split_at(diagnostics.0.len().min(MAX_QUOTED));
    text += &Diagnostics(quoted.to_vec()).render(&item.source);
    for diagnostic in further {
        text += &format!(
            "{}: {diagnostic}\n",
            diagnostic.severity.to_string().to_lowercase()
        );
    }
    text
}

/// Gives what is to be said at once. A warrior that is entered is answered with its verdict.
async fn warrior(
    service: &Service,
    delivery: &mut Delivery<'_>,
    order: &Order,
    directives: &Directives,
) -> Result<Option<String>> {
    let outcome = if let Some(fault) = order.password_fault {
        Err(Error::Invalid(password_fault(fault)))
    } else if directives.assemble_only {
        check(service, delivery, order).await
    } else {
        let remark = |warnings: &Diagnostics| {
            let note = if order.is_show_withheld {
                SHOW_WITHHELD
            } else {
                ""
            };
            note.to_owned() + &remarks(&order.item, warnings)
        };
        delivery
            .enter(order.submission(), directives.notice_level, remark)
            .await
            .map(|()| String::new())
    };
    let refusal = format!(
        "{:.80} was not entered",
        directives.name.as_deref().unwrap_or("Your warrior")
    );
    let said = match outcome {
        Err(Error::Assembly(errors)) => {
            format!(
                "{refusal}: it does not assemble.\n\n{}",
                remarks(&order.item, &errors)
            )
        }
        outcome => text_or_refusal(outcome, &refusal)?,
    };
    Ok(Some(said).filter(|said| !said.is_empty()))
}

async fn check(service: &Service, delivery: &Delivery<'_>, order: &Order) -> Result<String> {
    let checked = service
        .study
        .checks
        .check(order.submission(), delivery.sender())
        .await?;
    Ok(format!(
        "{} It was not entered.\n\n{}",
        checked.summary(),
        remarks(&order.item, &checked.warnings)
    ))
}

/// For a command that changes something.
async fn authenticate(delivery: &mut Delivery<'_>, directives: &Directives) -> Result<Viewer> {
    if directives.is_test || directives.assemble_only {
        return Err(Error::Invalid("A test changes nothing.".into()));
    }
    let (Some(author), Some(password)) = (&directives.author, &directives.password) else {
        return Err(Error::Unauthorized(
            "That needs your ;author and ;password lines.".into(),
        ));
    };
    delivery.authenticate(author, password).await
}

async fn kill(delivery: &mut Delivery<'_>, directives: &Directives) -> Result<String> {
    let viewer = authenticate(delivery, directives).await?;
    let killed = delivery
        .kill(&viewer, directives.key.as_deref(), &directives.kills)
        .await?;
    if killed.is_empty() {
        return Err(Error::NotFound("warrior of yours on that hill"));
    }
    Ok(format!(
        "Killed: {}.",
        killed.iter().map(|warrior| &warrior.name).join(", ")
    ))
}

async fn change_password(delivery: &mut Delivery<'_>, directives: &Directives) -> Result<String> {
    let viewer = authenticate(delivery, directives).await?;
    if let Some(new) = &directives.new_password {
        delivery.change_password(&viewer, new).await?;
    }
    Ok(format!("The password of {} is changed.", viewer.name))
}
