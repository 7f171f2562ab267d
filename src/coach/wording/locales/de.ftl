### Coaching sentences in German, model-written. en.ftl explains the arguments.

## Words

side =
    .name = { $side ->
        [white] Weiß
       *[black] Schwarz
    }

piece =
    .nominative = { $role ->
        [king] der König
        [queen] die Dame auf { $square }
        [rook] der Turm auf { $square }
        [bishop] der Läufer auf { $square }
        [knight] der Springer auf { $square }
       *[pawn] der Bauer auf { $square }
    }
    .accusative = { $role ->
        [king] den König
        [queen] die Dame auf { $square }
        [rook] den Turm auf { $square }
        [bishop] den Läufer auf { $square }
        [knight] den Springer auf { $square }
       *[pawn] den Bauern auf { $square }
    }
    .genitive = { $role ->
        [king] des Königs
        [queen] der Dame auf { $square }
        [rook] des Turms auf { $square }
        [bishop] des Läufers auf { $square }
        [knight] des Springers auf { $square }
       *[pawn] des Bauern auf { $square }
    }

amount = { $count ->
    [1] { $role ->
        [queen] eine Dame
        [rook] einen Turm
        [bishop] einen Läufer
        [knight] einen Springer
       *[pawn] einen Bauern
    }
   *[other] { number } { $role ->
        [queen] Damen
        [rook] Türme
        [bishop] Läufer
        [knight] Springer
       *[pawn] Bauern
    }
}
number = { $count ->
    [2] zwei
    [3] drei
   *[other] { $count }
}
exchange = die Qualität
material = Material
prize = { piece.accusative }
and = { $first } und { $second }
for = { $first } für { $second }

## How a sentence starts

opening = { $kind ->
    [allowed] { $played } erlaubt { $moves }
    [missed] { $played } verpasst { $moves }
    [threat] { $winner-name } droht { $moves }
    [found] { $winner-name } spielt { $moves }
    [own] Du fandest { $moves }
    [plan] Die Idee ist { $moves }
    [better] Besser war { $moves }
   *[idea] Am besten ist { $moves }
}

# The verb comes next.
after = { $kind ->
    [allowed] { $quoted ->
        [0] Nach { $played }
       *[other] Nach { $played } { $moves }
    }
    [missed] { $played } verpasst { $moves }. Danach
    [better] Besser war { $moves }, und danach
   *[idea] Nach { $moves }
}

## The sentences round a claim

gain = { $kind ->
    [missed] { $winner-name } würde { $won } gewinnen.
    [threat] { $winner-name } würde { $won } gewinnen.
   *[other] { $winner-name } gewinnt { $won }.
}
gain_after = { $kind ->
    [missed] Nach { $sequel } würde { $winner-name } { $won } gewinnen.
    [threat] Nach { $sequel } würde { $winner-name } { $won } gewinnen.
   *[other] Nach { $sequel } gewinnt { $winner-name } { $won }.
}
regain = { $kind ->
    [missed] { $winner-name } würde { $won } zurückgewinnen.
    [threat] { $winner-name } würde { $won } zurückgewinnen.
   *[other] { $winner-name } gewinnt { $won } zurück.
}
regain_after = { $kind ->
    [missed] Nach { $sequel } würde { $winner-name } { $won } zurückgewinnen.
    [threat] Nach { $sequel } würde { $winner-name } { $won } zurückgewinnen.
   *[other] Nach { $sequel } gewinnt { $winner-name } { $won } zurück.
}
likely_gain = { $sequel-length ->
    [0] Das gewinnt wahrscheinlich { $won }.
   *[other] Das gewinnt wahrscheinlich { $won }, etwa nach { $sequel }.
}
likely_regain = { $sequel-length ->
    [0] Das gewinnt wahrscheinlich { $won } zurück.
   *[other] Das gewinnt wahrscheinlich { $won } zurück, etwa nach { $sequel }.
}
mating_line = Die Variante lautet { $moves } { $sequel }.
side_line = Auf { $reply } folgt { $punishment }.
also_takes = { $key } schlägt außerdem { $taken-accusative }.
also_attacks = { $attacks ->
    [1] { $key } greift außerdem { $attacked-accusative } an.
   *[other] { $key } greift außerdem { $attacked-accusative } und { $also-attacked-accusative } an.
}
also_takes_and_attacks = { $key } schlägt außerdem { $taken-accusative } und greift { $attacked-accusative } an.
also_threatens = { $kind ->
    [missed] Damit würde { $threat } drohen.
   *[other] Damit droht { $threat }.
}
prevention = { $prevention } hätte das verhindert.
leaves_guard = { $played } zieht { $cause-accusative } von der Deckung von { $guarded } ab.
blocks_guard = { $played } schneidet { $cause-accusative } von { $guarded } ab.
opens_line = { $played } macht den Weg für { $cause-accusative } frei.
wrong_capture = { $played } schlägt mit dem falschen Stein.
wrong_piece = { $played } zieht den falschen { $cause-role ->
    [rook] Turm
   *[other] Springer
}.
ignores_threat = Die Drohung bestand schon, und { $played } wehrt sie nicht ab.
leaves_post = Der gezogene Stein wurde zur Deckung gebraucht.
castles_into_attack = { $played } rochiert in den Angriff hinein.

