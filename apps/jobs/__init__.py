"""What long commands share: workers, a cluster, the journal, progress and output."""
