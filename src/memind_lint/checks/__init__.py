"""The built-in rules that are written in Python. A module's name starts with the group of the rules in it."""
