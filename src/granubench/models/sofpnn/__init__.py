"""IG_gSOFPNN, the self-organising fuzzy polynomial neural network of Park, Oh and Ahn (2005)."""
