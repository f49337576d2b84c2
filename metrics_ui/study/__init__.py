"""What a learner does with a solved sheet: trace it, move it, present it. No Streamlit here."""
