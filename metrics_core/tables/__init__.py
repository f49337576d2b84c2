"""Files and pasted text to tables of text, and the roles of their columns. `reading` is the way in."""
