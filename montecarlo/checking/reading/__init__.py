"""Reading files of results as people save them."""
