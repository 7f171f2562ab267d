### Coaching sentences in French, model-written. en.ftl explains the arguments.

## Words

side =
    .name = { $side ->
        [white] les Blancs
       *[black] les Noirs
    }
    .start = { $side ->
        [white] Les Blancs
       *[black] Les Noirs
    }

piece =
    .the = { $role ->
        [king] le roi
        [queen] la dame en { $square }
        [rook] la tour en { $square }
        [bishop] le fou en { $square }
        [knight] le cavalier en { $square }
       *[pawn] le pion en { $square }
    }
    .of = { $role ->
        [king] du roi
        [queen] de la dame en { $square }
        [rook] de la tour en { $square }
        [bishop] du fou en { $square }
        [knight] du cavalier en { $square }
       *[pawn] du pion en { $square }
    }

amount = { $count ->
    [1] { $role ->
        [queen] une dame
        [rook] une tour
        [bishop] un fou
        [knight] un cavalier
       *[pawn] un pion
    }
   *[other] { number } { $role ->
        [queen] dames
        [rook] tours
        [bishop] fous
        [knight] cavaliers
       *[pawn] pions
    }
}
number = { $count ->
    [2] deux
    [3] trois
   *[other] { $count }
}
exchange = la qualité
material = du matériel
prize = { piece.the }
and = { $first } et { $second }
for = { $first } contre { $second }

## How a sentence starts

opening = { $kind ->
    [allowed] { $played } permet { $moves }
    [missed] { $played } laisse passer { $moves }
    [threat] { $winner-start } menacent { $moves }
    [found] { $winner-start } jouent { $moves }
    [own] Vous avez trouvé { $moves }
    [plan] L’idée est { $moves }
    [better] Il valait mieux jouer { $moves }
   *[idea] Le mieux est { $moves }
}

after = { $kind ->
    [allowed] { $quoted ->
        [0] Après { $played },
       *[other] Après { $played } { $moves },
    }
    [missed] { $played } laisse passer { $moves }. Ensuite,
    [better] Il valait mieux jouer { $moves }, et alors
   *[idea] Après { $moves },
}

## The sentences round a claim

gain = { $kind ->
    [missed] { $winner-start } gagneraient { $won }.
    [threat] { $winner-start } gagneraient { $won }.
   *[other] { $winner-start } gagnent { $won }.
}
gain_after = { $kind ->
    [missed] Après { $sequel }, { $winner-name } gagneraient { $won }.
    [threat] Après { $sequel }, { $winner-name } gagneraient { $won }.
   *[other] Après { $sequel }, { $winner-name } gagnent { $won }.
}
regain = { $kind ->
    [missed] { $winner-start } récupéreraient { $won }.
    [threat] { $winner-start } récupéreraient { $won }.
   *[other] { $winner-start } récupèrent { $won }.
}
regain_after = { $kind ->
    [missed] Après { $sequel }, { $winner-name } récupéreraient { $won }.
    [threat] Après { $sequel }, { $winner-name } récupéreraient { $won }.
   *[other] Après { $sequel }, { $winner-name } récupèrent { $won }.
}
likely_gain = { $sequel-length ->
    [0] Cela gagne probablement { $won }.
   *[other] Cela gagne probablement { $won }, par exemple après { $sequel }.
}
likely_regain = { $sequel-length ->
    [0] Cela récupère probablement { $won }.
   *[other] Cela récupère probablement { $won }, par exemple après { $sequel }.
}
mating_line = La variante est { $moves } { $sequel }.
side_line = Si { $reply }, alors { $punishment }.
also_takes = { $key } prend aussi { $taken-the }.
also_attacks = { $attacks ->
    [1] { $key } attaque aussi { $attacked-the }.
   *[other] { $key } attaque aussi { $attacked-the } et { $also-attacked-the }.
}
also_takes_and_attacks = { $key } prend aussi { $taken-the } et attaque { $attacked-the }.
also_threatens = { $kind ->
    [missed] Cela menacerait { $threat }.
   *[other] Cela menace { $threat }.
}
prevention = { $prevention } l'aurait empêché.
leaves_guard = { $played } éloigne { $cause-the } de la défense de la case { $guarded }.
blocks_guard = { $played } coupe { $cause-the } de la case { $guarded }.
opens_line = { $played } ouvre la ligne { $cause-of }.
wrong_capture = { $played } prend avec la mauvaise pièce.
wrong_piece = { $played } joue { $cause-role ->
    [rook] la mauvaise tour
   *[other] le mauvais cavalier
}.
ignores_threat = La menace existait déjà, et { $played } ne la pare pas.
leaves_post = La pièce jouée était nécessaire à la défense.
castles_into_attack = { $played } met le roi en pleine attaque.

