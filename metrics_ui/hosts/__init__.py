"""What runs the app: a Streamlit server, or Pyodide in the browser."""
