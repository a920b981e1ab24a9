//! A hill under other rules.

use askama::Template;
use axum::extract::{Path, Query, State};
use strum::VariantArray;

use super::tabs::{HillHead, Tab};
use super::{Page, SheetPart, render};
use crate::hill::{Distance, Hill, Rule, TableKind, Window};
use crate::service::{Sender, Supposition, WhatIf};
use crate::web::App;
use crate::web::api::Suppose;

#[derive(Template)]
#[template(path = "what-if.html")]
struct WhatIfPage<'a> {
    head: HillHead<'a>,
    supposition: Supposition,
    /// The turns replayed, while there are more.
    replayed: Option<u32>,
    standings: Option<SheetPart>,
}

pub async fn show_what_if(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(suppose): Query<Suppose>,
    sender: Sender,
) -> Page {
    let ring = service.ring(&key)?;
    let (head, supposition) = (HillHead::new(ring, Tab::WhatIf, None).await, suppose.about(ring).await);
    let mut page = WhatIfPage { head, supposition, replayed: None, standings: None };
    // Nothing is replayed until the form has been sent.
    if suppose.slots.is_some() {
        match service.what_if(ring, supposition, &sender).await? {
            WhatIf::Replaying(turns) => page.replayed = Some(turns),
            WhatIf::Done(hill) => page.standings = Some(standings(&hill, &page.head.board.hill)),
        }
    }
    render(&page)
}

fn standings(supposed: &Hill, real: &Hill) -> SheetPart {
    let mut sheet = supposed.sheet(TableKind::Standings, &Window::ALL);
    for (row, &member) in sheet.rows.iter_mut().zip(&supposed.table().ranking) {
        row.mark = real.find(supposed.named(member).id).is_none().then_some("not on the real hill");
    }
    SheetPart::new(sheet)
}
