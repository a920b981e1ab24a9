//! The data folder.

use std::fs::{DirBuilder, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use crate::store::Store;

#[derive(Clone)]
pub struct Folder(PathBuf);

/// The right to referee, which one process has at a time.
pub struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started holds a copy of the file.
        let _ = self.0.unlock();
    }
}

impl Folder {
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let mut builder = DirBuilder::new();
        // The database holds secret sources.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path).with_context(|| format!("cannot make the folder {}", path.display()))?;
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

    /// Fails if the disk is as good as full.
    pub(super) fn check_room(&self) -> anyhow::Result<()> {
        #[cfg(unix)]
        {
            let disk = rustix::fs::statvfs(&self.0)?;
            ensure!(disk.f_bavail.saturating_mul(disk.f_frsize) >= 1 << 20, "the disk is full");
        }
        Ok(())
    }

    /// Makes a backup this folder's database. It must have none, since its journal would be taken for the backup's.
    pub async fn restore(&self, backup: &Path) -> anyhow::Result<()> {
        let _lock = self.lock()?.context("a corehill is using the folder")?;
        let is_database = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with("corehill.sqlite");
        ensure!(
            !std::fs::read_dir(&self.0)?.flatten().any(is_database),
            "{} has a database already; move the folder aside",
            self.0.display()
        );
        ensure!(backup.is_file(), "there is no file {}", backup.display());
        Store::check(backup).await.map_err(|error| anyhow!("{} is not a sound backup: {error}", backup.display()))?;
        let partial = self.0.join("restoring");
        std::fs::copy(backup, &partial)?;
        File::open(&partial)?.sync_all()?;
        Ok(std::fs::rename(partial, self.database())?)
    }

    fn database(&self) -> PathBuf {
        self.0.join("corehill.sqlite")
    }

    /// `None` if another process has it.
    pub(super) fn lock(&self) -> anyhow::Result<Option<Lock>> {
        let path = self.0.join("corehill.lock");
        let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {}", path.display())),
        }
    }

    pub(super) async fn open(&self) -> anyhow::Result<Store> {
        match Store::open(&self.database()).await {
            Err(error) if crate::store::is_from_the_future(&error) => {
                anyhow::bail!("{} was written by a newer corehill; upgrade this one", self.database().display())
            }
            opened => opened.with_context(|| format!("cannot open {}", self.database().display())),
        }
    }
}
