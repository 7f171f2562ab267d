# One side's story of a game, told to that player. $stood, $before and $after are the message `stood`.

stood = { $standing ->
    [winning] you were winning
    [better] you were clearly better
    [slightly-better] you were slightly better
    [slightly-worse] you were slightly worse
    [worse] you were clearly worse
    [losing] you were losing
   *[level] the game was about level
}

opening = At move { $number }, after the opening, { $stood }.
opening-named = At move { $number }, after the opening ({ $name }), { $stood }.
opening-turned = The game turned in the opening.
opening-turned-named = The game turned in the opening ({ $name }).
turning-point-own = The turning point was your { $move }: before it { $before }, and after it { $after }.
turning-point-opponent = The turning point was your opponent's { $move }: before it { $before }, and after it { $after }.
turning-point-gradual = No single move decided the game: from move { $number } on, { $stood }.
lost-lead = From move { $first } to move { $last }, { $stood }.
swing-own = Your { $move } was a costly error: before it { $before }, and after it { $after }.
swing-opponent = Your opponent erred with { $move }: before it { $before }, and after it { $after }.
missed-chance = With { $move } you let a chance go: before it { $before }, and after it { $after }.
further-error-own = You also erred with { $move }.
further-error-opponent = Your opponent also erred with { $move }.
best-reply = The best reply to it is { $move }.
material-lost = { $who ->
    [own] The game went on { $moves }, and you lost { $lost }.
   *[opponent] The game went on { $moves }, and you won { $lost }.
}
unpunished = { $who ->
    [own] Your opponent let the chance go with { $move }.
   *[opponent] You let the chance go with { $move }.
}
best-move-reply = You took the chance with { $move }.
best-move = Your best move was { $move }.
best-move-at = Your best move came at move { $number }.

ending-mated = You gave checkmate with { $move }.
ending-was-mated = You were checkmated by { $move }.
ending-stalemate = The game was drawn by stalemate after { $move }.
ending-no-material = The game was drawn after { $move }, with too little material left to mate.
ending-time = { $result ->
    [won] You won on time after { $move }, when { $stood }.
    [lost] You lost on time after { $move }, when { $stood }.
   *[drawn] The game was drawn on time after { $move }, when { $stood }.
}
ending-expected = { $result ->
    [won] The game ended after { $move }, and you won.
   *[lost] The game ended after { $move }, and you lost.
}
ending = { $result ->
    [won] You won after { $move }, when { $stood }.
    [lost] You lost after { $move }, when { $stood }.
    [drawn] The game was drawn after { $move }, when { $stood }.
   *[open] The moves end with { $move }, when { $stood }.
}

takeaway = One thing to take away: { $advice }
takeaway-move = One thing to take away, from { $move }: { $advice }
takeaway-opponent = One thing to take away, from your opponent's { $move }: { $advice }
replay = Set up that position again, and play it out with the better move.
takeaway-clean = You made no mistake or blunder.

## What to do about each kind of error

advice = { $name ->
    [hanging_piece] Before each move, check which pieces of both sides can be taken for nothing.
    [ignored_threat] After each of the opponent's moves, first ask what it threatens.
    [fork] Look for squares from which one piece attacks two, above all with check.
    [pin] Watch every piece that stands on a line with its king: it may not be free to move or to defend.
    [relative_pin] Watch every piece that stands in front of a queen or a rook: it may not be free to move.
    [skewer] Notice when a king, queen or rook shares an open line with another piece.
    [discovered_attack] Look behind each piece for a bishop, rook or queen that attacks once it moves.
    [double_check] When a piece masks a line to the king, check whether it can move away with a check of its own.
    [trapped_piece] Count the safe squares of any piece that is short of room.
    [back_rank_mate] Before a rook leaves the back rank, check that the king has a way out.
    [removes_defender] When a piece has one defender, check whether that defender can be taken or driven off.
    [deflection] Check whether a forcing move can draw a defender away from its post.
    [quiet_move] Before you move, ask what the opponent could attack next, even with a quiet move.
    [overload] Look for a piece that defends two things at once.
    [in_between_move] Before counting on a recapture, look for a check or a bigger threat that comes first.
    [promotion] Count the moves that each passed pawn needs, and what can stop it.
    [mate] Look at every check for both sides, and at the squares that each king has left.
    [missed] Look at your own checks, captures and threats before you choose a move.
    [draw] When one side is far ahead, watch for stalemate, perpetual check and repetition.
    [king_safety] Castle early, and think twice before moving the pawns in front of your king.
    [pawn_structure] Before a pawn moves or takes, ask which squares and lines it gives up for good.
    [activity] Put each piece where it has work to do and cannot be chased away with gain of time.
    [development] Bring out the knights and bishops and castle before you start an attack.
    [trade] Before a trade, picture what stays on the board and whom that suits.
    [endgame] In an ending, bring the king into play, and study the basic pawn and rook endings.
    [pawn_ending] In a pawn ending, count the moves, and work out whose king reaches the squares in front of the pawns.
    [rushed] With time on the clock, stop before each move to check the opponent's best reply.
    [time_trouble] Play the easy moves faster, so that there is time left at the end.
    [play_on] When you stand this well, play on: do not resign, agree to a draw or repeat moves.
    [slip] These need a habit and no new knowledge: before each move, look at the opponent's checks and captures.
   *[other] Before you move, look at the opponent's checks and captures, and follow them to the end.
}
