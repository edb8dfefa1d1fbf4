"""Labels and the people who give them."""
