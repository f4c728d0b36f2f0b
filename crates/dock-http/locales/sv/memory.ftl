memory-title = Kökets minne
memory-rules = Era regler
memory-rules-text = En beställning som bryter mot en regel väntar på en människa. Agenter kan läsa reglerna men aldrig ändra dem.
memory-no-rules = Inga regler än. Lägg till en, så gäller den genast alla agenter.
memory-covers = Gäller till exempel: { $products }
memory-covers-nothing = Regeln gäller inte längre någon produkt i sortimentet.
memory-remove = Ta bort
memory-full = Ett kök kan ha { $count } regler. Ta bort en för att lägga till en ny.

memory-state = Lägg till en regel
memory-subject = Vilka produkter?
memory-subject-example = Till exempel grädde
memory-never = Beställ dem aldrig
memory-only = Bara med en viss märkning
memory-claim = Märkning
memory-at-most = Högst en viss mängd per dag
memory-save = Spara regeln
memory-flaw-subject = Sortimentet har ingen sådan produkt, så regeln skulle inte gälla något. Pröva ett annat ord.
memory-flaw-demand = Välj vad regeln kräver.
memory-flaw-claim = Välj den märkning som produkterna måste ha.
memory-flaw-amount = Ange mängden som ett tal över noll och välj enhet.

stated-never = Aldrig ”{ $subject }”
stated-only = ”{ $subject }” bara med märkningen { $claim }
stated-at-most = Högst { $limit } ”{ $subject }” per dag

claim-lactose_free = laktosfri
claim-low_lactose = laktosfattig
claim-gluten_free = glutenfri
claim-organic = ekologisk
claim-vegan = vegansk

memory-usual = Vad ni brukar köpa
memory-usual-text = Inlärt från tidigare leveranser, det oftast köpta först.
memory-no-usual = Inga vanliga produkter än
memory-no-usual-text = En produkt visas här efter sin andra leverans.
memory-bought = Köpt { $times } gånger, senast { $day }
memory-daily = Dagligen
memory-weekly = Varje vecka
memory-every = Med { $days } dagars mellanrum
memory-on-Monday = på måndagar
memory-on-Tuesday = på tisdagar
memory-on-Wednesday = på onsdagar
memory-on-Thursday = på torsdagar
memory-on-Friday = på fredagar
memory-on-Saturday = på lördagar
memory-on-Sunday = på söndagar
