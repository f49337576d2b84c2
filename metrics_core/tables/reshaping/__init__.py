"""Tables whose cells or rows must be laid out another way before they are scored."""
