"""Networks and a query in, ranked hits out."""
