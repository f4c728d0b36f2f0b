sign-in = Kirjaudu sisään
sign-in-title = Tervetuloa takaisin
sign-in-text = Käytä pääsyavaintasi eli sormenjälkeä, kasvoja tai PIN-koodia, jolla avaat tämän laitteen.
sign-in-no-passkey = Eikö sinulla ole pääsyavainta? Pyydä kutsu työkaverilta tai tukusta.
passkey-unsupported = Tämä selain ei voi käyttää pääsyavaimia tällä sivulla. Avaa sivu ajantasaisella selaimella HTTPS-osoitteesta.
passkey-cancelled = Pääsyavainta ei käytetty, joten mitään ei muutettu. Voit yrittää uudelleen.
passkey-failed = Se ei onnistunut. Tarkista yhteys ja yritä uudelleen.
passkey-no-script = Pääsyavaimet tarvitsevat JavaScriptin, joka on pois käytöstä.

role-manager = Esihenkilö
role-approver = Hyväksyjä
role-approver-named = Hyväksyjä: { $approver }
role-staff = Henkilökunta

invite-title = Sinut on kutsuttu
invite-text = Pääsyavain korvaa salasanan. Avaat sen sormenjäljellä, kasvoilla tai PIN-koodilla, joten luo se puhelimella, jota pidät mukanasi.
invite-name = Nimesi (valinnainen)
invite-create = Luo pääsyavain
invite-expires = Linkki toimii kerran ja vanhenee { $when }.
invite-held = Linkki avautuu { $when } tai heti, kun joku keittiön väestä vahvistaa sen.

people-you = Sinä
people-since = Liittyi { $day }
people-invite = Kutsu henkilö
people-invite-role = Rooli
people-invite-text = Hyväksyjät hyväksyvät tilaukset, ja esihenkilöt kutsuvat ihmisiä. Vain valtuutuksessa nimetyt hyväksyjät voivat hyväksyä.
people-invite-make = Luo kutsulinkki
people-link = Kutsu on valmis
people-link-text = Lähetä linkki vain kutsuttavalle. Kuka tahansa sen avaava voi liittyä, ja se näytetään vain nyt.
people-copy = Kopioi linkki
people-copied = Kopioitu
people-open-invites = Avoimet kutsut

changes-title = Tukun tekemät muutokset
change-invite = Kutsu keittiöösi
change-key = Uusi allekirjoitusavain valtuutuksillesi
change-key-text = Sen haltija päättää, mitä agenttisi saavat ostaa. Vertaa sitä organisaatiosi avaimeen:
change-from = Se tulee voimaan { $when }. Jos et odottanut sitä, estä se.
change-open = Sitä voi jo käyttää. Jos et odottanut sitä, estä se.
change-confirm = Vahvista
change-stop = Estä
