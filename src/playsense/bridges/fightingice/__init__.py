"""The real FightingICE: playing in it through pyftg, and reading its replay files."""