## Mates and draws

mate = { $within ->
    [1] { opening }, schachmatt.
   *[other] { opening }, mit Matt in { $within } Zügen.
}
back_rank_mate = { $within ->
    [1] { opening }, ein Grundreihenmatt.
   *[other] { opening }, mit Grundreihenmatt in { $within } Zügen.
}
distant_mate = { opening }, was zwingend zum Matt führt.
stalemate = { $quoted ->
    [0] { $played } setzt patt.
   *[other] { opening }, was zum Patt führt.
}
insufficient_material = { $quoted ->
    [0] { $played } lässt zu wenig Material zum Mattsetzen übrig.
   *[other] { opening }, was zum Remis durch ungenügendes Material führt.
}
repetition = { $quoted ->
    [0] { $played } erlaubt ein Remis durch Stellungswiederholung.
   *[other] { opening }, was zum Remis durch Stellungswiederholung führt.
}
fifty_moves = { $quoted ->
    [0] { $played } erlaubt ein Remis nach der 50-Züge-Regel.
   *[other] { opening }, was zum Remis nach der 50-Züge-Regel führt.
}
perpetual_check = { opening }, mit Dauerschach.
won_pawn_ending = { opening }, was zu einem Bauernendspiel führt, das { $winner-name } gewinnt.

## Tactics

hanging_piece = { opening }, denn { $target-nominative } ist ungedeckt.
fork = { opening }, mit einer Gabel gegen { $target-accusative } und { $second-accusative }.
pin = { opening }, was { $target-accusative } an { $second-accusative } fesselt.
uses_pin = { opening }, was die Fesselung { $target-genitive } an { $second-accusative } ausnutzt.
skewer = { opening }, mit einem Spieß gegen { $target-accusative } und { $second-accusative }.
discovered_attack = { opening }, mit einem Abzugsangriff auf { $target-accusative }.
discovered_check = { opening }, mit einem Abzugsschach durch { $actor-accusative }.
double_check = { opening }, ein Doppelschach, vor dem der König fliehen muss.
trapped_piece = { opening }, was { $target-accusative } fängt.
removes_defender = { opening }, was { $target-accusative } beseitigt, die Deckung von { $square }.
deflection = { opening }, was { $target-accusative } von der Deckung von { $square } ablenkt.
overload = { opening }, denn { $target-nominative } kann nicht zugleich { $actor-square } und { $square } decken.
attraction = { opening }, was { $target-accusative } nach { $square } lenkt.
in_between_move = { opening }, als Zwischenzug vor dem Zurückschlagen auf { $square }.
interference = { opening }, was { $target-accusative } von der Deckung von { $square } abschneidet.
promotion = { $within ->
    [1] { opening }, mit Umwandlung des Bauern.
   *[other] { opening }, wonach { $winner-name } in { $within } Zügen einen Bauern umwandelt.
}
capture = { opening }, was { $target-accusative } schlägt.
recapture = { opening }, was auf { $square } zurückschlägt.
attack = { opening }, mit Angriff auf { $target-accusative }.
double_attack = { opening }, mit Doppelangriff auf { $target-accusative } und { $second-accusative }.
mate_threat = { opening }, mit Mattdrohung auf { $square }.
combination = { $quoted ->
    [1] { $within ->
        [1] { opening }, was { $won } gewinnt.
       *[other] { opening }, was in { $within } Zügen { $won } gewinnt.
    }
   *[other] { opening }, was { $won } gewinnt.
}
saves = { opening }, was { $target-accusative } rettet.
stops_mate = { opening }, was das Matt auf { $square } abwehrt.
keeps_out = { opening }, was { $target-accusative } von { $square } fernhält.
threat = { $targets ->
    [0] { opening }, mit der Drohung { $threat }.
   *[other] { opening }, mit der Drohung { $threat } gegen { $target-accusative }.
}
fork_threat = { opening }, mit der Drohung einer Gabel auf { $square }.
driving_check = { opening }, ein Schach, das den König von { $square } vertreibt.
gains_time = { opening }, mit Tempogewinn gegen { $target-accusative }.

