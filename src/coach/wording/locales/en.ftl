### Coaching sentences in English. The other catalogues have the same messages.
###
### $kind is allowed, missed, threat, idea, found or own (the best move was played), plan (the same, with moves that
### may follow it) or better (it should have been).
### $played is the criticised move, $moves are the $quoted moves that make the point, $sequel the $sequel-length that
### follow, and $within counts the moves to a mate or a gain. $square, its $file and $colour, and $threat belong to
### the claim. $won is the gain in words. The sides are $winner and $loser, and the pieces $actor, $helper, $target,
### $second, $cause, $taken, $attacked and $also-attacked; $actors, $targets and $attacks count them. Each comes in
### every form that `side` or `piece` has, as in $target-the, and a piece also has $target-role and $target-square.
### $key is the first of $moves, $reply and $punishment are a side line, $guarded is what $cause guarded, and
### $prevention is the better move.

## Words

side =
    .name = { $side ->
        [white] White
       *[black] Black
    }

piece =
    .the = { $role ->
        [king] the king
       *[other] the { $role } on { $square }
    }

amount = { $count ->
    [1] a { $role }
    [2] two { $role }s
    [3] three { $role }s
   *[other] { $count } { $role }s
}
exchange = the exchange
material = material
prize = { piece.the }
and = { $first } and { $second }
for = { $first } for { $second }

## How a sentence starts

opening = { $kind ->
    [allowed] { $played } allows { $moves }
    [missed] { $played } misses { $moves }
    [threat] { $winner-name } threatens { $moves }
    [found] { $winner-name } plays { $moves }
    [own] You found { $moves }
    [plan] The idea is { $moves }
    [better] Better was { $moves }
   *[idea] Best is { $moves }
}

after = { $kind ->
    [allowed] { $quoted ->
        [0] After { $played },
       *[other] After { $played } { $moves },
    }
    [missed] { $played } misses { $moves }. Then
    [better] Better was { $moves }, and then
   *[idea] After { $moves },
}

## The sentences round a claim

gain = { $kind ->
    [missed] { $winner-name } would win { $won }.
    [threat] { $winner-name } would win { $won }.
   *[other] { $winner-name } wins { $won }.
}
gain_after = { $kind ->
    [missed] After { $sequel }, { $winner-name } would win { $won }.
    [threat] After { $sequel }, { $winner-name } would win { $won }.
   *[other] After { $sequel }, { $winner-name } wins { $won }.
}
regain = { $kind ->
    [missed] { $winner-name } would win back { $won }.
    [threat] { $winner-name } would win back { $won }.
   *[other] { $winner-name } wins back { $won }.
}
regain_after = { $kind ->
    [missed] After { $sequel }, { $winner-name } would win back { $won }.
    [threat] After { $sequel }, { $winner-name } would win back { $won }.
   *[other] After { $sequel }, { $winner-name } wins back { $won }.
}
likely_gain = { $sequel-length ->
    [0] That is likely to win { $won }.
   *[other] That is likely to win { $won }, as after { $sequel }.
}
likely_regain = { $sequel-length ->
    [0] That is likely to win back { $won }.
   *[other] That is likely to win back { $won }, as after { $sequel }.
}
mating_line = The line goes { $moves } { $sequel }.
side_line = If { $reply }, then { $punishment }.
also_takes = { $key } also takes { $taken-the }.
also_attacks = { $attacks ->
    [1] { $key } also attacks { $attacked-the }.
   *[other] { $key } also attacks { $attacked-the } and { $also-attacked-the }.
}
also_takes_and_attacks = { $key } also takes { $taken-the } and attacks { $attacked-the }.
also_threatens = { $kind ->
    [missed] That would threaten { $threat }.
   *[other] That threatens { $threat }.
}
prevention = { $prevention } would have prevented it.
leaves_guard = { $played } takes { $cause-the } away from the defence of { $guarded }.
blocks_guard = { $played } cuts { $cause-the } off from { $guarded }.
opens_line = { $played } opens the way for { $cause-the }.
wrong_capture = { $played } takes with the wrong piece.
wrong_piece = { $played } uses the wrong { $cause-role }.
ignores_threat = The threat was already there, and { $played } does not stop it.
leaves_post = The piece that moved was needed as a guard.
castles_into_attack = { $played } castles into the attack.

## Mates and draws

mate = { $within ->
    [1] { opening }, checkmate.
   *[other] { opening }, forcing mate in { $within }.
}
back_rank_mate = { $within ->
    [1] { opening }, a back-rank mate.
   *[other] { opening }, forcing a back-rank mate in { $within }.
}
distant_mate = { opening }, leading to a forced mate.
stalemate = { $quoted ->
    [0] { $played } is stalemate.
   *[other] { opening }, leading to stalemate.
}
insufficient_material = { $quoted ->
    [0] { $played } leaves too little material to mate.
   *[other] { opening }, leading to a draw for lack of material.
}
repetition = { $quoted ->
    [0] { $played } allows a draw by repetition.
   *[other] { opening }, leading to a draw by repetition.
}
fifty_moves = { $quoted ->
    [0] { $played } allows a draw by the fifty-move rule.
   *[other] { opening }, leading to a draw by the fifty-move rule.
}
perpetual_check = { opening }, with perpetual check.
won_pawn_ending = { opening }, leading to a pawn ending that { $winner-name } wins.

