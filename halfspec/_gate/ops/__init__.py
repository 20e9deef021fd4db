"""A file for each operation of the protocol. `registry` lists them."""
