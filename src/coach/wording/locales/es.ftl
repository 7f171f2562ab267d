### Coaching sentences in Spanish, model-written. en.ftl explains the arguments.

## Words

side =
    .name = { $side ->
        [white] las blancas
       *[black] las negras
    }
    .start = { $side ->
        [white] Las blancas
       *[black] Las negras
    }

piece =
    .the = { $role ->
        [king] el rey
        [queen] la dama de { $square }
        [rook] la torre de { $square }
        [bishop] el alfil de { $square }
        [knight] el caballo de { $square }
       *[pawn] el peón de { $square }
    }
    .to = { $role ->
        [king] al rey
        [queen] a la dama de { $square }
        [rook] a la torre de { $square }
        [bishop] al alfil de { $square }
        [knight] al caballo de { $square }
       *[pawn] al peón de { $square }
    }
    .of = { $role ->
        [king] del rey
        [queen] de la dama de { $square }
        [rook] de la torre de { $square }
        [bishop] del alfil de { $square }
        [knight] del caballo de { $square }
       *[pawn] del peón de { $square }
    }

amount = { $count ->
    [1] { $role ->
        [queen] una dama
        [rook] una torre
        [bishop] un alfil
        [knight] un caballo
       *[pawn] un peón
    }
   *[other] { number } { $role ->
        [queen] damas
        [rook] torres
        [bishop] alfiles
        [knight] caballos
       *[pawn] peones
    }
}
number = { $count ->
    [2] dos
    [3] tres
   *[other] { $count }
}
exchange = la calidad
material = material
prize = { piece.the }
and = { $first } y { $second }
for = { $first } a cambio de { $second }

## How a sentence starts

opening = { $kind ->
    [allowed] { $played } permite { $moves }
    [missed] { $played } deja pasar { $moves }
    [threat] { $winner-start } amenazan { $moves }
    [found] { $winner-start } juegan { $moves }
    [own] Encontraste { $moves }
    [plan] La idea es { $moves }
    [better] Era mejor { $moves }
   *[idea] Lo mejor es { $moves }
}

after = { $kind ->
    [allowed] { $quoted ->
        [0] Tras { $played },
       *[other] Tras { $played } { $moves },
    }
    [missed] { $played } deja pasar { $moves }. Con ello,
    [better] Era mejor { $moves }, y entonces
   *[idea] Tras { $moves },
}

## The sentences round a claim

gain = { $kind ->
    [missed] { $winner-start } ganarían { $won }.
    [threat] { $winner-start } ganarían { $won }.
   *[other] { $winner-start } ganan { $won }.
}
gain_after = { $kind ->
    [missed] Tras { $sequel }, { $winner-name } ganarían { $won }.
    [threat] Tras { $sequel }, { $winner-name } ganarían { $won }.
   *[other] Tras { $sequel }, { $winner-name } ganan { $won }.
}
regain = { $kind ->
    [missed] { $winner-start } recuperarían { $won }.
    [threat] { $winner-start } recuperarían { $won }.
   *[other] { $winner-start } recuperan { $won }.
}
regain_after = { $kind ->
    [missed] Tras { $sequel }, { $winner-name } recuperarían { $won }.
    [threat] Tras { $sequel }, { $winner-name } recuperarían { $won }.
   *[other] Tras { $sequel }, { $winner-name } recuperan { $won }.
}
likely_gain = { $sequel-length ->
    [0] Es probable que eso gane { $won }.
   *[other] Es probable que eso gane { $won }, como tras { $sequel }.
}
likely_regain = { $sequel-length ->
    [0] Es probable que eso recupere { $won }.
   *[other] Es probable que eso recupere { $won }, como tras { $sequel }.
}
mating_line = La línea es { $moves } { $sequel }.
side_line = Si { $reply }, sigue { $punishment }.
also_takes = { $key } además captura { $taken-the }.
also_attacks = { $attacks ->
    [1] { $key } además ataca { $attacked-to }.
   *[other] { $key } además ataca { $attacked-to } y { $also-attacked-to }.
}
also_takes_and_attacks = { $key } además captura { $taken-the } y ataca { $attacked-to }.
also_threatens = { $kind ->
    [missed] Eso amenazaría { $threat }.
   *[other] Eso amenaza { $threat }.
}
prevention = { $prevention } lo habría impedido.
leaves_guard = { $played } aparta { $cause-to } de la defensa de { $guarded }.
blocks_guard = { $played } corta el paso { $cause-of } a { $guarded }.
opens_line = { $played } abre el camino { $cause-to }.
wrong_capture = { $played } captura con la pieza equivocada.
wrong_piece = { $played } usa { $cause-role ->
    [rook] la torre equivocada
   *[other] el caballo equivocado
}.
ignores_threat = La amenaza ya existía, y { $played } no la detiene.
leaves_post = La pieza que se movió hacía falta en la defensa.
castles_into_attack = Con { $played }, el rey se mete en el ataque.

