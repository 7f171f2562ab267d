//! Every number that shapes the search. `kibitz uci --tunable` offers them as options, for matches.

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

// Margins are in centipawns. Reductions are in 1,024ths of a ply.
tunables! {
    aspiration_window = 14,
    reverse_futility_depth = 8,
    reverse_futility_margin = 65,
    /// Deeper razoring loses the mates that start with a sacrifice.
    razor_depth = 1,
    razor_margin = 260,
    null_move_reduction = 4,
    /// Each such margin over beta reduces a null move search by one more ply.
    null_move_eval_step = 180,
    probcut_margin = 190,
    late_move_base = 3,
    futility_depth = 8,
    futility_base = 90,
    futility_margin = 85,
    history_prune_margin = 2_500,
    quiet_exchange_margin = 22,
    noisy_exchange_margin = 95,
    check_exchange_margin = 200,
    quiescence_futility = 140,
    singular_depth = 6,
    /// In sixteenths of a centipawn for each ply of depth.
    singular_margin = 16,
    double_extension_margin = 16,
    reduction_base = 900,
    reduction_slope = 420,
    reduction_cut_node = 1_500,
    reduction_not_improving = 700,
    reduction_former_pv = 1_000,
    reduction_check = 900,
    reduction_noisy = 1_000,
    reduction_noisy_hash_move = 800,
    /// History points for one ply of reduction.
    reduction_history = 9_000,
    deeper_margin = 45,
    history_bonus_slope = 220,
    history_bonus_cap = 1_900,
    /// How much of the learnt correction is applied, in 256ths.
    correction_weight = 256,
    /// Orders last the replies to a check that give the piece away.
    losing_evasion_penalty = 0,
}

impl Tuning {
    /// For a search of few plies, which has no later depth to correct a poor first reply to a check.
    pub(super) fn shallow(self) -> Self {
        Self { losing_evasion_penalty: 60_000, ..self }
    }

    /// For a referee, whose few plies must hold every move that is not a plain loss of material.
    pub(super) fn thorough() -> Self {
        const NEVER: i32 = 1 << 20;
        Self {
            reverse_futility_depth: 1,
            null_move_reduction: 1,
            null_move_eval_step: NEVER,
            late_move_base: NEVER,
            futility_depth: 1,
            history_prune_margin: NEVER,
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
