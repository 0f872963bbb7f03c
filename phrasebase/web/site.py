"""Which page answers which address, and what all pages share."""

import functools
import re
import tempfile
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2

from phrasebase.catalog import PURPOSES, find_query, query_names
from phrasebase.errors import PhrasebaseError
from phrasebase.result import Result
from phrasebase.sandbox import Sandbox, explained
from phrasebase.web import forms
from phrasebase.web.exchange import Options, Reply, Request, address

DOWNLOADS = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/octet-stream",
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
}
SIDES = ("within", "against", "beside", "text")


class Site:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._corpus: Sandbox | None = None
        self.templates = jinja2.Environment(
            loader=jinja2.PackageLoader("phrasebase.web"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        queries = list(map(find_query, query_names()))
        settings = self.corpus.settings
        usable = [query for query in queries if not query.needs or settings[f"has_{query.needs}"]]
        self.templates.globals.update(
            corpus_name=options.corpus.stem,
            navigation={purpose: [query for query in usable if query.purpose == purpose] for purpose in PURPOSES},
            address=address,
            label=forms.label,
            plain=forms.in_plain_words,
            site=self,
        )

    @property
    def corpus(self) -> Sandbox:
        self._corpus = self._corpus or Sandbox(self.options.corpus, self.options.limits)
        return self._corpus

    def get_ready(self) -> None:
        """Between requests, so that the next need not wait."""
        _ = self.corpus, self.facets, self.saved

    def start_afresh(self) -> None:
        """Whatever a visitor's SQL has made or switched on goes with its connection."""
        if self._corpus:
            self._corpus.close()
        self._corpus = None

    @functools.cached_property
    def facets(self) -> list[forms.Facet]:
        return list(forms.facets(self.corpus))

    @functools.cached_property
    def saved(self) -> list[str]:
        return self.corpus.sql("SELECT name FROM main.subcorpora ORDER BY rowid")["name"]

    @functools.cached_property
    def info(self) -> Result:
        return self.corpus.info()

    def side(self, request: Request, name: str) -> str | None:
        return forms.condition(request, name, self.facets, self.saved)

    def page(self, template: str, request: Request, status: int = 200, **values: Any) -> Reply:
        text = self.templates.get_template(f"{template}.html").render(request=request, **values)
        return Reply(text.encode(errors="replace"), status=status)

    def file(self, name: str, write: Callable[[Path], object]) -> Reply:
        """The name is ours, never a visitor's."""
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder, name))
            extension = name.rpartition(".")[2]
            return Reply(Path(folder, name).read_bytes(), DOWNLOADS[extension], download=name * (extension != "svg"))

    def answer(self, request: Request, routes: Mapping[str, Callable[..., Reply | None]]) -> Reply:
        try:
            for pattern, view in routes.items():
                if (found := re.fullmatch(pattern, request.path)) and (reply := view(self, request, *found.groups())):
                    return reply
            return self.page("message", request, 404, title="No such page", message="Nothing is at this address.")
        except PhrasebaseError as error:
            message = forms.in_plain_words(explained(error))
            return self.page("message", request, 400, title="That did not work", message=message)
        except Exception:
            traceback.print_exc()
            self.start_afresh()
            message = "This is a fault in Phrasebase. Its details are in the terminal that runs the workbench."
            return self.page("message", request, 500, title="That did not work", message=message)
        finally:
            # Only a function call can leave a trace, and picked values need none.
            typed = " ".join(value for name in SIDES for value in request.all(name))
            if "(" in re.sub(r"(?:^|\b(?:IN|AND|OR|NOT) )\(+", "", typed):
                self.start_afresh()
