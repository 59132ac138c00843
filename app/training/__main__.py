"""Rebuilds the model from registry packages. Needs Debian's apt, and the `training` group."""

from pathlib import Path

import click

from mojiscope.engine.model import storage
from mojiscope.engine.model.fitted import FITTED_FILE
from mojiscope.engine.model.tables import MODEL_FILE
from mojiscope.training import fitting, sources, tables
from mojiscope.training.documents import documents
from mojiscope.training.examples import Examples

_EXAMPLES = 24_000


@click.command()
@click.argument("part", type=click.Choice(["tables", "fitted"]))
@click.option("--packages", type=Path, default="build/training", help="Where to keep the downloads.")
def main(part: str, packages: Path) -> None:
    """Build the scorer's `tables`; or, with the tables in resources/, the `fitted` models."""
    found = list(documents(packages, "training"))
    names = list(sources.names())
    local_names = sources.by_language(names)
    # The models are fitted on documents that the tables have not seen, as users' files will be.
    for_tables, for_fitting = found[::3] + found[1::3], found[2::3]
    if part == "tables":
        strings = sources.by_language([*sources.translations(packages), *sources.prose(for_tables)])
        all_names = sorted({name for _, name in names if not name.isascii()})
        built = tables.build(
            strings, sources.word_list, local_names, all_names, (text for _, text in for_tables)
        )
        storage.save(built, Path("resources", MODEL_FILE))
    else:
        towns = [name for locale, name in names if not locale and not name.isascii()]
        examples = Examples(sources.foreign_lines(for_fitting), local_names | {"": towns}, seed=0)
        rows = {
            "story": fitting.story_rows(examples, sources.without_damage(found), _EXAMPLES),
            "decoding": fitting.decoding_rows(examples, _EXAMPLES),
        }
        fitting.save({name: fitting.fit(own) for name, own in rows.items()}, Path("resources", FITTED_FILE))


if __name__ == "__main__":
    main()
