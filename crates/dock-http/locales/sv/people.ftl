sign-in = Logga in
sign-in-title = Välkommen tillbaka
sign-in-text = Använd din lösennyckel: fingeravtrycket, ansiktet eller PIN-koden som låser upp enheten.
sign-in-no-passkey = Ingen lösennyckel än? Be en kollega eller din grossist om en inbjudan.
passkey-unsupported = Webbläsaren kan inte använda lösennycklar här. Öppna sidan i en uppdaterad webbläsare, över HTTPS.
passkey-cancelled = Lösennyckeln användes inte, så inget ändrades. Du kan försöka igen.
passkey-failed = Det gick inte. Kontrollera anslutningen och försök igen.
passkey-no-script = Lösennycklar kräver JavaScript, som är avstängt.

role-manager = Chef
role-approver = Godkännare
role-approver-named = Godkännare: { $approver }
role-staff = Personal

invite-title = Du är inbjuden
invite-text = En lösennyckel ersätter lösenordet. Du låser upp den med fingeravtryck, ansikte eller PIN-kod, så skapa den på telefonen du har med dig.
invite-name = Ditt namn (valfritt)
invite-create = Skapa lösennyckel
invite-expires = Länken fungerar en gång, till { $when }.
invite-held = Länken öppnas { $when }, eller så snart någon i köket bekräftar den.

people-you = Du
people-since = Gick med { $day }
people-invite = Bjud in någon
people-invite-role = Roll
people-invite-text = Godkännare signerar beställningar och chefer bjuder in personer. Bara de godkännare som fullmakten nämner kan signera.
people-invite-make = Skapa inbjudningslänk
people-link = Inbjudan är klar
people-link-text = Skicka länken bara till den personen. Den som öppnar den kan gå med, och den visas bara nu.
people-copy = Kopiera länken
people-copied = Kopierad
people-open-invites = Öppna inbjudningar

changes-title = Från grossisten
change-invite = En inbjudan till ditt kök
change-key = En ny signeringsnyckel för era fullmakter
change-key-text = Den som har den bestämmer vad era agenter får köpa. Jämför den med organisationens nyckel:
change-from = Den börjar gälla { $when }. Stoppa den om du inte väntade dig den.
change-open = Den kan användas nu. Stoppa den om du inte väntade dig den.
change-confirm = Bekräfta
change-stop = Stoppa
