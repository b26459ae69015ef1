"""`minipnn kernels`: the installed kernels."""

from math import exp, inf

from minipnn.cli.terminal import print_json, print_lines
from minipnn.formatting import format_columns
from minipnn.kernels import Kernel
from minipnn.kernels.registry import list_kernels

SPARKLINE_BARS = "▁▂▃▄▅▆▇█"


def run_command(as_json: bool) -> None:
    """List each kernel's profile, support and distribution package, and any plugin errors."""
    records, errors = [], []
    rows = [["kernel", "profile, u = -2 to 2", "support", "distribution"]]
    for name, distribution, kernel, error in list_kernels():
        support, sparkline = (kernel.support, format_sparkline(kernel)) if kernel else (None, None)
        records.append(
            {
                "name": name,
                "distribution": distribution,
                "support": support,
                "shape": sparkline,
                "problem": error,
            }
        )
        if sparkline:
            rows.append([name, sparkline, f"{support:g}", distribution])
        if error:
            errors.append(error)
    if as_json:
        print_json(records)
    else:
        print_lines(format_columns(rows, "<", indent="") + errors)


def format_sparkline(kernel: Kernel) -> str:
    """Return the kernel's profile from u = -2 to 2 as bars, with a dot where it is 0."""
    log_values = kernel([abs(step) / 5 for step in range(-10, 11)])
    log_peak, max_level = max(log_values), len(SPARKLINE_BARS) - 1
    return "".join(
        SPARKLINE_BARS[round(max_level * exp(log_value - log_peak))] if log_value > -inf else "·"
        for log_value in log_values
    )
