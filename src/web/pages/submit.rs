//! The form.

use std::sync::Arc;

use askama::Template;
use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use serde::Deserialize;
use uuid::Uuid;

use super::feedback::Feedback;
use super::form::{Form, Intent};
use super::{Page, cookies, render};
use crate::service::{
    Accepted, Checked, Error, OpponentResult, Sender, ServedHill, Service, Starter, Submission,
    Viewer,
};
use crate::web::App;
use crate::web::highlight::Highlighted;
use crate::web::refusal::status_of;
use corehill_core::redcode::{Directives, Source};

/// The warrior that the first-warrior page teaches.
const FIRST_WARRIOR: &str = "\
;name My first stone
;assert 1

step    equ     4

aim     add     #step, throw
throw   mov     bomb, bomb
        jmp     aim
bomb    dat     #0, #0
";

#[derive(Template)]
#[template(path = "submit.html")]
struct SubmitPage<'a> {
    service: &'a Service,
    viewer: Option<Viewer>,
    form: Form,
    /// The form had a password, which is not shown again.
    lost_password: bool,
    feedback: Feedback,
    form_id: Uuid,
}

impl<'a> SubmitPage<'a> {
    fn new(service: &'a Service, viewer: Option<Viewer>, mut form: Form) -> Self {
        let lost_password =
            form.password.is_some() || form.source.lines().any(|line| line.secret().is_some());
        form.source = form.source.without_passwords();
        Self {
            service,
            viewer,
            form,
            lost_password,
            feedback: Feedback::default(),
            form_id: Uuid::new_v4(),
        }
    }

    fn starters(&self) -> (&str, &[Starter]) {
        chosen(self.service, &self.form.hill)
            .map_or(("", &[]), |served| (&served.key, &served.starters))
    }
}

/// The hill with this key, or else the first.
fn chosen<'a>(service: &'a Service, key: &str) -> Option<&'a Arc<ServedHill>> {
    service
        .hills
        .find(key)
        .ok()
        .filter(|_| !key.is_empty())
        .or(service.hills.all().next())
}

#[derive(Deserialize)]
pub struct Opening {
    #[serde(default)]
    hill: String,
    starter: Option<String>,
}

pub async fn show_form(
    State(service): State<App>,
    viewer: Option<Viewer>,
    Query(Opening { hill, starter }): Query<Opening>,
) -> Page {
    let starters = chosen(&service, &hill)
        .map(|served| &served.starters[..])
        .unwrap_or_default();
    let source = match starters
        .iter()
        .find(|known| Some(&known.file) == starter.as_ref())
    {
        // Whether a player's source is public is the player's to say.
        Some(starter) => Source::new(
            &starter
                .source
                .text()
                .replace(";show source\n", "")
                .replace(";name ", ";name My "),
        ),
        None => Source::new(if starter.is_some() { FIRST_WARRIOR } else { "" }),
    };
    let form = Form {
        hill,
        source,
        ..Form::default()
    };
    render(&SubmitPage::new(&service, viewer, form))
}

/// Fails if the player is no longer who the page said they were, since the warrior would go to the wrong author.
fn confirm_viewer(
    form: &Form,
    viewer: Result<Option<Viewer>, Error>,
) -> Result<Option<Viewer>, Error> {
    let signed_out = || {
        let message =
            "You were signed out, so nothing was entered. Give your password, and submit it again.";
        Error::Unauthorized(message.into())
    };
    match (form.signed_in_as.as_deref(), viewer) {
        // The page said so too: the browser merely has an old cookie.
        (Some(""), Err(Error::Unauthorized(_) | Error::Forbidden(_))) => Ok(None),
        (None | Some(""), viewer) => viewer,
        (Some(_), Ok(None) | Err(Error::Unauthorized(_))) => Err(signed_out()),
        (Some(name), Ok(Some(viewer))) if viewer.name != name => {
            let message = format!(
                "You were signed out, and are now {}. Nothing was entered.",
                viewer.name
            );
            Err(Error::Unauthorized(message))
        }
        (Some(_), viewer) => viewer,
    }
}

