//! Turns facts into the arguments of the catalogues' messages. `locales/en.ftl` lists them.

use fluent_bundle::FluentArgs;
use shakmaty::Square;
use strum::IntoStaticStr;

use super::facts::{Cause, Claim, Facts, PieceKind, PlacedPiece, ReasonKind};
use crate::{
    chess::Side,
    coach::{Language, wording::TEXTS},
};

/// How a sentence brings in the moves that it quotes.
#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum SentenceStart {
    Allowed,
    Missed,
    Threat,
    Idea,
    /// The idea of the move that was played.
    Found,
    /// The same, told to the player who found it.
    Own,

    /// What the player should have done instead.
    Better,
}

impl SentenceStart {
    pub fn of(kind: ReasonKind, facts: &Facts) -> Self {
        match kind {
            ReasonKind::Allowed => Self::Allowed,
            ReasonKind::Missed => Self::Missed,
            ReasonKind::Threat => Self::Threat,
            ReasonKind::Idea if facts.played.is_some() => Self::Found,
            ReasonKind::Idea => Self::Idea,
        }
    }
}

/// The claim, what comes next, what it wins, and how the move brought it about: a sentence each.
pub fn text(start: SentenceStart, facts: &Facts, language: Language) -> String {
    let args = arguments(start, facts, language);
    let is_mate = matches!(facts.claim, Claim::Mate | Claim::BackRankMate);
    // The piece that an in-between move then takes back is no gain.
    let only_takes_back =
        facts.claim == Claim::InBetweenMove && start != SentenceStart::Allowed && facts.sequel.is_empty();
    let gain = match facts.sequel.is_empty() || shows_its_gain(facts) {
        _ if is_mate => (!facts.sequel.is_empty()).then_some("mating_line"),
        _ if facts.won.is_empty() || names_its_gain(facts) || only_takes_back => None,
        _ if facts.avoidable => Some(if facts.regains { "likely_regain" } else { "likely_gain" }),
        true if facts.regains => Some("regain"),
        false if facts.regains => Some("regain_after"),
        true => Some("gain"),
        false => Some("gain_after"),
    };
    let also = match (&facts.also_takes, facts.also_attacks.is_empty()) {
        (Some(_), true) => Some("also_takes"),
        (Some(_), false) => Some("also_takes_and_attacks"),
        (None, false) => Some("also_attacks"),
        (None, true) => None,
    };
    // Beside a threat that was ignored, or had to be met, a second one would be taken for the same.
    let has_its_threat =
        matches!(facts.claim, Claim::Threat | Claim::Saves) || facts.cause == Some(Cause::IgnoresThreat);
    let threat = (facts.threat.is_some() && !has_its_threat).then_some("also_threatens");
    let side_line = (!facts.side_line.is_empty()).then_some("side_line");
    let cause = match facts.cause {
        // A mate in one speaks for itself.
        Some(Cause::IgnoresThreat) if is_mate && facts.within == Some(1) => None,
        Some(Cause::LeavesPost) if facts.cause_piece.is_some() => Some("leaves_guard"),
        None if facts.prevention.is_some() => Some("prevention"),
        cause => cause.map(Into::into),
    };
    let mut ids = [Some(facts.claim.into()), also, threat, gain, side_line, cause];
    if facts.cause == Some(Cause::CastlesIntoAttack) {
        ids.rotate_right(1);
    }
    ids.iter().flatten().map(|id| TEXTS.say(language, id, &args)).collect::<Vec<_>>().join(" ")
}

/// The claim alone, in one sentence. A move that is only named, or that starts a trade, is told by what it wins.
pub fn summary(start: SentenceStart, facts: &Facts, language: Language) -> String {
    let mut args = arguments(start, facts, language);
    let starts_trade =
        facts.claim == Claim::Capture && !facts.won.is_empty() && facts.gives_back_first_capture();
    let claim = if starts_trade { Claim::KeyMove } else { facts.claim };
    let id = match claim {
        Claim::KeyMove if !facts.won.is_empty() && !facts.avoidable => {
            // Which pieces fall at the end of a long line depends on the defence, and the line is not quoted here.
            if facts.sequel.len() > 2 {
                args.set("won", unnamed_material(language));
            }
            if facts.regains { "wins_back" } else { "wins" }
        }
        claim => claim.into(),
    };
    TEXTS.say(language, id, &args)
}

