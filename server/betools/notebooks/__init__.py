"""Jupyter notebooks, shown and edited as a listing of their cells. No I/O.

`parsing` finds the cells in the stored JSON, and `listing` shows them as a document. Tools edit that
document like any other, and `storing` then turns their change into a change of the JSON.
"""
