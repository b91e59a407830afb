"""Keeping a results folder sound: whose it is, what is damaged, and what can go."""
