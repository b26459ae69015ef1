"""The entry point of `python -m minipnn`."""

from minipnn.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
