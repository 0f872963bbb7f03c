"""Commands made from query files."""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from phrasebase import references
from phrasebase.catalog import TYPES, Parameter, Query
from phrasebase.terminal.showing import note, opened, show

OUTPUT = "Output"
WITHIN = typer.Option(help="A saved subcorpus, or an SQL condition on metadata.")
Database = Annotated[Path, typer.Argument(metavar="DB", help="The corpus file.", show_default=False)]
Format = Annotated[
    Literal["table", "csv", "tsv", "json", "markdown", "kfngram", "worksheet"] | None,
    typer.Option(case_sensitive=False, help="How to write the rows. Only table rounds.", rich_help_panel=OUTPUT),
]
Output = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Write to a .csv, .tsv, .xlsx, .parquet, .json, .md or .txt file.", rich_help_panel=OUTPUT
    ),
]
Plot = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Draw a picture in a .png, .svg or .pdf file.", rich_help_panel=OUTPUT),
]
OrderBy = Annotated[
    str | None,
    typer.Option(metavar="SQL", help='Another order, such as "documents DESC".', rich_help_panel=OUTPUT),
]
Methods = Annotated[
    bool, typer.Option("--methods", help="Add a note on sizes, rules and formulas.", rich_help_panel=OUTPUT)
]
ShowSql = Annotated[
    bool, typer.Option("--show-sql", help="Print the SQL instead of running it.", rich_help_panel=OUTPUT)
]


def option_for(parameter: Parameter) -> inspect.Parameter:
    kind: Any = TYPES[parameter.type]
    choices = f" One of: {', '.join(parameter.choices)}." if parameter.choices else ""
    if parameter.positional:
        argument = typer.Argument(metavar=parameter.name.upper(), help=parameter.help + choices)
        return inspect.Parameter(
            parameter.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if parameter.required else None,
            annotation=Annotated[kind if parameter.required else kind | None, argument],
        )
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


def with_parameters(command: Callable[..., None], parameters: Sequence[inspect.Parameter]) -> Callable[..., None]:
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def epilog(examples: Sequence[str]) -> str:
    return "\n\n".join(f"$ phrasebase {example}".replace("[", r"\[") for example in examples)


def command_for(query: Query, name: str) -> Callable[..., None]:
    """A function whose signature is the query's, for Typer to turn into options and help."""

    def command(
        db: Database,
        *,
        order_by: OrderBy = None,
        format: Format = None,
        output: Output = None,
        plot: Plot = None,
        methods: Methods = False,
        show_sql: ShowSql = False,
        **options: object,
    ) -> None:
        with opened(db, output, inputs=[name, *options.values()]) as corpus:
            if show_sql:
                sql = corpus.query_sql(name, order_by=order_by, **options)
                if f"table:{references.TABLE}" in sql:
                    note(f"This SQL needs the reference as a table {references.TABLE}: see the manual on comparing.")
                print(f"{sql}\n;" if "--" in sql.splitlines()[-1] else f"{sql};")
                return
            if plot:
                corpus.plot(name, file=plot, order_by=order_by, **options)
                note(f"Drew {plot}.")
                if not (format or output or methods):
                    return
            stream = corpus.stream_query(name, with_methods=methods or output is not None, order_by=order_by, **options)
            rows = show(stream, format, output, query.footnotes, () if order_by else query.brief)
        for remark in () if methods else stream.notes:
            note(remark)
        for label, text in stream.methods if methods else ():
            note(f"{label}: {text}")
        if rows == 0:
            note(" ".join(["Nothing found.", *query.explanations(options)]))
        elif rows == stream.top and (output or format not in (None, "table")):
            note(f"These are the top {rows:,} rows; --top 0 gives all.")

    database, *general, _ = inspect.signature(command).parameters.values()
    own = list(map(option_for, query.parameters.values()))
    command.__doc__ = query.summary
    return with_parameters(command, [database, *own, *general])
