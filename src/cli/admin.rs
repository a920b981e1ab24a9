//! `corehill admin`: a keeper's commands, which work while the server runs.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use uuid::Uuid;

use super::data::DataOption;
use super::terminal::{print, progress_bar};
use crate::keeper::{self, KeeperTools, Verification};
use crate::store::{Challenge, DataFolder};
use crate::web::challenges_table;
use corehill_core::redcode::Password;
use corehill_report::{Column, Value};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    data: DataOption,
    #[command(subcommand)]
    command: AdminCommand,
}

#[derive(clap::Subcommand)]
enum AdminCommand {
    #[command(flatten)]
    InDatabase(DatabaseCommand),
    /// Copy the database to a new file
    Backup { file: PathBuf },
    /// Restore a backup into a data folder that has no database
    Restore { file: PathBuf },
}

#[derive(clap::Subcommand)]
enum DatabaseCommand {
    /// Take a warrior off its hill; give its id, or the address of its page
    Remove {
        #[arg(value_parser = parse_warrior_id)]
        id: Uuid,
    },
    /// Stop a name from submitting and signing in
    Ban { author: String },
    /// Lift a ban
    Unban { author: String },
    /// Give an author a new password, read from the terminal or standard input
    Reset { author: String },
    /// Stop judging a hill's challenges; they wait in the queue
    Pause { hill: String },
    /// Judge a paused hill's challenges again
    Resume { hill: String },
    /// List the challenges that wait, tests too
    Queue,
    /// Fight stored results again, and fail if any differs
    Verify {
        hill: String,
        /// Check only so many challenges, picked at random
        #[arg(long, value_name = "N")]
        sample: Option<usize>,
    },
}

/// The address of a warrior's page ends in its id.
fn parse_warrior_id(text: &str) -> Result<Uuid, uuid::Error> {
    text.rsplit('/').next().unwrap_or(text).parse()
}

#[tokio::main]
pub async fn run(options: Options) -> anyhow::Result<()> {
    let data = &options.data.folder;
    let report = match options.command {
        AdminCommand::Backup { file } => {
            DataFolder::existing(data)?.back_up(&file).await?;
            format!("wrote {}", file.display())
        }
        AdminCommand::Restore { file } => {
            let folder = DataFolder::create(data)?;
            folder.restore(&file).await?;
            // Opening it brings it up to date, and shows that this build can use it.
            KeeperTools::open(folder).await?.close().await;
            format!("restored {}", file.display())
        }
        AdminCommand::InDatabase(command) => {
            let keeper = KeeperTools::open(DataFolder::existing(data)?).await?;
            let report = carry_out(&keeper, command).await;
            keeper.close().await;
            report?
        }
    };
    print(&format!("{report}\n"));
    Ok(())
}

/// Gives what to tell the keeper.
async fn carry_out(keeper: &KeeperTools, command: DatabaseCommand) -> anyhow::Result<String> {
    match command {
        DatabaseCommand::Remove { id } => {
            let warrior = keeper.remove(id).await?;
            Ok(format!(
                "{} goes as soon as a server is between challenges",
                warrior.name
            ))
        }
        DatabaseCommand::Ban { author } => {
            let is_claimed = keeper.set_banned(&author, true).await?;
            let note = if is_claimed {
                ""
            } else {
                ", though nobody has claimed that name"
            };
            Ok(format!("{author} is banned{note}"))
        }
        DatabaseCommand::Unban { author } => {
            keeper.set_banned(&author, false).await?;
            Ok(format!("{author} may play again"))
        }
        DatabaseCommand::Reset { author } => {
            keeper.reset_password(&author, &read_password()?).await?;
            Ok(format!("{author} has the new password"))
        }
        DatabaseCommand::Pause { hill } => {
            keeper.set_paused(&hill, true).await?;
            Ok(format!("{hill} is paused"))
        }
        DatabaseCommand::Resume { hill } => {
            keeper.set_paused(&hill, false).await?;
            Ok(format!("{hill} is running"))
        }
        DatabaseCommand::Queue => Ok(queue_table(&keeper.queue().await?)),
        DatabaseCommand::Verify { hill, sample } => verify(keeper, &hill, sample).await,
    }
}

fn queue_table(queue: &[Challenge]) -> String {
    let mut sheet = challenges_table("Waiting", queue);
    sheet.columns.push(Column::text("page", "Page"));
    for (row, challenge) in sheet.rows.iter_mut().zip(queue) {
        row.values
            .push(Value::Text(format!("/challenges/{}", challenge.id)));
    }
    sheet.to_text().trim_end().to_owned()
}

fn read_password() -> anyhow::Result<Password> {
    let stdin = std::io::stdin();
    let line = if stdin.is_terminal() {
        rpassword::prompt_password("New password: ")?
    } else {
        stdin.lines().next().transpose()?.unwrap_or_default()
    };
    Password::new(&line).context("the password is empty")
}

async fn verify(keeper: &KeeperTools, hill: &str, sample: Option<usize>) -> anyhow::Result<String> {
    let bar = progress_bar(0);
    let show_progress = |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    };
    let Verification {
        checked,
        differences,
    } = keeper::verify(keeper, hill, sample, show_progress).await?;
    ensure!(
        differences.is_empty(),
        "{} of {checked} results differ:\n{}",
        differences.len(),
        differences.join("\n")
    );
    Ok(format!("all {checked} results came out the same"))
}
