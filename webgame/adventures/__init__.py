"""Adventures: the file format, a run through one, saves and balance. Private to this project."""