## Tactics

hanging_piece = { opening }, taking the undefended { $target-role } on { $target-square }.
fork = { opening }, forking { $target-the } and { $second-the }.
pin = { opening }, pinning { $target-the } to { $second-the }.
uses_pin = { opening }, using the pin of { $target-the } to { $second-the }.
skewer = { opening }, skewering { $target-the } and { $second-the }.
discovered_attack = { opening }, uncovering an attack on { $target-the }.
discovered_check = { opening }, with a discovered check from { $actor-the }.
double_check = { opening }, a double check that the king must run from.
trapped_piece = { opening }, trapping { $target-the }.
removes_defender = { opening }, removing { $target-the }, the guard of { $square }.
deflection = { opening }, drawing { $target-the } away from the defence of { $square }.
overload = { opening }: { $target-the } cannot guard both { $actor-square } and { $square }.
attraction = { opening }, luring { $target-the } to { $square }.
in_between_move = { opening }, an in-between move before taking back on { $square }.
interference = { opening }, cutting { $target-the } off from the defence of { $square }.
promotion = { $within ->
    [1] { opening }, promoting the pawn.
   *[other] { opening }, after which { $winner-name } promotes a pawn within { $within } moves.
}
capture = { opening }, taking { $target-the }.
recapture = { opening }, taking back on { $square }.
attack = { opening }, attacking { $target-the }.
double_attack = { opening }, attacking { $target-the } and { $second-the } at once.
mate_threat = { opening }, threatening mate on { $square }.
combination = { $quoted ->
    [1] { $within ->
        [1] { opening }, winning { $won }.
       *[other] { opening }, winning { $won } within { $within } moves.
    }
   *[other] { opening }, winning { $won }.
}
key_move = { opening }.
wins = { opening }, winning { $won }.
wins_back = { opening }, winning back { $won }.
saves = { opening }, saving { $target-the }.
stops_mate = { opening }, stopping mate on { $square }.
keeps_out = { opening }, keeping { $target-the } away from { $square }.
threat = { $targets ->
    [0] { opening }, with the threat of { $threat }.
   *[other] { opening }, with the threat of { $threat } against { $target-the }.
}
material_lead = { after } { $winner-name } is ahead { $won-count ->
    [0] in material
   *[other] by { $won }
}.
fork_threat = { opening }, threatening a fork on { $square }.
driving_check = { opening }, a check that drives the king from { $square }.
gains_time = { opening }, gaining time by attacking { $target-the }.

## Positional facts

