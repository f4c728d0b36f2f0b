memory-title = The kitchen’s memory
memory-rules = Your rules
memory-rules-text = An order that breaks one waits for a person. Agents can read them, but never change them.
memory-no-rules = No rules yet. State one, and it holds for every agent at once.
memory-covers = Covers, for example: { $products }
memory-covers-nothing = This rule no longer covers any product in the range.
memory-remove = Remove
memory-full = A kitchen can have { $count } rules. Remove one to state another.

memory-state = State a rule
memory-subject = Which products?
memory-subject-example = For example, cream
memory-never = Never order them
memory-only = Only with a claim
memory-claim = Claim
memory-at-most = At most so much for one day
memory-save = Save rule
memory-flaw-subject = No product in the range is that, so the rule would guard nothing. Try another word.
memory-flaw-demand = Choose what the rule demands.
memory-flaw-claim = Choose the claim that the products must have.
memory-flaw-amount = Give the amount as a number above zero, and choose its unit.

stated-never = Never “{ $subject }”
stated-only = “{ $subject }” only if { $claim }
stated-at-most = At most { $limit } of “{ $subject }” for one day

claim-lactose_free = lactose-free
claim-low_lactose = low in lactose
claim-gluten_free = gluten-free
claim-organic = organic
claim-vegan = vegan

memory-usual = What you usually buy
memory-usual-text = Learned from past deliveries, most often bought first.
memory-no-usual = Nothing is usual yet
memory-no-usual-text = A product appears here after its second delivery.
memory-bought = Bought { $times } times, last on { $day }
memory-daily = Daily
memory-weekly = Weekly
memory-every = Every { $days } days
memory-on-Monday = on Mondays
memory-on-Tuesday = on Tuesdays
memory-on-Wednesday = on Wednesdays
memory-on-Thursday = on Thursdays
memory-on-Friday = on Fridays
memory-on-Saturday = on Saturdays
memory-on-Sunday = on Sundays
