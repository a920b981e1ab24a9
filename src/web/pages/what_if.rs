//! A hill under other rules.

use askama::Template;
use axum::extract::{Path, Query, State};
use strum::VariantArray;

use super::tabs::{HillHead, Tab};
use super::{Page, render};
use crate::service::{Sender, WhatIf, WhatIfResult, WhatIfRules};
use crate::web::api::{WHAT_IF_PATIENCE, WhatIfQuery};
use crate::web::{App, tables};
use corehill_core::hill::{Distance, Rule};
use corehill_report::TableHtml;

#[derive(Template)]
#[template(path = "what-if.html")]
struct WhatIfPage<'a> {
    head: HillHead<'a>,
    what_if_rules: WhatIfRules,
    /// The turns replayed, while there are more.
    replayed: Option<u32>,
    tables: Vec<TableHtml>,
    has_assumed_rules: bool,
}

pub async fn show_what_if(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(query): Query<WhatIfQuery>,
    sender: Sender,
) -> Page {
    let served = service.hills.find(&key)?;
    let head = HillHead::new(&service, served, Tab::WhatIf, None).await?;
    let what_if_rules = query.about(served).await;
    let mut page = WhatIfPage {
        head,
        what_if_rules,
        replayed: None,
        tables: Vec::new(),
        has_assumed_rules: false,
    };
    // Nothing is replayed until the form has been sent.
    if query.slots.is_some() {
        match service
            .study
            .what_ifs
            .get_or_start(served, what_if_rules, &sender, WHAT_IF_PATIENCE)
            .await?
        {
            WhatIf::Replaying(turns) => page.replayed = Some(turns),
            WhatIf::Done(result) => {
                page.tables = tables(&served.key, what_if_rules, &result);
                page.has_assumed_rules = result.has_assumed_rules;
            }
        }
    }
    render(&page)
}

fn tables(key: &str, what_if_rules: WhatIfRules, result: &WhatIfResult) -> Vec<TableHtml> {
    let WhatIfRules {
        rule,
        distance,
        slots,
        turn,
    } = what_if_rules;
    let download = |table| {
        format!(
            "/api/hills/{key}/what-if?rule={rule}&distance={distance}&slots={slots}&turn={turn}&table={table}&"
        )
    };
    vec![
        TableHtml::with_download(tables::what_if_standings(result), download("standings")),
        TableHtml::with_download(tables::would_be_gone(result), download("gone")),
    ]
}
