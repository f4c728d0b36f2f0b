delivery-confirmed = Grossisten har bekräftat beställningen.
delivery-delivered = Beställningen har levererats.
delivery-rejected = Grossisten har avvisat beställningen. Inget levereras, och pengarna är tillbaka i budgeten.
delivery-lines = Det som levererades
delivery-ordered = beställt { $count }
delivery-lot = parti
delivery-total = Räknat i budgeten, med pant och leveransavgift
delivery-reason = Grossisten skrev
