"""Make the commands in project.yml work the same on every platform."""


def unquote(argument: str) -> str:
    """Drop single quotes around a whole argument.

    `spacy project run` leaves them in on Windows, as cmd.exe does, and a path with a space cannot
    do without them.
    """
    is_quoted = len(argument) > 1 and argument[0] == argument[-1] == "'"
    return argument[1:-1] if is_quoted else argument
