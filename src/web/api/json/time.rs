//! A moment, in the form of RFC 3339.

use serde::Serialize;
use utoipa::ToSchema;

use crate::service;

#[derive(Serialize, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(jiff::Timestamp);

impl From<service::Time> for Time {
    fn from(time: service::Time) -> Self {
        Self(time.timestamp())
    }
}
