//! Facts put into words, through one Fluent catalogue for each language.

mod catalogues;
mod language;
pub mod player_texts;

pub use catalogues::Catalogues;
pub use language::Language;

/// The stories of games, and the advice that they and reports give.
pub static STORY_TEXTS: Catalogues = Catalogues::new([
    include_str!("locales/story/en.ftl"),
    include_str!("locales/story/es.ftl"),
    include_str!("locales/story/de.ftl"),
    include_str!("locales/story/fr.ftl"),
]);

/// The sentences of reasons and of the annotated PGN.
pub static TEXTS: Catalogues = Catalogues::new([
    include_str!("locales/en.ftl"),
    include_str!("locales/es.ftl"),
    include_str!("locales/de.ftl"),
    include_str!("locales/fr.ftl"),
]);
