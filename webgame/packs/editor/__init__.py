"""The editor: a draft's parts, the form for each, and how a posted form changes the source."""
