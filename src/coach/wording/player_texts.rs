//! The sentences of progress and homework.

use fluent_bundle::FluentArgs;

use super::{Catalogues, Language};

pub static TEXTS: Catalogues = Catalogues::new([
    include_str!("locales/players/en.ftl"),
    include_str!("locales/players/es.ftl"),
    include_str!("locales/players/de.ftl"),
    include_str!("locales/players/fr.ftl"),
]);

/// A sentence whose arguments are all text.
pub fn say(language: Language, id: &str, arguments: &[(&str, &str)]) -> String {
    TEXTS.say(language, id, &FluentArgs::from_iter(arguments.iter().copied()))
}

/// A sentence that also has a `$count`, which chooses its plural.
pub fn say_count(language: Language, id: &str, count: usize, arguments: &[(&str, &str)]) -> String {
    let mut arguments = FluentArgs::from_iter(arguments.iter().copied());
    arguments.set("count", count);
    TEXTS.say(language, id, &arguments)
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
        for other in [
            include_str!("locales/players/es.ftl"),
            include_str!("locales/players/de.ftl"),
            include_str!("locales/players/fr.ftl"),
        ] {
            assert_eq!(outline(other), outline(include_str!("locales/players/en.ftl")));
        }
    }
}
