"""Catalogue, downloads, the table reader, signatures and generators."""
