"""Takagi-Sugeno-Kang fuzzy systems, with Jang's ANFIS as a preset."""
