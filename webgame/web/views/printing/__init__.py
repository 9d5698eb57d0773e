"""Pages to print: rules, blank sheets, tables, cards and gamebooks."""
