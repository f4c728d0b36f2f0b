memory-title = Keittiön muisti
memory-rules = Omat säännöt
memory-rules-text = Sääntöä rikkova tilaus odottaa ihmisen päätöstä. Agentit näkevät säännöt, mutta eivät voi muuttaa niitä.
memory-no-rules = Ei vielä sääntöjä. Kun lisäät säännön, se koskee heti kaikkia agentteja.
memory-covers = Koskee esimerkiksi näitä: { $products }
memory-covers-nothing = Sääntö ei enää koske yhtään valikoiman tuotetta.
memory-remove = Poista
memory-full = Keittiöllä voi olla { $count } sääntöä. Poista yksi, niin voit lisätä uuden.

memory-state = Lisää sääntö
memory-subject = Mitä tuotteita se koskee?
memory-subject-example = Esimerkiksi kerma
memory-never = Älä tilaa koskaan
memory-only = Vain tietyllä merkinnällä
memory-claim = Merkintä
memory-at-most = Enintään tietty määrä päivässä
memory-save = Tallenna sääntö
memory-flaw-subject = Valikoimassa ei ole sellaista tuotetta, joten sääntö ei koskisi mitään. Kokeile toista sanaa.
memory-flaw-demand = Valitse, mitä sääntö vaatii.
memory-flaw-claim = Valitse merkintä, joka tuotteilla on oltava.
memory-flaw-amount = Anna määräksi nollaa suurempi luku ja valitse yksikkö.

stated-never = Ei koskaan ”{ $subject }”
stated-only = ”{ $subject }” vain, jos se on { $claim }
stated-at-most = ”{ $subject }” enintään { $limit } päivässä

claim-lactose_free = laktoositon
claim-low_lactose = vähälaktoosinen
claim-gluten_free = gluteeniton
claim-organic = luomua
claim-vegan = vegaaninen

memory-usual = Mitä yleensä ostatte
memory-usual-text = Opittu aiemmista toimituksista, useimmin ostetut ensin.
memory-no-usual = Ei vielä vakiotuotteita
memory-no-usual-text = Tuote näkyy tässä toisen toimituksensa jälkeen.
memory-bought = Ostettu { $times } kertaa, viimeksi { $day }
memory-daily = Päivittäin
memory-weekly = Joka viikko
memory-every = { $days } päivän välein
memory-on-Monday = maanantaisin
memory-on-Tuesday = tiistaisin
memory-on-Wednesday = keskiviikkoisin
memory-on-Thursday = torstaisin
memory-on-Friday = perjantaisin
memory-on-Saturday = lauantaisin
memory-on-Sunday = sunnuntaisin
