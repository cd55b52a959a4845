"""What `check` knows of each game beyond its value: the columns of its logs, and how they should go."""
