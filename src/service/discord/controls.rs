//! The menus and buttons under a board, and the form for a typed move.

use shakmaty::Chess;
use twilight_model::{
    channel::message::component::{
        ActionRow, Button, ButtonStyle, Component, Label, SelectMenu, SelectMenuOption, SelectMenuType,
        TextInput, TextInputStyle,
    },
    http::interaction::InteractionResponseData,
};

use super::table::{Action, Seat, Table};
use crate::chess::{Game, MoveText};

/// Discord's limit, for a menu and for suggestions.
pub const MAX_CHOICES: usize = 25;
/// A message has five rows, and the buttons take one.
const MAX_MENUS: usize = 4;
const MAX_TYPED_CHARS: u16 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Move,
    Undo,
    Reset,
    Resume,
    Quit,
}

const NAMES: [(Kind, &str); 5] = [
    (Kind::Move, "move"),
    (Kind::Undo, "undo"),
    (Kind::Reset, "reset"),
    (Kind::Resume, "resume"),
    (Kind::Quit, "quit"),
];

/// What a control's id says: its job, and the game and the position that it was drawn for.
#[derive(Clone, Copy)]
pub struct Control {
    kind: Kind,
    pub game: u64,
    pub position: u64,
}

impl Control {
    /// `place` keeps the ids of one message apart.
    fn id(self, place: usize) -> String {
        let name = NAMES.iter().find(|(kind, _)| *kind == self.kind).map_or("", |(_, name)| name);
        format!("{name}:{}:{}:{place}", self.game, self.position)
    }

    pub fn read(id: &str) -> Option<Self> {
        let [name, game, position, _] = id.split(':').collect::<Vec<_>>()[..] else { return None };
        let &(kind, _) = NAMES.iter().find(|(_, known)| *known == name)?;
        Some(Self { kind, game: game.parse().ok()?, position: position.parse().ok()? })
    }

    /// `None` for the button that asks for a move to be typed.
    pub fn action(self, value: Option<String>) -> Option<Action> {
        match self.kind {
            Kind::Move => value.map(Action::Move),
            Kind::Undo => Some(Action::Undo),
            Kind::Reset => Some(Action::Reset),
            Kind::Resume => Some(Action::Show),
            Kind::Quit => Some(Action::Quit),
        }
    }

    fn button(self, kind: Kind, label: &str, style: ButtonStyle) -> Component {
        Component::Button(Button {
            custom_id: Some(Self { kind, ..self }.id(0)),
            label: Some(label.to_owned()),
            style,
            disabled: false,
            emoji: None,
            id: None,
            sku_id: None,
            url: None,
        })
    }

    fn menu(self, place: usize, moves: &[MoveText]) -> Component {
        let choice = |text: &MoveText| SelectMenuOption {
            label: text.san.clone(),
            value: text.uci.clone(),
            default: false,
            description: None,
            emoji: None,
        };
        Component::SelectMenu(SelectMenu {
            custom_id: self.id(place),
            kind: SelectMenuType::Text,
            placeholder: Some(format!("Pick a move: {} to {}", moves[0].san, moves[moves.len() - 1].san)),
            options: Some(moves.iter().map(choice).collect()),
            channel_types: None,
            default_values: None,
            disabled: false,
            id: None,
            max_values: None,
            min_values: None,
            required: None,
        })
    }

    pub fn form(self) -> InteractionResponseData {
        #[expect(deprecated, reason = "the struct cannot be built without its old `label` field")]
        let input = TextInput {
            custom_id: "move".to_owned(),
            style: TextInputStyle::Short,
            placeholder: Some("e4, Nf3, O-O or e7e8q".to_owned()),
            max_length: Some(MAX_TYPED_CHARS),
            required: Some(true),
            id: None,
            label: None,
            min_length: None,
            value: None,
        };
        let component = Box::new(Component::TextInput(input));
        let label = Label { label: "Your move".to_owned(), component, description: None, id: None };
        InteractionResponseData {
            custom_id: Some(self.id(0)),
            title: Some("Make a move".to_owned()),
            components: Some(vec![Component::Label(label)]),
            ..InteractionResponseData::default()
        }
    }
}

/// In the order of their SAN, so that each piece's moves stand together.
pub fn sorted_moves(position: &Chess) -> Vec<MoveText> {
    let mut moves = MoveText::all_legal(position);
    moves.sort_by(|a, b| a.san.cmp(&b.san));
    moves
}

/// Moves that do not fit in the menus can be typed.
pub fn rows(table: &Table) -> Vec<Component> {
    if table.record.quit_by.is_some() {
        return Vec::new();
    }
    let position = table.game.position();
    let control = Control { kind: Kind::Move, game: table.record.id, position: Game::hash_of(position) };
    let (mut rows, mut buttons) = (Vec::new(), Vec::new());
    if let Some(Seat::Person(_)) = table.to_move() {
        let moves = sorted_moves(position);
        let menus = (1..=MAX_MENUS).zip(moves.chunks(MAX_CHOICES));
        rows.extend(menus.map(|(place, moves)| vec![control.menu(place, moves)]));
        buttons.push(control.button(Kind::Move, "Type a move", ButtonStyle::Primary));
    }
    buttons.extend(
        table.record.is_paused.then(|| control.button(Kind::Resume, "Continue", ButtonStyle::Primary)),
    );
    buttons.extend([
        control.button(Kind::Undo, "Undo", ButtonStyle::Secondary),
        control.button(Kind::Reset, "Reset", ButtonStyle::Secondary),
        control.button(Kind::Quit, "Quit", ButtonStyle::Danger),
    ]);
    rows.push(buttons);
    rows.into_iter().map(|components| Component::ActionRow(ActionRow { components, id: None })).collect()
}
