"""Weapons, ammo and opponents, which games, sheets and adventures all use."""
