"""One browser tab: its session, its address and the protocol of an edit. It imports no framework."""
