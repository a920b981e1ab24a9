//! Mail that has come, mail that is to go, and who wants news.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{FromRow, query, query_as, query_scalar};
use uuid::Uuid;

use super::{Result, Store, Time, Writing};
use crate::redcode::Interest;

const HOUR: Duration = Duration::from_secs(3600);
/// Longer than any server or provider goes on retrying.
const REMEMBERED: Duration = Duration::from_secs(30 * 24 * 3600);

/// What a mail is to say. The `mail` module words it when it is sent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Letter {
    /// The request that it answers. A notice has none.
    pub thread: Option<Thread>,
    pub text: String,
    /// The challenge whose verdict follows the text.
    pub challenge: Option<Uuid>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thread {
    pub subject: String,
    /// Message ids, ending with that of the request.
    pub references: Vec<String>,
}

#[derive(FromRow)]
pub struct Outgoing {
    pub number: i64,
    pub id: Uuid,
    pub address: String,
    pub token: String,
    pub is_confirmed: bool,
    pub made_at: Time,
    pub tries: u32,
    #[sqlx(json)]
    pub letter: Letter,
}

/// An address, and which of its hourly allowances a letter counts against.
#[derive(FromRow)]
pub struct Recipient {
    pub address: String,
    pub allowance: String,
}

/// Whoever sent a warrior by mail.
#[derive(FromRow)]
pub struct Follower {
    pub warrior: Uuid,
    #[sqlx(flatten)]
    pub recipient: Recipient,
    #[sqlx(try_from = "String")]
    pub interest: Interest,
}

impl Store {
    /// The digest of the message that came under this key.
    pub async fn received(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        query_scalar("SELECT message FROM received WHERE key = ?").bind(key).fetch_optional(&self.readers).await
    }

    pub async fn due_letter(&self) -> Result<Option<Outgoing>> {
        query_as(
            "SELECT * FROM outbox JOIN addresses USING (address) WHERE due_at <= ? ORDER BY due_at, number LIMIT 1",
        )
        .bind(Time::now())
        .fetch_optional(&self.readers)
        .await
    }

    pub async fn waiting_letters(&self) -> Result<u32> {
        query_scalar("SELECT count(*) FROM outbox WHERE due_at IS NOT NULL").fetch_one(&self.readers).await
    }

    pub async fn address_token(&self, address: &str) -> Result<Option<String>> {
        query_scalar("SELECT token FROM addresses WHERE address = ?").bind(address).fetch_optional(&self.readers).await
    }

    pub async fn is_confirmed(&self, token: &str) -> Result<Option<bool>> {
        query_scalar("SELECT is_confirmed FROM addresses WHERE token = ?")
            .bind(token)
            .fetch_optional(&self.readers)
            .await
    }
}

impl Writing {
    /// Tells whether the key is new.
    pub async fn add_received(&mut self, key: &[u8], message: &[u8]) -> Result<bool> {
        query("DELETE FROM received WHERE at < ?").bind(Time::now().minus(REMEMBERED)).execute(&mut *self.0).await?;
        let add = query("INSERT INTO received VALUES (?, ?, ?) ON CONFLICT DO NOTHING")
            .bind(key)
            .bind(message)
            .bind(Time::now());
        Ok(add.execute(&mut *self.0).await?.rows_affected() > 0)
    }

    /// A known address keeps its token.
    pub async fn add_address(&mut self, address: &str, token: &str) -> Result<()> {
        let add = query("INSERT INTO addresses (address, token) VALUES (?, ?) ON CONFLICT DO NOTHING");
        add.bind(address).bind(token).execute(&mut *self.0).await.map(drop)
    }

    pub async fn is_address_confirmed(&mut self, address: &str) -> Result<bool> {
        let confirmed = query_scalar("SELECT EXISTS (SELECT 1 FROM addresses WHERE address = ? AND is_confirmed)");
        confirmed.bind(address).fetch_one(&mut *self.0).await
    }

    pub async fn set_confirmed(&mut self, token: &str, is_confirmed: bool) -> Result<()> {
        query("UPDATE addresses SET is_confirmed = ? WHERE token = ?")
            .bind(is_confirmed)
            .bind(token)
            .execute(&mut *self.0)
            .await
            .map(drop)
    }

