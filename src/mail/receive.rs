//! Carries out what a message asks for.

use corehill_core::hill::WarriorRef;
use corehill_core::redcode::{Diagnostics, Directives};
use itertools::Itertools;

use super::answers::{self, KillObstacle};
use super::reading::{Contents, Message};
use super::requests::{Request, list_requests};
use super::standings;
use crate::service::{Delivery, Error, Result, Service, Viewer};

/// When this succeeds, the message is on disk or has been before.
pub async fn receive(service: &Service, message: Message) -> Result<()> {
    let Some(delivery) = service.mail.inbox.begin_delivery(message.envelope).await? else {
        return Ok(());
    };
    let contents = &message.contents;
    if let Some(flaw) = contents.flaw {
        return delivery.commit(|_| Some(answers::flaw(flaw))).await;
    }
    let requests = list_requests(contents, |name| match service.hills.find(name) {
        Ok(served) => served.key.clone(),
        Err(_) => name.to_owned(),
    });
    let mut receiver = Receiver {
        service,
        delivery,
        reply: Reply::new(contents, &requests),
    };
    receiver.identify_sender(&requests).await?;
    for request in &requests {
        receiver.carry_out(request).await?;
    }
    receiver.carry_out_typed_kills(&requests).await?;
    receiver.add_status(&requests).await?;
    receiver.add_advice(contents, &requests);
    let Receiver {
        delivery, reply, ..
    } = receiver;
    tracing::info!(
        warriors = contents.count_warriors(),
        has_answer = !reply.is_empty(),
        "a mail came"
    );
    delivery.commit(|refused| reply.finish(&refused)).await
}

/// What is said at once. A warrior that is entered gets a reply of its own later, with its verdict.
struct Reply {
    paragraphs: Vec<String>,
    has_typed_kill: bool,
    kill_obstacle: Option<KillObstacle>,
    /// What the kills with no warrior have done. It is true only if no obstacle turns up.
    kill_outcomes: Vec<String>,
}

impl Reply {
    fn new(contents: &Contents, requests: &[Request]) -> Self {
        Self {
            paragraphs: Vec::new(),
            has_typed_kill: requests.iter().any(Request::has_typed_kill),
            kill_obstacle: contents.unread.map(KillObstacle::Unread),
            kill_outcomes: Vec::new(),
        }
    }

    fn is_empty(&self) -> bool {
        self.paragraphs.is_empty() && !self.has_typed_kill
    }

    fn add(&mut self, paragraph: impl Into<String>) {
        self.paragraphs.push(paragraph.into());
    }

    fn add_refused_warrior(&mut self, paragraph: String) {
        self.add(paragraph);
        self.kill_obstacle
            .get_or_insert(KillObstacle::RefusedWarrior);
    }

    /// `refused` are the warriors that could not be queued after all. `None` if there is nothing to say.
    fn finish(mut self, refused: &[(WarriorRef, Error)]) -> Option<String> {
        for (warrior, error) in refused {
            self.add_refused_warrior(format!("{} was not entered. {error}", warrior.name));
        }
        match self.kill_obstacle {
            Some(obstacle) if self.has_typed_kill => self.add(answers::kill_withheld(obstacle)),
            _ => self.paragraphs.append(&mut self.kill_outcomes),
        }
        if self.paragraphs.is_empty() {
            return None;
        }
        Some(
            self.paragraphs
                .iter()
                .map(|text| text.trim_end())
                .join("\n\n"),
        )
    }
}

/// Takes one message through the service.
struct Receiver<'a> {
    service: &'a Service,
    delivery: Delivery<'a>,
    reply: Reply,
}

