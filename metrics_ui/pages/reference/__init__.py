"""The pages to look things up in: the glossary and the formula sheet."""
