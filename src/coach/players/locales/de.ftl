# Translated from en.ftl by a language model.

decimal-mark = { "," }
topic = { $name ->
    [opening] Die Eröffnung
    [middlegame] Das Mittelspiel
    [endgame] Das Endspiel
    [mate] Mattangriffe
    [material] Material
    [draw] Remiswege
    [king_safety] Königssicherheit
    [pawn_structure] Bauernstruktur
    [activity] Figurenaktivität
    [development] Entwicklung
    [trade] Abtausch
    [endgame_technique] Endspieltechnik
    [hanging_piece] Hängende Figuren
    [fork] Gabeln
    [pin] Fesselungen
    [relative_pin] Unechte Fesselungen
    [skewer] Spieße
    [discovered_attack] Abzugsangriffe
    [trapped_piece] Gefangene Figuren
    [back_rank_mate] Grundreihenmatts
    [removes_defender] Beseitigung des Verteidigers
    [deflection] Ablenkung
    [attraction] Hinlenkung
    [in_between_move] Zwischenzüge
    [interference] Unterbrechung
    [double_check] Doppelschach
    [overload] Überlastete Figuren
    [ignored_threat] Gegnerische Drohungen
    [promotion] Umwandlung
   *[other] Taktik
}
about = { $topic }. { $sentence }

change-too-few = Erst ab { $least } Partien mit Datum lässt sich eine Veränderung vom Zufall unterscheiden.
change-unclear = Die Genauigkeit lag in den früheren Partien bei { $earlier } und in den späteren bei { $later }. Keine Veränderung geht über den Zufall hinaus.
change-accuracy = { $direction ->
    [up] Die Genauigkeit stieg von { $earlier } auf { $later }, und das ist mehr als Zufall.
   *[down] Die Genauigkeit sank von { $earlier } auf { $later }, und das ist mehr als Zufall.
}
change-errors = { $direction ->
    [up] Die Fehler pro 100 Züge stiegen von { $earlier } auf { $later }, und das ist mehr als Zufall.
   *[down] Die Fehler pro 100 Züge sanken von { $earlier } auf { $later }, und das ist mehr als Zufall.
}
priority = { $count ->
    [one] { $topic }: Ein Fehler kostete { $cost } Punkte Gewinnchance pro 100 Züge.
   *[other] { $topic }: { $count } Fehler kosteten { $cost } Punkte Gewinnchance pro 100 Züge.
}
priority-peers = { $standing ->
    [worse] Spieler dieser Stärke verlieren nur { $cost }.
    [better] Spieler dieser Stärke verlieren mehr: { $cost }.
   *[similar] Spieler dieser Stärke verlieren { $cost }; der Unterschied kann Zufall sein.
}

to-move = { $side ->
    [white] Weiß am Zug.
   *[black] Schwarz am Zug.
}
prompt-mate-in-one = Matt in einem Zug.
prompt-mate-in-two = Matt in zwei Zügen.
prompt-material = Gewinne Material.
prompt-find = In der Partie ließ { $played } eine Chance aus. Finde sie.
prompt-avoid = In der Partie war { $played } ein Fehler. Finde einen besseren Zug.
prompt-repertoire = Spiele den Zug aus deinem Repertoire.

hint-topic = Denk daran: { $topic }.
hint-kind = { $kind ->
    [check] Sieh dir die Schachgebote an.
    [capture] Sieh dir die Schlagzüge an.
    [pawn] Suche einen Bauernzug.
   *[quiet] Suche einen stillen Zug, ohne Schach und ohne Schlagen.
}
hint-piece = { $piece ->
    [king] Ziehe mit dem König auf { $square }.
    [queen] Ziehe mit der Dame auf { $square }.
    [rook] Ziehe mit dem Turm auf { $square }.
    [bishop] Ziehe mit dem Läufer auf { $square }.
    [knight] Ziehe mit dem Springer auf { $square }.
   *[pawn] Ziehe mit dem Bauern auf { $square }.
}
hint-move = Spiele { $move }.

attempt-continue = Du bist am Zug.
attempt-solved = Richtig.
attempt-as-good = Das geht auch.
attempt-fault = Es gibt einen klar besseren Zug.
attempt-no-mate = Das gewinnt auch, aber es gibt ein schnelleres Matt.
attempt-no-material = Es gibt mehr Material zu gewinnen.
attempt-not-repertoire = Der Zug ist spielbar, steht aber nicht in deinem Repertoire.
attempt-given-up = Hier ist die Lösung.

study-chapter = Aufgabe { $number }
study-played = Der Partiezug.
study-import = Importiere diese Datei in eine Lichess-Studie mit dem Analysemodus „Interaktive Übung“ und der Ausrichtung „Automatisch“. In jedem anderen Modus sind die Lösungen sichtbar.
