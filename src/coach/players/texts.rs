//! The sentences of progress and homework.

use fluent_bundle::FluentArgs;

use super::figures::Topic;
use crate::coach::{Language, reason::Theme, wording::Catalogues};

pub static TEXTS: Catalogues = Catalogues::new([
    include_str!("locales/en.ftl"),
    include_str!("locales/es.ftl"),
    include_str!("locales/de.ftl"),
    include_str!("locales/fr.ftl"),
]);

/// A sentence whose arguments are all text.
pub fn say(language: Language, id: &str, arguments: &[(&str, &str)]) -> String {
    TEXTS.say(language, id, &FluentArgs::from_iter(arguments.iter().copied()))
}

pub fn topic(topic: Topic, language: Language) -> String {
    let name = match topic {
        Topic { motif: Some(motif), .. } => motif.as_ref().to_owned(),
        // The phase has the same name.
        Topic { theme: Some(Theme::Endgame), .. } => "endgame_technique".to_owned(),
        Topic { theme: Some(theme), .. } => theme.as_ref().to_owned(),
        Topic { phase, .. } => phase.map(|value| value.as_ref().to_owned()).unwrap_or_default(),
    };
    say(language, "topic", &[("name", &name)])
}

/// Fluent's own numbers always have a decimal point.
pub fn number(value: f64, language: Language) -> String {
    value.to_string().replace('.', &say(language, "decimal-mark", &[]))
}

#[cfg(test)]
mod tests {
    /// The ids of the messages, and the keys of their selectors.
    fn outline(catalogue: &str) -> Vec<&str> {
        let lines = catalogue.lines().filter(|line| !line.starts_with('#'));
        lines.filter_map(|line| Some(line.split_once(" =").or(line.split_once(']'))?.0.trim())).collect()
    }

    #[test]
    fn every_language_has_every_sentence() {
        for other in
            [include_str!("locales/es.ftl"), include_str!("locales/de.ftl"), include_str!("locales/fr.ftl")]
        {
            assert_eq!(outline(other), outline(include_str!("locales/en.ftl")));
        }
    }
}
