//! A hill under other rules.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use corehill_core::hill::{Distance, PushOffRule};
use corehill_report::TableHtml;
use strum::VariantArray;

use super::head::HillHead;
use super::tab::Tab;
use crate::service::{Sender, Service, WhatIf, WhatIfResult, WhatIfRules};
use crate::web::pages::render::{Page, render};
use crate::web::queries::{SHORT_WHAT_IF_WAIT, WhatIfQuery};
use crate::web::tables;

#[derive(Template)]
#[template(path = "what-if.html")]
struct WhatIfPage<'a> {
    head: HillHead<'a>,
    rules: WhatIfRules,
    /// How many turns have been replayed, while the replay is under way.
    replayed: Option<u32>,
    tables: Vec<TableHtml>,
    has_assumed_rules: bool,
}

impl WhatIfPage<'_> {
    fn fill_with(&mut self, result: &WhatIfResult) {
        let standings = tables::what_if_standings(result);
        let gone = tables::would_be_gone(result);
        self.tables = vec![
            TableHtml::with_download(standings, self.download_link("standings")),
            TableHtml::with_download(gone, self.download_link("gone")),
        ];
        self.has_assumed_rules = result.has_assumed_rules;
    }

    fn download_link(&self, table: &str) -> String {
        let key = &self.head.served.key;
        let WhatIfRules {
            rule,
            distance,
            slots,
            turn,
        } = self.rules;
        format!(
            "/api/hills/{key}/what-if?rule={rule}&distance={distance}&slots={slots}&turn={turn}&table={table}&"
        )
    }
}

pub async fn show_what_if(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
    Query(query): Query<WhatIfQuery>,
    sender: Sender,
) -> Page {
    let served = service.hills.find(&key)?;
    let mut page = WhatIfPage {
        head: HillHead::load(&service, served, Tab::WhatIf, None).await?,
        rules: query.rules_for(served).await,
        replayed: None,
        tables: Vec::new(),
        has_assumed_rules: false,
    };
    let is_form_sent = query.slots.is_some();
    if !is_form_sent {
        return render(&page);
    }
    let what_ifs = &service.study.what_ifs;
    let what_if = what_ifs
        .get_or_start(served, page.rules, &sender, SHORT_WHAT_IF_WAIT)
        .await?;
    match what_if {
        WhatIf::Replaying(turns) => page.replayed = Some(turns),
        WhatIf::Done(result) => page.fill_with(&result),
    }
    render(&page)
}
