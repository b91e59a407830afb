"""Encode, tune and fit one method on one split."""
