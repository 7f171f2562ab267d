//! The characters that moves are written with.

use shakmaty::Role;

/// One set of piece letters.
#[derive(Debug, PartialEq, Eq)]
pub struct Language {
    pub name: &'static str,
    /// King, queen, rook, bishop, knight.
    letters: [&'static str; 5],
}

impl Language {
    pub const ENGLISH: Self = Self { name: "English", letters: ["K", "Q", "R", "B", "N"] };

    pub const OTHERS: [Self; 12] = [
        Self { name: "German or Scandinavian", letters: ["K", "D", "T", "L", "S"] },
        Self { name: "French", letters: ["R", "D", "T", "F", "C"] },
        Self { name: "Spanish or Italian", letters: ["R", "D", "T", "A", "C"] },
        Self { name: "Portuguese", letters: ["R", "D", "T", "B", "C"] },
        Self { name: "Dutch", letters: ["K", "D", "T", "L", "P"] },
        Self { name: "Polish", letters: ["K", "H", "W", "G", "S"] },
        Self { name: "Czech or Slovak", letters: ["K", "D", "V", "S", "J"] },
        Self { name: "Hungarian", letters: ["K", "V", "B", "F", "H"] },
        Self { name: "Romanian", letters: ["R", "D", "T", "N", "C"] },
        Self { name: "Finnish", letters: ["K", "D", "T", "L", "R"] },
        Self { name: "Turkish", letters: ["Ş", "V", "K", "F", "A"] },
        Self { name: "Russian", letters: ["Кр", "Ф", "Л", "С", "К"] },
    ];

    /// Splits a leading piece letter or figurine from `text`.
    pub fn split_role<'a>(&self, text: &'a str) -> Option<(Role, &'a str)> {
        const ROLES: [Role; 6] =
            [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
        let first = text.chars().next()?;
        if ('♔'..='♟').contains(&first) {
            return Some((ROLES[(first as usize - '♔' as usize) % 6], &text[first.len_utf8()..]));
        }
        (self.letters.iter().zip(ROLES))
            .find_map(|(letter, role)| Some((role, text.strip_prefix(letter)?)))
            .or_else(|| Some((Role::Pawn, text.strip_prefix('P')?)))
    }
}

/// The ASCII form of a typographic character; `None` for an invisible one.
pub fn plain_char(c: char) -> Option<char> {
    Some(match c {
        _ if c.is_ascii() => c,
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\u{fe0e}' | '\u{fe0f}' => {
            return None;
        }
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        '‘' | '’' => '\'',
        '×' | '✕' => 'x',
        '†' => '+',
        '‡' => '#',
        '⁄' => '/',
        // Full-width forms.
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        // Cyrillic letters that look like Latin ones.
        'а' => 'a',
        'с' => 'c',
        'е' => 'e',
        'х' => 'x',
        'О' => 'O',
        _ if c.is_whitespace() => ' ',
        _ => c,
    })
}
