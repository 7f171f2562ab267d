use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A language of coaching text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    #[value(name = "en")]
    English,
    #[serde(rename = "es")]
    #[value(name = "es")]
    Spanish,
    #[serde(rename = "de")]
    #[value(name = "de")]
    German,
    #[serde(rename = "fr")]
    #[value(name = "fr")]
    French,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::English, Self::Spanish, Self::German, Self::French];

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Spanish => "es",
            Self::German => "de",
            Self::French => "fr",
        }
    }

    /// The language of a tag such as `de` or `de-AT`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let primary = tag.trim().split(['-', '_']).next()?;
        Self::ALL.into_iter().find(|language| language.code().eq_ignore_ascii_case(primary))
    }

    /// King, queen, rook, bishop, knight.
    fn piece_letters(self) -> [char; 5] {
        match self {
            Self::English => ['K', 'Q', 'R', 'B', 'N'],
            Self::Spanish => ['R', 'D', 'T', 'A', 'C'],
            Self::German => ['K', 'D', 'T', 'L', 'S'],
            Self::French => ['R', 'D', 'T', 'F', 'C'],
        }
    }

    /// Moves in English SAN, rewritten with this language's piece letters.
    pub fn san(self, english: &str) -> String {
        let translate = |letter| {
            let piece = Self::English.piece_letters().iter().position(|&known| known == letter);
            piece.map_or(letter, |piece| self.piece_letters()[piece])
        };
        english.chars().map(translate).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn piece_letters_change_and_files_and_castling_do_not() {
        let moves = "Kb1 Rxb7 Bb5+ Nbd7 bxa8=Q# O-O-O";
        assert_eq!(Language::Spanish.san(moves), "Rb1 Txb7 Ab5+ Cbd7 bxa8=D# O-O-O");
        assert_eq!(Language::German.san(moves), "Kb1 Txb7 Lb5+ Sbd7 bxa8=D# O-O-O");
        assert_eq!(Language::French.san(moves), "Rb1 Txb7 Fb5+ Cbd7 bxa8=D# O-O-O");
    }
}
