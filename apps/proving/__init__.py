"""Long proofs: the job, its tree on disk, and its share-out over a cluster."""
