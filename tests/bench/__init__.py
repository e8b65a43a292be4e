"""The benchmark. Each figure is taken beside its peer, in turns, since machines are noisy."""
