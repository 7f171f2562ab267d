//! Each side's story of a game, and the rating that their moves suggest.

use serde_json::{Value, json};

use crate::support::*;

fn point<'a>(game: &'a Value, side: &str, kind: &str) -> &'a Value {
    let summary = &game[side]["summary"];
    items(&summary["points"])
        .iter()
        .find(|point| point["kind"] == kind)
        .unwrap_or_else(|| panic!("no {kind}: {summary}"))
}

#[test]
fn each_side_hears_how_the_game_turned_and_ended() {
    let app = TestApp::start(&[]);
    let game = &app.review(SCHOLARS_MATE)["games"][0];
    assert_eq!(["white", "black"].map(|side| &point(game, side, "turning_point")["ply"]), [6, 6]);
    assert!(text(&point(game, "white", "turning_point")["text"]).contains("your opponent's 3... Nf6"));
    assert!(text(&point(game, "black", "turning_point")["text"]).contains("after it you were losing"));
    assert_eq!(
        ["white", "black"].map(|side| &point(game, side, "ending")["text"]),
        ["You gave checkmate with 4. Qxf7#.", "You were checkmated by 4. Qxf7#."]
    );
    assert_eq!(point(game, "black", "takeaway")["ply"], 6);
    assert!(text(&point(game, "white", "takeaway")["text"]).contains("from your opponent's 3... Nf6"));
    assert!(text(&point(game, "black", "opening")["text"]).starts_with("The game turned in the opening"));
    assert_eq!(text(&game["white"]["summary"]["text"]).matches("4. Qxf7#").count(), 1);
}

#[test]
fn a_game_that_the_clock_decided_has_no_turning_point_on_the_board() {
    let app = TestApp::start(&[]);
    let review = app.review(
        "[Result \"1-0\"]\n[Termination \"Time forfeit\"]\n\n1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 4. a3 1-0",
    );
    let points = &review["games"][0]["black"]["summary"]["points"];
    assert_eq!(pluck(points, "kind"), json!(["swing", "ending", "takeaway"]));
    assert_eq!(points[1]["text"], "You lost on time after 4. a3, when you were winning.");
}

#[test]
fn a_capture_that_is_overlooked_again_and_again_is_told_once() {
    let app = TestApp::start(&[]);
    let game = &app.review("1. e4 e5 2. Qh5 Nf6 3. a3 a6 4. b3 b6 5. h3 h6 6. Qd1 *")["games"][0];
    let points = items(&game["black"]["summary"]["points"]).iter();
    let tells_it =
        |point: &&Value| point["kind"] != "takeaway" && text(&point["text"]).contains("misses Nxh5");
    assert_eq!(points.filter(tells_it).count(), 1, "{}", game["black"]["summary"]);
}

#[test]
fn the_first_piece_that_is_dropped_is_told_though_the_game_was_lost() {
    let pgn = "[FEN \"r2qkb1r/p2bpp1p/5np1/1B1P4/4p3/8/PPP2PPP/R2QK1NR w KQkq - 1 13\"]\n\n13. h3 Bxb5 14. Ne2 Bg7 0-1";
    let game = &TestApp::start(&[]).review(pgn)["games"][0];
    assert!(text(&point(game, "white", "swing")["text"]).contains("allows Bxb5"), "{game}");
}

#[test]
fn a_story_is_told_in_every_language_and_a_brief_review_keeps_it() {
    let app = TestApp::start(&[]);
    let review = app.review(fixture("pgn/clean.pgn"));
    let read = |query: &str| app.get(&format!("/v1/reviews/{}?{query}", text(&review["id"])));
    let story = |query: &str| read(query).ok()["games"][0]["black"]["summary"].clone();
    for language in ["lang=es", "lang=de", "lang=fr"] {
        assert_ne!(story(language)["text"], story("")["text"]);
        assert_eq!(pluck(&story(language)["points"], "ply"), pluck(&story("")["points"], "ply"));
    }
    let (whole, brief) = (read(""), read("brief=true"));
    assert!(
        whole.text.contains("\"claim\"")
            && !brief.text.contains("\"claim\"")
            && brief.text.len() < whole.text.len()
    );
    assert_eq!(story("brief=true"), story(""));
    assert_eq!(
        pluck(&brief.ok()["games"][0]["moves"], "comment"),
        pluck(&whole.ok()["games"][0]["moves"], "comment")
    );
}

#[test]
fn performance_comes_from_the_moves_and_never_from_the_tags() {
    let app = TestApp::start(&[]);
    let theory = "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Be3 e5 7. Nb3 Be6 8. f3 Be7 9. Qd2 O-O 10. O-O-O Nbd7 11. g4 b5";
    let beginners =
        "1. e4 e5 2. Qh5 Qf6 3. h4 h6 4. a4 a5 5. Ra3 g6 6. Qf3 Qxf3 7. gxf3 Bxa3 8. bxa3 Ra6 9. Bxa6 bxa6";
    let whites = |pgn: &str| app.review(pgn)["games"][0]["white"]["performance"].clone();
    let strong = whites(theory);
    assert_eq!(whites(&format!("[WhiteElo \"700\"]\n[BlackElo \"700\"]\n\n{theory}")), strong);
    let [low, rating, high] = [&strong["interval"][0], &strong["rating"], &strong["interval"][1]]
        .map(|value| value.as_i64().unwrap());
    assert!(low < rating && rating < high && strong["scale"] == "lichess_rapid");
    assert!(whites(beginners)["rating"].as_i64().unwrap() + 500 < rating, "{strong}");
}

