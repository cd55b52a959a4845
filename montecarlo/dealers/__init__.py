"""Playing games with shuffled cards."""
