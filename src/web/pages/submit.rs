//! The form.

use std::sync::Arc;

use askama::Template;
use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::feedback::Feedback;
use super::{Page, render};
use crate::redcode::{Directives, Password, Source};
use crate::service::{Error, Ring, Sender, Service, Starter, Submission, Viewer};
use crate::web::App;
use crate::web::highlight::Highlighted;
use crate::web::refusal::status_of;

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

/// Which of the form's buttons was pressed.
#[derive(Clone, Copy, Default, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Intent {
    #[default]
    Submit,
    Check,
    Try,
}

#[derive(Default)]
struct Form {
    intent: Intent,
    hill: String,
    source: Source,
    is_public: bool,
    is_test: bool,
    author: String,
    password: Option<Password>,
}

impl Form {
    async fn read(mut fields: Multipart) -> Result<Self, MultipartError> {
        let (mut form, mut file) = (Self::default(), None);
        while let Some(field) = fields.next_field().await? {
            match field.name().unwrap_or_default() {
                "hill" => form.hill = field.text().await?,
                "source" => form.source = Source::from_bytes(&field.bytes().await?),
                "file" => file = Some(field.bytes().await?).filter(|bytes| !bytes.is_empty()),
                "public" => form.is_public = true,
                "test" => form.is_test = true,
                "author" => form.author = field.text().await?,
                "password" => form.password = Password::new(&field.text().await?),
                "intent" => form.intent = field.text().await?.parse().unwrap_or_default(),
                _ => {}
            }
        }
        // The text box may still hold the file that was refused before this one.
        form.source = file.map_or(form.source, |bytes| Source::from_bytes(&bytes));
        Ok(form)
    }
}

#[derive(Template)]
#[template(path = "submit.html")]
struct SubmitPage<'a> {
    service: &'a Service,
    viewer: Option<Viewer>,
    form: Form,
    /// The form had a password, which is not shown again.
    lost_password: bool,
    feedback: Feedback,
}

impl SubmitPage<'_> {
    fn starters(&self) -> (&str, &[Starter]) {
        chosen(self.service, &self.form.hill).map_or(("", &[]), |ring| (&ring.key, &ring.starters))
    }
}

/// The hill with this key, or else the first.
fn chosen<'a>(service: &'a Service, key: &str) -> Option<&'a Arc<Ring>> {
    service.ring(key).ok().filter(|_| !key.is_empty()).or(service.rings().next())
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
    let starters = chosen(&service, &hill).map(|ring| &ring.starters[..]).unwrap_or_default();
    let source = match starters.iter().find(|known| Some(&known.file) == starter.as_ref()) {
        // Whether a player's source is public is the player's to say.
        Some(starter) => {
            Source::new(&starter.source.text().replace(";show source\n", "").replace(";name ", ";name My "))
        }
        None => Source::new(if starter.is_some() { FIRST_WARRIOR } else { "" }),
    };
    let form = Form { hill, source, ..Form::default() };
    render(&SubmitPage { service: &service, viewer, form, lost_password: false, feedback: Feedback::default() })
}

pub async fn submit_form(
    State(service): State<App>,
    sender: Sender,
    viewer: Option<Viewer>,
    fields: Multipart,
) -> Result<Response, MultipartError> {
    let mut form = Form::read(fields).await?;
    let given = |text: &String| Some(text.clone()).filter(|text| !text.trim().is_empty());
    let directives = Directives::read(&form.source);
    let by_source =
        || directives.key.filter(|key| !key.is_empty()).or(chosen(&service, "").map(|ring| ring.key.clone()));
    let submission = Submission {
        source: form.source.clone(),
        hill: given(&form.hill).or_else(by_source),
        author: given(&form.author),
        password: form.password.clone(),
        viewer: viewer.clone(),
        is_public: form.is_public,
        is_test: form.is_test,
        kills: Vec::new(),
    };
    let outcome = match form.intent {
        Intent::Check => service.check(submission, &sender).await.map(|checked| (checked, None)),
        Intent::Try => service.spar(submission, &sender).await.map(|(checked, results)| (checked, Some(results))),
        Intent::Submit => match service.submit(submission, &sender).await {
            Ok(accepted) => return Ok(Redirect::to(&format!("/challenges/{}", accepted.challenge)).into_response()),
            Err(error) => Err(error),
        },
    };
    let lost_password = form.password.is_some() || directives.password.is_some();
    form.source = form.source.without_passwords();
    let (status, feedback) = match outcome {
        Ok((checked, results)) => (StatusCode::OK, Feedback::of(checked, results, &form.source)),
        // A check that finds errors has done what was asked.
        Err(error @ Error::Assembly(_)) if form.intent != Intent::Submit => {
            (StatusCode::OK, Feedback::refused(error, &form.source))
        }
        Err(error) => (status_of(&error), Feedback::refused(error, &form.source)),
    };
    Ok((status, render(&SubmitPage { service: &service, viewer, form, lost_password, feedback })).into_response())
}

#[derive(Template)]
#[template(path = "first-warrior.html")]
struct FirstWarriorPage {
    source: Highlighted,
}

pub async fn show_first_warrior() -> Page {
    render(&FirstWarriorPage { source: Highlighted::of(FIRST_WARRIOR) })
}
