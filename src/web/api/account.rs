//! An author's own password and tokens.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;

use super::json::{Account, NewToken, PasswordChange, Token, TokenRequest};
use crate::service::{Result, Sender, Service, Viewer};
use crate::web::extract::{Id, parse_password};

/// Who you are, and your tokens.
#[utoipa::path(
    get,
    path = "/account",
    responses((status = 200, description = "The account", body = Account)),
)]
pub async fn show_account(
    State(service): State<Arc<Service>>,
    viewer: Viewer,
) -> Result<Json<Account>> {
    let tokens = service.accounts.tokens(&viewer).await?;
    Ok(Json(Account {
        name: viewer.name,
        tokens: tokens.into_iter().map(Token::from).collect(),
    }))
}

/// Changes your password, which ends your sessions and revokes your tokens.
#[utoipa::path(
    put,
    path = "/account/password",
    request_body = PasswordChange,
    responses((status = 204, description = "Done")),
)]
pub async fn change_password(
    State(service): State<Arc<Service>>,
    viewer: Viewer,
    sender: Sender,
    Json(change): Json<PasswordChange>,
) -> Result<StatusCode> {
    let old = parse_password(&change.old)?;
    let new = parse_password(&change.new)?;
    service
        .accounts
        .change_password(&viewer.name, &old, &new, &sender)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Makes an API token. This needs the password, not another token.
#[utoipa::path(
    post,
    path = "/account/tokens",
    request_body = TokenRequest,
    responses((status = 201, description = "The token", body = NewToken)),
)]
pub async fn make_token(
    State(service): State<Arc<Service>>,
    viewer: Viewer,
    Json(request): Json<TokenRequest>,
) -> Result<(StatusCode, Json<NewToken>)> {
    let (token, secret) = service
        .accounts
        .make_token(&viewer, &request.label, None)
        .await?;
    let token = Token::from(token);
    Ok((StatusCode::CREATED, Json(NewToken { token, secret })))
}

/// Revokes an API token.
#[utoipa::path(
    delete,
    path = "/account/tokens/{id}",
    params(("id" = Uuid, Path)),
    responses((status = 204, description = "Done")),
)]
pub async fn revoke_token(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    viewer: Viewer,
) -> Result<StatusCode> {
    service.accounts.revoke_token(&viewer, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