## Mates and draws

mate = { $within ->
    [1] { opening }, jaque mate.
   *[other] { opening }, con mate forzado en { $within }.
}
back_rank_mate = { $within ->
    [1] { opening }, el mate del pasillo.
   *[other] { opening }, que fuerza el mate del pasillo en { $within }.
}
distant_mate = { opening }, que lleva a un mate forzado.
stalemate = { $quoted ->
    [0] { $played } ahoga al rey.
   *[other] { opening }, que lleva a tablas por ahogado.
}
insufficient_material = { $quoted ->
    [0] { $played } no deja material suficiente para dar mate.
   *[other] { opening }, que lleva a tablas por material insuficiente.
}
repetition = { $quoted ->
    [0] { $played } permite tablas por repetición.
   *[other] { opening }, que lleva a tablas por repetición.
}
fifty_moves = { $quoted ->
    [0] { $played } permite tablas por la regla de las cincuenta jugadas.
   *[other] { opening }, que lleva a tablas por la regla de las cincuenta jugadas.
}
perpetual_check = { opening }, con jaque perpetuo.
won_pawn_ending = { opening }, que lleva a un final de peones que ganan { $winner-name }.

## Tactics

hanging_piece = { opening }, que captura { $target-the }, que no tiene defensa.
fork = { opening }, con un ataque doble { $target-to } y { $second-to }.
pin = { opening }, que clava { $target-the } contra { $second-the }.
uses_pin = { opening }, que aprovecha la clavada { $target-of } contra { $second-the }.
skewer = { opening }, con una enfilada sobre { $target-the } y { $second-the }.
discovered_attack = { opening }, con un ataque a la descubierta sobre { $target-the }.
discovered_check = { opening }, con un jaque a la descubierta { $actor-of }.
double_check = { opening }, un jaque doble que obliga al rey a huir.
trapped_piece = { opening }, que deja sin salida { $target-to }.
removes_defender = { opening }, que elimina { $target-the }, que defendía { $square }.
deflection = { opening }, que desvía { $target-to } de la defensa de { $square }.
overload = { opening }: { $target-the } no puede defender a la vez { $actor-square } y { $square }.
attraction = { opening }, que atrae { $target-to } a { $square }.
in_between_move = { opening }, una jugada intermedia antes de recapturar en { $square }.
interference = { opening }, que impide { $target-to } defender { $square }.
promotion = { $within ->
    [1] { opening }, que corona el peón.
   *[other] { opening }, y { $winner-name } coronan un peón en { $within } jugadas.
}
capture = { opening }, que captura { $target-the }.
recapture = { opening }, que recaptura en { $square }.
attack = { opening }, que ataca { $target-to }.
double_attack = { opening }, que ataca a la vez { $target-to } y { $second-to }.
mate_threat = { opening }, que amenaza mate en { $square }.
combination = { $quoted ->
    [1] { $within ->
        [1] { opening }, que gana { $won }.
       *[other] { opening }, que gana { $won } en { $within } jugadas.
    }
   *[other] { opening }, que gana { $won }.
}
saves = { opening }, que salva { $target-the }.
stops_mate = { opening }, que evita el mate en { $square }.
keeps_out = { opening }, que le quita la casilla { $square } { $target-to }.
threat = { $targets ->
    [0] { opening }, con la amenaza { $threat }.
   *[other] { opening }, con la amenaza { $threat } contra { $target-the }.
}
fork_threat = { opening }, que amenaza un ataque doble en { $square }.
driving_check = { opening }, un jaque que echa al rey de { $square }.
gains_time = { opening }, que gana un tiempo atacando { $target-to }.

