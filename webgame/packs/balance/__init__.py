"""The balance report of a draft, which a child process works out, for one pack at a time."""
