"""Lets a batch treat each track as a file, while it is judged with the rest of its folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
from cachetools import LRUCache

from mojiscope.engine.batch.outcomes import Job, Plan
from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.tables.audio.album import MOST_TRACKS, Album, album_of, track_in
from mojiscope.engine.containers.tables.audio.track import Track, may_be_track
from mojiscope.engine.repair.steps import WINDOWS_1252
from mojiscope.engine.review.recipe_file import RecipeFile
from mojiscope.engine.text.source import FileSource, Progress


class Albums:
    """Those of one run, as they were before it: tracks that are repaired in place still count as evidence."""

    def __init__(self) -> None:
        self._by_track = LRUCache[Path, Album](4 * MOST_TRACKS)

    def opened(self, source: FileSource, plan: Plan, progress: Progress) -> tuple[Album, Plan] | None:
        """If it is a track: an album of it alone, and the plan as it bears on that."""
        if plan.hints.format == "text" or not (track := track_in(source)):
            return None
        whole = self._by_track.get(source.path)
        if not whole or not any((old.name, old.texts) == (track.name, track.texts) for old in whole.tracks):
            whole = album_of(track, progress)
            self._by_track.update({source.path.with_name(other.name): whole for other in whole.tracks})
        return whole.only(track), replace(plan, recipe=plan.recipe and _for_one(plan.recipe, track, whole))


def with_tags_in(encoding: Encoding | None, plan: Plan) -> Plan:
    """To say what tags are in is to say that players misread them."""
    if not encoding or encoding.label == WINDOWS_1252 or plan.settling.misreading or plan.recipe:
        return plan
    misreading = (UTF_8 if encoding.unit > 1 else encoding).label, WINDOWS_1252
    return replace(plan, repair=True, settling=replace(plan.settling, misreading=misreading))


def folder_of(job: Job) -> Path | None:
    """If it is a track's."""
    return job.entry.path.parent if may_be_track(job.entry.path) else None


def sharing_recipes(jobs: Sequence[Job]) -> Sequence[Job]:
    """The window shows the whole album for any of its tracks, so what is decided there is for them all."""
    recipes = {folder_of(job): job.recipe for job in jobs if job.recipe and folder_of(job)}
    return (
        [replace(job, recipe=job.recipe or recipes.get(folder_of(job))) for job in jobs] if recipes else jobs
    )


def _for_one(recipe: RecipeFile, track: Track, whole: Album) -> RecipeFile:
    """A recipe's places are in the album's sheet. Those in this track's row move to its own."""
    if not recipe.places:
        return recipe
    spans = whole.spans
    start, end = spans[track.name]
    shift = start - min(spans.values())[0]
    own = (place for place in recipe.places if start <= place.at < end)
    return msgspec.structs.replace(
        recipe, places=tuple(msgspec.structs.replace(place, at=place.at - shift) for place in own)
    )
