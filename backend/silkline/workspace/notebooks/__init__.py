"""Notebooks as cells: finding and naming them, and patching an .ipynb file."""
