delivery-confirmed = Tukku on vahvistanut tilauksen.
delivery-delivered = Tilaus on toimitettu.
delivery-rejected = Tukku on hylännyt tilauksen. Mitään ei toimiteta, ja summa on palautettu budjettiin.
delivery-lines = Toimitetut tuotteet
delivery-ordered = tilattu { $count }
delivery-lot = erä
delivery-total = Budjettiin laskettu, pantit ja toimitusmaksu mukana
delivery-reason = Tukun viesti