/// Whether the claim's own sentence already says all that is won.
fn names_its_gain(facts: &Facts) -> bool {
    let takes_only_its_target =
        facts.given.is_empty() && facts.targets.iter().map(|piece| &piece.role).eq(&facts.won);
    let takes_the_queen = facts.moves.len() == 1
        && facts.won.contains(&PieceKind::Queen)
        && facts.targets.first().is_some_and(|piece| piece.role == PieceKind::Queen);
    match facts.claim {
        Claim::Promotion | Claim::Combination | Claim::MaterialLead => !facts.avoidable,
        // Whatever else changes hands is no news beside a free queen.
        Claim::HangingPiece if !facts.avoidable && takes_the_queen => true,
        Claim::HangingPiece | Claim::Recapture | Claim::Capture => {
            takes_only_its_target && facts.sequel.is_empty()
        }
        _ => false,
    }
}

/// Whether the capture to come is plain from the claim, so that its moves need no quoting.
fn shows_its_gain(facts: &Facts) -> bool {
    matches!(facts.claim, Claim::Fork | Claim::Skewer | Claim::TrappedPiece) && facts.sequel.len() <= 3
}

fn name(value: impl Into<&'static str>) -> &'static str {
    value.into()
}

fn arguments(start: SentenceStart, facts: &Facts, language: Language) -> FluentArgs<'static> {
    let mut args = FluentArgs::new();
    // Only the first move was played, so the player is not said to have played the rest.
    let is_plan = matches!(start, SentenceStart::Found | SentenceStart::Own) && facts.moves.len() > 1;
    args.set("kind", if is_plan { "plan" } else { name(start) });
    args.set("played", language.san(facts.played.as_deref().unwrap_or_default()));
    args.set("moves", language.san(&facts.moves.join(" ")));
    let threat = Vec::from_iter(facts.threat.iter().chain(&facts.threat_sequel).map(String::as_str));
    args.set("threat", language.san(&threat.join(" ")));
    args.set("prevention", language.san(facts.prevention.as_deref().unwrap_or_default()));
    args.set("key", language.san(facts.moves.first().map_or("", String::as_str)));
    args.set("attacks", facts.also_attacks.len());
    args.set("quoted", facts.moves.len());
    args.set("within", facts.within.unwrap_or(0));
    args.set("sequel", language.san(&facts.sequel.join(" ")));
    args.set("sequel-length", facts.sequel.len());
    args.set("actors", facts.actors.len());
    args.set("targets", facts.targets.len());
    args.set("guarded", facts.cause_square.clone().unwrap_or_default());
    args.set("won-count", facts.won.len());
    args.set("won", material(facts, language));
    if let Some((reply, punishment)) = facts.side_line.split_first() {
        args.set("reply", language.san(reply));
        args.set("punishment", language.san(&punishment.join(" ")));
    }
    if let Some(square) = &facts.square {
        args.set("square", square.clone());
        args.set("file", square[..1].to_owned());
        args.set("colour", if square.parse().is_ok_and(Square::is_dark) { "dark" } else { "light" });
    }
    let mut add_forms = |part: &str, id: &str, own: FluentArgs<'static>| {
        for (form, text) in TEXTS.forms(language, id, &own) {
            args.set(format!("{part}-{form}"), text);
        }
        own.into_iter().for_each(|(key, value)| args.set(format!("{part}-{key}"), value));
    };
    let loser = if facts.side == Side::White { Side::Black } else { Side::White };
    for (part, side) in [("winner", facts.side), ("loser", loser)] {
        add_forms(part, "side", FluentArgs::from_iter([("side", side_name(side))]));
    }
    let actors = ["actor", "helper"].into_iter().zip(&facts.actors);
    let targets = ["target", "second"].into_iter().zip(&facts.targets);
    let attacked = ["attacked", "also-attacked"].into_iter().zip(&facts.also_attacks);
    let others = [("cause", &facts.cause_piece), ("taken", &facts.also_takes)];
    let others = others.into_iter().filter_map(|(part, piece)| Some((part, piece.as_ref()?)));
    for (part, piece) in actors.chain(targets).chain(attacked).chain(others) {
        add_forms(part, "piece", piece_arguments(piece));
    }
    args
}

