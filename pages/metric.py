"""The page of any metric in the catalogue."""

import streamlit as st

from metrics_ui.hosts.server.mount import show

show(st.session_state.page)
