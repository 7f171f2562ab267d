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
    [whole] Die Partie insgesamt
    [slip] Flüchtigkeitsfehler, die die meisten vermeiden
    [rushed] Übereilte Züge
    [time_trouble] Zeitnot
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
    [one] { $topic }: { $errors } Fehler in einer Partie.
   *[other] { $topic }: { $errors } Fehler in { $count } Partien.
}
priority-peers = { $standing ->
    [worse] Spieler dieser Stärke würden nur etwa { $errors } machen.
   *[similar] Spieler dieser Stärke würden etwa { $errors } machen; ein Unterschied kann Zufall sein.
}
strength-accuracy = { $topic }: eine Genauigkeit von { $own }, während Spieler dieser Stärke { $peers } haben.
strength-errors = { $topic }: weniger Fehler als Spieler dieser Stärke, { $own } gegenüber etwa { $peers }.
group-weakness = { $topic }: ein Schwerpunkt für { $players } von { $all } Schülern.

summary-no-games = Es gibt noch keine analysierten Partien.
summary-games = { $count ->
    [one] Eine Partie, mit einer Genauigkeit von { $accuracy }.
   *[other] { $count } Partien ({ $wins } gewonnen, { $draws } remis, { $losses } verloren), mit einer Genauigkeit von { $accuracy }.
}
summary-strength = Die Züge entsprechen einer Wertung von etwa { $rating } ({ $low } bis { $high }).
summary-weaknesses = Schwächer als Spieler dieser Stärke, über den Zufall hinaus: { $topics }.
summary-behind = Das Spiel ist ungenauer als bei dieser Stärke üblich, aber noch sticht keine einzelne Ursache heraus.
summary-nothing = Im Vergleich mit Spielern dieser Stärke sticht noch keine Schwäche heraus.
summary-strong-point = Eines läuft gut. { $text }
summary-causes = Die häufigsten Fehlerursachen: { $topics }.
summary-repeat = { $count ->
    [one] Derselbe Fehler, { $move }, kam in { $games } Partien vor.
   *[other] Mehrere Fehler wiederholten sich in derselben Stellung, etwa { $move } in { $games } Partien.
}
summary-opening = { $side ->
    [white] Die schlechtesten Ergebnisse gab es mit Weiß in dieser Eröffnung: { $name } ({ $wins } gewonnen, { $draws } remis, { $losses } verloren).
   *[black] Die schlechtesten Ergebnisse gab es mit Schwarz in dieser Eröffnung: { $name } ({ $wins } gewonnen, { $draws } remis, { $losses } verloren).
}
summary-rushed = { $count } Fehler und Patzer wurden binnen Sekunden gespielt, bei reichlich Restzeit.
summary-time-trouble = { $count } Fehler und Patzer geschahen in Zeitnot.
summary-flagged = { $count ->
    [one] Eine Partie wurde in guter Stellung durch Zeitüberschreitung vergeben.
   *[other] { $count } Partien wurden in guter Stellung durch Zeitüberschreitung vergeben.
}
summary-homework = Hausaufgaben: { $tried } von { $set } Aufgaben versucht, { $solved } gelöst.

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
prompt-mate = Matt in { $moves } Zügen.
prompt-assigned = Finde den besten Zug.
prompt-convert = Hier standest du auf Gewinn, hast die Partie aber nicht gewonnen. Spiele weiter bis zum Matt.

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
attempt-inferior = Es gibt einen besseren Zug.
attempt-copied = Richtig, aber du hattest die Lösung gerade gesehen. Es zählt, wenn du sie ein andermal selbst findest.
attempt-converted = Matt. Diesmal hast du gewonnen.
attempt-win-gone = Damit ist der Gewinn vergeben.
attempt-no-mate = Das gewinnt auch, aber es gibt ein schnelleres Matt.
attempt-no-material = Es gibt mehr Material zu gewinnen.
attempt-not-repertoire = Der Zug ist spielbar, steht aber nicht in deinem Repertoire.
attempt-given-up = Hier ist die Lösung.

study-chapter = Aufgabe { $number }
study-played = Der Partiezug.
study-import = Importiere diese Datei in eine Lichess-Studie mit dem Analysemodus „Interaktive Übung“ und der Ausrichtung „Automatisch“. In jedem anderen Modus sind die Lösungen sichtbar.
