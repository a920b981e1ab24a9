//! The data folder. It holds secret sources, so all that is made in it is for its owner alone.

use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::connection::Store;
use super::file::DatabaseFile;
use super::open::{is_from_a_newer_build, open_store};

pub(super) const DATABASE: &str = "corehill.sqlite";
const REFEREE_LOCK: &str = "corehill.lock";
const IMPORT_LOCK: &str = "import.lock";
const OPENING_LOCK: &str = "opening.lock";

#[derive(Clone)]
pub struct DataFolder(PathBuf);

/// A lock on a file, which one process holds at a time.
pub struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started holds a copy of the file.
        let _ = self.0.unlock();
    }
}

impl DataFolder {
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        create_private_folder(path)
            .with_context(|| format!("cannot make the folder {}", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    pub fn existing(path: &Path) -> anyhow::Result<Self> {
        let folder = Self(path.to_owned());
        ensure!(
            folder.database().exists(),
            "there is no {}; name the server's folder with --data",
            folder.database().display()
        );
        Ok(folder)
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn database(&self) -> PathBuf {
        self.0.join(DATABASE)
    }

    /// Where letters go when there is no way to send them.
    pub fn outbox(&self) -> PathBuf {
        self.0.join("outbox")
    }

    /// Fails if the disk has less than a mebibyte free.
    pub fn check_room(&self) -> anyhow::Result<()> {
        #[cfg(unix)]
        {
            let disk = rustix::fs::statvfs(&self.0)?;
            ensure!(
                disk.f_bavail.saturating_mul(disk.f_frsize) >= 1 << 20,
                "the disk is full"
            );
        }
        Ok(())
    }

    /// The lock that lets a process judge challenges. `None` if another process holds it.
    pub fn lock(&self) -> anyhow::Result<Option<Lock>> {
        let file = self.lock_file(REFEREE_LOCK)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => {
                Err(error).with_context(|| format!("cannot lock {}", self.0.display()))
            }
        }
    }

    /// The lock that lets a process import. If another process holds it, this calls `on_wait` and waits.
    pub async fn lock_for_import(&self, on_wait: impl FnOnce()) -> anyhow::Result<Lock> {
        self.wait_for_lock(IMPORT_LOCK, on_wait).await
    }

    async fn wait_for_lock(&self, name: &str, on_wait: impl FnOnce()) -> anyhow::Result<Lock> {
        let file = self.lock_file(name)?;
        if file.try_lock().is_ok() {
            return Ok(Lock(file));
        }
        on_wait();
        let locked = tokio::task::spawn_blocking(move || file.lock().map(|()| Lock(file))).await?;
        locked.with_context(|| format!("cannot lock {}", self.0.display()))
    }

    fn lock_file(&self, name: &str) -> anyhow::Result<File> {
        let path = self.0.join(name);
        private_file()
            .create(true)
            .open(&path)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Fails if opening the database would change its format under a running server.
    pub async fn check_no_older_server(&self) -> anyhow::Result<()> {
        let _opening = self.wait_for_lock(OPENING_LOCK, || {}).await?;
        let needs_upgrade = self
            .needs_upgrade()
            .await
            .with_context(|| format!("cannot open {}", self.database().display()))?;
        if needs_upgrade && self.lock()?.is_none() {
            bail!(
                "an older corehill is using {}; restart the server with this build first",
                self.0.display()
            );
        }
        Ok(())
    }

    async fn needs_upgrade(&self) -> sqlx::Result<bool> {
        let database = self.database();
        let has_data = database.metadata().is_ok_and(|file| file.len() > 0);
        if !has_data {
            return Ok(false);
        }
        DatabaseFile::open(&database).await?.needs_upgrade().await
    }

    /// Creates the database if need be, and brings it up to date. One process at a time does that.
    pub async fn open(&self) -> anyhow::Result<Store> {
        let _opening = self.wait_for_lock(OPENING_LOCK, || {}).await?;
        self.create_private_database()?;
        let database = self.database();
        match open_store(&database).await {
            Err(error) if is_from_a_newer_build(&error) => {
                bail!(
                    "{} was written by a newer corehill; upgrade this one",
                    database.display()
                )
            }
            opened => opened.with_context(|| format!("cannot open {}", database.display())),
        }
    }

    /// SQLite gives the files that it makes beside the database the same rights. Files that are there already lose
    /// any rights that other users had.
    fn create_private_database(&self) -> anyhow::Result<()> {
        let database = self.database();
        if let Err(error) = private_file().create_new(true).open(&database)
            && error.kind() != ErrorKind::AlreadyExists
        {
            return Err(error).with_context(|| format!("cannot make {}", database.display()));
        }
        #[cfg(unix)]
        for path in [
            beside(&database, "-wal"),
            beside(&database, "-shm"),
            self.outbox(),
            database,
        ] {
            // Some file systems have no such rights.
            if let Err(error) = shut_out_others(&path) {
                tracing::warn!(%error, ?path, "other users may be able to read secret sources");
            }
        }
        Ok(())
    }
}

/// The name of a file that SQLite keeps beside a database.
pub(super) fn beside(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

pub fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

fn private_file() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

#[cfg(unix)]
fn shut_out_others(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let Ok(metadata) = path.metadata() else {
        return Ok(());
    };
    let mode = metadata.permissions().mode();
    if mode & 0o077 != 0 {
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode & 0o700))?;
    }
    Ok(())
}
