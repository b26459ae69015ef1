"""The command line: `arguments` parses it, `commands` runs it, and `report` formats the result."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from minipnn.cli import report, terminal
from minipnn.cli.arguments import parse_arguments
from minipnn.evaluation.parallel import GC_THRESHOLD
from minipnn.tables import AmbiguousTableError

EXIT_ERROR = 2
EXIT_INTERRUPTED = 130  # 128 + SIGINT, as a shell reports it
EXIT_BROKEN_PIPE = 141  # 128 + SIGPIPE
DISCARDING_OPTIONS = ("--drop", "--group", "--missing")  # the second answer is then the opposite


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. Invalid input prints a message, no traceback."""
    gc.set_threshold(GC_THRESHOLD)
    terminal.configure_streams()
    arguments = sys.argv[1:] if argv is None else argv
    try:
        command, options = parse_arguments(arguments)
        import_module(f"minipnn.cli.commands.{command}").run_command(**options)
        return 0
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        return EXIT_BROKEN_PIPE
    except MemoryError:
        lines = ["minipnn: Out of memory. Use fewer rows or columns, or --jobs 1."]
    except OSError as error:
        lines = [f"minipnn: {error.filename or 'error'}: {error.strerror or error}."]
    except AmbiguousTableError as error:
        lines = format_ambiguities(error, arguments)
    except ValueError as error:
        lines = [f"minipnn: {error}"]
    # Print outside the except blocks, where the traceback no longer holds the command's memory.
    terminal.print_notes(*lines)
    return EXIT_ERROR


def format_ambiguities(error: AmbiguousTableError, arguments: Sequence[str]) -> list[str]:
    """Return the questions, and a command with their first answers.

    If one of those answers discards a column or values, a second command keeps them.
    """
    first_arguments, second_arguments = list(arguments), list(arguments)
    for _, answers in error.ambiguities:
        first_arguments += answers[0]
        second_arguments += answers[answers[0][0] in DISCARDING_OPTIONS]
    lines = f"minipnn: {error}\nTo use the first option, run:".split("\n")
    lines.append(f"  {report.format_command(*first_arguments)}")
    if second_arguments != first_arguments:
        lines += ["To keep the data instead, run:", f"  {report.format_command(*second_arguments)}"]
    return lines
