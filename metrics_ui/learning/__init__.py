"""Checking an answer, practice, walkthroughs and worksheets for one visitor. No Streamlit here."""
