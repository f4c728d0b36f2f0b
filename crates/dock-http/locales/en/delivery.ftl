delivery-confirmed = The wholesaler has confirmed the order.
delivery-delivered = The order has been delivered.
delivery-rejected = The wholesaler has rejected the order. Nothing will come, and the money is back in the budget.
delivery-lines = What came
delivery-ordered = { $count } ordered
delivery-lot = lot
delivery-total = Counted in the budget, with any deposits and fee
delivery-reason = The wholesaler wrote
