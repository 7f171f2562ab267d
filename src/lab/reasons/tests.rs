//! Every candidate for a few hundred real faults is checked against the board, by code that shares nothing with the
//! detectors. It reads a reason as a site would: from its JSON.

use std::{collections::BTreeSet, path::Path};

use clap::Parser;
use serde_json::Value;
use shakmaty::{Bitboard, Board, Chess, Color, File, Piece, Position, Role, Square, attacks, san::SanPlus};

use super::{Options, labels};
use crate::{
    coach::{Budget, review},
    lab::parallel_coach::ParallelCoach,
};

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn role(name: &Value) -> Role {
    let names = ["pawn", "knight", "bishop", "rook", "queen", "king"];
    Role::ALL[names.iter().position(|known| name == known).unwrap()]
}

fn square(name: &Value) -> Square {
    name.as_str().unwrap().parse().unwrap()
}

fn stands(board: &Board, piece: &Value) -> bool {
    let color = Color::from_white(piece["side"] == "white");
    board.piece_at(square(&piece["square"])) == Some(Piece { color, role: role(&piece["role"]) })
}

/// The start, and the position after each move. `None` if one is illegal.
fn replay<'a>(start: &Chess, sans: impl IntoIterator<Item = &'a Value>) -> Option<Vec<Chess>> {
    let mut positions = vec![start.clone()];
    for san in sans {
        let last = positions.last()?.clone();
        let m = san.as_str()?.parse::<SanPlus>().ok()?.san.to_move(&last).ok()?;
        positions.push(last.play(m).ok()?);
    }
    Some(positions)
}

fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 0][role as usize - 1]
}

fn lead(position: &Chess, color: Color) -> i32 {
    position
        .board()
        .iter()
        .map(|(_, piece)| worth(piece.role) * if piece.color == color { 1 } else { -1 })
        .sum()
}

fn is_attacked(board: &Board, square: Square, by: Color) -> bool {
    board.attacks_to(square, by, board.occupied()).any()
}

/// The pawns of `color` within `files` of the square's file, that have not got as far as the square.
fn pawns_behind(board: &Board, square: Square, color: Color, files: &[u32]) -> usize {
    let is_behind = |pawn: &Square| color.relative_rank(pawn.rank()) < color.relative_rank(square.rank());
    let is_near = |pawn: &Square| files.contains(&pawn.file().distance(square.file()));
    board.by_piece(color.pawn()).into_iter().filter(is_behind).filter(is_near).count()
}

/// `line` holds the positions of the reason's line, of which the first `quoted` moves are in the claim.
fn claim_holds(facts: &Value, before: &Chess, line: &[Chess], quoted: usize) -> bool {
    let (now, earlier, end) = (&line[quoted], &line[quoted.saturating_sub(1)], &line[line.len() - 1]);
    let (board, winner) = (now.board(), Color::from_white(facts["side"] == "white"));
    let at = |part: &str, index: usize| square(&facts[part][index]["square"]);
    let (actor, target, about) = (|| at("actors", 0), || at("targets", 0), || square(&facts["square"]));
    let pawns_on =
        |square: Square, side: Bitboard| (board.pawns() & side & Bitboard::from_file(square.file())).count();
    let bishops = |color: Color| board.by_piece(color.bishop()).count();
    match facts["claim"].as_str().unwrap() {
        "mate" | "back_rank_mate" => end.is_checkmate() && facts["within"] == line.len() / 2,
        "stalemate" => end.is_stalemate(),
        "insufficient_material" => end.is_insufficient_material(),
        "hanging_piece" => {
            !is_attacked(earlier.board(), target(), !winner) && board.color_at(target()) == Some(winner)
        }
        "capture" | "recapture" | "takes_first" | "removes_defender" => {
            board.color_at(target()) == Some(winner)
        }
        "attack" | "double_attack" | "fork" | "gains_time" | "exposed_piece" | "pawn_break"
        | "gains_space" | "trapped_piece" => {
            list(&facts["targets"]).iter().all(|piece| is_attacked(board, square(&piece["square"]), winner))
        }
        "pin" | "skewer" => attacks::aligned(actor(), target(), at("targets", 1)),
        "discovered_attack" => board.attacks_from(actor()).contains(target()),
        "discovered_check" => now.checkers().contains(actor()),
        "double_check" => now.checkers().count() == 2,
        "mate_threat" => {
            let passed = now.clone().swap_turn().unwrap();
            passed
                .legal_moves()
                .into_iter()
                .any(|m| m.to() == about() && passed.clone().play(m).unwrap().is_checkmate())
        }
        "doubled_pawns" => pawns_on(target(), board.by_color(!winner)) > 1,
        "passed_pawn" | "pawn_runs" => pawns_behind(board, actor(), !winner, &[0, 1]) == 0,
        "outpost" => pawns_behind(board, actor(), !winner, &[1]) == 0,
        "hole" => pawns_behind(line[0].board(), about(), !winner, &[1]) == 0,
        "open_file" | "gives_up_file" => pawns_on(about(), Bitboard::FULL) == 0,
        "half_open_file" => pawns_on(about(), board.by_color(winner)) == 0,
        "seventh_rank" => winner.relative_rank(actor().rank()) as usize == 6,
        "central_piece" => Bitboard::CENTER.contains(actor()),
        "knight_on_edge" => matches!(target().file(), File::A | File::H),
        "bishop_pair" => bishops(winner) > 1 && bishops(!winner) < 2,
        "bishop_pair_gone" => bishops(!winner) < 2,
        "gives_up_castling" | "king_stuck_in_centre" => {
            before.castles().has_color(!winner) && !now.castles().has_color(!winner)
        }
        "ends_castling" => now.is_check() && now.castles().has_color(!winner),
        "empty_check" | "check_helps_king" => line[0].is_check(),
        "trades_attacker" => board.queens().is_empty(),
        "trades_off" => board.by_role(role(&facts["targets"][0]["role"])).is_empty(),
        "trade_when_ahead" => lead(now, winner) > 0,
        "opposition" => actor().distance(target()) == 2,
        "rook_behind_pawn" => actor().file() == target().file(),
        // The rest are judgments, whose only facts are their moves and pieces.
        _ => true,
    }
}

