decimal-mark = { "." }
topic = { $name ->
    [opening] The opening
    [middlegame] The middlegame
    [endgame] The endgame
    [mate] Mating attacks
    [material] Material
    [draw] Drawing resources
    [king_safety] King safety
    [pawn_structure] Pawn structure
    [activity] Piece activity
    [development] Development
    [trade] Trades
    [endgame_technique] Endgame technique
    [hanging_piece] Hanging pieces
    [fork] Forks
    [pin] Pins
    [relative_pin] Pins to the queen or a rook
    [skewer] Skewers
    [discovered_attack] Discovered attacks
    [trapped_piece] Trapped pieces
    [back_rank_mate] Back-rank mates
    [removes_defender] Removing the defender
    [deflection] Deflection
    [attraction] Attraction
    [in_between_move] In-between moves
    [interference] Interference
    [double_check] Double checks
    [overload] Overloaded pieces
    [ignored_threat] The opponent's threats
    [promotion] Promotion
   *[other] Tactics
}
about = { $topic }. { $sentence }

change-too-few = It takes at least { $least } games with dates to tell a change from noise.
change-unclear = Accuracy was { $earlier } in the earlier games and { $later } in the later ones. No change is more than noise.
change-accuracy = { $direction ->
    [up] Accuracy rose from { $earlier } to { $later }, which is more than noise.
   *[down] Accuracy fell from { $earlier } to { $later }, which is more than noise.
}
change-errors = { $direction ->
    [up] Errors in 100 moves rose from { $earlier } to { $later }, which is more than noise.
   *[down] Errors in 100 moves fell from { $earlier } to { $later }, which is more than noise.
}
priority = { $count ->
    [one] { $topic }: one error, which comes to { $cost } points of winning chances per 100 moves.
   *[other] { $topic }: { $count } errors, which come to { $cost } points of winning chances per 100 moves.
}
priority-peers = { $standing ->
    [worse] Players of this rating lose only { $cost }.
    [better] Players of this rating lose more: { $cost }.
   *[similar] Players of this rating lose { $cost }, and the difference may be noise.
}

to-move = { $side ->
    [white] White to move.
   *[black] Black to move.
}
prompt-mate-in-one = Mate in one.
prompt-mate-in-two = Mate in two.
prompt-material = Win material.
prompt-find = In the game, { $played } missed a chance. Find it.
prompt-avoid = In the game, { $played } was a mistake. Find a better move.
prompt-repertoire = Play the move of your repertoire.

hint-topic = Think of this: { $topic }.
hint-kind = { $kind ->
    [check] Look at the checks.
    [capture] Look at the captures.
    [pawn] Look for a pawn move.
   *[quiet] Look for a quiet move, with no check or capture.
}
hint-piece = { $piece ->
    [king] Move the king on { $square }.
    [queen] Move the queen on { $square }.
    [rook] Move the rook on { $square }.
    [bishop] Move the bishop on { $square }.
    [knight] Move the knight on { $square }.
   *[pawn] Move the pawn on { $square }.
}
hint-move = Play { $move }.

attempt-continue = Your move.
attempt-solved = That is right.
attempt-as-good = That works too.
attempt-fault = There is a clearly better move.
attempt-no-mate = That still wins, but there is a quicker mate.
attempt-no-material = There is more material to win.
attempt-not-repertoire = That move is playable, but it is not in your repertoire.
attempt-given-up = Here is the solution.

study-chapter = Exercise { $number }
study-played = Played in the game.
study-import = Import this file into a Lichess study with the analysis mode "Interactive lesson" and the orientation "Automatic". In any other mode the solutions are shown.
