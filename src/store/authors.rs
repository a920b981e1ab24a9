//! Authors, and the addresses that they are known at.

use corehill_core::hill::{AuthorId, has_same_name_key, is_same_author, name_key, name_shape};
use sqlx::{Result, SqliteExecutor, query, query_as, query_scalar};

use super::connection::{Store, Transaction};

/// Far longer than any name that can be claimed. Comparing names takes time.
const MAX_NAME_BYTES: usize = 4096;
/// For each author.
const MAX_KNOWN_ADDRESSES: u32 = 20;

#[derive(Clone)]
pub struct Author {
    pub id: AuthorId,
    pub name: String,
    pub password_hash: Option<String>,
    pub is_banned: bool,
}

impl Author {
    /// The owner of the starter warriors.
    pub const PROJECT: AuthorId = AuthorId(1);
}

pub(super) struct AuthorRow {
    pub number: i64,
    pub name: String,
    pub verifier: Option<String>,
    pub is_banned: bool,
}

impl From<AuthorRow> for Author {
    fn from(row: AuthorRow) -> Self {
        Self {
            id: AuthorId(row.number),
            name: row.name,
            password_hash: row.verifier,
            is_banned: row.is_banned,
        }
    }
}

/// A name may count as the same as those of two authors, as `lan` does for `Ian` and `Lan`. It then means the author
/// whose name it is nearest to.
async fn author_by_name(database: impl SqliteExecutor<'_>, name: &str) -> Result<Option<Author>> {
    if name.len() > MAX_NAME_BYTES {
        return Ok(None);
    }
    let mut candidates = query_as!(
        AuthorRow,
        r#"SELECT number AS "number!", name, verifier, is_banned AS "is_banned: bool"
           FROM authors WHERE key = ? OR shape = ? ORDER BY number"#,
        name_key(name),
        name_shape(name),
    )
    .fetch_all(database)
    .await?;
    candidates.retain(|candidate| is_same_author(&candidate.name, name));
    let nearest = candidates
        .into_iter()
        .min_by_key(|candidate| difference(&candidate.name, name));
    Ok(nearest.map(Author::from))
}

/// It is least for the very same name, then for one that differs only in case, and then for one that is spelt alike.
fn difference(a: &str, b: &str) -> (bool, bool, bool) {
    (
        a != b,
        a.to_lowercase() != b.to_lowercase(),
        !has_same_name_key(a, b),
    )
}

impl Store {
    /// Whoever has claimed this name, or one like it.
    pub async fn author(&self, name: &str) -> Result<Option<Author>> {
        author_by_name(&self.readers, name).await
    }

    /// Whether the author has given the right password from the address with this digest.
    pub async fn is_known_address(&self, author: AuthorId, address: &str) -> Result<bool> {
        query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM known_addresses WHERE author = ? AND address = ?) AS "found!: bool""#,
            author.0,
            address,
        )
        .fetch_one(&self.readers)
        .await
    }

    /// The first authors who gave their passwords from the address with this digest.
    pub async fn first_authors_at(&self, address: &str, limit: u32) -> Result<Vec<AuthorId>> {
        query!(
            "SELECT author FROM known_addresses WHERE address = ? ORDER BY number LIMIT ?",
            address,
            limit
        )
        .map(|row| AuthorId(row.author))
        .fetch_all(&self.readers)
        .await
    }
}

impl Transaction {
    /// Whoever has claimed this name, or one like it.
    pub async fn author(&mut self, name: &str) -> Result<Option<Author>> {
        author_by_name(self.connection(), name).await
    }

    pub async fn author_by_id(&mut self, id: AuthorId) -> Result<Author> {
        query_as!(
            AuthorRow,
            r#"SELECT number, name, verifier, is_banned AS "is_banned: bool" FROM authors WHERE number = ?"#,
            id.0
        )
        .map(Author::from)
        .fetch_one(self.connection())
        .await
    }

    /// If the author then has too many, the oldest is forgotten.
    pub async fn add_known_address(&mut self, author: AuthorId, address: &str) -> Result<()> {
        query!(
            "INSERT INTO known_addresses (author, address) VALUES (?, ?) ON CONFLICT DO NOTHING",
            author.0,
            address
        )
        .execute(self.connection())
        .await?;
        query!(
            "DELETE FROM known_addresses WHERE number IN
             (SELECT number FROM known_addresses WHERE author = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
            author.0,
            MAX_KNOWN_ADDRESSES,
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    pub async fn add_author(&mut self, name: &str, password_hash: Option<&str>) -> Result<Author> {
        let inserted = query!(
            "INSERT INTO authors (key, shape, name, verifier) VALUES (?, ?, ?, ?)",
            name_key(name),
            name_shape(name),
            name,
            password_hash,
        )
        .execute(self.connection())
        .await?;
        self.author_by_id(AuthorId(inserted.last_insert_rowid()))
            .await
    }

    /// Also ends the author's sessions and revokes their tokens, which whoever knew the old password may hold.
    pub async fn set_password_hash(&mut self, author: AuthorId, hash: &str) -> Result<()> {
        query!(
            "UPDATE authors SET verifier = ? WHERE number = ?",
            hash,
            author.0
        )
        .execute(self.connection())
        .await?;
        query!("DELETE FROM tokens WHERE author = ?", author.0)
            .execute(self.connection())
            .await?;
        Ok(())
    }

    pub async fn set_banned(&mut self, author: AuthorId, is_banned: bool) -> Result<()> {
        query!(
            "UPDATE authors SET is_banned = ? WHERE number = ?",
            is_banned,
            author.0
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    /// Frees a name that was stored only so that it could be banned.
    pub async fn forget_unless_claimed(&mut self, author: AuthorId) -> Result<()> {
        query!(
            "DELETE FROM authors WHERE number = ? AND number != ? AND verifier IS NULL AND NOT is_banned",
            author.0,
            Author::PROJECT.0,
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }
}
