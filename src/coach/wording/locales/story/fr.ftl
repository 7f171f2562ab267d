# Translated from en.ftl by a language model.

stood = { $standing ->
    [winning] vous aviez une position gagnante
    [better] vous étiez nettement mieux
    [slightly-better] vous étiez un peu mieux
    [slightly-worse] vous étiez un peu moins bien
    [worse] vous étiez nettement moins bien
    [losing] vous aviez une position perdante
   *[level] la position était à peu près égale
}

opening = Au coup { $number }, après l’ouverture, { $stood }.
opening-named = Au coup { $number }, après l’ouverture ({ $name }), { $stood }.
opening-turned = La partie a basculé dès l’ouverture.
opening-turned-named = La partie a basculé dès l’ouverture ({ $name }).
turning-point-own = Le tournant a été votre coup { $move } : avant, { $before } ; après, { $after }.
turning-point-opponent = Le tournant a été le coup adverse { $move } : avant, { $before } ; après, { $after }.
turning-point-gradual = Aucun coup n’a décidé la partie à lui seul : à partir du coup { $number }, { $stood }.
lost-lead = Du coup { $first } au coup { $last }, { $stood }.
swing-own = Votre coup { $move } a coûté cher : avant, { $before } ; après, { $after }.
swing-opponent = Votre adversaire s’est trompé avec { $move } : avant, { $before } ; après, { $after }.
missed-chance = Avec { $move }, vous avez laissé passer une occasion : avant, { $before } ; après, { $after }.
further-error-own = Votre coup { $move } a aussi été une erreur.
further-error-opponent = Votre adversaire s’est aussi trompé avec { $move }.
best-reply = La meilleure réponse est { $move }.
material-lost = { $who ->
    [own] La partie a continué par { $moves }, et vous avez perdu { $lost }.
   *[opponent] La partie a continué par { $moves }, et vous avez gagné { $lost }.
}
unpunished = { $who ->
    [own] Votre adversaire a laissé passer l’occasion avec { $move }.
   *[opponent] Vous avez laissé passer l’occasion avec { $move }.
}
best-move-reply = Vous avez saisi l’occasion avec { $move }.
best-move = Votre meilleur coup a été { $move }.
best-move-at = Votre meilleur coup a été le coup { $number }.

ending-mated = Vous avez maté par { $move }.
ending-was-mated = Vous avez perdu par le mat { $move }.
ending-stalemate = La partie a été nulle par pat après { $move }.
ending-no-material = La partie a été nulle après { $move }, faute de matériel pour mater.
ending-time = { $result ->
    [won] Vous avez gagné au temps après { $move }, alors que { $stood }.
    [lost] Vous avez perdu au temps après { $move }, alors que { $stood }.
   *[drawn] La partie a été nulle au temps après { $move }, alors que { $stood }.
}
ending-expected = { $result ->
    [won] La partie s’est arrêtée après { $move }, et vous avez gagné.
   *[lost] La partie s’est arrêtée après { $move }, et vous avez perdu.
}
ending = { $result ->
    [won] Vous avez gagné après { $move }, alors que { $stood }.
    [lost] Vous avez perdu après { $move }, alors que { $stood }.
    [drawn] La partie a été nulle après { $move }, alors que { $stood }.
   *[open] Les coups s’arrêtent à { $move }, alors que { $stood }.
}

takeaway = À retenir : { $advice }
takeaway-move = À retenir de { $move } : { $advice }
takeaway-opponent = À retenir du coup adverse { $move } : { $advice }
replay = Replacez cette position et jouez-la avec le meilleur coup.
takeaway-clean = Vous n’avez commis ni erreur ni gaffe.

## What to do about each kind of error

advice = { $name ->
    [hanging_piece] Avant chaque coup, vérifiez quelles pièces des deux camps peuvent être prises gratuitement.
    [ignored_threat] Après chaque coup adverse, demandez-vous d’abord ce qu’il menace.
    [fork] Cherchez les cases d’où une pièce en attaque deux, surtout avec échec.
    [pin] Surveillez chaque pièce alignée avec son roi : elle ne peut parfois ni bouger ni défendre.
    [relative_pin] Surveillez chaque pièce placée devant une dame ou une tour : elle ne peut pas toujours bouger.
    [skewer] Remarquez quand un roi, une dame ou une tour partage une ligne ouverte avec une autre pièce.
    [discovered_attack] Regardez derrière chaque pièce s’il y a un fou, une tour ou une dame qui attaquera quand elle bougera.
    [double_check] Quand une pièce masque une ligne vers le roi, vérifiez si elle peut s’écarter en donnant elle-même échec.
    [trapped_piece] Comptez les cases sûres de toute pièce qui manque de place.
    [back_rank_mate] Avant qu’une tour quitte la première rangée, vérifiez que le roi a une case de fuite.
    [removes_defender] Quand une pièce n’a qu’un défenseur, vérifiez s’il peut être pris ou chassé.
    [deflection] Vérifiez si un coup forcé peut dévier un défenseur de son poste.
    [quiet_move] Avant de jouer, demandez-vous ce que l’adversaire pourrait attaquer, même par un coup tranquille.
    [overload] Cherchez une pièce qui défend deux choses à la fois.
    [in_between_move] Avant de compter sur une reprise, cherchez un échec ou une menace plus forte qui passe avant.
    [promotion] Comptez les coups qu’il faut à chaque pion passé, et ce qui peut l’arrêter.
    [mate] Examinez tous les échecs des deux camps, et les cases qui restent à chaque roi.
    [missed] Examinez vos échecs, vos prises et vos menaces avant de choisir un coup.
    [draw] Quand un camp a une grande avance, méfiez-vous du pat, de l’échec perpétuel et de la répétition.
    [king_safety] Roquez tôt, et réfléchissez à deux fois avant de pousser les pions devant votre roi.
    [pawn_structure] Avant de pousser un pion ou de prendre avec lui, demandez-vous quelles cases et lignes il cède pour toujours.
    [activity] Placez chaque pièce là où elle a un rôle et ne peut pas être chassée avec gain de temps.
    [development] Sortez cavaliers et fous et roquez avant de lancer une attaque.
    [trade] Avant un échange, imaginez ce qui restera sur l’échiquier et qui cela avantage.
    [endgame] En finale, activez le roi, et étudiez les finales élémentaires de pions et de tours.
    [pawn_ending] Dans une finale de pions, comptez les coups et voyez quel roi atteint les cases devant les pions.
    [rushed] Quand il vous reste du temps, arrêtez-vous avant chaque coup pour vérifier la meilleure réponse adverse.
    [time_trouble] Jouez plus vite les coups faciles, pour garder du temps à la fin.
    [play_on] Avec une si bonne position, continuez à jouer, sans abandonner, accepter la nulle ni répéter les coups.
    [slip] Il faut ici une habitude, pas de nouvelles connaissances : avant chaque coup, regardez les échecs et les prises de l’adversaire.
   *[other] Avant de jouer, regardez les échecs et les prises de l’adversaire, et suivez-les jusqu’au bout.
}
