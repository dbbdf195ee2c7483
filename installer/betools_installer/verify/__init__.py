"""Decides whether a release may be unpacked. `gate` is the only way in."""