## Positional facts

hard_to_keep = { after } ist { $target-nominative } schwer zu halten.
doubled_pawns = { after } hat { $loser-name } einen Doppelbauern auf { $target-square } und { $second-square }.
isolated_pawn = { after } hat { $loser-name } einen isolierten Bauern auf { $target-square }.
backward_pawn = { after } hat { $loser-name } einen rückständigen Bauern auf { $target-square }.
passed_pawn = { after } hat { $winner-name } einen Freibauern auf { $actor-square }.
pawn_runs = { after } ist der Freibauer bis { $actor-square } vorgerückt.
bishop_pair = { after } hat { $winner-name } das Läuferpaar und { $loser-name } nicht.
bishop_pair_gone = { after } hat { $loser-name } das Läuferpaar nicht mehr.
bad_bishop = { after } ist { $target-nominative } hinter den eigenen Bauern eingesperrt.
outpost = { after } hat { $actor-nominative } einen Vorposten, den kein Bauer angreifen kann.
open_file = { after } besetzt { $actor-nominative } die offene { $file }-Linie.
half_open_file = { after } besetzt { $actor-nominative } die halboffene { $file }-Linie.
seventh_rank = { after } steht { $actor-nominative } auf der vorletzten Reihe.
pawn_centre = { after } hat { $winner-name } mehr Bauern im Zentrum.
centre_break = { after } kämpft { $actor-nominative } um das Zentrum.
central_piece = { after } steht { $actor-nominative } im Zentrum.
bare_king = { after } fehlt dem König auf { $target-square } der Bauernschutz auf der { $file }-Linie.
open_diagonal = { after } ist die Diagonale von { $square } zum König auf { $target-square } offen.
pawn_storm = { after } rückt { $actor-nominative } gegen den König auf { $target-square } vor.
castles = { after } steht der König auf { $actor-square } sicher hinter seinen Bauern.
king_in_centre = { after } steht der König auf { $target-square } noch in der Mitte, obwohl er rochieren konnte.
king_stuck_in_centre = { after } steckt der König auf { $target-square } in der Mitte fest und kann nicht mehr rochieren.
king_attack = { after } zielen { $actor-nominative } und { $helper-nominative } auf den König auf { $target-square }.
king_chase = { after } ist der König nach { $target-square } hinausgetrieben.
passive_piece = { after } hat { $target-nominative } kaum noch sichere Felder.
invades = { after } ist { $actor-nominative } in die Stellung von { $loser-name } eingedrungen.
active_piece = { after } hat { $actor-nominative } viel mehr Felder.
behind_in_development = { after } liegt { $loser-name } in der Entwicklung zurück, denn { $target-nominative } steht noch zu Hause.
develops = { after } ist { $actor-nominative } entwickelt.
trade_when_ahead = { after } nützt der Abtausch auf { $square } { $winner-name }, der Seite mit mehr Material.
trades_attacker = { after } sind die Damen getauscht, und der Angriff auf den König von { $winner-name } ist vorbei.
trades_active_piece = { after } hat { $loser-name } auf { $square } eine aktive Figur gegen eine passive getauscht.
closer_king = { after } steht der König auf { $actor-square } näher an den Bauern als der König auf { $target-square }.
king_approaches = { $targets ->
    [0] { opening }, was den König ins Spiel bringt.
   *[other] { opening }, was den König an { $target-accusative } heranführt.
}
opposition = { after } hat { $winner-name } die Opposition, und der König auf { $target-square } muss weichen.
pawn_break = { opening }, ein Hebel gegen { $target-accusative }.
goes_back = { after } steht die Figur wieder auf { $target-square }, und { $loser-name } hat Zeit verloren.
trades_off = { after } { $target-role ->
    [queen] sind die Damen getauscht
    [rook] sind die Türme getauscht
   *[other] bleiben nur Könige und Bauern
}, was { $winner-name } nützt.
knight_on_edge = { after } steht { $target-nominative } am Rand im Abseits.
check_helps_king = { $played } hilft nur dem König, der nach { $actor-square } vorrückt.
king_strays = { after } steht der König weiter vom Zentrum entfernt als auf { $square }.
takes_first = { opening }, was { $target-accusative } schlägt und so dem Schlagen auf { $square } zuvorkommt.
trades_useful_piece = { after } hat { $loser-name } eine Figur getauscht, die auf { $square } nützlicher gewesen wäre.
advanced_knight = { after } steht { $actor-nominative } stark in der Bretthälfte von { $loser-name }.
key_move = { opening }.
wins = { opening }, was { $won } gewinnt.
wins_back = { opening }, was { $won } zurückgewinnt.
material_lead = { after } hat { $winner-name } { $won-count ->
    [0] mehr Material
   *[other] { $won } mehr
}.
ends_castling = { opening }, ein Schach, nach dem der König ziehen muss und nicht mehr rochieren kann.
gives_up_castling = { $played } gibt die Rochade auf und lässt den König in der Mitte.
breaks_cover = { opening }, was die Bauern vor dem König auf { $target-square } aufreißt.
loosens_king = { $quoted ->
    [0] { $played } lockert die Bauern vor dem König auf { $target-square }.
   *[other] { $played } lockert die Bauern vor dem König auf { $target-square } und erlaubt { $moves }.
}
lets_castle = { opening }, was den König in Sicherheit bringt.
exposed_piece = Nach { $played } wird { $target-nominative } durch { $moves } mit Tempo vertrieben.
chases_to_better_square = { $played } treibt { $target-accusative } mit { $moves } nur auf ein besseres Feld.
empty_check = { $played } ist ein Schach, das zu nichts führt, denn { $moves } wehrt es ab.
retreats = Nach dem Rückzug { $played } steht { $target-nominative } passiv.
gives_up_square = { $played } gibt die Kontrolle über { $square } auf und erlaubt { $moves }.
gives_up_file = { $played } gibt die offene { $file }-Linie auf.
shuts_in = { $quoted ->
    [0] { $played } sperrt { $target-accusative } ein.
   *[other] { opening }, was { $target-accusative } einsperrt.
}
hole = { $quoted ->
    [0] { $played } hinterlässt ein Loch auf { $square }, das kein Bauer mehr decken kann.
   *[other] { $played } hinterlässt ein Loch auf { $square }, das kein Bauer mehr decken kann, und nach { $moves } steht dort eine Figur.
}
weak_colour = { after } hat { $loser-name } keinen Läufer mehr für die { $colour ->
    [dark] schwarzen
   *[light] weißen
} Felder um den König.
releases_tension = { $actors ->
    [0] { $played } löst die Spannung auf, und nach { $moves } hat { $winner-name } leichteres Spiel.
   *[other] { $played } löst die Spannung auf, und { $moves } befreit { $actor-accusative }.
}
locks_centre = { $played } schließt das Zentrum, das { $loser-name } offen halten musste.
gains_space = { $targets ->
    [0] { opening }, mit Raumgewinn.
   *[other] { opening }, mit Raumgewinn und Angriff auf { $target-accusative }.
}
recapture_develops = { $played } ist ein Tausch, der nur { $winner-name } hilft, denn { $moves } bringt eine Figur ins Spiel.
trades_piece = { after } ist eine nützliche Figur von { $loser-name } abgetauscht: { $target-nominative }.
escapes = { $played } lässt { $target-accusative } mit { $moves } entkommen.
stops_pawn = { opening }, was den Freibauern auf { $target-square } aufhält.
rook_behind_pawn = { opening }, was den Turm hinter den Freibauern auf { $target-square } stellt.
cuts_off = { opening }, was den König vom Bauern auf { $second-square } abschneidet.
key_square = { after } steht der König auf dem Schlüsselfeld { $actor-square }, von dem aus er den Bauern zur Umwandlung führt.
zugzwang = { opening }, wonach { $loser-name } im Zugzwang ist und weichen muss.

## The comment on a move

outlook = { $start ->
    [reply] Die beste Antwort ist { $reply }, und dann
   *[both] Nach { $played } { $reply }
} { $standing ->
    [winning] steht { $leader-name } auf Gewinn
    [better] steht { $leader-name } klar besser
    [slightly-better] steht { $leader-name } etwas besser
   *[level] ist die Stellung etwa ausgeglichen
}.
was_better = Besser war { $move }.
rarely_found = Nur wenige Spieler dieser Stärke finden { $move }.
only_move = Jeder Zug außer { $move } ist viel schlechter.
sound_sacrifice = { $move } ist ein korrektes Opfer.
candidate_best = { $move } ist der beste Zug.
candidate_equal = { $move } ist etwa so gut wie { $best }.
candidate_second = { $move } ist spielbar, aber { $best } ist etwas stärker.

## The annotated PGN

inaccuracy = Ungenauigkeit.
mistake = Fehler.
blunder = Grober Fehler.
oversight = Versehen.
good_move = Guter Zug.
was_best = Am besten war { $move }.
refutation = Widerlegung:
