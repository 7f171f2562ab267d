//! Facts put into words, through one Fluent catalogue for each language.

mod catalogues;
mod language;

pub use catalogues::Catalogues;
pub use language::Language;

/// The sentences of reasons and of the annotated PGN.
pub static TEXTS: Catalogues = Catalogues::new([
    include_str!("locales/en.ftl"),
    include_str!("locales/es.ftl"),
    include_str!("locales/de.ftl"),
    include_str!("locales/fr.ftl"),
]);
