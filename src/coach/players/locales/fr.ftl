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
    [one] { $topic } : une erreur a coûté { $cost } points de chances de gain pour 100 coups.
   *[other] { $topic } : { $count } erreurs ont coûté { $cost } points de chances de gain pour 100 coups.
}
priority-peers = { $standing ->
    [worse] Les joueurs de ce niveau n’en perdent que { $cost }.
    [better] Les joueurs de ce niveau en perdent davantage : { $cost }.
   *[similar] Les joueurs de ce niveau en perdent { $cost }, et l’écart peut venir du hasard.
}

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
attempt-no-mate = Cela gagne encore, mais il y a un mat plus rapide.
attempt-no-material = Il y a plus de matériel à gagner.
attempt-not-repertoire = Ce coup est jouable, mais il n’est pas dans votre répertoire.
attempt-given-up = Voici la solution.

study-chapter = Exercice { $number }
study-played = Le coup de la partie.
study-import = Importez ce fichier dans une étude Lichess avec le mode d'analyse « Leçon interactive » et l'orientation « Automatique ». Dans tout autre mode, les solutions sont visibles.
