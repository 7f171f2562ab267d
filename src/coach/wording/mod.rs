//! Facts put into words, through one Fluent catalogue for each language.

mod catalogues;
mod language;

pub use catalogues::Catalogues;
pub use language::Language;
