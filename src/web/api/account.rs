//! An author's own password and tokens.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use uuid::Uuid;

use super::wire::Time;
use crate::service::{ApiToken, Result, Sender, Viewer};
use crate::web::App;
use crate::web::extract::{Id, password};

/// An API token, without its secret.
#[derive(Serialize, ToSchema)]
struct Token {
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
    name: String,
    tokens: Vec<Token>,
}

/// Who you are, and your tokens.
#[utoipa::path(get, path = "/account", responses((status = 200, description = "The account", body = Account)))]
pub async fn show_account(State(service): State<App>, viewer: Viewer) -> Result<Json<Account>> {
    Ok(Json(Account {
        tokens: service
            .accounts
            .tokens(&viewer)
            .await?
            .into_iter()
            .map(Token::from)
            .collect(),
        name: viewer.name,
    }))
}

#[derive(Deserialize, ToSchema)]
pub struct PasswordChange {
    #[schema(min_length = 1, format = Password)]
    pub old: String,
    #[schema(min_length = 1, format = Password)]
    pub new: String,
}

/// Changes your password, which ends your sessions and revokes your tokens.
#[utoipa::path(put, path = "/account/password", request_body = PasswordChange, responses((status = 204, description = "Done")))]
pub async fn change_password(
    State(service): State<App>,
    viewer: Viewer,
    sender: Sender,
    Json(change): Json<PasswordChange>,
) -> Result<StatusCode> {
    service
        .accounts
        .change_password(
            &viewer.name,
            &password(&change.old)?,
            &password(&change.new)?,
            &sender,
        )
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, ToSchema)]
pub struct TokenRequest {
    /// What the token is for.
    pub label: String,
}

#[derive(Serialize, ToSchema)]
pub struct NewToken {
    #[serde(flatten)]
    token: Token,
    /// For `Authorization: Bearer`. It is not shown again.
    secret: String,
}

/// Makes an API token. This needs the password, not another token.
#[utoipa::path(post, path = "/account/tokens", request_body = TokenRequest, responses((status = 201, description = "The token", body = NewToken)))]
pub async fn make_token(
    State(service): State<App>,
    viewer: Viewer,
    Json(request): Json<TokenRequest>,
) -> Result<(StatusCode, Json<NewToken>)> {
    let (token, secret) = service
        .accounts
        .make_token(&viewer, &request.label, None)
        .await?;
    Ok((
        StatusCode::CREATED,
        Json(NewToken {
            token: token.into(),
            secret,
        }),
    ))
}

/// Revokes an API token.
#[utoipa::path(delete, path = "/account/tokens/{id}", params(("id" = Uuid, Path)), responses((status = 204, description = "Done")))]
pub async fn revoke_token(
    State(service): State<App>,
    Id(id): Id,
    viewer: Viewer,
) -> Result<StatusCode> {
    service
        .accounts
        .revoke_token(&viewer, id)
        .await
        .map(|()| StatusCode::NO_CONTENT)
}
