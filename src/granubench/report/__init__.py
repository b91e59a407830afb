"""Tables, figures and the HTML report. They draw what `stats` computed."""
