"""The learner's own table: its roles, the sheets made from it, and comparisons on it. No Streamlit here."""