impl Receiver<'_> {
    /// The first author who comes with a password decides whose allowances the message uses.
    async fn identify_sender(&mut self, requests: &[Request<'_>]) -> Result<()> {
        for directives in requests.iter().map(Request::directives) {
            if let (Some(author), Some(password)) = (&directives.author, &directives.password) {
                return self.delivery.identify(author, password).await;
            }
        }
        Ok(())
    }

    async fn carry_out(&mut self, request: &Request<'_>) -> Result<()> {
        let directives = request.directives();
        // Junk mail speaks of passwords too, but it names no author or hill.
        let is_from_player = directives.author.is_some() || directives.key.is_some();
        if request.item.is_warrior {
            self.take_warrior(request, &directives).await?;
        } else if request.own.has_misspelt_password && is_from_player {
            self.reply.add(answers::misspelt_password());
        }
        if directives.new_password.is_some() {
            let outcome = self.change_password(&directives).await;
            self.reply
                .add(text_or_refusal(outcome, "The password is unchanged")?);
        }
        Ok(())
    }

    async fn take_warrior(&mut self, request: &Request<'_>, directives: &Directives) -> Result<()> {
        let outcome = if let Some(fault) = request.password_fault {
            Err(Error::Invalid(answers::password_fault(fault)))
        } else if directives.assemble_only {
            self.check(request).await
        } else {
            self.enter(request, directives).await
        };
        match outcome {
            Ok(()) => {}
            Err(error @ Error::Unavailable(_)) => return Err(error),
            Err(error) => {
                let refusal = answers::warrior_refused(request.item, directives, &error);
                self.reply.add_refused_warrior(refusal);
            }
        }
        Ok(())
    }

    async fn enter(&mut self, request: &Request<'_>, directives: &Directives) -> Result<()> {
        let word_warnings = |warnings: &Diagnostics| {
            let warnings = answers::diagnostics(request.item, warnings);
            if request.is_show_withheld {
                format!("{}\n\n{warnings}", answers::SHOW_WITHHELD)
            } else {
                warnings
            }
        };
        self.delivery
            .enter(request.submission(), directives.notice_level, word_warnings)
            .await
    }

    async fn check(&mut self, request: &Request<'_>) -> Result<()> {
        let checks = &self.service.study.checks;
        let checked = checks
            .check(request.submission(), self.delivery.sender())
            .await?;
        let warnings = answers::diagnostics(request.item, &checked.warnings);
        self.reply.add(format!(
            "{} It was not entered.\n\n{warnings}",
            checked.summary()
        ));
        Ok(())
    }

    /// It comes after the warriors, since a warrior that is refused may be the one that a kill makes room for.
    async fn carry_out_typed_kills(&mut self, requests: &[Request<'_>]) -> Result<()> {
        if self.reply.kill_obstacle.is_some() {
            self.delivery.withhold_kills();
            return Ok(());
        }
        for request in requests {
            if request.has_lone_kill() {
                let outcome = self.kill(&request.directives()).await;
                let text = text_or_refusal(outcome, "Nothing was killed")?;
                self.reply.kill_outcomes.push(text);
            }
        }
        Ok(())
    }

    async fn kill(&mut self, directives: &Directives) -> Result<String> {
        let viewer = self.authenticate(directives).await?;
        let hill = directives.key.as_deref();
        let killed = self.delivery.kill(&viewer, hill, &directives.kills).await?;
        if killed.is_empty() {
            return Err(Error::NotFound("warrior of yours on that hill"));
        }
        let names = killed.iter().map(|warrior| &warrior.name).join(", ");
        Ok(format!("Killed: {names}."))
    }

    async fn change_password(&mut self, directives: &Directives) -> Result<String> {
        let viewer = self.authenticate(directives).await?;
        if let Some(new) = &directives.new_password {
            self.delivery.change_password(&viewer, new).await?;
        }
        Ok(format!("The password of {} is changed.", viewer.name))
    }

    /// For a command that changes something.
    async fn authenticate(&mut self, directives: &Directives) -> Result<Viewer> {
        if directives.is_test || directives.assemble_only {
            return Err(Error::Invalid("A test changes nothing.".into()));
        }
        let (Some(author), Some(password)) = (&directives.author, &directives.password) else {
            return Err(Error::Unauthorized(
                "That needs your ;author and ;password lines.".into(),
            ));
        };
        self.delivery.authenticate(author, password).await
    }

    /// Only the first `;status` is answered.
    async fn add_status(&mut self, requests: &[Request<'_>]) -> Result<()> {
        let Some(request) = requests.iter().find(|request| request.own.status.is_some()) else {
            return Ok(());
        };
        let outcome = standings::status(self.service, hill_for_status(&request.own)).await;
        self.reply
            .add(text_or_refusal(outcome, "There is no status")?);
        Ok(())
    }

    fn add_advice(&mut self, contents: &Contents, requests: &[Request]) {
        if !contents.unread_files.is_empty() {
            self.reply
                .add(answers::unread_files(&contents.unread_files));
        }
        if contents.has_ignored_command {
            self.reply.add(answers::IGNORED_IN_SIGNATURE);
        }
        // Whoever sends Redcode is trying to play. Any other message that asks for nothing gets no reply.
        let is_failed_attempt =
            contents.has_redcode && contents.count_warriors() == 0 && self.reply.is_empty();
        if requests.iter().any(|request| request.own.wants_help) {
            self.reply.add(answers::help(self.service));
        } else if is_failed_attempt {
            self.reply.add(answers::NOTHING_FOUND);
            self.reply.add(answers::help(self.service));
        }
    }
}

/// The key after `;status`, or else that of the `;redcode` line. `None` stands for every hill.
fn hill_for_status(directives: &Directives) -> Option<&str> {
    [directives.status.as_deref(), directives.key.as_deref()]
        .into_iter()
        .flatten()
        .find(|key| !key.is_empty())
}

/// A refusal is for the sender to read. A failure of ours is for the mail server, which will try again.
fn text_or_refusal(outcome: Result<String>, refusal: &str) -> Result<String> {
    match outcome {
        Ok(text) => Ok(text),
        Err(error @ Error::Unavailable(_)) => Err(error),
        Err(error) => Ok(format!("{refusal}. {error}")),
    }
}
