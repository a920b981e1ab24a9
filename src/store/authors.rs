//! Authors, their sessions and their API tokens.

use sqlx::sqlite::SqliteRow;
use sqlx::{FromRow, Row, SqliteExecutor, query, query_as, query_scalar};
use uuid::Uuid;

use super::{Result, Store, Time, Writing};
use crate::hill::{Owner, is_same_author, is_spelt_alike, name_key, name_shape};

/// Far longer than any name that can be claimed. Comparing names takes time.
const MAX_NAME_BYTES: usize = 4096;
/// For each author.
const MAX_KNOWN_ADDRESSES: u32 = 20;

#[derive(Clone)]
pub struct Author {
    pub owner: Owner,
    pub name: String,
    /// The hash of the password.
    pub verifier: Option<String>,
    pub is_banned: bool,
}

impl Author {
    /// The owner of the starter warriors.
    pub const PROJECT: Owner = Owner(1);
}

impl FromRow<'_, SqliteRow> for Author {
    fn from_row(row: &SqliteRow) -> Result<Self> {
        Ok(Self {
            owner: Owner(row.try_get("number")?),
            name: row.try_get("name")?,
            verifier: row.try_get("verifier")?,
            is_banned: row.try_get("is_banned")?,
        })
    }
}

/// An API token, without its secret.
#[derive(Debug, FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct Token {
    pub id: Uuid,
    pub label: String,
    pub made_at: Time,
}

/// A name may be the same as those of two authors, as `lan` is. It then means the one that it is nearest to.
async fn author_by_name(database: impl SqliteExecutor<'_>, name: &str) -> Result<Option<Author>> {
    if name.len() > MAX_NAME_BYTES {
        return Ok(None);
    }
    let candidates = query_as("SELECT * FROM authors WHERE key = ? OR shape = ? ORDER BY number");
    let candidates: Vec<Author> = candidates.bind(name_key(name)).bind(name_shape(name)).fetch_all(database).await?;
    let differences = |author: &Author| {
        (author.name != name, author.name.to_lowercase() != name.to_lowercase(), !is_spelt_alike(&author.name, name))
    };
    Ok(candidates.into_iter().filter(|author| is_same_author(&author.name, name)).min_by_key(differences))
}

impl Store {
    /// Whoever has claimed this name, or one like it.
    pub async fn author(&self, name: &str) -> Result<Option<Author>> {
        author_by_name(&self.readers, name).await
    }

    /// Whether the author has given the right password from the address with this digest.
    pub async fn is_known_address(&self, owner: Owner, address: &str) -> Result<bool> {
        let known = query_scalar("SELECT EXISTS (SELECT 1 FROM known_addresses WHERE author = ? AND address = ?)");
        known.bind(owner.0).bind(address).fetch_one(&self.readers).await
    }

    /// The first authors who gave their passwords from the address with this digest.
    pub async fn first_authors_at(&self, address: &str, limit: u32) -> Result<Vec<Owner>> {
        let first = query_scalar("SELECT author FROM known_addresses WHERE address = ? ORDER BY number LIMIT ?");
        let numbers = first.bind(address).bind(limit).fetch_all(&self.readers).await?;
        Ok(numbers.into_iter().map(Owner).collect())
    }

    /// The author of a live token, and whether it is a session's.
    pub async fn bearer(&self, digest: &[u8]) -> Result<Option<(Author, bool)>> {
        let row = query(
            "SELECT a.*, t.label IS NULL AS is_session FROM tokens t JOIN authors a ON a.number = t.author
             WHERE t.digest = ? AND (t.expires_at IS NULL OR t.expires_at > ?)",
        );
        let row = row.bind(digest).bind(Time::now()).fetch_optional(&self.readers).await?;
        row.map(|row| Ok((Author::from_row(&row)?, row.try_get("is_session")?))).transpose()
    }

    pub async fn tokens(&self, owner: Owner) -> Result<Vec<Token>> {
        query_as("SELECT id, label, made_at FROM tokens WHERE author = ? AND label IS NOT NULL ORDER BY made_at")
            .bind(owner.0)
            .fetch_all(&self.readers)
            .await
    }
}

impl Writing {
    pub async fn author(&mut self, name: &str) -> Result<Option<Author>> {
        author_by_name(&mut *self.0, name).await
    }

    pub async fn author_by_number(&mut self, owner: Owner) -> Result<Author> {
        query_as("SELECT * FROM authors WHERE number = ?").bind(owner.0).fetch_one(&mut *self.0).await
    }

