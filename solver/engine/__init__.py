"""The engines that solve any game, and the route by which a game picks one."""
