//! An author's account, password and tokens.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::time::Time;
use crate::service::ApiToken;

/// An API token, without its secret.
#[derive(Serialize, ToSchema)]
pub struct Token {
    id: Uuid,
    label: String,
    made_at: Time,
}

impl From<ApiToken> for Token {
    fn from(token: ApiToken) -> Self {
        Self {
            id: token.id,
            label: token.label,
            made_at: token.made_at.into(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Account {
    pub name: String,
    pub tokens: Vec<Token>,
}

#[derive(Deserialize, ToSchema)]
pub struct PasswordChange {
    #[schema(min_length = 1, format = Password)]
    pub old: String,
    #[schema(min_length = 1, format = Password)]
    pub new: String,
}

#[derive(Deserialize, ToSchema)]
pub struct TokenRequest {
    /// What the token is for.
    pub label: String,
}

#[derive(Serialize, ToSchema)]
pub struct NewToken {
    #[serde(flatten)]
    pub token: Token,
    /// For `Authorization: Bearer`. It is not shown again.
    pub secret: String,
}
