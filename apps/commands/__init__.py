"""The subcommands. Each module here is one, and defines `app`, a `typer.Typer`."""
