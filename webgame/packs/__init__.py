"""Packs: weapons, opponents, characters, items and perhaps a story, made in the workshop.

A pack is a file in the adventure format, kept in the database as a draft and as last published.
"""
