"""The editors of special inputs. Each module has `grid_html(editor, light, faulty, is_locked)`."""
