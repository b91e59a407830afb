"""What all figures share. It knows nothing of studies, so a family can draw its own with it."""
