"""The table that a learner edits: its text, the edits to it, and what it means. No Streamlit here."""
