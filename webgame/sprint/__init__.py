"""The sprint: one puzzle of 23 after another, against the clock or until the third skip."""
