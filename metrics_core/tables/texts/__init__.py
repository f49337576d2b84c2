"""Files of sentences, tags and tokens, whose cells stay exactly as they were written."""
