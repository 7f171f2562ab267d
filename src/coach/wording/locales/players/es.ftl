# Translated from en.ftl by a language model.

decimal-mark = { "," }
topic = { $name ->
    [opening] La apertura
    [middlegame] El medio juego
    [endgame] El final
    [mate] Ataques de mate
    [material] Material
    [draw] Recursos de tablas
    [king_safety] Seguridad del rey
    [pawn_structure] Estructura de peones
    [activity] Actividad de las piezas
    [development] Desarrollo
    [trade] Cambios de piezas
    [endgame_technique] Técnica de finales
    [hanging_piece] Piezas colgadas
    [fork] Ataques dobles
    [pin] Clavadas
    [relative_pin] Clavadas relativas
    [skewer] Enfiladas
    [discovered_attack] Ataques a la descubierta
    [trapped_piece] Piezas atrapadas
    [back_rank_mate] Mates del pasillo
    [removes_defender] Eliminación del defensor
    [deflection] Desviación
    [attraction] Atracción
    [in_between_move] Jugadas intermedias
    [interference] Interferencia
    [double_check] Jaques dobles
    [overload] Piezas sobrecargadas
    [ignored_threat] Las amenazas del rival
    [promotion] Coronación
    [whole] La partida en conjunto
    [slip] Descuidos que casi todos evitan a este nivel
    [rushed] Jugadas precipitadas
    [time_trouble] Apuros de tiempo
   *[other] Táctica
}
about = { $topic }. { $sentence }

change-too-few = Hacen falta al menos { $least } partidas con fecha para distinguir un cambio del azar.
change-unclear = La precisión fue de { $earlier } en las primeras partidas y de { $later } en las últimas. Ningún cambio va más allá del azar.
change-accuracy = { $direction ->
    [up] La precisión subió de { $earlier } a { $later }, más de lo que explica el azar.
   *[down] La precisión bajó de { $earlier } a { $later }, más de lo que explica el azar.
}
change-errors = { $direction ->
    [up] Los errores por cada 100 jugadas subieron de { $earlier } a { $later }, más de lo que explica el azar.
   *[down] Los errores por cada 100 jugadas bajaron de { $earlier } a { $later }, más de lo que explica el azar.
}

priority = { $count ->
    [one] { $topic }: { $errors } errores en una partida.
   *[other] { $topic }: { $errors } errores en { $count } partidas.
}
priority-peers = { $standing ->
    [worse] Los jugadores de este nivel cometerían solo unos { $errors }.
   *[similar] Los jugadores de este nivel cometerían unos { $errors }, y la diferencia puede ser azar.
}
strength-accuracy = { $topic }: una precisión de { $own }, cuando los jugadores de este nivel tienen { $peers }.
strength-errors = { $topic }: menos errores que los jugadores de este nivel, { $own } frente a unos { $peers }.
group-weakness = { $topic }: una prioridad para { $players } de { $all } alumnos.

summary-no-games = Aún no hay partidas analizadas.
summary-games = { $count ->
    [one] Una partida, con una precisión de { $accuracy }.
   *[other] { $count } partidas (victorias: { $wins }, tablas: { $draws }, derrotas: { $losses }), con una precisión de { $accuracy }.
}
summary-strength = Las jugadas son las de un jugador de unos { $rating } puntos (de { $low } a { $high }).
summary-weaknesses = Peor que los jugadores de este nivel, más allá del azar: { $topics }.
summary-behind = El juego es menos preciso de lo habitual en este nivel, pero aún no destaca ninguna causa.
summary-nothing = Aún no destaca ningún punto débil frente a los jugadores de este nivel.
summary-strong-point = Algo va bien. { $text }
summary-causes = Las causas de error más frecuentes: { $topics }.
summary-repeat = { $count ->
    [one] El mismo error, { $move }, se repitió en { $games } partidas.
   *[other] Varios errores se repitieron en la misma posición, como { $move } en { $games } partidas.
}
summary-opening = { $side ->
    [white] Los peores resultados llegaron con blancas en esta apertura: { $name } (victorias: { $wins }, tablas: { $draws }, derrotas: { $losses }).
   *[black] Los peores resultados llegaron con negras en esta apertura: { $name } (victorias: { $wins }, tablas: { $draws }, derrotas: { $losses }).
}
summary-rushed = { $count } errores se jugaron en segundos, con tiempo de sobra en el reloj.
summary-time-trouble = { $count } errores llegaron en apuros de tiempo.
summary-flagged = { $count ->
    [one] Una partida se escapó por tiempo en buena posición.
   *[other] { $count } partidas se escaparon por tiempo en buena posición.
}
summary-homework = Deberes: ejercicios intentados, { $tried } de { $set }; resueltos, { $solved }.

to-move = { $side ->
    [white] Juegan blancas.
   *[black] Juegan negras.
}
prompt-mate-in-one = Mate en una.
prompt-mate-in-two = Mate en dos.
prompt-material = Gana material.
prompt-find = En la partida, { $played } dejó pasar una oportunidad. Encuéntrala.
prompt-avoid = En la partida, { $played } fue un error. Encuentra una jugada mejor.
prompt-repertoire = Haz la jugada de tu repertorio.
prompt-mate = Mate en { $moves }.
prompt-assigned = Encuentra la mejor jugada.
prompt-convert = Aquí tenías ventaja decisiva, pero no ganaste la partida. Sigue jugando hasta dar mate.

hint-topic = Piensa en esto: { $topic }.
hint-kind = { $kind ->
    [check] Mira los jaques.
    [capture] Mira las capturas.
    [pawn] Busca una jugada de peón.
   *[quiet] Busca una jugada tranquila, sin jaque ni captura.
}
hint-piece = { $piece ->
    [king] Mueve el rey de { $square }.
    [queen] Mueve la dama de { $square }.
    [rook] Mueve la torre de { $square }.
    [bishop] Mueve el alfil de { $square }.
    [knight] Mueve el caballo de { $square }.
   *[pawn] Mueve el peón de { $square }.
}
hint-move = Juega { $move }.

attempt-continue = Te toca.
attempt-solved = Correcto.
attempt-as-good = Eso también sirve.
attempt-fault = Hay una jugada claramente mejor.
attempt-inferior = Hay una jugada mejor.
attempt-copied = Correcto, pero acababas de ver la respuesta. Contará cuando la encuentres sin ayuda en otra ocasión.
attempt-converted = Mate. Esta vez ganaste.
attempt-win-gone = Con eso se escapa la victoria.
attempt-no-mate = Eso sigue ganando, pero hay un mate más rápido.
attempt-no-material = Se puede ganar más material.
attempt-not-repertoire = Esa jugada es aceptable, pero no está en tu repertorio.
attempt-given-up = Esta es la solución.

study-chapter = Ejercicio { $number }
study-played = La jugada de la partida.
study-import = Importa este archivo en un estudio de Lichess con el modo de análisis «Lección interactiva» y la orientación «Automática». En cualquier otro modo se ven las soluciones.