## Mates and draws

mate = { $within ->
    [1] { opening }, échec et mat.
   *[other] { opening }, qui force le mat en { $within } coups.
}
back_rank_mate = { $within ->
    [1] { opening }, un mat du couloir.
   *[other] { opening }, qui force un mat du couloir en { $within } coups.
}
distant_mate = { opening }, qui mène à un mat forcé.
stalemate = { $quoted ->
    [0] { $played } fait pat.
   *[other] { opening }, qui mène au pat.
}
insufficient_material = { $quoted ->
    [0] { $played } ne laisse pas assez de matériel pour mater.
   *[other] { opening }, qui mène à la nulle par manque de matériel.
}
repetition = { $quoted ->
    [0] { $played } permet la nulle par répétition.
   *[other] { opening }, qui mène à la nulle par répétition.
}
fifty_moves = { $quoted ->
    [0] { $played } permet la nulle par la règle des cinquante coups.
   *[other] { opening }, qui mène à la nulle par la règle des cinquante coups.
}
perpetual_check = { opening }, avec échec perpétuel.
won_pawn_ending = { opening }, qui mène à une finale de pions que { $winner-name } gagnent.

## Tactics

hanging_piece = { opening }, qui prend { $target-the }, sans défense.
fork = { opening }, avec une fourchette sur { $target-the } et { $second-the }.
pin = { opening }, qui cloue { $target-the } sur { $second-the }.
uses_pin = { opening }, qui exploite le clouage { $target-of } sur { $second-the }.
skewer = { opening }, avec une enfilade sur { $target-the } et { $second-the }.
discovered_attack = { opening }, avec une attaque à la découverte sur { $target-the }.
discovered_check = { opening }, avec un échec à la découverte { $actor-of }.
double_check = { opening }, un échec double qui oblige le roi à fuir.
trapped_piece = { opening }, qui enferme { $target-the }.
removes_defender = { opening }, qui élimine { $target-the }, qui défendait { $square }.
deflection = { opening }, qui dévie { $target-the } de la défense de { $square }.
overload = { opening }, car { $target-the } ne peut pas défendre à la fois { $actor-square } et { $square }.
attraction = { opening }, qui attire { $target-the } sur { $square }.
in_between_move = { opening }, un coup intermédiaire avant de reprendre en { $square }.
interference = { opening }, qui coupe { $target-the } de la défense de { $square }.
promotion = { $within ->
    [1] { opening }, avec la promotion du pion.
   *[other] { opening }, et { $winner-name } promeuvent un pion en { $within } coups.
}
capture = { opening }, qui prend { $target-the }.
recapture = { opening }, qui reprend en { $square }.
attack = { opening }, qui attaque { $target-the }.
double_attack = { opening }, qui attaque à la fois { $target-the } et { $second-the }.
mate_threat = { opening }, qui menace mat en { $square }.
combination = { $quoted ->
    [1] { $within ->
        [1] { opening }, qui gagne { $won }.
       *[other] { opening }, qui gagne { $won } en { $within } coups.
    }
   *[other] { opening }, qui gagne { $won }.
}
saves = { opening }, qui sauve { $target-the }.
stops_mate = { opening }, qui pare le mat en { $square }.
keeps_out = { opening }, qui tient { $target-the } à l'écart de la case { $square }.
threat = { $targets ->
    [0] { opening }, avec la menace { $threat }.
   *[other] { opening }, avec la menace { $threat } contre { $target-the }.
}
fork_threat = { opening }, qui menace une fourchette en { $square }.
driving_check = { opening }, un échec qui chasse le roi de la case { $square }.
gains_time = { opening }, qui gagne un temps en attaquant { $target-the }.

