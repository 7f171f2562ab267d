//! Turns facts into the arguments of the catalogues' messages. `locales/en.ftl` lists them.

use fluent_bundle::FluentArgs;
use serde::Serialize;

use super::{
    ReasonKind,
    facts::{Cause, Claim, Facts, PieceKind, PlacedPiece},
};
use crate::{
    chess::Side,
    coach::{Language, wording::TEXTS},
};

/// The claim, what it wins, and how the move brought it about: a sentence each.
pub fn text(kind: ReasonKind, facts: &Facts, language: Language) -> String {
    let args = arguments(kind, facts, language);
    // The piece that an in-between move then takes back is no gain.
    let only_takes_back = facts.claim == Claim::InBetweenMove && kind != ReasonKind::Allowed;
    let gain =
        (!facts.won.is_empty() && !names_its_gain(facts) && !only_takes_back).then(|| "gain".to_owned());
    // A mate in one speaks for itself.
    let is_mate_in_one = facts.within == Some(1) && matches!(facts.claim, Claim::Mate | Claim::BackRankMate);
    let mut ids = [Some(name(facts.claim)), gain, facts.cause.filter(|_| !is_mate_in_one).map(name)];
    if facts.cause == Some(Cause::CastlesIntoAttack) {
        ids.rotate_right(1);
    }
    ids.iter().flatten().map(|id| TEXTS.say(language, id, &args)).collect::<Vec<_>>().join(" ")
}

/// An enum's value as responses spell it.
fn name(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}

/// Whether the claim's own sentence already says all that is won.
fn names_its_gain(facts: &Facts) -> bool {
    let takes_only_its_target =
        facts.given.is_empty() && facts.targets.iter().map(|piece| &piece.role).eq(&facts.won);
    match facts.claim {
        Claim::Promotion | Claim::Combination => true,
        Claim::HangingPiece | Claim::Recapture => takes_only_its_target,
        _ => false,
    }
}

fn arguments(kind: ReasonKind, facts: &Facts, language: Language) -> FluentArgs<'static> {
    let mut args = FluentArgs::new();
    args.set("kind", name(kind));
    args.set("played", language.san(facts.played.as_deref().unwrap_or_default()));
    args.set("moves", language.san(&facts.moves.join(" ")));
    args.set("threat", language.san(facts.threat.as_deref().unwrap_or_default()));
    args.set("quoted", facts.moves.len());
    args.set("within", facts.within.unwrap_or(0));
    args.set("won", material(facts, language));
    if let Some(square) = &facts.square {
        args.set("square", square.clone());
        args.set("file", square[..1].to_owned());
    }
    let mut add_forms = |part: &str, id: &str, own: FluentArgs<'static>| {
        for (form, text) in TEXTS.forms(language, id, &own) {
            args.set(format!("{part}-{form}"), text);
        }
        own.into_iter().for_each(|(key, value)| args.set(format!("{part}-{key}"), value));
    };
    let loser = if facts.side == Side::White { Side::Black } else { Side::White };
    for (part, side) in [("winner", facts.side), ("loser", loser)] {
        add_forms(part, "side", FluentArgs::from_iter([("side", name(side))]));
    }
    let actors = ["actor", "helper"].into_iter().zip(&facts.actors);
    for (part, piece) in actors.chain(["target", "second"].into_iter().zip(&facts.targets)) {
        let PlacedPiece { side, role, square } = piece;
        let own = [("side", name(side)), ("role", name(role)), ("square", square.clone())];
        add_forms(part, "piece", FluentArgs::from_iter(own));
    }
    args
}

