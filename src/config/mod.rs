//! The keeper's config file. `docs/hills.md`, `docs/hosting.md` and `docs/mail.md` describe its keys.

mod file;
mod hill;
mod labels;
mod limits;
mod mail;
mod site;

pub use file::Config;
pub use hill::HillConfig;
pub use labels::LabelledSource;
pub use limits::LimitsConfig;
pub use mail::MailConfig;
pub use site::SiteConfig;