## Positional facts

hard_to_keep = { after } será difícil conservar { $target-the }.
doubled_pawns = { after } { $loser-name } tienen peones doblados en { $target-square } y { $second-square }.
isolated_pawn = { after } { $loser-name } tienen un peón aislado en { $target-square }.
backward_pawn = { after } { $loser-name } tienen un peón retrasado en { $target-square }.
passed_pawn = { after } { $winner-name } tienen un peón pasado en { $actor-square }.
pawn_runs = { after } el peón pasado ha llegado a { $actor-square }.
bishop_pair = { after } { $winner-name } tienen la pareja de alfiles, y { $loser-name } no.
bishop_pair_gone = { after } { $loser-name } ya no tienen la pareja de alfiles.
bad_bishop = { after } { $target-the } queda encerrado tras sus propios peones.
outpost = { after } { $actor-the } ocupa una casilla fuerte que ningún peón puede atacar.
open_file = { after } { $actor-the } ocupa la columna abierta { $file }.
half_open_file = { after } { $actor-the } ocupa la columna semiabierta { $file }.
seventh_rank = { after } { $actor-the } está en la séptima fila.
pawn_centre = { after } { $winner-name } tienen más peones en el centro.
centre_break = { after } { $actor-the } lucha por el centro.
central_piece = { after } { $actor-the } ocupa el centro.
bare_king = { after } el rey de { $target-square } no tiene un peón que lo cubra en la columna { $file }.
open_diagonal = { after } queda abierta la diagonal de { $square } al rey de { $target-square }.
pawn_storm = { after } { $actor-the } avanza contra el rey de { $target-square }.
castles = { after } el rey queda a salvo tras sus peones en { $actor-square }.
king_in_centre = { after } el rey de { $target-square } sigue en el centro, cuando podía haberse enrocado.
king_stuck_in_centre = { after } el rey de { $target-square } se queda en el centro y ya no puede enrocarse.
king_attack = { after } { $actor-the } y { $helper-the } apuntan al rey de { $target-square }.
king_chase = { after } el rey ha tenido que salir a { $target-square }.
passive_piece = { after } { $target-the } apenas tiene casillas seguras.
invades = { after } { $actor-the } ha penetrado en la posición de { $loser-name }.
active_piece = { after } { $actor-the } dispone de muchas más casillas.
behind_in_development = { after } { $loser-name } van con retraso en el desarrollo, con { $target-the } aún en casa.
develops = { after } { $actor-the } entra en juego.
trade_when_ahead = { after } el cambio en { $square } favorece a { $winner-name }, que tienen ventaja material.
trades_attacker = { after } sin damas se acaba el ataque contra el rey de { $winner-name }.
trades_active_piece = { after } { $loser-name } han cambiado en { $square } una pieza activa por una pasiva.
closer_king = { after } el rey de { $actor-square } está más cerca de los peones que el rey de { $target-square }.
king_approaches = { $targets ->
    [0] { opening }, que pone el rey en juego.
   *[other] { opening }, que acerca el rey { $target-to }.
}
opposition = { after } { $winner-name } tienen la oposición, y el rey de { $target-square } debe ceder el paso.
pawn_break = { opening }, una ruptura contra { $target-the }.
goes_back = { after } la pieza vuelve a { $target-square }, y { $loser-name } han perdido tiempo.
trades_off = { after } { $target-role ->
    [queen] desaparecen las damas
    [rook] desaparecen las torres
   *[other] solo quedan reyes y peones
}, lo que favorece a { $winner-name }.
knight_on_edge = { after } { $target-the } queda fuera de juego en la banda.
check_helps_king = { $played } solo ayuda al rey, que avanza a { $actor-square }.
king_strays = { after } el rey queda más lejos del centro que en { $square }.
takes_first = { opening }, que captura { $target-the } antes de que pueda capturar en { $square }.
trades_useful_piece = { after } { $loser-name } han cambiado una pieza que habría sido más útil en { $square }.
advanced_knight = { after } { $actor-the } se instala en el campo de { $loser-name }.
key_move = { opening }.
wins = { opening }, que gana { $won }.
wins_back = { opening }, que recupera { $won }.
material_lead = { after } { $winner-name } tienen { $won-count ->
    [0] ventaja material
   *[other] { $won } de ventaja
}.
ends_castling = { opening }, un jaque que obliga a mover el rey, que ya no podrá enrocar.
gives_up_castling = { $played } renuncia al enroque y deja el rey en el centro.
breaks_cover = { opening }, que deshace los peones que protegen al rey de { $target-square }.
loosens_king = { $quoted ->
    [0] { $played } debilita los peones que protegen al rey de { $target-square }.
   *[other] { $played } debilita los peones que protegen al rey de { $target-square }, y permite { $moves }.
}
lets_castle = { opening }, que pone el rey a salvo.
exposed_piece = { $played } expone { $target-to } a { $moves }, que gana un tiempo.
chases_to_better_square = { $played } solo lleva { $target-to } a una casilla mejor, con { $moves }.
empty_check = { $played } es un jaque que no lleva a nada, porque basta con { $moves }.
retreats = Tras la retirada { $played }, { $target-the } ocupa una casilla pasiva.
gives_up_square = { $played } cede el control de { $square } y permite { $moves }.
gives_up_file = { $played } cede la columna abierta { $file }.
shuts_in = { $quoted ->
    [0] { $played } encierra { $target-to }.
   *[other] { opening }, que encierra { $target-to }.
}
hole = { $quoted ->
    [0] { $played } deja un agujero en { $square }, que ya no puede defender ningún peón.
   *[other] { $played } deja un agujero en { $square }, que ya no puede defender ningún peón, y tras { $moves } lo ocupa una pieza.
}
weak_colour = { after } { $loser-name } no tienen alfil que defienda las casillas { $colour ->
    [dark] oscuras
   *[light] claras
} junto al rey.
releases_tension = { $actors ->
    [0] { $played } libera la tensión, y tras { $moves } { $winner-name } tienen un juego más fácil.
   *[other] { $played } libera la tensión, y { $moves } da juego { $actor-to }.
}
locks_centre = { $played } cierra el centro, que { $loser-name } necesitaban mantener abierto.
gains_space = { $targets ->
    [0] { opening }, que gana espacio.
   *[other] { opening }, que gana espacio y ataca { $target-to }.
}
recapture_develops = { $played } es un cambio que solo ayuda a { $winner-name }, porque { $moves } pone una pieza en juego.
trades_piece = { after } { $loser-name } se quedan sin una pieza útil: { $target-the }.
escapes = { $played } deja escapar { $target-to } con { $moves }.
stops_pawn = { opening }, que frena el peón pasado de { $target-square }.
rook_behind_pawn = { opening }, que coloca la torre detrás del peón pasado de { $target-square }.
cuts_off = { opening }, que separa al rey { $second-of }.
key_square = { after } el rey llega a { $actor-square }, una casilla clave desde la que asegura la coronación.
zugzwang = { opening }, y { $loser-name } quedan en zugzwang y deben ceder.

## The comment on a move

outlook = { $start ->
    [reply] La mejor respuesta es { $reply }, y entonces
   *[both] Tras { $played } { $reply },
} { $standing ->
    [winning] { $leader-name } tienen ventaja decisiva
    [better] { $leader-name } están claramente mejor
    [slightly-better] { $leader-name } están algo mejor
   *[level] la partida está más o menos igualada
}.
was_better = Era mejor { $move }.
rarely_found = Pocos jugadores de este nivel encuentran { $move }.
only_move = Cualquier jugada que no sea { $move } es mucho peor.
sound_sacrifice = { $move } es un sacrificio correcto.
candidate_best = { $move } es la mejor jugada.
candidate_equal = { $move } es más o menos tan buena como { $best }.
candidate_second = { $move } es jugable, pero { $best } es algo más fuerte.

## The annotated PGN

inaccuracy = Imprecisión.
mistake = Error.
blunder = Error grave.
oversight = Descuido.
good_move = Buena jugada.
was_best = Lo mejor era { $move }.
refutation = Refutación:
