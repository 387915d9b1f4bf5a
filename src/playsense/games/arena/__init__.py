"""A one-on-one fighting game on FightingICE's rules, exact to the frame."""