/// A net gain: "a knight", "the exchange", "a queen for a rook and a pawn".
fn material(facts: &Facts, language: Language) -> String {
    let pair = |id: &str, first: String, second: String| {
        TEXTS.say(language, id, &FluentArgs::from_iter([("first", first), ("second", second)]))
    };
    let (mut won, mut given) = (facts.won.as_slice(), facts.given.as_slice());
    let mut exchange = None;
    if let ([PieceKind::Rook, won_too @ ..], [PieceKind::Bishop | PieceKind::Knight, given_too @ ..]) =
        (won, given)
        && won_too.iter().chain(given_too).all(|&kind| kind == PieceKind::Pawn)
    {
        exchange = Some(TEXTS.say(language, "exchange", &FluentArgs::new()));
        (won, given) = (won_too, given_too);
    }
    let list = |first: Option<String>, kinds: &[PieceKind]| {
        let amount = |run: &[PieceKind]| {
            let mut args = FluentArgs::from_iter([("role", name(run[0]))]);
            args.set("count", run.len());
            TEXTS.say(language, "amount", &args)
        };
        let mut items: Vec<String> =
            first.into_iter().chain(kinds.chunk_by(PieceKind::eq).map(amount)).collect();
        let last = items.pop()?;
        Some(if items.is_empty() { last } else { pair("and", items.join(", "), last) })
    };
    match (list(exchange, won), list(None, given)) {
        (Some(won), Some(given)) => pair("for", won, given),
        (won, _) => won.unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use PieceKind::*;
    use utoipa::PartialSchema;

    use super::*;

    fn facts(claim: Claim) -> Facts {
        let piece = |side, role, square: &str| PlacedPiece { side, role, square: square.to_owned() };
        Facts {
            played: Some("Ke1".to_owned()),
            moves: vec!["Nc2+".to_owned()],
            actors: vec![piece(Side::Black, Knight, "c2"), piece(Side::Black, Queen, "d8")],
            targets: vec![piece(Side::White, King, "e1"), piece(Side::White, Rook, "a1")],
            square: Some("c2".to_owned()),
            threat: Some("Nxa1".to_owned()),
            within: Some(2),
            won: vec![Rook],
            ..Facts::new(claim, Side::Black)
        }
    }

    #[test]
    fn a_fork_in_four_languages() {
        assert_eq!(
            Language::ALL.map(|language| text(ReasonKind::Allowed, &facts(Claim::Fork), language)),
            [
                "Ke1 allows Nc2+, forking the king and the rook on a1. Black wins a rook.",
                "Re1 permite Cc2+, con un ataque doble al rey y a la torre de a1. Las negras ganan una torre.",
                "Ke1 erlaubt Sc2+, mit einer Gabel gegen den König und den Turm auf a1. Schwarz gewinnt einen Turm.",
                "Re1 permet Cc2+, avec une fourchette sur le roi et la tour en a1. Les Noirs gagnent une tour.",
            ]
        );
    }

    #[test]
    fn every_claim_has_a_sentence_of_its_own_in_every_language() {
        let claims: Vec<Claim> =
            serde_json::from_value(serde_json::to_value(Claim::schema()).unwrap()["enum"].take()).unwrap();
        let causes = [Cause::IgnoresThreat, Cause::LeavesPost, Cause::CastlesIntoAttack];
        for (claim, cause) in claims.into_iter().zip(causes.into_iter().cycle()) {
            for kind in [ReasonKind::Allowed, ReasonKind::Missed, ReasonKind::Threat, ReasonKind::Idea] {
                let facts = Facts { cause: Some(cause), ..facts(claim) };
                let texts = Language::ALL.map(|language| text(kind, &facts, language));
                for (index, text) in texts.iter().enumerate() {
                    assert!(
                        text.ends_with('.') && !text.contains(['{', '$', '\n']) && !text.contains("  "),
                        "{text}"
                    );
                    assert!(!texts[..index].contains(text), "{text}");
                }
            }
        }
    }

    #[test]
    fn gains_are_named_as_players_name_them() {
        for (won, given, expected) in [
            (vec![Rook], vec![Knight], "the exchange"),
            (vec![Rook, Pawn, Pawn], vec![Bishop], "the exchange and two pawns"),
            (vec![Rook], vec![Bishop, Pawn], "the exchange for a pawn"),
            (vec![Queen], vec![Rook, Pawn], "a queen for a rook and a pawn"),
            (vec![Rook, Knight, Pawn], vec![], "a rook, a knight and a pawn"),
        ] {
            assert_eq!(material(&Facts { won, given, ..facts(Claim::Fork) }, Language::English), expected);
        }
    }
}