/// The first part of the reason that is untrue.
fn flaw(reason: &Value, before: &Chess, after: &Chess) -> Option<&'static str> {
    let (facts, start) = (&reason["facts"], if reason["kind"] == "allowed" { after } else { before });
    let (moves, winner) = (list(&facts["moves"]), start.turn());
    let Some(line) = replay(start, list(&reason["line"]["san"])) else { return Some("line") };
    let (now, end) = (&line[moves.len()], &line[line.len() - 1]);
    let is_somewhere =
        |piece: &Value| line.iter().chain([before]).any(|position| stands(position.board(), piece));
    let total = |part: &str| list(&facts[part]).iter().map(|name| worth(role(name))).sum::<i32>();
    let (net, threat) =
        (total("won") - total("given"), [&facts["threat"]].into_iter().chain(list(&facts["threat_sequel"])));
    let baselines =
        if facts["claim"] == "material_lead" { [0; 2] } else { [before, start].map(|it| lead(it, winner)) };
    let is_under_attack = |piece: &Value| {
        stands(now.board(), piece) && is_attacked(now.board(), square(&piece["square"]), winner)
    };
    let checks = [
        (
            "moves",
            list(&reason["line"]["san"]).starts_with(moves) && replay(now, list(&facts["sequel"])).is_some(),
        ),
        ("pieces", list(&facts["actors"]).iter().chain(list(&facts["targets"])).all(is_somewhere)),
        ("claim", claim_holds(facts, before, &line, moves.len())),
        ("material", net == 0 || (net > 0 && baselines.contains(&(lead(end, winner) - net)))),
        (
            "threat",
            facts["threat"].is_null()
                || now.clone().swap_turn().is_ok_and(|passed| replay(&passed, threat).is_some()),
        ),
        (
            "side line",
            list(&facts["side_line"]).is_empty() || replay(&line[1], list(&facts["side_line"])).is_some(),
        ),
        (
            "capture",
            facts["also_takes"].is_null()
                || (stands(start.board(), &facts["also_takes"])
                    && !stands(now.board(), &facts["also_takes"])),
        ),
        ("attacks", list(&facts["also_attacks"]).iter().all(is_under_attack)),
        ("cause", facts["cause_piece"].is_null() || stands(before.board(), &facts["cause_piece"])),
    ];
    checks.into_iter().find(|(_, holds)| !holds).map(|(part, _)| part)
}

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    options: Options,
}

#[test]
fn every_claim_is_true_on_the_board() {
    let options = Command::parse_from(["train"]).options;
    let faults = labels::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(&options.labels)).unwrap();
    let checked = ParallelCoach::open(&options.models).unwrap().analyse(
        &faults[..300],
        Budget::nodes(4_000),
        |fault, analyst| {
            let game = fault.game()?;
            let [.., before, after] = &game.positions()[..] else { unreachable!("a fault is a move") };
            let check = |(reason, _)| {
                let reason = serde_json::to_value::<crate::coach::reason::Reason>(reason).unwrap();
                let flaw = flaw(&reason, before, after)
                    .map(|part| format!("{part}: {} in {}", reason["text"], fault.fen));
                (reason["facts"]["claim"].to_string(), flaw)
            };
            Ok(Vec::from_iter(review::candidates_of_last_move(&game, analyst).into_iter().map(check)))
        },
    );
    let (claims, flaws): (BTreeSet<_>, Vec<_>) = checked.unwrap().into_iter().flatten().unzip();
    let flaws: Vec<String> = flaws.into_iter().flatten().collect();
    assert!(flaws.is_empty(), "{}", flaws.join("\n"));
    assert!(claims.len() >= 50, "{claims:?}");
}
