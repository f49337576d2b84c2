"""The parts of the pages, as HTML. No Streamlit here."""
