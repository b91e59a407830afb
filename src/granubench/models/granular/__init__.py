"""RBFN and the Hanman Entropy Network (Hanmandlu, Shivansh and Vasikarla 2019)."""
