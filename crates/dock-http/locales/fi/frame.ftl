skip-to-content = Siirry sisältöön
nav-main = Päävalikko
nav-language = Kieli
nav-waiting = Odottavat
nav-orders = Tilaukset
nav-people = Henkilöt
nav-ops = Hallinta
sign-out = Kirjaudu ulos

day = { $weekday } { $day }.{ $monthNumber }.
moment = { $day } klo { $hour }.{ $minute }
weekdays = ma ti ke to pe la su
months = tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu

home-title = Agentti tilaa ruoat. Sinä asetat rajat.
home-lead = Dock on ruokatukun tilauskanava. Keittiön tekoälyagentti tilaa allekirjoitetulla valtuutuksella, ja ihminen päättää kaikesta, mikä menee sen yli.
home-kitchen = Avaa keittiösi
home-agents = Ohje agenteille
home-mandate = Sinun ehtosi
home-mandate-text = Budjetti, tuoteryhmät ja allergeenit tarkistetaan joka tilauksesta.
home-sign-off = Sinun hyväksyntäsi
home-sign-off-text = Suuri tai epävarma tilaus odottaa hyväksyntää puhelimesi pääsyavaimella.
home-proof = Sinun tositteesi
home-proof-text = Jokaisesta tilauksesta saat allekirjoitetun kuitin, jonka voi tarkistaa ilman verkkoa.

ops-signed-in = Olet kirjautunut tukun henkilökuntana.
ops-staff = Henkilökunta

go-back = Palaa takaisin
go-home = Siirry keittiöösi
problem-not-found = Sivua ei löydy
problem-not-found-text = Tarkista osoite. Jos kyse on tilauksesta, se voi kuulua muulle keittiölle kuin sille, johon kirjauduit.
problem-signed-out = Et ole kirjautunut
problem-signed-out-text = Istuntosi on päättynyt, eikä mitään muutettu. Avaa sivu uudelleen ja kirjaudu.
problem-elsewhere = Lähetetty toisesta osoitteesta
problem-elsewhere-text = Mitään ei muutettu. Avaa Dock osoitteessa { $url } ja yritä uudelleen.
problem-invalid = Lomaketta ei voitu lukea
problem-invalid-text = Mitään ei muutettu. Tarkista lomake, salli JavaScript ja yritä uudelleen.
problem-passkey = Pääsyavainta ei hyväksytty
problem-passkey-text = Mitään ei muutettu. Yritä uudelleen. Jos käyttöoikeutesi on päättynyt, pyydä uusi kutsu.
problem-invite-gone = Kutsu ei ole enää voimassa
problem-invite-gone-text = Se on käytetty, peruttu tai vanhentunut. Pyydä uusi kutsu.
problem-not-allowed = Et voi tehdä tätä
problem-not-allowed-text = Roolisi tässä keittiössä ei salli sitä. Mitään ei muutettu.
problem-changed = Tilanne on muuttunut
problem-changed-text = Tätä ei voi enää tehdä. Avaa sivu uudelleen, niin näet nykytilanteen.
problem-fault = Jokin meni vikaan
problem-fault-text = Vika on meidän päässämme. Yritä hetken kuluttua uudelleen.