    pub async fn add_follower(
        &mut self,
        warrior: i64,
        hill: &str,
        recipient: &Recipient,
        interest: Interest,
        reply: &Letter,
    ) -> Result<()> {
        query("INSERT INTO followers (warrior, hill, address, allowance, interest, reply) VALUES (?, ?, ?, ?, ?, ?)")
            .bind(warrior)
            .bind(hill)
            .bind(&recipient.address)
            .bind(&recipient.allowance)
            .bind(<&str>::from(interest))
            .bind(Json(reply))
            .execute(&mut *self.0)
            .await
            .map(drop)
    }

    /// Who waits for a warrior's verdict, and the reply that is to bring it.
    pub async fn awaited_reply(&mut self, warrior: i64) -> Result<Option<(Recipient, Letter)>> {
        let awaited = query_as("SELECT address, allowance, reply FROM followers WHERE warrior = ?").bind(warrior);
        let awaited = awaited.fetch_optional(&mut *self.0).await?;
        Ok(awaited.map(|(address, allowance, Json(reply))| (Recipient { address, allowance }, reply)))
    }

    /// Those with a confirmed address whose warriors came to a hill before this one.
    pub async fn followers(&mut self, hill: &str, before: i64) -> Result<Vec<Follower>> {
        query_as(
            "SELECT w.id AS warrior, f.address, f.allowance, f.interest
             FROM followers f JOIN addresses a USING (address) JOIN warriors w ON w.number = f.warrior
             WHERE f.hill = ? AND f.warrior < ? AND a.is_confirmed",
        )
        .bind(hill)
        .bind(before)
        .fetch_all(&mut *self.0)
        .await
    }

    /// Forgets who sent the warriors that have been judged and are not on the hill.
    pub async fn drop_followers_of_the_gone(&mut self, hill: &str) -> Result<()> {
        query(
            "DELETE FROM followers AS f WHERE hill = ?
             AND (SELECT state FROM challenges WHERE warrior = f.warrior) != 'queued'
             AND NOT EXISTS (SELECT 1 FROM seats WHERE warrior = f.warrior AND went IS NULL)",
        )
        .bind(hill)
        .execute(&mut *self.0)
        .await
        .map(drop)
    }

    /// Does nothing if the recipient has had `per_hour` in the last hour. Tells whether the letter was taken.
    pub async fn post(&mut self, recipient: &Recipient, letter: &Letter, per_hour: u32) -> Result<bool> {
        let posted = query(
            "INSERT INTO outbox (id, address, allowance, made_at, due_at, letter) SELECT ?1, ?2, ?3, ?4, ?4, ?5
             WHERE (SELECT count(*) FROM outbox WHERE address = ?2 AND allowance = ?3 AND made_at > ?6) < ?7",
        )
        .bind(Uuid::new_v4())
        .bind(&recipient.address)
        .bind(&recipient.allowance)
        .bind(Time::now())
        .bind(Json(letter))
        .bind(Time::now().minus(HOUR))
        .bind(per_hour)
        .execute(&mut *self.0)
        .await?;
        Ok(posted.rows_affected() > 0)
    }

    pub async fn postpone_letter(&mut self, number: i64, due_at: Time) -> Result<()> {
        query("UPDATE outbox SET tries = tries + 1, due_at = ? WHERE number = ?")
            .bind(due_at)
            .bind(number)
            .execute(&mut *self.0)
            .await
            .map(drop)
    }

    pub async fn close_letter(&mut self, number: i64) -> Result<()> {
        query("UPDATE outbox SET due_at = NULL, letter = NULL WHERE number = ?")
            .bind(number)
            .execute(&mut *self.0)
            .await?;
        query("DELETE FROM outbox WHERE due_at IS NULL AND made_at < ?")
            .bind(Time::now().minus(HOUR))
            .execute(&mut *self.0)
            .await
            .map(drop)
    }

    /// Makes every letter that waits due at once.
    pub async fn hasten_letters(&mut self) -> Result<()> {
        query("UPDATE outbox SET due_at = made_at WHERE due_at IS NOT NULL").execute(&mut *self.0).await.map(drop)
    }
}
