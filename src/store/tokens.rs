//! Sessions and API tokens. Only the digests of their secrets are stored.

use corehill_core::hill::AuthorId;
use sqlx::{Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::authors::{Author, AuthorRow};
use super::connection::{Store, Transaction};
use super::time::Time;

/// An API token, without its secret.
#[derive(Debug)]
pub struct ApiToken {
    pub id: Uuid,
    pub label: String,
    pub made_at: Time,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Session,
    Api,
}

impl Store {
    /// The author of the session or API token with this digest, unless it has ended.
    pub async fn token_holder(&self, digest: &[u8]) -> Result<Option<(Author, TokenKind)>> {
        let row = query!(
            r#"SELECT a.number AS "number!", a.name, a.verifier, a.is_banned AS "is_banned: bool", t.label
               FROM tokens t JOIN authors a ON a.number = t.author
               WHERE t.digest = ? AND (t.expires_at IS NULL OR t.expires_at > ?)"#,
            digest,
            Time::now(),
        )
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        let kind = if row.label.is_some() {
            TokenKind::Api
        } else {
            TokenKind::Session
        };
        let author = AuthorRow {
            number: row.number,
            name: row.name,
            verifier: row.verifier,
            is_banned: row.is_banned,
        };
        Ok(Some((author.into(), kind)))
    }

    pub async fn api_tokens(&self, author: AuthorId) -> Result<Vec<ApiToken>> {
        query_as!(
            ApiToken,
            r#"SELECT id AS "id: Uuid", label AS "label!", made_at AS "made_at: Time"
               FROM tokens WHERE author = ? AND label IS NOT NULL ORDER BY made_at"#,
            author.0,
        )
        .fetch_all(&self.readers)
        .await
    }
}

impl Transaction {
    /// Whether there is a session or an API token with this digest.
    pub async fn has_token(&mut self, digest: &[u8]) -> Result<bool> {
        query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM tokens WHERE digest = ?) AS "found!: bool""#,
            digest
        )
        .fetch_one(self.connection())
        .await
    }

    /// Also forgets the author's sessions that have ended.
    pub async fn add_session(
        &mut self,
        author: AuthorId,
        digest: &[u8],
        expires_at: Time,
    ) -> Result<()> {
        query!(
            "DELETE FROM tokens WHERE author = ? AND expires_at < ?",
            author.0,
            Time::now()
        )
        .execute(self.connection())
        .await?;
        query!(
            "INSERT INTO tokens (digest, id, author, expires_at, made_at) VALUES (?, ?, ?, ?, ?)",
            digest,
            Uuid::new_v4(),
            author.0,
            expires_at,
            Time::now(),
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    pub async fn end_session(&mut self, digest: &[u8]) -> Result<()> {
        query!("DELETE FROM tokens WHERE digest = ?", digest)
            .execute(self.connection())
            .await?;
        Ok(())
    }

    pub async fn api_token(&mut self, digest: &[u8]) -> Result<Option<ApiToken>> {
        query_as!(
            ApiToken,
            r#"SELECT id AS "id: Uuid", label AS "label!", made_at AS "made_at: Time"
               FROM tokens WHERE digest = ? AND label IS NOT NULL"#,
            digest,
        )
        .fetch_optional(self.connection())
        .await
    }

    pub async fn add_api_token(
        &mut self,
        author: AuthorId,
        digest: &[u8],
        label: &str,
    ) -> Result<ApiToken> {
        let token = ApiToken {
            id: Uuid::new_v4(),
            label: label.to_owned(),
            made_at: Time::now(),
        };
        query!(
            "INSERT INTO tokens (digest, id, author, label, made_at) VALUES (?, ?, ?, ?, ?)",
            digest,
            token.id,
            author.0,
            label,
            token.made_at,
        )
        .execute(self.connection())
        .await?;
        Ok(token)
    }

    /// Tells whether the author had such a token.
    pub async fn revoke_api_token(&mut self, author: AuthorId, id: Uuid) -> Result<bool> {
        let deleted = query!(
            "DELETE FROM tokens WHERE author = ? AND id = ?",
            author.0,
            id
        )
        .execute(self.connection())
        .await?;
        Ok(deleted.rows_affected() > 0)
    }
}
