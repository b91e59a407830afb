"""Information granules: k-means within classes, and one-dimensional HCM."""
