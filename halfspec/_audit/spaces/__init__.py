"""Where points live. A space draws them, writes them down, and has families of distributions."""
