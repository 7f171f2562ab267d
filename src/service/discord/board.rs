//! The one message that shows a game.

use shakmaty::{Color, Position};

use super::{
    controls,
    table::{Ending, Seat, Table},
    text::{self, Message},
};
use crate::chess::{MoveText, Outcome, Side, fen};

/// Of the latest moves.
const SHOWN_PLIES: usize = 12;

pub fn draw(table: &Table) -> Message {
    let (game, position) = (&table.game, table.game.position());
    let is_person = |color| matches!(table.seat(color), Seat::Person(_));
    let bottom = Color::from_white(is_person(Color::White) || !is_person(Color::Black));
    let first_shown = game.moves().len().saturating_sub(SHOWN_PLIES);
    let from = &game.positions()[first_shown];
    let latest = MoveText::along(from, game.moves()[first_shown..].iter().copied());
    let latest = text::numbered(from, &Vec::from_iter(latest.into_iter().map(|text| text.san)));
    let content = format!(
        "White: {} · Black: {}\n{}{}{}\n`{}`",
        name(table.seat(Color::White)),
        name(table.seat(Color::Black)),
        text::emoji_board(position, bottom, game.moves().last().copied()),
        // After a word, since Discord makes a list of a line that starts with a number.
        if latest.is_empty() { latest } else { format!("Moves: {latest}\n") },
        state(table),
        fen::write(position),
    );
    Message { components: Some(controls::rows(table)), ..text::message(&content) }
}

fn name(seat: &Seat) -> String {
    match seat {
        Seat::Person(user) => format!("<@{user}>"),
        Seat::Rating(rating) => format!("Kibitz rated {rating}"),
        Seat::Model(model) => format!("Kibitz's {model}"),
    }
}

fn state(table: &Table) -> String {
    let position = table.game.position();
    let (side, mover) = (Side::from(position.turn()), name(table.seat(position.turn())));
    let drawn = |cause: &str| format!("**Drawn by {cause}.**");
    match table.ending() {
        Some(Ending::Quit(user)) => format!("**<@{user}> ended the game.**"),
        Some(Ending::OnTheBoard(Outcome::Checkmate)) => {
            format!("**Checkmate. {} wins.**", Side::from(!position.turn()))
        }
        Some(Ending::OnTheBoard(Outcome::Stalemate)) => drawn("stalemate"),
        Some(Ending::OnTheBoard(Outcome::InsufficientMaterial)) => drawn("insufficient material"),
        Some(Ending::Repetition) => drawn("repetition"),
        Some(Ending::FiftyMoves) => drawn("the fifty-move rule"),
        Some(Ending::TooLong) => drawn("the limit on a game's length"),
        None if table.record.is_paused => format!("Paused, with {side} to move."),
        None if position.is_check() => format!("Check! {side} to move: {mover}"),
        None => format!("{side} to move: {mover}"),
    }
}