## Positional facts

hard_to_keep = { after } il sera difficile de garder { $target-the }.
doubled_pawns = { after } { $loser-name } ont des pions doublés en { $target-square } et { $second-square }.
isolated_pawn = { after } { $loser-name } ont un pion isolé en { $target-square }.
backward_pawn = { after } { $loser-name } ont un pion arriéré en { $target-square }.
passed_pawn = { after } { $winner-name } ont un pion passé en { $actor-square }.
pawn_runs = { after } le pion passé est arrivé en { $actor-square }.
bishop_pair = { after } { $winner-name } ont la paire de fous, et pas { $loser-name }.
bishop_pair_gone = { after } { $loser-name } n'ont plus la paire de fous.
bad_bishop = { after } { $target-the } est enfermé derrière ses propres pions.
outpost = { after } { $actor-the } occupe un avant-poste qu'aucun pion ne peut attaquer.
open_file = { after } { $actor-the } occupe la colonne ouverte { $file }.
half_open_file = { after } { $actor-the } occupe la colonne semi-ouverte { $file }.
seventh_rank = { after } { $actor-the } est sur la septième rangée.
pawn_centre = { after } { $winner-name } ont plus de pions au centre.
centre_break = { after } { $actor-the } dispute le centre.
central_piece = { after } { $actor-the } occupe le centre.
bare_king = { after } le roi en { $target-square } n'a pas de pion pour le couvrir sur la colonne { $file }.
open_diagonal = { after } la diagonale de { $square } au roi en { $target-square } est ouverte.
pawn_storm = { after } { $actor-the } marche sur le roi en { $target-square }.
castles = { after } le roi est à l'abri derrière ses pions en { $actor-square }.
king_in_centre = { after } le roi en { $target-square } est encore au centre, alors qu'il pouvait roquer.
king_stuck_in_centre = { after } le roi en { $target-square } reste au centre et ne peut plus roquer.
king_attack = { after } { $actor-the } et { $helper-the } visent le roi en { $target-square }.
king_chase = { after } le roi a été chassé jusqu'en { $target-square }.
passive_piece = { after } { $target-the } n'a presque plus de cases sûres.
invades = { after } { $actor-the } a pénétré dans le camp adverse.
active_piece = { after } { $actor-the } dispose de bien plus de cases.
behind_in_development = { after } { $loser-name } sont en retard de développement, avec { $target-the } encore sur sa case de départ.
develops = { after } { $actor-the } entre en jeu.
trade_when_ahead = { after } l'échange en { $square } avantage { $winner-name }, qui ont plus de matériel.
trades_attacker = { after } les dames sont échangées, et { $winner-name } n'ont plus d'attaque à craindre sur leur roi.
trades_active_piece = { after } { $loser-name } ont échangé en { $square } une pièce active contre une pièce passive.
closer_king = { after } le roi en { $actor-square } est plus près des pions que le roi en { $target-square }.
king_approaches = { $targets ->
    [0] { opening }, qui amène le roi dans le jeu.
   *[other] { opening }, qui rapproche le roi { $target-of }.
}
opposition = { after } { $winner-name } ont l'opposition, et le roi en { $target-square } doit céder le passage.
pawn_break = { opening }, un levier contre { $target-the }.
goes_back = { after } la pièce est de retour en { $target-square }, et { $loser-name } ont perdu du temps.
trades_off = { after } { $target-role ->
    [queen] les dames sont échangées
    [rook] les tours sont échangées
   *[other] il ne reste que les rois et des pions
}, ce qui avantage { $winner-name }.
knight_on_edge = { after } { $target-the } est hors jeu au bord de l'échiquier.
check_helps_king = { $played } ne fait qu'aider le roi, qui avance en { $actor-square }.
king_strays = { after } le roi est plus loin du centre qu'il ne le serait en { $square }.
takes_first = { opening }, qui prend { $target-the } et devance ainsi la prise en { $square }.
trades_useful_piece = { after } { $loser-name } ont échangé une pièce qui aurait été plus utile en { $square }.
advanced_knight = { after } { $actor-the } s'installe dans le camp adverse.
key_move = { opening }.
wins = { opening }, qui gagne { $won }.
wins_back = { opening }, qui récupère { $won }.
material_lead = { after } { $winner-name } ont { $won-count ->
    [0] l'avantage matériel
   *[other] { $won } de plus
}.
ends_castling = { opening }, un échec qui oblige le roi à bouger et le prive du roque.
gives_up_castling = { $played } renonce au roque et laisse le roi au centre.
breaks_cover = { opening }, qui disloque les pions devant le roi en { $target-square }.
loosens_king = { $quoted ->
    [0] { $played } affaiblit les pions devant le roi en { $target-square }.
   *[other] { $played } affaiblit les pions devant le roi en { $target-square }, et permet { $moves }.
}
lets_castle = { opening }, qui met le roi à l'abri.
exposed_piece = { $played } expose { $target-the } à { $moves }, qui gagne un temps.
chases_to_better_square = { $played } ne fait que chasser { $target-the } vers une meilleure case, avec { $moves }.
empty_check = { $played } est un échec qui ne mène à rien, car { $moves } le pare.
retreats = Après le recul { $played }, { $target-the } occupe une case passive.
gives_up_square = { $played } abandonne le contrôle de la case { $square } et permet { $moves }.
gives_up_file = { $played } abandonne la colonne ouverte { $file }.
shuts_in = { $quoted ->
    [0] { $played } enferme { $target-the }.
   *[other] { opening }, qui enferme { $target-the }.
}
hole = { $quoted ->
    [0] { $played } laisse un trou en { $square }, qu'aucun pion ne peut plus défendre.
   *[other] { $played } laisse un trou en { $square }, qu'aucun pion ne peut plus défendre, et après { $moves } une pièce s'y installe.
}
weak_colour = { after } { $loser-name } n'ont plus de fou pour garder les cases { $colour ->
    [dark] noires
   *[light] blanches
} autour du roi.
releases_tension = { $actors ->
    [0] { $played } relâche la tension, et après { $moves } { $winner-name } ont un jeu plus facile.
   *[other] { $played } relâche la tension, et { $moves } libère { $actor-the }.
}
locks_centre = { $played } ferme le centre, que { $loser-name } devaient garder ouvert.
gains_space = { $targets ->
    [0] { opening }, qui gagne de l'espace.
   *[other] { opening }, qui gagne de l'espace et attaque { $target-the }.
}
recapture_develops = { $played } est un échange qui n'aide que { $winner-name }, car { $moves } met une pièce en jeu.
trades_piece = { after } { $loser-name } ont perdu dans l'échange une pièce utile : { $target-the }.
escapes = { $played } laisse { $target-the } s'échapper par { $moves }.
stops_pawn = { opening }, qui freine le pion passé en { $target-square }.
rook_behind_pawn = { opening }, qui place la tour derrière le pion passé en { $target-square }.
cuts_off = { opening }, qui coupe le roi { $second-of }.
key_square = { after } le roi atteint { $actor-square }, une case clé d'où il mène le pion à la promotion.
zugzwang = { opening }, et { $loser-name } sont en zugzwang et doivent céder.

## The comment on a move

outlook = { $start ->
    [reply] La meilleure réponse est { $reply }, après quoi
   *[both] Après { $played } { $reply },
} { $standing ->
    [winning] { $leader-name } ont une position gagnante
    [better] { $leader-name } sont nettement mieux
    [slightly-better] { $leader-name } sont un peu mieux
   *[level] la position est à peu près égale
}.
was_better = Il valait mieux jouer { $move }.
rarely_found = Peu de joueurs de ce niveau trouvent { $move }.
only_move = Tout autre coup que { $move } est bien moins bon.
sound_sacrifice = { $move } est un sacrifice correct.
candidate_best = { $move } est le meilleur coup.
candidate_equal = { $move } vaut à peu près { $best }.
candidate_second = { $move } est jouable, mais { $best } est un peu plus fort.

## The annotated PGN

inaccuracy = Imprécision.
mistake = Erreur.
blunder = Gaffe.
oversight = Oubli.
good_move = Bon coup.
was_best = Le mieux était { $move }.
refutation = Réfutation :