fn side_name(side: Side) -> &'static str {
    if side == Side::White { "white" } else { "black" }
}

fn piece_arguments(PlacedPiece { side, role, square }: &PlacedPiece) -> FluentArgs<'static> {
    let own = [("side", side_name(*side)), ("role", name(role)), ("square", square.as_str())];
    own.into_iter().map(|(key, value)| (key, value.to_owned())).collect()
}

fn unnamed_material(language: Language) -> String {
    TEXTS.say(language, "material", &FluentArgs::new())
}

/// A net gain: "the pawn on e5", "the exchange", "a queen for a rook". A longer list is just "material".
pub fn material(facts: &Facts, language: Language) -> String {
    if let Some(prize) = &facts.prize {
        return TEXTS.say(language, "prize", &piece_arguments(prize));
    }
    if facts.wins_by_queening() {
        return unnamed_material(language);
    }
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
    let kinds = |pieces: &[PieceKind]| pieces.chunk_by(PieceKind::eq).count();
    let (won_kinds, given_kinds) = (kinds(won) + usize::from(exchange.is_some()), kinds(given));
    if won_kinds + given_kinds > 2 {
        // Beside a queen, a pawn either way is not worth naming.
        if let (
            [PieceKind::Queen, won_too @ ..],
            [piece @ (PieceKind::Rook | PieceKind::Bishop | PieceKind::Knight), given_too @ ..],
        ) = (won, given)
            && matches!([won_too, given_too].concat()[..], [PieceKind::Pawn])
        {
            return material(
                &Facts { won: vec![PieceKind::Queen], given: vec![*piece], ..facts.clone() },
                language,
            );
        }
        return unnamed_material(language);
    }
    let list = |first: Option<String>, kinds: &[PieceKind]| {
        let amount = |run: &[PieceKind]| {
            let mut args = FluentArgs::from_iter([("role", name(run[0]))]);
            args.set("count", run.len());
            TEXTS.say(language, "amount", &args)
        };
        let items = first.into_iter().chain(kinds.chunk_by(PieceKind::eq).map(amount));
        items.reduce(|first, second| pair("and", first, second))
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
            threat: Some("Nxa1".to_owned()).filter(|_| claim != Claim::Fork),
            within: Some(2),
            won: vec![Rook],
            ..Facts::new(claim, Side::Black)
        }
    }

    #[test]
    fn a_fork_in_four_languages() {
        assert_eq!(
            Language::ALL.map(|language| text(SentenceStart::Allowed, &facts(Claim::Fork), language)),
            [
                "Ke1 allows Nc2+, forking the king and the rook on a1. Black wins a rook.",
                "Re1 permite Cc2+, con un ataque doble al rey y a la torre de a1. Las negras ganan una torre.",
                "Ke1 erlaubt Sc2+, mit einer Gabel gegen den König und den Turm auf a1. Schwarz gewinnt einen Turm.",
                "Re1 permet Cc2+, avec une fourchette sur le roi et la tour en a1. Les Noirs gagnent une tour.",
            ]
        );
    }

    #[test]
    fn a_player_is_not_said_to_have_played_the_moves_that_follow_theirs() {
        let mut fork = facts(Claim::Fork);
        assert!(summary(SentenceStart::Own, &fork, Language::default()).starts_with("You found Nc2+"));
        fork.moves = ["Bxd2+", "Kxd2", "Nc2+"].map(String::from).to_vec();
        for start in [SentenceStart::Own, SentenceStart::Found] {
            assert!(summary(start, &fork, Language::default()).starts_with("The idea is Bxd2+ Kxd2 Nc2+"));
        }
    }

    #[test]
    fn a_trade_that_wins_a_pawn_is_not_told_as_the_win_of_a_piece() {
        let queen = PlacedPiece { side: Side::White, role: Queen, square: "c2".to_owned() };
        let trade = Facts { targets: vec![queen], won: vec![Pawn], ..facts(Claim::Capture) };
        assert_eq!(
            summary(SentenceStart::Allowed, &trade, Language::default()),
            "Ke1 allows Nc2+, winning a pawn."
        );
        let likely = Facts { avoidable: true, ..trade };
        assert_eq!(summary(SentenceStart::Allowed, &likely, Language::default()), "Ke1 allows Nc2+.");
        let sequel = ["Kd1", "Nxa1", "Kc1", "Nb3+"].map(str::to_owned).to_vec();
        let long = Facts { sequel, avoidable: false, ..likely };
        assert_eq!(
            summary(SentenceStart::Allowed, &long, Language::default()),
            "Ke1 allows Nc2+, winning material."
        );
    }

    #[test]
    fn material_that_was_lost_before_is_won_back() {
        let fork = Facts { regains: true, ..facts(Claim::Fork) };
        assert!(text(SentenceStart::Allowed, &fork, Language::English).ends_with("Black wins back a rook."));
        let likely = Facts { avoidable: true, ..fork.clone() };
        assert!(
            text(SentenceStart::Allowed, &likely, Language::English).contains("likely to win back a rook")
        );
        let quiet = Facts { claim: Claim::KeyMove, ..fork };
        assert_eq!(
            Language::ALL.map(|language| summary(SentenceStart::Allowed, &quiet, language)),
            [
                "Ke1 allows Nc2+, winning back a rook.",
                "Re1 permite Cc2+, que recupera una torre.",
                "Ke1 erlaubt Sc2+, was einen Turm zurückgewinnt.",
                "Re1 permet Cc2+, qui récupère une tour."
            ]
        );
    }

    #[test]
    fn a_promotion_is_not_told_as_the_win_of_a_queen() {
        let sequel = ["Ke6", "g8=Q+"].map(str::to_owned).to_vec();
        let promotion =
            Facts { sequel, won: vec![Queen], given: vec![Pawn], prize: None, ..facts(Claim::Capture) };
        assert_eq!(material(&promotion, Language::default()), "material");
    }

    #[test]
    fn every_claim_has_a_sentence_of_its_own_in_every_language() {
        let claims: Vec<Claim> =
            serde_json::from_value(serde_json::to_value(Claim::schema()).unwrap()["enum"].take()).unwrap();
        let causes: Vec<Cause> =
            serde_json::from_value(serde_json::to_value(Cause::schema()).unwrap()["enum"].take()).unwrap();
        for (index, (claim, cause)) in claims.into_iter().zip(causes.into_iter().cycle()).enumerate() {
            for kind in [
                SentenceStart::Allowed,
                SentenceStart::Missed,
                SentenceStart::Threat,
                SentenceStart::Idea,
                SentenceStart::Found,
                SentenceStart::Own,
                SentenceStart::Better,
            ] {
                // The claims take turns at the sentences that can follow one.
                let moves = |bit: usize| vec!["Kd2".to_owned(); 4 * (index >> bit & 1)];
                let piece = facts(claim).targets.pop();
                let facts = Facts {
                    cause: Some(cause).filter(|_| index % 11 > 0),
                    cause_piece: piece.clone(),
                    cause_square: Some("c1".to_owned()),
                    prize: piece.filter(|_| index % 3 == 0),
                    also_takes: facts(claim).targets.pop().filter(|_| index % 4 > 1),
                    also_attacks: facts(claim).targets.into_iter().take(index % 3).collect(),
                    prevention: Some("Kd1".to_owned()),
                    sequel: moves(0),
                    side_line: moves(1),
                    avoidable: index % 5 == 0,
                    regains: index % 7 < 3,
                    ..facts(claim)
                };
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
            (vec![Queen], vec![Rook, Pawn], "a queen for a rook"),
            (vec![Rook, Pawn, Pawn, Pawn], vec![Knight, Knight], "material"),
            (vec![Queen], vec![Rook], "a queen for a rook"),
            (vec![Rook, Knight, Pawn], vec![], "material"),
        ] {
            assert_eq!(material(&Facts { won, given, ..facts(Claim::Fork) }, Language::English), expected);
        }
    }
}
