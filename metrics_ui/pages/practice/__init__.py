"""Problems and challenges."""
