"""Each league's append-only, hash-chained trail."""
