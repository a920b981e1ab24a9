//! A hill under other rules.

use askama::Template;
use axum::extract::{Path, Query, State};
use strum::VariantArray;

use super::tabs::{HillHead, Tab};
use super::{Page, SheetPart, render};
use crate::hill::{Distance, Rule};
use crate::service::{Sender, SupposedHill, Supposition, WhatIf};
use crate::web::api::{Suppose, WHAT_IF_PATIENCE};
use crate::web::{App, tables};

#[derive(Template)]
#[template(path = "what-if.html")]
struct WhatIfPage<'a> {
    head: HillHead<'a>,
    supposition: Supposition,
    /// The turns replayed, while there are more.
    replayed: Option<u32>,
    sheets: Vec<SheetPart>,
    has_assumed_rules: bool,
}

pub async fn show_what_if(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(suppose): Query<Suppose>,
    sender: Sender,
) -> Page {
    let ring = service.ring(&key)?;
    let head = HillHead::new(&service, ring, Tab::WhatIf, None).await?;
    let supposition = suppose.about(ring).await;
    let mut page = WhatIfPage { head, supposition, replayed: None, sheets: Vec::new(), has_assumed_rules: false };
    // Nothing is replayed until the form has been sent.
    if suppose.slots.is_some() {
        match service.what_if(ring, supposition, &sender, WHAT_IF_PATIENCE).await? {
            WhatIf::Replaying(turns) => page.replayed = Some(turns),
            WhatIf::Done(supposed) => {
                page.sheets = sheets(&ring.key, supposition, &supposed);
                page.has_assumed_rules = supposed.has_assumed_rules;
            }
        }
    }
    render(&page)
}

fn sheets(key: &str, supposition: Supposition, supposed: &SupposedHill) -> Vec<SheetPart> {
    let Supposition { rule, distance, slots, turn } = supposition;
    let download = |table| {
        format!("/api/hills/{key}/what-if?rule={rule}&distance={distance}&slots={slots}&turn={turn}&table={table}&")
    };
    vec![
        SheetPart::offered(tables::supposed_standings(supposed), download("standings")),
        SheetPart::offered(tables::would_be_gone(supposed), download("gone")),
    ]
}
