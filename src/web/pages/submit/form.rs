//! The fields of the form for a warrior. A field that is not understood is never guessed at.

use axum::body::Bytes;
use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use corehill_core::redcode::{Password, Source};
use uuid::Uuid;

/// Which of the form's buttons was pressed.
#[derive(Clone, Copy, Default, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Intent {
    #[default]
    Submit,
    Check,
    Try,
}

#[derive(Default)]
pub struct Form {
    /// Is new on each page, so that a form that is sent twice enters its warrior once.
    pub id: Option<Uuid>,
    /// The name that the page said the player was signed in as. Empty if it said that they were not.
    pub signed_in_as: Option<String>,
    pub intent: Intent,
    pub hill: String,
    pub source: Source,
    pub is_public: bool,
    pub is_test: bool,
    pub author: String,
    pub password: Option<Password>,
    /// Why a field could not be read. The other fields are still read, so that the player's text is not lost.
    pub fault: Option<String>,
}

impl Form {
    pub async fn read(mut fields: Multipart) -> Result<Self, MultipartError> {
        let mut form = Self::default();
        let mut file = Bytes::new();
        while let Some(field) = fields.next_field().await? {
            let name = field.name().unwrap_or_default().to_owned();
            match name.as_str() {
                "source" => form.source = Source::from_bytes(&field.bytes().await?),
                "file" => file = field.bytes().await?,
                _ => {
                    let value = field.text().await?;
                    if let Err(problem) = form.set(&name, value) {
                        let fault = format!("Nothing was done: the field `{name:.40}` {problem}.");
                        form.fault = Some(fault);
                    }
                }
            }
        }
        // A file wins over the text box, which may still hold the text of a file that was refused before.
        if !file.is_empty() {
            form.source = Source::from_bytes(&file);
        }
        Ok(form)
    }

    /// An error says what is wrong with the field, such as "is unknown".
    fn set(&mut self, name: &str, value: String) -> Result<(), &'static str> {
        match name {
            "form_id" => self.id = Some(value.parse().map_err(|_| "must be a UUID")?),
            "signed_in_as" => self.signed_in_as = Some(value),
            "intent" => self.intent = value.parse().map_err(|_| "must be submit, check or try")?,
            "hill" => self.hill = value,
            "public" => self.is_public = is_ticked(&value)?,
            "test" => self.is_test = is_ticked(&value)?,
            "author" => self.author = value,
            "password" => self.password = Password::new(&value),
            _ => return Err("is unknown"),
        }
        Ok(())
    }
}

fn is_ticked(value: &str) -> Result<bool, &'static str> {
    match value.to_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Ok(true),
        "off" | "false" | "no" | "0" => Ok(false),
        _ => Err("must be true or false"),
    }
}
