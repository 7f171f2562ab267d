# Translated from en.ftl by a language model.

stood = { $standing ->
    [winning] tenías ventaja decisiva
    [better] estabas claramente mejor
    [slightly-better] estabas algo mejor
    [slightly-worse] estabas algo peor
    [worse] estabas claramente peor
    [losing] tenías una posición perdida
   *[level] la partida estaba más o menos igualada
}

opening = En la jugada { $number }, tras la apertura, { $stood }.
opening-named = En la jugada { $number }, tras la apertura ({ $name }), { $stood }.
opening-turned = La partida dio un vuelco ya en la apertura.
opening-turned-named = La partida dio un vuelco ya en la apertura ({ $name }).
turning-point-own = El momento decisivo fue tu jugada { $move }: antes { $before }, y después { $after }.
turning-point-opponent = El momento decisivo fue la jugada { $move } de tu rival: antes { $before }, y después { $after }.
turning-point-gradual = Ninguna jugada decidió la partida por sí sola: desde la jugada { $number }, { $stood }.
lost-lead = De la jugada { $first } a la { $last }, { $stood }.
swing-own = Tu jugada { $move } fue un error costoso: antes { $before }, y después { $after }.
swing-opponent = Tu rival se equivocó con { $move }: antes { $before }, y después { $after }.
missed-chance = Con { $move } dejaste pasar una oportunidad: antes { $before }, y después { $after }.
further-error-own = También te equivocaste con { $move }.
further-error-opponent = Tu rival también se equivocó con { $move }.
best-reply = La mejor respuesta es { $move }.
material-lost = { $who ->
    [own] La partida siguió con { $moves }, y perdiste { $lost }.
   *[opponent] La partida siguió con { $moves }, y ganaste { $lost }.
}
unpunished = { $who ->
    [own] Tu rival dejó pasar la oportunidad con { $move }.
   *[opponent] Dejaste pasar la oportunidad con { $move }.
}
best-move-reply = Aprovechaste la oportunidad con { $move }.
best-move = Tu mejor jugada fue { $move }.
best-move-at = Tu mejor jugada fue la número { $number }.

ending-mated = Diste mate con { $move }.
ending-was-mated = Recibiste mate con { $move }.
ending-stalemate = La partida acabó en tablas por ahogado tras { $move }.
ending-no-material = La partida acabó en tablas tras { $move }, por falta de material para dar mate.
ending-time = { $result ->
    [won] Ganaste por tiempo tras { $move }, cuando { $stood }.
    [lost] Perdiste por tiempo tras { $move }, cuando { $stood }.
   *[drawn] La partida acabó en tablas por tiempo tras { $move }, cuando { $stood }.
}
ending-expected = { $result ->
    [won] La partida terminó tras { $move }, y ganaste.
   *[lost] La partida terminó tras { $move }, y perdiste.
}
ending = { $result ->
    [won] Ganaste tras { $move }, cuando { $stood }.
    [lost] Perdiste tras { $move }, cuando { $stood }.
    [drawn] La partida acabó en tablas tras { $move }, cuando { $stood }.
   *[open] Las jugadas terminan con { $move }, cuando { $stood }.
}

takeaway = Una lección: { $advice }
takeaway-move = Una lección de { $move }: { $advice }
takeaway-opponent = Una lección de la jugada { $move } de tu rival: { $advice }
replay = Vuelve a colocar esa posición y juégala con la jugada mejor.
takeaway-clean = No cometiste ningún error ni error grave.

## What to do about each kind of error

advice = { $name ->
    [hanging_piece] Antes de cada jugada, mira qué piezas de ambos bandos se pueden capturar gratis.
    [ignored_threat] Tras cada jugada del rival, pregúntate primero qué amenaza.
    [fork] Busca casillas desde las que una pieza ataque a dos, sobre todo con jaque.
    [pin] Vigila cada pieza que esté en línea con su rey: puede que no pueda moverse ni defender.
    [relative_pin] Vigila cada pieza que esté delante de una dama o una torre: puede que no pueda moverse.
    [skewer] Fíjate cuando un rey, una dama o una torre compartan una línea abierta con otra pieza.
    [discovered_attack] Mira si detrás de cada pieza hay un alfil, una torre o una dama que ataque cuando esta se mueva.
    [double_check] Cuando una pieza tape una línea hacia el rey, mira si puede apartarse dando jaque también.
    [trapped_piece] Cuenta las casillas seguras de toda pieza que tenga poco espacio.
    [back_rank_mate] Antes de que una torre deje la primera fila, comprueba que el rey tenga escape.
    [removes_defender] Cuando una pieza tenga un solo defensor, mira si se le puede capturar o expulsar.
    [deflection] Mira si una jugada forzante puede apartar a un defensor de su puesto.
    [quiet_move] Antes de mover, pregúntate qué podría atacar el rival, incluso con una jugada tranquila.
    [overload] Busca una pieza que defienda dos cosas a la vez.
    [in_between_move] Antes de contar con una recaptura, busca un jaque o una amenaza mayor que llegue antes.
    [promotion] Cuenta las jugadas que necesita cada peón pasado y qué puede detenerlo.
    [mate] Mira todos los jaques de ambos bandos y las casillas que le quedan a cada rey.
    [missed] Mira tus jaques, capturas y amenazas antes de elegir una jugada.
    [draw] Cuando un bando tenga mucha ventaja, vigila el ahogado, el jaque perpetuo y la repetición.
    [king_safety] Enroca pronto y piénsalo dos veces antes de mover los peones que protegen a tu rey.
    [pawn_structure] Antes de mover un peón o capturar con él, pregúntate qué casillas y líneas cede para siempre.
    [activity] Coloca cada pieza donde tenga una tarea y no la puedan expulsar ganando un tiempo.
    [development] Saca los caballos y los alfiles y enroca antes de empezar un ataque.
    [trade] Antes de un cambio, imagina qué queda en el tablero y a quién favorece.
    [endgame] En el final, activa el rey, y estudia los finales básicos de peones y de torres.
    [pawn_ending] En un final de peones, cuenta las jugadas y calcula qué rey llega a las casillas de delante de los peones.
    [rushed] Si tienes tiempo, detente antes de cada jugada a comprobar la mejor respuesta del rival.
    [time_trouble] Haz más rápido las jugadas fáciles, para que te quede tiempo al final.
    [play_on] Con una posición tan buena, sigue jugando: no abandones, no aceptes tablas ni repitas jugadas.
    [slip] Aquí hace falta un hábito, no más conocimientos: antes de cada jugada, mira los jaques y las capturas del rival.
   *[other] Antes de mover, mira los jaques y las capturas del rival y síguelos hasta el final.
}
