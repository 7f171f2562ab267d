# Translated from en.ftl by a language model.

decimal-mark = { "," }
topic = { $name ->
    [opening] L’ouverture
    [middlegame] Le milieu de partie
    [endgame] La finale
    [mate] Attaques de mat
    [material] Matériel
    [draw] Ressources de nulle
    [king_safety] Sécurité du roi
    [pawn_structure] Structure de pions
    [activity] Activité des pièces
    [development] Développement
    [trade] Échanges
    [endgame_technique] Technique de finale
    [hanging_piece] Pièces en prise
    [fork] Fourchettes
    [pin] Clouages
    [relative_pin] Clouages relatifs
    [skewer] Enfilades
    [discovered_attack] Attaques à la découverte
    [trapped_piece] Pièces enfermées
    [back_rank_mate] Mats du couloir
    [removes_defender] Élimination du défenseur
    [deflection] Déviation
    [attraction] Attraction
    [in_between_move] Coups intermédiaires
    [interference] Interception
    [double_check] Échecs doubles
    [overload] Pièces surchargées
    [ignored_threat] Les menaces adverses
    [promotion] Promotion
    [whole] La partie dans son ensemble
    [slip] Étourderies que la plupart évitent
    [rushed] Coups précipités
    [time_trouble] Zeitnot
   *[other] Tactique
}
about = { $topic }. { $sentence }

change-too-few = Il faut au moins { $least } parties datées pour distinguer un changement du hasard.
change-unclear = La précision était de { $earlier } dans les premières parties et de { $later } dans les dernières. Aucun changement ne dépasse le hasard.
change-accuracy = { $direction ->
    [up] La précision a augmenté de { $earlier } à { $later }, plus que le hasard ne l’explique.
   *[down] La précision a baissé de { $earlier } à { $later }, plus que le hasard ne l’explique.
}
change-errors = { $direction ->
    [up] Les erreurs pour 100 coups ont augmenté de { $earlier } à { $later }, plus que le hasard ne l’explique.
   *[down] Les erreurs pour 100 coups ont baissé de { $earlier } à { $later }, plus que le hasard ne l’explique.
}

priority = { $count ->
    [one] { $topic } : { $errors } erreurs en une partie.
   *[other] { $topic } : { $errors } erreurs en { $count } parties.
}
priority-peers = { $standing ->
    [worse] Les joueurs de ce niveau n’en feraient qu’environ { $errors }.
   *[similar] Les joueurs de ce niveau en feraient environ { $errors } ; l’écart peut tenir au hasard.
}
strength-accuracy = { $topic } : une précision de { $own }, contre { $peers } pour les joueurs de ce niveau.
strength-errors = { $topic } : moins d’erreurs que les joueurs de ce niveau, { $own } contre environ { $peers }.
group-weakness = { $topic } : une priorité pour { $players } élèves sur { $all }.

summary-no-games = Il n’y a pas encore de partie analysée.
summary-games = { $count ->
    [one] Une partie, avec une précision de { $accuracy }.
   *[other] { $count } parties (victoires : { $wins }, nulles : { $draws }, défaites : { $losses }), avec une précision de { $accuracy }.
}
summary-strength = Les coups sont ceux d’un joueur classé environ { $rating } (de { $low } à { $high }).
summary-weaknesses = Moins bon que les joueurs de ce niveau, au-delà du hasard : { $topics }.
summary-behind = Le jeu est moins précis que d’habitude à ce niveau, mais aucune cause ne ressort encore.
summary-nothing = Aucune faiblesse ne ressort encore par rapport aux joueurs de ce niveau.
summary-strong-point = Un point fort. { $text }
summary-causes = Les causes d’erreur les plus fréquentes : { $topics }.
summary-repeat = { $count ->
    [one] La même erreur, { $move }, a été commise dans { $games } parties.
   *[other] Plusieurs erreurs ont été répétées dans la même position, comme { $move } dans { $games } parties.
}
summary-opening = { $side ->
    [white] Les moins bons résultats sont venus avec les Blancs dans cette ouverture : { $name } (victoires : { $wins }, nulles : { $draws }, défaites : { $losses }).
   *[black] Les moins bons résultats sont venus avec les Noirs dans cette ouverture : { $name } (victoires : { $wins }, nulles : { $draws }, défaites : { $losses }).
}
summary-rushed = { $count } erreurs et gaffes ont été jouées en quelques secondes, avec largement le temps.
summary-time-trouble = { $count } erreurs et gaffes sont survenues en zeitnot.
summary-flagged = { $count ->
    [one] Une partie a été gâchée au temps dans une bonne position.
   *[other] { $count } parties ont été gâchées au temps dans de bonnes positions.
}
summary-homework = Devoirs : exercices tentés, { $tried } sur { $set } ; résolus, { $solved }.

to-move = { $side ->
    [white] Trait aux Blancs.
   *[black] Trait aux Noirs.
}
prompt-mate-in-one = Mat en un coup.
prompt-mate-in-two = Mat en deux coups.
prompt-material = Gagnez du matériel.
prompt-find = Dans la partie, { $played } a laissé passer une occasion. Trouvez-la.
prompt-avoid = Dans la partie, { $played } était une erreur. Trouvez un meilleur coup.
prompt-repertoire = Jouez le coup de votre répertoire.
prompt-mate = Mat en { $moves } coups.
prompt-assigned = Trouvez le meilleur coup.
prompt-convert = Votre position était gagnante ici, mais vous n’avez pas gagné la partie. Jouez jusqu’au mat.

hint-topic = Pensez à ceci : { $topic }.
hint-kind = { $kind ->
    [check] Regardez les échecs.
    [capture] Regardez les prises.
    [pawn] Cherchez un coup de pion.
   *[quiet] Cherchez un coup calme, sans échec ni prise.
}
hint-piece = { $piece ->
    [king] Jouez le roi qui est en { $square }.
    [queen] Jouez la dame qui est en { $square }.
    [rook] Jouez la tour qui est en { $square }.
    [bishop] Jouez le fou qui est en { $square }.
    [knight] Jouez le cavalier qui est en { $square }.
   *[pawn] Jouez le pion qui est en { $square }.
}
hint-move = Jouez { $move }.

attempt-continue = À vous de jouer.
attempt-solved = C’est juste.
attempt-as-good = Cela marche aussi.
attempt-fault = Il y a un coup nettement meilleur.
attempt-inferior = Il y a un meilleur coup.
attempt-copied = C’est juste, mais vous veniez de voir la réponse. Cela comptera quand vous la trouverez sans aide une autre fois.
attempt-converted = Échec et mat. Cette fois, vous avez gagné.
attempt-win-gone = Cela laisse échapper le gain.
attempt-no-mate = Cela gagne encore, mais il y a un mat plus rapide.
attempt-no-material = Il y a plus de matériel à gagner.
attempt-not-repertoire = Ce coup est jouable, mais il n’est pas dans votre répertoire.
attempt-given-up = Voici la solution.

study-chapter = Exercice { $number }
study-played = Le coup de la partie.
study-import = Importez ce fichier dans une étude Lichess avec le mode d'analyse « Leçon interactive » et l'orientation « Automatique ». Dans tout autre mode, les solutions sont visibles.
