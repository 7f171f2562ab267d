//! A whole game of each kind, with an undo and a restart in the middle.

use axum::http::StatusCode;
use serde_json::json;

use super::{
    ALICE, BOB, ONLOOKER,
    stand_in::{Discord, controls},
};
use crate::support::*;

#[test]
fn two_people_play_on_any_replica_and_nobody_else_can() {
    on_both_databases(|database| {
        let discord = Discord::start(1);
        let app = discord.replica(database);
        discord.command(&app, ALICE, "move", json!({"move": "e4"}));
        discord.tells("no game in this channel");
        discord.command(&app, ALICE, "chess", json!({"opponent": BOB.to_string()}));
        assert!(discord.shows(0, "White: <@11> · Black: <@12>").contains("♜♞♝♛♚♝♞♜"));

        discord.press(&app, BOB, 0, "e4");
        discord.tells("not your turn");
        for label in ["e4", "Undo", "Reset", "Quit"] {
            discord.press(&app, ONLOOKER, 0, label);
            discord.tells("only this game's players");
        }
        discord.command(&app, ONLOOKER, "chess", json!({}));
        discord.tells("a game is going on");
        discord.type_move(&app, ALICE, 0, "e5");
        discord.tells("\"e5\": illegal move");

        discord.press(&app, ALICE, 0, "f3");
        discord.shows(0, "1. f3\n");
        discord.type_move(&app, BOB, 0, "e7e5");
        discord.shows(0, "1. f3 e5\n");
        discord.press(&app, ALICE, 0, "a3");
        discord.shows(0, "2. a3\n");

        drop(app);
        let (app, other) = (discord.replica(database), discord.replica(database));
        let undo = discord.interaction(ALICE, 2, Discord::command_data("undo", json!({})));
        discord.exchange(&app, &undo, None);
        discord.tells("Done");
        discord.exchange(&other, &undo, None);
        discord.tells("done already");
        discord.shows(0, "1. f3 e5\n");
        discord.command(&other, ALICE, "move", json!({"move": "g4"}));
        discord.tells("Done");
        discord.shows(0, "2. g4\n");
        discord.command(&app, BOB, "review", json!({}));
        discord.tells("once it is over");
        discord.press(&app, BOB, 0, "Qh4#");
        discord.shows(0, "Checkmate. Black wins.");
        assert_eq!(discord.channel().messages.len(), 1);

        discord.command(&app, BOB, "review", json!({}));
        discord.shows(1, "**2. g4** (blunder)");
        discord.press(&app, BOB, 0, "Reset");
        discord.shows(0, START);
        discord.press(&app, BOB, 0, "Quit");
        discord.shows(0, "<@12> ended the game");
        assert!(controls(&discord.channel().messages[0]).is_empty());
    });
}

#[test]
fn a_person_plays_a_rating_and_then_a_model() {
    let (discord, database) = (Discord::start(1), Database::sqlite());
    let app = discord.replica(&database);
    let two_rooks = "7k/8/8/8/8/8/8/RR2K3 w - - 0 1";
    discord.command(&app, ALICE, "chess", json!({"rating": 1200, "fen": two_rooks}));
    discord.shows(0, "Black: Kibitz rated 1200");
    discord.press(&app, ALICE, 0, "Ra2");
    discord.shows(0, "1. Ra2 K");
    discord.press(&app, ALICE, 0, "Undo");
    discord.shows(0, two_rooks);

    // The server dies while it owes a reply, which is forced.
    discord.press(&app, ALICE, 0, "Ra7");
    drop(app);
    let app = discord.replica(&database);
    discord.shows(0, "1. Ra7 Kg8");
    discord.press(&app, ALICE, 0, "Rb8#");
    discord.shows(0, "Checkmate. White wins.");

    discord.command(&app, BOB, "chess", json!({"model": "human"}));
    discord.tells("cannot do this");
    discord.command(&app, BOB, "chess", json!({"model": "classic", "rating": 900}));
    discord.tells("give one of");
    discord.command(&app, BOB, "chess", json!({"model": "classic", "color": "black"}));
    assert!(discord.shows(1, "Black to move: <@12>").contains("White: Kibitz's classic"));
    discord.press(&app, BOB, 0, "Reset");
    discord.tells("an earlier game");
}

#[test]
fn two_models_play_to_the_end_and_wait_after_an_undo() {
    let (discord, database) = (Discord::start(1), Database::sqlite());
    let app = discord.replica(&database);
    // The first edit is refused for good, which stops the game after one move.
    discord.channel().refusals.push_back((StatusCode::FORBIDDEN, json!({})));
    let fen = "8/8/8/4k3/8/8/8/QR2K3 b - - 0 1";
    discord.command(&app, ALICE, "chess", json!({"model": "nnue", "versus": "classic", "fen": fen}));
    eventually(|| !discord.channel().edits.is_empty());
    discord.command(&app, BOB, "undo", json!({}));
    discord.tells("only this game's players");
    discord.command(&app, ALICE, "undo", json!({}));
    discord.tells("Done");
    discord.shows(0, "Paused");

    discord.press(&app, ALICE, 0, "Continue");
    discord.shows(0, "Moves: ");
    drop(app);
    let _app = discord.replica(&database);
    discord.shows(0, "Checkmate. White wins.");
    assert_eq!(discord.channel().messages.len(), 1);
}

#[test]
fn a_board_that_has_fallen_behind_takes_no_move() {
    let (discord, database) = (Discord::start(1), Database::sqlite());
    let app = discord.replica(&database);
    discord.command(&app, ALICE, "chess", json!({"opponent": BOB.to_string()}));
    discord.shows(0, START);
    discord.command(&app, ONLOOKER, "show", json!({}));
    discord.shows(1, START);
    discord.press(&app, ALICE, 1, "e4");
    discord.shows(1, "1. e4\n");
    discord.press(&app, BOB, 1, "e5");
    discord.shows(1, "1. e4 e5\n");
    discord.press(&app, ALICE, 0, "d4");
    discord.shows(0, "1. e4 e5\n");
}
