"""The page of a two-class confusion matrix, with every rate at once."""
