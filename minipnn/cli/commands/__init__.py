"""One module per command. `main` imports it and passes the parsed options to `run_command`."""
