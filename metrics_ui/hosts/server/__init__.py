"""The Streamlit host."""