fn submission(service: &Service, form: &Form, viewer: Option<Viewer>) -> Submission {
    let given = |text: &String| Some(text.clone()).filter(|text| !text.trim().is_empty());
    let by_source = || {
        Directives::read(&form.source)
            .key
            .filter(|key| !key.is_empty())
    };
    let first_hill = || service.hills.all().next().map(|served| served.key.clone());
    Submission {
        source: form.source.clone(),
        hill: given(&form.hill).or_else(by_source).or_else(first_hill),
        author: given(&form.author),
        password: form.password.clone(),
        viewer,
        is_public: form.is_public,
        is_test: form.is_test,
        kills: Vec::new(),
        form_id: form.id,
    }
}

enum Answer {
    Accepted(Accepted),
    Checked(Box<Checked>, Option<Vec<OpponentResult>>),
}

async fn answer(
    service: &Service,
    form: &Form,
    viewer: Result<Option<Viewer>, Error>,
    sender: &Sender,
) -> Result<Answer, Error> {
    if let Some(fault) = &form.fault {
        return Err(Error::Invalid(fault.clone()));
    }
    let viewer = match form.intent {
        Intent::Submit => confirm_viewer(form, viewer)?,
        Intent::Check | Intent::Try => viewer.unwrap_or_default(),
    };
    let submission = submission(service, form, viewer);
    match form.intent {
        Intent::Submit => service
            .submissions
            .submit(submission, sender)
            .await
            .map(Answer::Accepted),
        Intent::Check => Ok(Answer::Checked(
            service.study.checks.check(submission, sender).await?.into(),
            None,
        )),
        Intent::Try => {
            let (checked, results) = service.study.checks.trial(submission, sender).await?;
            Ok(Answer::Checked(checked.into(), Some(results)))
        }
    }
}

fn go_to_challenge(service: &Service, accepted: Accepted) -> Response {
    let mut cookies = CookieJar::new();
    if !accepted.warnings.0.is_empty() {
        cookies = cookies.add(cookies::receipt(
            service,
            accepted.challenge,
            accepted.receipt,
        ));
    }
    (
        cookies,
        Redirect::to(&format!("/challenges/{}", accepted.challenge)),
    )
        .into_response()
}

pub async fn submit_form(
    State(service): State<App>,
    sender: Sender,
    viewer: Result<Option<Viewer>, Error>,
    fields: Multipart,
) -> Result<Response, MultipartError> {
    let mut form = Form::read(fields).await?;
    let shown_viewer = viewer.as_ref().ok().cloned().flatten();
    let answer = answer(&service, &form, viewer, &sender).await;
    // With the name filled in, the next try cannot enter as Anonymous.
    if shown_viewer.is_none() && form.author.is_empty() {
        form.author = form.signed_in_as.clone().unwrap_or_default();
    }
    let mut page = SubmitPage::new(&service, shown_viewer, form);
    let mut status = StatusCode::OK;
    match answer {
        Ok(Answer::Accepted(accepted)) => return Ok(go_to_challenge(&service, accepted)),
        Ok(Answer::Checked(checked, results)) => {
            page.feedback = Feedback::of(*checked, results, &page.form.source)
        }
        Err(error) => {
            // A check that finds errors has done what was asked.
            if page.form.intent == Intent::Submit || !error.diagnostics().has_errors() {
                status = status_of(&error);
            }
            page.feedback = Feedback::refused(&error, &page.form.source);
        }
    }
    Ok((status, render(&page)).into_response())
}

#[derive(Template)]
#[template(path = "first-warrior.html")]
struct FirstWarriorPage {
    source: Highlighted,
}

pub async fn show_first_warrior() -> Page {
    render(&FirstWarriorPage {
        source: Highlighted::of(FIRST_WARRIOR),
    })
}