#[test]
fn a_story_tells_the_big_errors_before_the_last_and_turns_on_the_one_that_lasted() {
    let app = TestApp::start(&[]);
    let review = app.review("1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 4. d4 Qg5 5. Bxg5 h6 6. dxe5 a6 7. Be3 1-0");
    let game = &review["games"][0];
    assert_eq!(["swing", "turning_point"].map(|kind| &point(game, "black", kind)["ply"]), [5, 8]);
    assert!(text(&point(game, "black", "swing")["text"]).starts_with("Your opponent erred with 3. Qxe5+"));
    assert!(text(&point(game, "white", "swing")["text"]).starts_with("Your 3. Qxe5+ was a costly error"));
    let hung = &app.review("1. e4 e5 2. Nf3 Qg5 3. Nxg5")["games"][0]["moves"][3]["reason"]["text"];
    assert_eq!(hung, "Qg5 allows Nxg5, taking the undefended queen on g5.");
}

#[test]
fn a_player_who_was_lost_throughout_is_not_praised_for_a_clean_game() {
    let app = TestApp::start(&[]);
    let review = app.review(
        "[FEN \"4k3/pppppppp/8/8/8/8/PPPPPPPP/RN2K1NR w - - 0 1\"]\n\n\
         1. Nf3 d6 2. Nc3 e6 3. d3 c6 4. e3 f6 5. Ke2 Ke7 6. a3 a6 7. h3 h6 8. b3 b6 1-0",
    );
    assert_eq!(pluck(&review["games"][0]["black"]["summary"]["points"], "kind"), json!(["ending"]));
}

#[test]
fn a_story_quotes_no_doubtful_reason_about_position() {
    let app = TestApp::start(&[]);
    let game = &app.review("1. e4 e5 2. Qh5 Nc6 3. h4 Nf6 4. Qf3 Nd4 5. Qd1 Nxe4 6. f3 Ng3 7. a3 Nxh1 0-1")["games"]
        [0];
    let story = text(&game["white"]["summary"]["text"]);
    let reasons = items(&game["moves"]).iter().flat_map(|m| items(&m["reasons"]));
    let (quoted, unquoted): (Vec<_>, Vec<_>) =
        reasons.partition(|reason| story.contains(text(&reason["text"])));
    let is_sure = |reason: &&Value| {
        reason["confidence"].as_f64().unwrap() >= 0.8
            || reason["theme"] == "material" && reason["kind"] == "allowed"
    };
    assert!(!quoted.is_empty() && quoted.iter().all(is_sure), "{story}");
    assert!(!unquoted.iter().all(is_sure), "{story}");
}

#[test]
fn a_story_tells_of_a_queen_that_fell_after_the_game_was_decided() {
    let app = TestApp::start(&[]);
    let review = app.review(
        "1. e4 e5 2. Nf3 Nc6 3. Nc3 Nf6 4. Nh4 d6 5. Nf5 Bxf5 6. Ba6 bxa6 7. Qh5 Nxh5 8. exf5 Nf4 0-1",
    );
    let story = text(&review["games"][0]["white"]["summary"]["text"]);
    assert!(story.contains("The turning point was your 6. Ba6"), "{story}");
    assert!(story.contains("You also erred with 7. Qh5. Qh5 allows Nxh5"), "{story}");
}

#[test]
fn a_story_tells_of_a_win_that_was_long_held_and_let_go() {
    let app = TestApp::start(&[]);
    let review = app.review(
        "1. e4 e5 2. Nf3 Qh4 3. Nxh4 Nc6 4. Nf3 d6 5. Nc3 Nf6 6. d3 Be7 7. Be3 O-O 8. Qd2 Be6 9. Bc5 dxc5 10. Qh6 gxh6 0-1",
    );
    let story = |side: &str| text(&review["games"][0][side]["summary"]["text"]);
    assert!(story("white").contains("From move 2 to move 9, you were winning."), "{}", story("white"));
    assert!(story("black").contains("From move 2 to move 9, you were losing."), "{}", story("black"));
}

#[test]
fn the_lesson_of_a_stalemate_or_an_early_draw_is_about_that() {
    let app = TestApp::start(&[]);
    let lesson =
        |pgn: &str| text(&point(&app.review(pgn)["games"][0], "white", "takeaway")["text"]).to_owned();
    assert!(lesson("[FEN \"7k/8/5K2/8/8/8/8/6Q1 w - - 0 1\"]\n\n1. Qg6 1/2-1/2").contains("stalemate"));
    assert!(lesson("1. e4 e5 2. Nf3 Qg5 3. Nxg5 d6 1/2-1/2").contains("play on"));
}
