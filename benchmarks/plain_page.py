"""The peer: an F1 page as one would write it in an afternoon, with Streamlit's default settings."""

import altair as alt
import pandas as pd
import streamlit as st
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

st.title("F1 score")
rows = st.data_editor(pd.DataFrame({"y_true": [0, 1, 2, 0, 1, 2], "y_pred": [0, 2, 1, 0, 0, 1]}), key="rows")
true, predicted = rows["y_true"], rows["y_pred"]
st.metric("Macro F1", f"{f1_score(true, predicted, average='macro'):.4f}")

classes = sorted({*true, *predicted})
precision, recall, f1, _ = precision_recall_fscore_support(true, predicted, zero_division=0)
counts = pd.DataFrame(confusion_matrix(true, predicted), index=classes, columns=classes)
cells = counts.rename_axis(index="true", columns="predicted").stack().reset_index(name="rows")
st.altair_chart(alt.Chart(cells).mark_rect().encode(x="predicted:O", y="true:O", color="rows:Q"))
st.altair_chart(
    alt.Chart(pd.DataFrame({"class": classes, "F1": f1})).mark_bar().encode(x="class:O", y="F1:Q")
)

for name, p, r, f in zip(classes, precision, recall, f1, strict=True):
    st.latex(rf"F_{name} = \frac{{2 \cdot {p:.2f} \cdot {r:.2f}}}{{{p:.2f} + {r:.2f}}} = {f:.4f}")
st.latex(rf"F_{{macro}} = \frac{{{' + '.join(f'{f:.4f}' for f in f1)}}}{{{len(f1)}}} = {f1.mean():.4f}")
