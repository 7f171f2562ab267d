//! The numbers that shape the search. `kibitz uci --tunable` offers them as options, for matches and `kibitz spsa`.

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:expr,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub struct Tuning {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Tuning {
            pub fn entries(&mut self) -> Vec<(&'static str, &mut i32)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

// Margins are in centipawns, reductions in 1,024ths of a ply, and weights, shares and blends in 256ths.
tunables! {
    aspiration_window = 18,
    aspiration_depth = 4,
    /// The window is wider by this share of the score, and grows by this share on each failure.
    aspiration_score_share = 8,
    aspiration_growth = 96,
    /// Each fail high at the root takes a ply off the next try, up to this many.
    aspiration_most_reduction = 3,
    /// Above this the search is looking for a mate, and takes fewer short cuts.
    won_score = 1_000,
    /// Above this it values a cage round the king.
    cage_score = 700,
    /// An underpromotion must beat queening by this much, and by this share of the score.
    underpromotion_margin = 40,
    underpromotion_share = 32,
    /// From this score for queening, it must mate.
    easy_win = 800,

    /// A mate prover's nodes for each of the search's, where a mate looks likely and where it does not.
    prover_share = 128,
    prover_idle_share = 4,
    /// A mate looks likely while the prover's own estimate of its work is under this.
    prover_hopeful_work = 12,
    /// The work that the prover counts for a move of the attacker, where a reply of the defender is 1.
    prover_move_work = 1,

    reverse_futility_depth = 9,
    reverse_futility_margin = 54,
    reverse_futility_least = 18,
    reverse_futility_correction = 164,
    reverse_futility_blend = 127,
    /// Deeper razoring loses the mates that start with a sacrifice.
    razor_depth = 1,
    razor_margin = 225,
    null_move_depth = 3,
    /// The static evaluation must be this far above beta, less the slope for each ply of depth.
    null_move_margin = 89,
    null_move_margin_slope = 12,
    null_move_reduction = 5,
    null_move_depth_share = 131,
    /// Each such margin over beta reduces a null move search by one more ply.
    null_move_eval_step = 165,
    null_move_most_steps = 3,
    null_move_verified_depth = 12,
    probcut_depth = 4,
    probcut_reduction = 4,
    probcut_margin = 145,
    probcut_improving = 47,
    no_hash_move_depth = 5,

    late_move_base = 5,
    futility_depth = 8,
    futility_base = 73,
    futility_margin = 93,
    history_prune_depth = 4,
    history_prune_margin = 3_511,
    quiet_exchange_margin = 30,
    noisy_exchange_depth = 8,
    noisy_exchange_margin = 115,
    noisy_exchange_history = 16,
    noisy_futility_margin = 82,
    check_exchange_margin = 200,
    quiescence_futility = 121,
    /// After this many captures only recaptures and promotions are tried, or a board full of queens never ends.
    quiescence_captures = 2,
    quiescence_blend = 124,
    fail_high_blend = 251,

    singular_depth = 6,
    /// How many plies shallower than the node its hash entry may be.
    singular_entry_age = 3,
    /// In sixteenths of a centipawn for each ply of depth.
    singular_margin = 8,
    double_extension_margin = 14,
    triple_extension_margin = 52,
    most_double_extensions = 8,
    negative_extension = 2,
    shallow_extension_depth = 7,
    shallow_extension_margin = 22,
    /// In whole plies of reduction.
    hindsight_extension_from = 3,
    hindsight_reduction_margin = 91,

    reduction_base = 1_246,
    reduction_slope = 532,
    reduction_cut_node = 1_491,
    reduction_not_improving = 715,
    reduction_former_pv = 988,
    reduction_pv = 503,
    reduction_check = 881,
    reduction_noisy = 978,
    reduction_noisy_hash_move = 419,
    many_cuts = 3,
    reduction_many_cuts = 841,
    /// For each centipawn of learnt correction.
    reduction_correction = 8,
    /// History points for one ply of reduction.
    reduction_history = 9_042,
    deeper_margin = 31,

    history_bonus_slope = 274,
    history_bonus_offset = 103,
    history_bonus_cap = 2_090,
    history_malus_slope = 346,
    history_malus_cap = 1_390,
    hash_cut_bonus = 229,
    fail_low_bonus = 113,
    fail_low_margin = 38,
    fail_low_late_move = 6,
    /// What the evaluations before and after an idle move add up to, each from its side to move.
    tempo = 24,
    eval_bonus_slope = 14,
    eval_bonus_cap = 507,
    /// In sixteenths.
    correction_rate = 36,
    correction_weight = 290,
    /// From this many plies without a capture or a pawn move, the evaluation fades by a share in 512 for each more.
    fade_from = 10,
    fade_rate = 3,

    // In history points.
    victim_order = 16,
    killer_order = 20_560,
    threat_order = 10_688,
    check_order = 6_220,
    /// Orders last the replies to a check that give the piece away.
    losing_evasion_penalty = 30_000,

    // In hundredths of the time that a move is allotted.
    time_base = 210,
    /// Less by this much where the best move took all the nodes.
    time_best_share = 150,
    time_instability = 135,
    /// Less by this much for each depth at which the best move has stood.
    time_stability = 6,
    time_falling_least = 90,
    time_falling_most = 140,
}

/// A margin or a depth that no search reaches.
const NEVER: i32 = 1 << 20;

impl Tuning {
    /// No cage and no provers, and the usual short cuts until the lead is twice as large.
    pub(super) fn without_hunting(self) -> Self {
        Self { won_score: 2 * self.won_score, cage_score: NEVER, ..self.without_provers() }
    }

    /// With a clock to manage, the point is to win the game, and a proof of mate seldom changes that.
    pub(super) fn without_provers(self) -> Self {
        Self { prover_share: 0, prover_idle_share: 0, ..self }
    }

    /// For a search of few plies, which has no later depth to correct a poor first reply to a check.
    pub(super) fn shallow(self) -> Self {
        Self { losing_evasion_penalty: 60_000, ..self }
    }

    /// Settings for the shallow search that screens another model's moves. Pruning is off, so that only a plain loss
    /// of material rules a move out.
    pub(super) fn thorough() -> Self {
        Self {
            won_score: NEVER,
            cage_score: NEVER,
            reverse_futility_depth: 1,
            null_move_reduction: 1,
            null_move_depth_share: 86,
            null_move_eval_step: NEVER,
            probcut_depth: NEVER,
            late_move_base: NEVER,
            futility_depth: 1,
            history_prune_margin: NEVER,
            noisy_futility_margin: NEVER,
            quiescence_blend: 0,
            fail_high_blend: 0,
            shallow_extension_depth: 0,
            reduction_base: 0,
            reduction_slope: 0,
            reduction_cut_node: 0,
            reduction_not_improving: 0,
            reduction_noisy_hash_move: 0,
            reduction_history: NEVER,
            correction_weight: 0,
            ..Self::default().shallow()
        }
    }
}
