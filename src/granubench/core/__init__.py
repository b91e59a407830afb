"""What every other package uses: errors, files, the records of data and fits, and the registries."""
