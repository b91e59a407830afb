"""Tables and pages as Markdown, LaTeX, CSV and HTML, in which users' text stays text."""
