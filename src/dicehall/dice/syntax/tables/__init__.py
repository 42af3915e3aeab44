"""Random tables. `formats` cuts a file into `grids`, and `entries` makes a definition of each."""
