"""Stands in for the outside world while the user's code runs. docs/spot.md says how."""
