"""The `dicehall` command: picks a subcommand, and ends every one of them the same way."""

import sys
from importlib import import_module

from dicehall.cli.arguments import COMMANDS, USAGE_ERROR, split_command
from dicehall.cli.messages import complain, hint_at_kept_quotes, is_closed_pipe, report
from dicehall.cli.streams import discard, prepare_streams
from dicehall.dice import DiceError

INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    command, arguments = split_command(sys.argv[1:] if argv is None else argv)
    prepare_streams()
    try:
        code = _run(command, arguments)
        if code == USAGE_ERROR:
            hint_at_kept_quotes(arguments)
        return code
    finally:
        try:
            sys.stderr.flush()
        except OSError:
            discard(sys.stderr)


def _run(command: str, arguments: list[str]) -> int:
    try:
        module = import_module(f"dicehall.cli.{command if command in COMMANDS else 'roll'}")
        try:
            code: int = module.main(arguments)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except DiceError as error:
        report(error)
        return USAGE_ERROR
    except ModuleNotFoundError as error:
        from dicehall.packages import lacking

        if not lacking(error):
            raise
        complain(lacking(error))
        return USAGE_ERROR
    except OSError as error:
        discard(sys.stdout)
        if is_closed_pipe(error):
            return 0
        complain(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
        return USAGE_ERROR
    return code
