"""Commands made from query files."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from phrasebase.catalog import TYPES, Parameter, Query
from phrasebase.corpus import Corpus
from phrasebase.terminal.showing import note, show

OUTPUT = "Output"
Database = Annotated[Path, typer.Argument(metavar="DB", help="The corpus file.", show_default=False)]
Format = Annotated[
    Literal["table", "csv", "tsv", "json", "markdown"] | None,
    typer.Option(case_sensitive=False, help="How to write the rows. Only table rounds.", rich_help_panel=OUTPUT),
]
Output = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write to a .csv, .tsv, .json, .md or .txt file.", rich_help_panel=OUTPUT),
]
OrderBy = Annotated[
    str | None,
    typer.Option(metavar="SQL", help='Another order, such as "documents DESC".', rich_help_panel=OUTPUT),
]
ShowSql = Annotated[
    bool, typer.Option("--show-sql", help="Print the SQL instead of running it.", rich_help_panel=OUTPUT)
]


def _option(parameter: Parameter) -> inspect.Parameter:
    kind: Any = TYPES[parameter.type]
    choices = f" One of: {', '.join(parameter.choices)}." if parameter.choices else ""
    if parameter.required:
        annotation = Annotated[kind, typer.Argument(metavar=parameter.name.upper(), help=parameter.help + choices)]
        return inspect.Parameter(parameter.name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation)
    flag = "--" + parameter.name.replace("_", "-")
    option = typer.Option(
        flag + (f"/--no-{flag[2:]}" if parameter.default is True else ""), help=parameter.help + choices
    )
    return inspect.Parameter(
        parameter.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=parameter.default,
        annotation=Annotated[kind | None, option],
    )


def command_for(query: Query, name: str) -> Callable[..., None]:
    """A function whose signature is the query's, for Typer to turn into options and help."""

    def command(
        db: Database,
        *,
        order_by: OrderBy = None,
        format: Format = None,
        output: Output = None,
        show_sql: ShowSql = False,
        **options: object,
    ) -> None:
        with Corpus(db) as corpus:
            sql = corpus.query_sql(name, order_by=order_by, **options)
            if show_sql:
                print(f"{sql}\n;" if "--" in sql.splitlines()[-1] else f"{sql};")
                return
            rows = show(corpus, corpus.stream(sql), format, output)
        if rows == 0:
            floor = options.get("min_frequency")
            hint = f" Only items that occur {floor} times or more are listed; see --min-frequency."
            about_tags = query.needs == "tags" or options.get("tags") or "tag" in str(options.get("attribute"))
            note(
                "Nothing found."
                + (hint if isinstance(floor, int) and floor > 1 else "")
                + (" Tags are case-sensitive; ngrams --n 1 --attribute tag lists them." if about_tags else "")
            )
        elif rows == options.get("top") and (output or format not in (None, "table")):
            note(f"These are the top {rows:,} rows; --top 0 gives all.")

    database, *general, _ = inspect.signature(command).parameters.values()
    own = list(map(_option, query.parameters.values()))
    vars(command)["__signature__"] = inspect.Signature([database, *own, *general])
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in [database, *own, *general]}
    command.__doc__ = query.summary
    return command
