//! Shows the form.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Query, State};
use corehill_core::redcode::Source;
use serde::Deserialize;
use uuid::Uuid;

use super::feedback::Feedback;
use super::form::Form;
use crate::service::{ServedHill, Service, Starter, Viewer};
use crate::web::pages::first_warrior::FIRST_WARRIOR;
use crate::web::pages::render::{Page, render};

#[derive(Template)]
#[template(path = "submit.html")]
pub struct SubmitPage<'a> {
    service: &'a Service,
    viewer: Option<Viewer>,
    pub form: Form,
    /// Whether the form or its source had a password. A password is never shown, so it must be given again.
    had_password: bool,
    pub feedback: Feedback,
    form_id: Uuid,
}

impl<'a> SubmitPage<'a> {
    pub fn new(service: &'a Service, viewer: Option<Viewer>, mut form: Form) -> Self {
        let source_has_password = form
            .source
            .lines()
            .any(|line| line.password_line().is_some());
        let had_password = form.password.is_some() || source_has_password;
        form.source = form.source.without_passwords();
        Self {
            service,
            viewer,
            form,
            had_password,
            feedback: Feedback::default(),
            form_id: Uuid::new_v4(),
        }
    }

    fn hill_of_starters(&self) -> Option<&Arc<ServedHill>> {
        chosen_or_first_hill(self.service, &self.form.hill)
    }
}

fn chosen_or_first_hill<'a>(service: &'a Service, key: &str) -> Option<&'a Arc<ServedHill>> {
    if !key.is_empty()
        && let Ok(chosen) = service.hills.find(key)
    {
        return Some(chosen);
    }
    service.hills.all().next()
}

/// What the form is filled with at first.
#[derive(Deserialize)]
pub struct FormQuery {
    #[serde(default)]
    hill: String,
    /// The file name of one of the hill's starters. Any other name gives the warrior of the lesson.
    starter: Option<String>,
}

pub async fn show_form(
    State(service): State<Arc<Service>>,
    viewer: Option<Viewer>,
    Query(query): Query<FormQuery>,
) -> Page {
    let text = match &query.starter {
        Some(file) => match find_starter(&service, &query.hill, file) {
            Some(starter) => players_copy(starter),
            None => FIRST_WARRIOR.to_owned(),
        },
        None => String::new(),
    };
    let form = Form {
        hill: query.hill,
        source: Source::new(&text),
        ..Form::default()
    };
    render(&SubmitPage::new(&service, viewer, form))
}

fn find_starter<'a>(service: &'a Service, hill_key: &str, file: &str) -> Option<&'a Starter> {
    let served = chosen_or_first_hill(service, hill_key)?;
    served.starters.iter().find(|starter| starter.file == file)
}

/// The copy gets a name of its own, and loses `;show source`, since it is for the player to publish a source.
fn players_copy(starter: &Starter) -> String {
    let text = starter.source.text();
    text.replace(";show source\n", "")
        .replace(";name ", ";name My ")
}
