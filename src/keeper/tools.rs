//! The keeper's commands that each change or read one thing.

use anyhow::{Context, ensure};
use uuid::Uuid;

use crate::service::hash_password;
use crate::store::{Challenge, DataFolder, Store, VisibleTests};
use corehill_core::hill::{Reason, Rules, WarriorRef};
use corehill_core::redcode::Password;

pub struct KeeperTools {
    pub(super) folder: DataFolder,
    pub(super) store: Store,
}

impl KeeperTools {
    pub async fn open(folder: DataFolder) -> anyhow::Result<Self> {
        folder.check_no_older_server().await?;
        Ok(Self {
            store: folder.open().await?,
            folder,
        })
    }

    /// With no server running, this moves the changes from the log to the database's own file.
    pub async fn close(self) {
        self.store.close().await;
    }

    pub(super) async fn rules(&self, hill: &str) -> anyhow::Result<Rules> {
        let known = self.store.hill_keys().await?.join(", ");
        self.store
            .rules(hill)
            .await?
            .with_context(|| format!("there is no hill `{hill}`; the hills are: {known}"))
    }

    pub async fn has_hill(&self, key: &str) -> anyhow::Result<bool> {
        Ok(self.store.rules(key).await?.is_some())
    }

    /// The warrior goes as soon as the referee is between two challenges of its hill.
    pub async fn remove(&self, id: Uuid) -> anyhow::Result<WarriorRef> {
        let entrant = self
            .store
            .warrior(id)
            .await?
            .context("there is no warrior with that id")?
            .entrant;
        let mut transaction = self.store.begin().await?;
        ensure!(
            transaction
                .ask_to_leave(entrant.number, &Reason::Removed)
                .await?,
            "{} is not on a hill",
            entrant.warrior.name
        );
        transaction.commit().await?;
        Ok(entrant.warrior)
    }

    /// A banned name can neither submit nor sign in, but its warriors stay. Tells whether anyone has claimed the name.
    pub async fn set_banned(&self, name: &str, is_banned: bool) -> anyhow::Result<bool> {
        let mut transaction = self.store.begin().await?;
        let author = match transaction.author(name).await? {
            Some(author) => author,
            None if is_banned => transaction.add_author(name, None).await?,
            None => anyhow::bail!("{name} is not banned"),
        };
        transaction.set_banned(author.id, is_banned).await?;
        transaction.forget_unless_claimed(author.id).await?;
        transaction.commit().await?;
        Ok(author.password_hash.is_some())
    }

    /// Also ends the author's sessions, and revokes their tokens.
    pub async fn reset_password(&self, name: &str, password: &Password) -> anyhow::Result<()> {
        let author = self
            .store
            .author(name)
            .await?
            .with_context(|| format!("nobody has claimed the name {name} with a password"))?;
        let password_hash = hash_password(password).await?;
        let mut transaction = self.store.begin().await?;
        transaction
            .set_password_hash(author.id, &password_hash)
            .await?;
        Ok(transaction.commit().await?)
    }

    /// The challenges that wait, hill by hill, tests too.
    pub async fn queue(&self) -> anyhow::Result<Vec<Challenge>> {
        let mut queue = Vec::new();
        for hill in self.store.hill_keys().await? {
            queue.extend(self.store.queue(&hill, VisibleTests::All, u32::MAX).await?);
        }
        Ok(queue)
    }

    /// A paused hill still takes challenges, and keeps them queued.
    pub async fn set_paused(&self, hill: &str, is_paused: bool) -> anyhow::Result<()> {
        // It fails for a hill that is unknown.
        self.rules(hill).await?;
        let mut transaction = self.store.begin().await?;
        transaction.set_paused(hill, is_paused).await?;
        Ok(transaction.commit().await?)
    }
}
