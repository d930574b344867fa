"""Questions about where values go, which only the whole program's tree can answer."""
