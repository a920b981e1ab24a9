//! Does what a sent form asks for.

use std::sync::Arc;

use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use corehill_core::redcode::Directives;

use super::feedback::Feedback;
use super::form::{Form, Intent};
use super::page::SubmitPage;
use crate::service::{
    Accepted, Checked, Error, OpponentResult, Sender, Service, Submission, Viewer,
};
use crate::web::pages::cookies;
use crate::web::pages::render::render;
use crate::web::refusal::status_of;

/// Who is signed in. An error means that the request has credentials, but they are refused.
type SignedIn = Result<Option<Viewer>, Error>;

enum Outcome {
    Accepted(Accepted),
    Checked {
        checked: Box<Checked>,
        trial: Option<Vec<OpponentResult>>,
    },
}

pub async fn submit_form(
    State(service): State<Arc<Service>>,
    sender: Sender,
    signed_in: SignedIn,
    fields: Multipart,
) -> Result<Response, MultipartError> {
    let form = Form::read(fields).await?;
    let viewer = signed_in.as_ref().ok().cloned().flatten();
    let response = match carry_out(&service, &form, signed_in, &sender).await {
        Ok(Outcome::Accepted(accepted)) => go_to_challenge(&service, accepted),
        Ok(Outcome::Checked { checked, trial }) => {
            let mut page = same_form_again(&service, viewer, form);
            page.feedback = Feedback::of(*checked, trial.as_deref(), &page.form.source);
            render(&page).into_response()
        }
        Err(error) => {
            let status = status_of_refusal(form.intent, &error);
            let mut page = same_form_again(&service, viewer, form);
            page.feedback = Feedback::refused(&error, &page.form.source);
            (status, render(&page)).into_response()
        }
    };
    Ok(response)
}

async fn carry_out(
    service: &Service,
    form: &Form,
    signed_in: SignedIn,
    sender: &Sender,
) -> Result<Outcome, Error> {
    if let Some(fault) = &form.fault {
        return Err(Error::Invalid(fault.clone()));
    }
    let viewer = match form.intent {
        Intent::Submit => confirm_viewer(form, signed_in)?,
        Intent::Check | Intent::Try => signed_in.unwrap_or(None),
    };
    let submission = submission(service, form, viewer);
    match form.intent {
        Intent::Submit => {
            let accepted = service.submissions.submit(submission, sender).await?;
            Ok(Outcome::Accepted(accepted))
        }
        Intent::Check => {
            let checked = service.study.checks.check(submission, sender).await?;
            Ok(Outcome::Checked {
                checked: Box::new(checked),
                trial: None,
            })
        }
        Intent::Try => {
            let (checked, results) = service.study.checks.trial(submission, sender).await?;
            Ok(Outcome::Checked {
                checked: Box::new(checked),
                trial: Some(results),
            })
        }
    }
}

/// Fails if the player is no longer who the page said they were, since the warrior would go to the wrong author.
fn confirm_viewer(form: &Form, signed_in: SignedIn) -> SignedIn {
    match form.signed_in_as.as_deref() {
        None => signed_in,
        Some("") => match signed_in {
            // The page too said that nobody was signed in. The browser merely has an old cookie.
            Err(Error::Unauthorized(_) | Error::Forbidden(_)) => Ok(None),
            other => other,
        },
        Some(name) => confirm_name(name, signed_in),
    }
}

fn confirm_name(name: &str, signed_in: SignedIn) -> SignedIn {
    match signed_in {
        Ok(Some(viewer)) if viewer.name == name => Ok(Some(viewer)),
        Ok(Some(viewer)) => Err(Error::Unauthorized(format!(
            "You were signed out, and are now {}. Nothing was entered.",
            viewer.name
        ))),
        Ok(None) | Err(Error::Unauthorized(_)) => Err(Error::Unauthorized(
            "You were signed out, so nothing was entered. Give your password, and submit it again."
                .into(),
        )),
        Err(error) => Err(error),
    }
}

fn submission(service: &Service, form: &Form, viewer: Option<Viewer>) -> Submission {
    Submission {
        source: form.source.clone(),
        hill: hill_key(service, form),
        author: unless_blank(&form.author),
        password: form.password.clone(),
        viewer,
        is_public: form.is_public,
        is_test: form.is_test,
        kills: Vec::new(),
        form_id: form.id,
    }
}

/// The hill that was chosen in the form, or else the one in the source's `;redcode` line, or else the first.
fn hill_key(service: &Service, form: &Form) -> Option<String> {
    if let Some(key) = unless_blank(&form.hill) {
        return Some(key);
    }
    if let Some(key) = Directives::read(&form.source).key
        && !key.is_empty()
    {
        return Some(key);
    }
    let first = service.hills.all().next()?;
    Some(first.key.clone())
}

fn unless_blank(field: &str) -> Option<String> {
    if field.trim().is_empty() {
        None
    } else {
        Some(field.to_owned())
    }
}

fn go_to_challenge(service: &Service, accepted: Accepted) -> Response {
    let mut cookies = CookieJar::new();
    if !accepted.warnings.0.is_empty() {
        let receipt = cookies::receipt(service, accepted.challenge, accepted.receipt);
        cookies = cookies.add(receipt);
    }
    let path = format!("/challenges/{}", accepted.challenge);
    (cookies, Redirect::to(&path)).into_response()
}

fn same_form_again(service: &Service, viewer: Option<Viewer>, mut form: Form) -> SubmitPage<'_> {
    // A player who was signed out gets their name filled in, so that the next try cannot enter as Anonymous.
    if viewer.is_none() && form.author.is_empty() {
        form.author = form.signed_in_as.clone().unwrap_or_default();
    }
    SubmitPage::new(service, viewer, form)
}

/// A check or a trial that finds errors in the source has done what was asked.
fn status_of_refusal(intent: Intent, error: &Error) -> StatusCode {
    if intent != Intent::Submit && error.diagnostics().has_errors() {
        StatusCode::OK
    } else {
        status_of(error)
    }
}