    /// Forgets the oldest of too many.
    pub async fn add_known_address(&mut self, owner: Owner, address: &str) -> Result<()> {
        let add = query("INSERT INTO known_addresses (author, address) VALUES (?, ?) ON CONFLICT DO NOTHING");
        add.bind(owner.0).bind(address).execute(&mut *self.0).await?;
        let forget = query(
            "DELETE FROM known_addresses WHERE number IN
             (SELECT number FROM known_addresses WHERE author = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
        );
        forget.bind(owner.0).bind(MAX_KNOWN_ADDRESSES).execute(&mut *self.0).await.map(drop)
    }

    /// Whether there is a session or an API token with this digest.
    pub async fn has_token(&mut self, digest: &[u8]) -> Result<bool> {
        query_scalar("SELECT EXISTS (SELECT 1 FROM tokens WHERE digest = ?)").bind(digest).fetch_one(&mut *self.0).await
    }

    pub async fn add_author(&mut self, name: &str, verifier: Option<&str>) -> Result<Author> {
        query_as("INSERT INTO authors (key, shape, name, verifier) VALUES (?, ?, ?, ?) RETURNING *")
            .bind(name_key(name))
            .bind(name_shape(name))
            .bind(name)
            .bind(verifier)
            .fetch_one(&mut *self.0)
            .await
    }

    /// Also ends the author's sessions and revokes their tokens, which whoever knew the old password may hold.
    pub async fn set_verifier(&mut self, owner: Owner, verifier: &str) -> Result<()> {
        query("UPDATE authors SET verifier = ? WHERE number = ?")
            .bind(verifier)
            .bind(owner.0)
            .execute(&mut *self.0)
            .await?;
        query("DELETE FROM tokens WHERE author = ?").bind(owner.0).execute(&mut *self.0).await.map(drop)
    }

    pub async fn set_banned(&mut self, owner: Owner, is_banned: bool) -> Result<()> {
        query("UPDATE authors SET is_banned = ? WHERE number = ?")
            .bind(is_banned)
            .bind(owner.0)
            .execute(&mut *self.0)
            .await
            .map(drop)
    }

    /// Frees a name that was only there to be banned.
    pub async fn forget_unless_claimed(&mut self, owner: Owner) -> Result<()> {
        let forget =
            query("DELETE FROM authors WHERE number = ? AND number != ? AND verifier IS NULL AND NOT is_banned");
        forget.bind(owner.0).bind(Author::PROJECT.0).execute(&mut *self.0).await.map(drop)
    }

    pub async fn add_session(&mut self, owner: Owner, digest: &[u8], expires_at: Time) -> Result<()> {
        query("DELETE FROM tokens WHERE author = ? AND expires_at < ?")
            .bind(owner.0)
            .bind(Time::now())
            .execute(&mut *self.0)
            .await?;
        self.insert_token(owner, digest, None, Some(expires_at)).await.map(drop)
    }

    pub async fn token(&mut self, digest: &[u8]) -> Result<Option<Token>> {
        let token = query_as("SELECT id, label, made_at FROM tokens WHERE digest = ? AND label IS NOT NULL");
        token.bind(digest).fetch_optional(&mut *self.0).await
    }

    pub async fn add_token(&mut self, owner: Owner, digest: &[u8], label: &str) -> Result<Token> {
        self.insert_token(owner, digest, Some(label), None).await
    }

    async fn insert_token(
        &mut self,
        owner: Owner,
        digest: &[u8],
        label: Option<&str>,
        end: Option<Time>,
    ) -> Result<Token> {
        let token = Token { id: Uuid::new_v4(), label: label.unwrap_or_default().to_owned(), made_at: Time::now() };
        query("INSERT INTO tokens (digest, id, author, label, expires_at, made_at) VALUES (?, ?, ?, ?, ?, ?)")
            .bind(digest)
            .bind(token.id)
            .bind(owner.0)
            .bind(label)
            .bind(end)
            .bind(token.made_at)
            .execute(&mut *self.0)
            .await?;
        Ok(token)
    }

    pub async fn end_session(&mut self, digest: &[u8]) -> Result<()> {
        query("DELETE FROM tokens WHERE digest = ?").bind(digest).execute(&mut *self.0).await.map(drop)
    }

    /// Tells whether the author had such a token.
    pub async fn revoke_token(&mut self, owner: Owner, id: Uuid) -> Result<bool> {
        let done = query("DELETE FROM tokens WHERE author = ? AND id = ?")
            .bind(owner.0)
            .bind(id)
            .execute(&mut *self.0)
            .await?;
        Ok(done.rows_affected() > 0)
    }
}
