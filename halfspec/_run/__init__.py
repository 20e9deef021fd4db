"""Other people's code, in processes that can be stopped at any moment and leave nothing behind."""
