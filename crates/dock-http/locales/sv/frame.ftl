skip-to-content = Hoppa till innehållet
nav-main = Huvudmeny
nav-language = Språk
nav-waiting = Väntande
nav-orders = Beställningar
nav-people = Personer
nav-ops = Drift
sign-out = Logga ut

day = { $weekday } { $day } { $month }
moment = { $day } kl. { $hour }.{ $minute }
weekdays = mån tis ons tors fre lör sön
months = jan feb mars apr maj juni juli aug sep okt nov dec

home-title = Din agent beställer maten. Du sätter gränserna.
home-lead = Dock är en livsmedelsgrossists beställningskanal. Kökets AI-agent beställer med en signerad fullmakt, och en människa avgör allt som går utöver den.
home-kitchen = Öppna ditt kök
home-agents = Guide för agenter
home-mandate = Dina villkor
home-mandate-text = Budget, kategorier och allergener kontrolleras vid varje beställning.
home-sign-off = Ditt godkännande
home-sign-off-text = En stor eller osäker beställning väntar på lösennyckeln i din telefon.
home-proof = Ditt bevis
home-proof-text = Varje beställning får ett signerat kvitto som kan kontrolleras utan nät.

ops-signed-in = Du är inloggad som grossistens personal.
ops-staff = Personal

go-back = Gå tillbaka
go-home = Gå till ditt kök
problem-not-found = Sidan finns inte
problem-not-found-text = Kontrollera adressen. Om det är en beställning kan den höra till ett annat kök än det du loggade in på.
problem-signed-out = Du är utloggad
problem-signed-out-text = Din session har tagit slut och inget ändrades. Öppna sidan igen för att logga in.
problem-elsewhere = Skickat från en annan adress
problem-elsewhere-text = Inget ändrades. Öppna Dock på { $url } och försök igen.
problem-invalid = Formuläret kunde inte läsas
problem-invalid-text = Inget ändrades. Kontrollera formuläret, tillåt JavaScript och försök igen.
problem-passkey = Lösennyckeln godtogs inte
problem-passkey-text = Inget ändrades. Försök igen, och be om en ny inbjudan om din åtkomst har upphört.
problem-invite-gone = Inbjudan gäller inte längre
problem-invite-gone-text = Den har använts, stoppats eller gått ut. Be om en ny.
problem-not-allowed = Du kan inte göra det
problem-not-allowed-text = Din roll i det här köket tillåter det inte. Inget ändrades.
problem-changed = Något har ändrats
problem-changed-text = Det här går inte längre. Öppna sidan igen för att se läget.
problem-fault = Något gick fel
problem-fault-text = Felet är vårt. Försök igen om en stund.
