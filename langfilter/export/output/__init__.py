"""The files of a data set, and the folder that holds them."""
