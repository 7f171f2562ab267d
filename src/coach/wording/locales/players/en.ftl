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
    [ignored_threat] Ignored threats
    [promotion] Promotion
    [whole] The game as a whole
    [slip] Slips that most peers avoid
    [rushed] Rushed moves
    [time_trouble] Time trouble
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
    [one] { $topic }: { $errors } errors in one game.
   *[other] { $topic }: { $errors } errors in { $count } games.
}
priority-peers = { $standing ->
    [worse] Players of this rating would make only about { $errors }.
   *[similar] Players of this rating would make about { $errors }, and any difference may be chance.
}
strength-accuracy = { $topic }: an accuracy of { $own }, where players of this rating have { $peers }.
strength-errors = { $topic }: fewer errors than players of this rating, { $own } against about { $peers }.
group-weakness = { $topic }: a priority for { $players } of { $all } students.

summary-no-games = There are no reviewed games yet.
summary-games = { $count ->
    [one] One game, with an accuracy of { $accuracy }.
   *[other] { $count } games ({ $wins } won, { $draws } drawn, { $losses } lost), with an accuracy of { $accuracy }.
}
summary-strength = The moves are those of a player rated about { $rating } ({ $low } to { $high }).
summary-weaknesses = Weaker than players of the same rating, by more than chance: { $topics }.
summary-behind = The play is less accurate than is usual at this rating, but no single cause stands out yet.
summary-nothing = Nothing stands out yet as a weakness beside players of the same rating.
summary-strong-point = One thing goes well. { $text }
summary-causes = The commonest causes of errors: { $topics }.
summary-repeat = { $count ->
    [one] The same error, { $move }, was made in { $games } games.
   *[other] Several errors were made again in the same position, such as { $move } in { $games } games.
}
summary-opening = { $side ->
    [white] The poorest results came with White in the { $name }: { $wins } won, { $draws } drawn, { $losses } lost.
   *[black] The poorest results came with Black in the { $name }: { $wins } won, { $draws } drawn, { $losses } lost.
}
summary-rushed = { $count } mistakes and blunders were played within seconds, with plenty of time left.
summary-time-trouble = { $count } mistakes and blunders came in time trouble.
summary-flagged = { $count ->
    [one] One game was thrown away on time from a good position.
   *[other] { $count } games were thrown away on time from good positions.
}
summary-homework = Homework: { $tried } of { $set } exercises tried, and { $solved } solved.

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
prompt-mate = Mate in { $moves }.
prompt-assigned = Find the best move.
prompt-convert = You were winning here, but did not win the game. Play on until checkmate.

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
attempt-inferior = There is a better move.
attempt-copied = Right, but you had just seen the answer. It counts when you find it by yourself another time.
attempt-converted = Checkmate. You won it this time.
attempt-win-gone = That lets the win slip.
attempt-no-mate = That still wins, but there is a quicker mate.
attempt-no-material = There is more material to win.
attempt-not-repertoire = That move is playable, but it is not in your repertoire.
attempt-given-up = Here is the solution.

study-chapter = Exercise { $number }
study-played = Played in the game.
study-import = Import this file into a Lichess study with the analysis mode "Interactive lesson" and the orientation "Automatic". In any other mode the solutions are shown.
