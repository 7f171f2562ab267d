# Translated from en.ftl by a language model.

stood = { $standing ->
    [winning] standest du auf Gewinn
    [better] standest du klar besser
    [slightly-better] standest du etwas besser
    [slightly-worse] standest du etwas schlechter
    [worse] standest du klar schlechter
    [losing] standest du auf Verlust
   *[level] war die Stellung etwa ausgeglichen
}

opening = Nach der Eröffnung, im { $number }. Zug, { $stood }.
opening-named = Nach der Eröffnung ({ $name }), im { $number }. Zug, { $stood }.
opening-turned = Die Partie kippte schon in der Eröffnung.
opening-turned-named = Die Partie kippte schon in der Eröffnung ({ $name }).
turning-point-own = Der Wendepunkt war dein Zug { $move }: Davor { $before }, danach { $after }.
turning-point-opponent = Der Wendepunkt war der gegnerische Zug { $move }: Davor { $before }, danach { $after }.
turning-point-gradual = Kein einzelner Zug entschied die Partie: Ab dem { $number }. Zug { $stood }.
lost-lead = Vom { $first }. bis zum { $last }. Zug { $stood }.
swing-own = Dein Zug { $move } war ein teurer Fehler: Davor { $before }, danach { $after }.
swing-opponent = Mit { $move } griff die Gegenseite fehl: Davor { $before }, danach { $after }.
missed-chance = Mit { $move } hast du eine Chance ausgelassen: Davor { $before }, danach { $after }.
further-error-own = Auch dein Zug { $move } war ein Fehler.
further-error-opponent = Auch der gegnerische Zug { $move } war ein Fehler.
best-reply = Die beste Antwort darauf ist { $move }.
material-lost = { $who ->
    [own] Es folgte { $moves }, und du hast { $lost } verloren.
   *[opponent] Es folgte { $moves }, und du hast { $lost } gewonnen.
}
unpunished = { $who ->
    [own] Die Gegenseite ließ die Chance mit { $move } aus.
   *[opponent] Du hast die Chance mit { $move } ausgelassen.
}
best-move-reply = Mit { $move } hast du die Chance genutzt.
best-move = Dein bester Zug war { $move }.
best-move-at = Dein bester Zug war der { $number }. Zug.

ending-mated = Du hast mit { $move } matt gesetzt.
ending-was-mated = Du wurdest mit { $move } matt gesetzt.
ending-stalemate = Die Partie endete nach { $move } durch Patt remis.
ending-no-material = Die Partie endete nach { $move } remis, weil zu wenig Material zum Matt blieb.
ending-time = { $result ->
    [won] Du hast nach { $move } auf Zeit gewonnen. Zuletzt { $stood }.
    [lost] Du hast nach { $move } auf Zeit verloren. Zuletzt { $stood }.
   *[drawn] Die Partie endete nach { $move } durch Zeitüberschreitung remis. Zuletzt { $stood }.
}
ending-expected = { $result ->
    [won] Nach { $move } war die Partie zu Ende, und du hast gewonnen.
   *[lost] Nach { $move } war die Partie zu Ende, und du hast verloren.
}
ending = { $result ->
    [won] Du hast nach { $move } gewonnen. Zuletzt { $stood }.
    [lost] Du hast nach { $move } verloren. Zuletzt { $stood }.
    [drawn] Die Partie endete nach { $move } remis. Zuletzt { $stood }.
   *[open] Die Notation endet mit { $move }. Zuletzt { $stood }.
}

takeaway = Eine Lehre: { $advice }
takeaway-move = Eine Lehre aus { $move }: { $advice }
takeaway-opponent = Eine Lehre aus dem gegnerischen Zug { $move }: { $advice }
replay = Bau diese Stellung noch einmal auf und spiele sie mit dem besseren Zug weiter.
takeaway-clean = Dir ist kein Fehler und kein Patzer unterlaufen.

## What to do about each kind of error

advice = { $name ->
    [hanging_piece] Prüfe vor jedem Zug, welche Figuren beider Seiten umsonst geschlagen werden können.
    [ignored_threat] Frage dich nach jedem gegnerischen Zug zuerst, was er droht.
    [fork] Achte auf Felder, von denen eine Figur zwei angreift, vor allem mit Schach.
    [pin] Achte auf jede Figur, die mit ihrem König auf einer Linie steht: Sie kann vielleicht weder ziehen noch decken.
    [relative_pin] Achte auf jede Figur, die vor Dame oder Turm steht: Sie kann vielleicht nicht ziehen.
    [skewer] Achte darauf, wenn König, Dame oder Turm mit einer anderen Figur auf einer offenen Linie stehen.
    [discovered_attack] Sieh hinter jeder Figur nach Läufer, Turm oder Dame, die angreifen, sobald sie abzieht.
    [double_check] Wenn eine Figur eine Linie zum König verstellt, prüfe, ob sie selbst mit Schach abziehen kann.
    [trapped_piece] Zähle die sicheren Felder jeder Figur, die wenig Platz hat.
    [back_rank_mate] Prüfe, ob der König ein Luftloch hat, bevor ein Turm die Grundreihe verlässt.
    [removes_defender] Wenn eine Figur nur einen Verteidiger hat, prüfe, ob er geschlagen oder vertrieben werden kann.
    [deflection] Prüfe, ob ein zwingender Zug einen Verteidiger von seinem Posten ablenken kann.
    [quiet_move] Frage dich vor jedem Zug, was der Gegner als Nächstes angreifen könnte, auch mit einem stillen Zug.
    [overload] Achte auf Figuren, die zwei Dinge zugleich decken.
    [in_between_move] Bevor du mit dem Zurückschlagen rechnest, suche nach einem Schach oder einer größeren Drohung dazwischen.
    [promotion] Zähle, wie viele Züge jeder Freibauer braucht und was ihn aufhalten kann.
    [mate] Sieh dir jedes Schach beider Seiten an, und welche Felder jedem König bleiben.
    [missed] Sieh dir deine Schachs, Schlagzüge und Drohungen an, bevor du dich für einen Zug entscheidest.
    [draw] Achte bei großem Vorteil auf Patt, Dauerschach und Zugwiederholung.
    [king_safety] Rochiere früh und überlege zweimal, bevor du die Bauern vor deinem König ziehst.
    [pawn_structure] Frage dich vor jedem Bauernzug, welche Felder und Linien er für immer aufgibt.
    [activity] Stelle jede Figur dorthin, wo sie eine Aufgabe hat und nicht mit Tempo vertrieben wird.
    [development] Entwickle Springer und Läufer und rochiere, bevor du angreifst.
    [trade] Stell dir vor einem Abtausch vor, was auf dem Brett bleibt und wem das nützt.
    [endgame] Bring im Endspiel den König ins Spiel und übe die elementaren Bauern- und Turmendspiele.
    [pawn_ending] Zähle im Bauernendspiel die Züge und rechne aus, wessen König die Felder vor den Bauern erreicht.
    [rushed] Wenn du Zeit hast, halte vor jedem Zug inne und prüfe die beste Antwort des Gegners.
    [time_trouble] Spiele die einfachen Züge schneller, damit am Ende Zeit bleibt.
    [play_on] Wenn du so gut stehst, spiele weiter: Gib nicht auf, nimm kein Remis an und wiederhole keine Züge.
    [slip] Hier hilft eine Gewohnheit und kein neues Wissen: Sieh dir vor jedem Zug die Schachs und Schlagzüge des Gegners an.
   *[other] Sieh dir vor dem Zug die Schachs und Schlagzüge des Gegners an und rechne sie zu Ende.
}
