"""A course on databases for linguists: lessons in Markdown, with exercises that are checked by their results."""
