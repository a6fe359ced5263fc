"""What `crownhead egdb` needs beyond the library."""
