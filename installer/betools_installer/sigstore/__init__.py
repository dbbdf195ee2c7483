"""Checks a Sigstore bundle offline, against a trusted root. Knows nothing of releases or of GitHub.

It reads only what an attestation needs: bundle format 0.3, a signed statement, and one entry in a Rekor
log of version 1 or 2. sigstore-python does more, but is too large to ship and lacks a platform.
"""
