//! The language of coaching text: `lang` in the query, or else `Accept-Language`.

use axum::{
    extract::FromRequestParts,
    http::{header, request::Parts},
};
use utoipa::IntoParams;

use super::problem::{Problem, Result};
use crate::{chess::excerpt, coach::Language, service::Code};

/// Documents `lang` on a route that takes a [`Language`].
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LanguageQuery {
    /// The language of coaching text. Without it, `Accept-Language` decides; the default is English.
    #[param(inline)]
    pub lang: Option<Language>,
}

impl LanguageQuery {
    fn read(query: &str) -> Result<Self> {
        let asked = form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "lang");
        let known = |tag: &str| {
            Language::from_tag(tag).ok_or_else(|| {
                let codes = Language::ALL.map(Language::code).join(", ");
                Problem::new(Code::InvalidValue, format!("lang: \"{}\" is not one of {codes}", excerpt(tag)))
            })
        };
        Ok(Self { lang: asked.map(|(_, tag)| known(&tag)).transpose()? })
    }
}

impl<S: Sync> FromRequestParts<S> for Language {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let preferred = || {
            let header = parts.headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?;
            // The library sorts by quality, and a quality that is not a number has no place in an order.
            let entries = header.split(',').filter(|entry| !entry.to_ascii_lowercase().contains("nan"));
            let readable = entries.collect::<Vec<_>>().join(",");
            // A quality of 0 means "not this one".
            (accept_language::parse_with_quality(&readable).into_iter())
                .find_map(|(tag, quality)| Self::from_tag(&tag).filter(|_| quality > 0.0))
        };
        Ok(LanguageQuery::read(parts.uri.query().unwrap_or_default())?
            .lang
            .or_else(preferred)
            .unwrap_or_default())
    }
}
