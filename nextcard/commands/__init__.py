"""The commands. Each is a thin call of the library function of the same name, or nearly."""