hard_to_keep = { after } { $loser-name } will find it hard to keep { $target-the }.
doubled_pawns = { after } { $loser-name } has doubled pawns on { $target-square } and { $second-square }.
isolated_pawn = { after } { $loser-name } has an isolated pawn on { $target-square }.
backward_pawn = { after } { $loser-name } has a backward pawn on { $target-square }.
passed_pawn = { after } { $winner-name } has a passed pawn on { $actor-square }.
pawn_runs = { after } the passed pawn has reached { $actor-square }.
bishop_pair = { after } { $winner-name } has the pair of bishops, and { $loser-name } does not.
bishop_pair_gone = { after } { $loser-name } no longer has the pair of bishops.
bad_bishop = { after } { $target-the } is shut in behind its own pawns.
outpost = { after } { $actor-the } has an outpost that no pawn can attack.
open_file = { after } { $actor-the } has the open { $file }-file.
half_open_file = { after } { $actor-the } has the half-open { $file }-file.
seventh_rank = { after } { $actor-the } is on the seventh rank.
pawn_centre = { after } { $winner-name } has more pawns in the centre.
centre_break = { after } { $actor-the } fights for the centre.
central_piece = { after } { $actor-the } stands in the centre.
bare_king = { after } the king on { $target-square } has no pawn cover on the { $file }-file.
open_diagonal = { after } the diagonal from { $square } to the king on { $target-square } is open.
pawn_storm = { after } { $actor-the } is advancing on the king on { $target-square }.
castles = { after } the king on { $actor-square } is safe behind its pawns.
king_in_centre = { after } the king on { $target-square } is still in the centre, when it could have castled.
king_stuck_in_centre = { after } the king on { $target-square } is stuck in the centre and can no longer castle.
king_attack = { after } { $actor-the } and { $helper-the } bear down on the king on { $target-square }.
king_chase = { after } the king has been driven out to { $target-square }.
passive_piece = { after } { $target-the } has hardly any safe squares.
invades = { after } { $actor-the } has broken into { $loser-name }'s position.
active_piece = { after } { $actor-the } has many more squares to go to.
behind_in_development = { after } { $loser-name } is behind in development, with { $target-the } still at home.
develops = { after } { $actor-the } is developed.
trade_when_ahead = { after } the trade on { $square } suits { $winner-name }, who is ahead in material.
trades_attacker = { after } the queens are off, and so is the attack on { $winner-name }'s king.
trades_active_piece = { after } { $loser-name } has traded an active piece on { $square } for a passive one.
closer_king = { after } the king on { $actor-square } is nearer the pawns than the king on { $target-square }.
king_approaches = { $targets ->
    [0] { opening }, bringing the king into the game.
   *[other] { opening }, bringing the king towards { $target-the }.
}
opposition = { after } { $winner-name } has the opposition, and the king on { $target-square } must give way.
pawn_break = { opening }, a pawn break against { $target-the }.
goes_back = { after } the { $target-role } is back on { $target-square }, and { $loser-name } has lost time.
trades_off = { after } { $target-role ->
    [queen] the queens are off
    [rook] the rooks are off
   *[other] only kings and pawns are left
}, which suits { $winner-name }.
knight_on_edge = { after } { $target-the } is out of play at the edge of the board.
check_helps_king = { $played } only helps the king, which comes forward to { $actor-square }.
king_strays = { after } the king is further from the centre than it would be on { $square }.
takes_first = { opening }, taking { $target-the } before it can take on { $square }.
trades_useful_piece = { after } { $loser-name } has traded off a piece that would have been more useful on { $square }.
advanced_knight = { after } { $actor-the } is well placed in { $loser-name }'s half of the board.
ends_castling = { opening }, a check that makes the king move, so that it can no longer castle.
gives_up_castling = { $played } gives up castling, and leaves the king in the centre.
breaks_cover = { opening }, breaking up the pawns in front of the king on { $target-square }.
loosens_king = { $played } loosens the pawns in front of the king on { $target-square }{ $quoted ->
    [0] { "." }
   *[other] , and allows { $moves }.
}
lets_castle = { opening }, which brings the king to safety.
exposed_piece = { $played } puts the { $target-role } where { $moves } drives it away with gain of time.
chases_to_better_square = { $played } only drives { $target-the } to a better square, with { $moves }.
empty_check = { $played } is a check that leads nowhere, since { $moves } meets it.
retreats = { $played } takes the { $target-role } back to a passive square.
gives_up_square = { $played } gives up control of { $square }, and allows { $moves }.
gives_up_file = { $played } gives up the open { $file }-file.
shuts_in = { $quoted ->
    [0] { $played } shuts in { $target-the }.
   *[other] { opening }, shutting in { $target-the }.
}
hole = { $quoted ->
    [0] { $played } leaves a hole on { $square }, which no pawn can guard any more.
   *[other] { $played } leaves a hole on { $square }, which no pawn can guard any more, and after { $moves } the { $actor-role } is there.
}
weak_colour = { after } { $loser-name } has no bishop to guard the { $colour } squares round the king.
releases_tension = { $actors ->
    [0] { $played } releases the tension, and after { $moves } { $winner-name } has an easier game.
   *[other] { $played } releases the tension, and { $moves } frees { $actor-the }.
}
locks_centre = { $played } locks the centre, where { $loser-name } needed to keep it open.
gains_space = { $targets ->
    [0] { opening }, gaining space.
   *[other] { opening }, gaining space and attacking { $target-the }.
}
recapture_develops = { $played } is a trade that only helps { $winner-name }, since { $moves } brings the { $actor-role } into play.
trades_piece = { after } { $loser-name }'s useful { $target-role } has been traded off.
escapes = { $played } lets { $target-the } get away with { $moves }.
stops_pawn = { opening }, holding up the passed pawn on { $target-square }.
rook_behind_pawn = { opening }, putting the rook behind the passed pawn on { $target-square }.
cuts_off = { opening }, cutting the king off from { $second-the }.
key_square = { after } the king has reached { $actor-square }, a key square from which it sees the pawn through.
zugzwang = { opening }, when { $loser-name } is in zugzwang and must give way.

## The comment on a move. $leader is the side that stands better.

outlook = { $start ->
    [reply] The best reply is { $reply }, and then
   *[both] After { $played } { $reply },
} { $standing ->
    [winning] { $leader-name } is winning
    [better] { $leader-name } is clearly better
    [slightly-better] { $leader-name } is slightly better
   *[level] the game is about level
}.
was_better = Better was { $move }.
rarely_found = Few players at this level find { $move }.
only_move = Every move but { $move } is much worse.
sound_sacrifice = { $move } is a sound sacrifice.
candidate_best = { $move } is the best move.
candidate_equal = { $move } is about as good as { $best }.
candidate_second = { $move } is playable, but { $best } is a little stronger.

## The annotated PGN

inaccuracy = Inaccuracy.
mistake = Mistake.
blunder = Blunder.
oversight = Oversight.
good_move = Good move.
was_best = { $move } was best.
refutation = Refutation:
