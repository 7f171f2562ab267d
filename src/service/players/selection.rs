//! Which of a player's games a request is about.

use jiff::{
    SignedDuration,
    civil::{self, Date, DateTime, Time},
};
use serde::{Serialize, Serializer};

use crate::{
    chess::{Side, excerpt, pgn::Speed},
    service::{Code, Error, Result},
    store::players::GameFilter,
};

const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

#[derive(Clone, Copy)]
pub struct Page {
    pub offset: i64,
    pub limit: i64,
}

impl Page {
    /// `None` on the last page.
    pub fn next_offset(self, total: i64) -> Option<i64> {
        Some(self.offset + self.limit).filter(|&next| next < total)
    }
}

#[derive(Clone, Default, Serialize)]
pub struct GameSelection {
    #[serde(serialize_with = "date_as_text")]
    pub from: Option<Date>,
    #[serde(serialize_with = "date_as_text")]
    pub to: Option<Date>,
    pub speed: Option<Speed>,
    pub side: Option<Side>,
    pub rated: Option<bool>,
    pub bots: Option<bool>,
    /// An ECO code, or the start of a name.
    pub opening: Option<String>,
}

fn date_as_text<S: Serializer>(date: &Option<Date>, serializer: S) -> Result<S::Ok, S::Error> {
    date.map(|date| date.to_string()).serialize(serializer)
}

pub fn parse_date(field: &str, text: Option<&str>) -> Result<Option<Date>> {
    let parse = |text: &str| {
        text.parse::<Date>().ok().filter(|date| date.to_string() == text).ok_or_else(|| {
            Error::new(
                Code::InvalidValue,
                format!("{field}: \"{}\" is not a date such as 2025-01-31", excerpt(text)),
            )
        })
    };
    text.map(parse).transpose()
}

impl GameSelection {
    pub fn checked(self) -> Result<Self> {
        let invalid = |detail: String| Err(Error::new(Code::InvalidValue, detail));
        if let Some((from, to)) = self.from.zip(self.to).filter(|(from, to)| from > to) {
            return invalid(format!("from, {from}, is after to, {to}"));
        }
        match self.opening.as_deref().filter(|text| text.trim().is_empty() || text.contains(char::is_control))
        {
            Some(text) => {
                invalid(format!("opening: \"{}\" is neither an ECO code nor a name", excerpt(text)))
            }
            None => Ok(self),
        }
    }

    pub(super) fn on_side(&self, side: Side) -> Self {
        Self { side: Some(side), ..self.clone() }
    }

    /// For the games that count in figures.
    pub(super) fn filter(&self) -> GameFilter {
        GameFilter {
            from: self.from.map(|date| to_ms(date, Time::MIN)),
            to: self.to.map(|date| to_ms(date, Time::MAX)),
            speed: self.speed.map(|value| value.as_ref().to_owned()),
            side: self.side.map(|value| value.as_ref().to_owned()),
            is_rated: self.rated,
            is_against_bot: self.bots,
            opening: self.opening.as_ref().map(|text| text.trim().to_lowercase()),
            with_aborted: false,
            only_reviewed: false,
        }
    }

    /// For the games that a report and homework come from.
    pub(super) fn reviewed_filter(&self) -> GameFilter {
        GameFilter { only_reviewed: true, ..self.filter() }
    }

    /// For the games that are listed and exported.
    pub(super) fn listing_filter(&self) -> GameFilter {
        GameFilter { with_aborted: true, ..self.filter() }
    }
}

/// A game's tags name no time zone, so its own date stands as it is written.
pub(super) fn to_ms(date: Date, time: Time) -> i64 {
    date.to_datetime(time).duration_since(EPOCH).as_nanos().div_euclid(1_000_000) as i64
}

pub(super) fn date_of(ms: i64) -> Date {
    EPOCH.saturating_add(SignedDuration::from_millis(ms)).date()
}
