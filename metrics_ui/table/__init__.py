"""The learner's data: how it is held, brought in, shown on a metric's page, edited and saved.

`Dataset` is a table or a confusion matrix. `UserData` holds a tab's datasets and their one undo history.
A class in `kinds/` makes the `TableView` that a metric's page shows, `reading.py` scores it, and
`TableEditor` turns the page's events into changes to the dataset.
"""
