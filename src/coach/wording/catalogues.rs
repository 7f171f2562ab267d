use std::sync::OnceLock;

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};

use super::Language;

type Bundle = FluentBundle<FluentResource>;

/// One Fluent source for each language, in the order of [`Language::ALL`]. Each is parsed at its first use.
pub struct Catalogues {
    sources: [&'static str; Language::ALL.len()],
    bundles: [OnceLock<Bundle>; Language::ALL.len()],
}

impl Catalogues {
    pub const fn new(sources: [&'static str; Language::ALL.len()]) -> Self {
        Self { sources, bundles: [const { OnceLock::new() }; Language::ALL.len()] }
    }

    fn bundle(&self, language: Language) -> &Bundle {
        self.bundles[language as usize].get_or_init(|| {
            let source = self.sources[language as usize].to_owned();
            let resource = FluentResource::try_new(source).map_err(|(_, errors)| errors);
            let mut bundle = Bundle::new_concurrent(vec![language.code().parse().expect("a language tag")]);
            // Isolation marks are invisible, and would break searches and PGN readers.
            bundle.set_use_isolating(false);
            bundle.add_resource(resource.expect("the catalogue parses")).expect("no message stands twice");
            bundle
        })
    }

    /// The message `id`. A missing message or argument is a bug, which fails any test that meets it.
    pub fn say(&self, language: Language, id: &str, args: &FluentArgs) -> String {
        let (bundle, mut errors) = (self.bundle(language), Vec::new());
        let pattern = bundle.get_message(id).and_then(|message| message.value());
        let text = pattern.map(|pattern| bundle.format_pattern(pattern, Some(args), &mut errors));
        debug_assert!(text.is_some() && errors.is_empty(), "{id} in {language:?}: {errors:?}");
        text.unwrap_or_default().into_owned()
    }

    /// Each attribute of the message `id`, with its name: the forms that a phrase takes in this language.
    pub fn forms(&self, language: Language, id: &str, args: &FluentArgs) -> Vec<(&str, String)> {
        let (bundle, mut errors) = (self.bundle(language), Vec::new());
        let message = bundle.get_message(id);
        let forms = (message.iter().flat_map(|message| message.attributes()))
            .map(|form| {
                (form.id(), bundle.format_pattern(form.value(), Some(args), &mut errors).into_owned())
            })
            .collect();
        debug_assert!(message.is_some() && errors.is_empty(), "{id} in {language:?}: {errors:?}");
        forms
    }
}
