//! Which of a player's games a request is about.

use jiff::{
    SignedDuration,
    civil::{self, Date, DateTime, Time},
};

use crate::{
    chess::{Side, excerpt, pgn::Speed},
    coach::players::name_of,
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

#[derive(Clone, Copy, Default)]
pub struct GameSelection {
    from: Option<Date>,
    to: Option<Date>,
    speed: Option<Speed>,
    pub(super) side: Option<Side>,
}

impl GameSelection {
    pub fn new(
        from: Option<&str>,
        to: Option<&str>,
        speed: Option<Speed>,
        side: Option<Side>,
    ) -> Result<Self> {
        let date = |field: &str, text: &str| {
            text.parse::<Date>().ok().filter(|date| date.to_string() == text).ok_or_else(|| {
                Error::new(
                    Code::InvalidValue,
                    format!("{field}: \"{}\" is not a date such as 2025-01-31", excerpt(text)),
                )
            })
        };
        let (from, to) =
            (from.map(|text| date("from", text)).transpose()?, to.map(|text| date("to", text)).transpose()?);
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from > to) {
            return Err(Error::new(Code::InvalidValue, format!("from, {from}, is after to, {to}")));
        }
        Ok(Self { from, to, speed, side })
    }

    pub(super) fn on_side(self, side: Side) -> Self {
        Self { side: Some(side), ..self }
    }

    pub(super) fn filter(self) -> GameFilter {
        GameFilter {
            from: self.from.map(|date| to_ms(date, Time::MIN)),
            to: self.to.map(|date| to_ms(date, Time::MAX)),
            speed: self.speed.as_ref().map(name_of),
            side: self.side.as_ref().map(name_of),
        }
    }
}

/// A game's tags name no time zone, so its own date stands as it is written.
pub(super) fn to_ms(date: Date, time: Time) -> i64 {
    date.to_datetime(time).duration_since(EPOCH).as_nanos().div_euclid(1_000_000) as i64
}

pub(super) fn date_of(ms: i64) -> Date {
    EPOCH.saturating_add(SignedDuration::from_millis(ms)).date()
}
