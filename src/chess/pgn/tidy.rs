//! Small repairs that both the tags and the moves need.

use super::token::Token;
use crate::chess::Warning;

pub fn warn_once(warnings: &mut Vec<Warning>, code: &str, detail: String) {
    if !warnings.iter().any(|warning| warning.code == code) {
        warnings.push(Warning::new(code, detail));
    }
}

pub fn warn_of_stray(warnings: &mut Vec<Warning>, token: &Token) {
    let detail = format!("the {} at line {} closes nothing and was ignored", token.text, token.line);
    warn_once(warnings, "stray_bracket", detail);
}

pub fn tidy_comment(text: &str) -> String {
    let mut words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut tidy = words.next().unwrap_or_default().to_owned();
    words.for_each(|word| tidy.extend([" ", word]));
    tidy
}
