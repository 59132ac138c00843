"""The parts of a workbook other than its sheets: names, the strings of formulas, comments and the rest."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from mojiscope.engine.containers.container import Copies, Part
from mojiscope.engine.containers.office.cells_read_back import check_names
from mojiscope.engine.containers.office.formula_texts import FormulaTexts
from mojiscope.engine.containers.office.grids import NameList
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.office.prose import Members, Place, Prose
from mojiscope.engine.containers.office.read_back import PackageCopy
from mojiscope.engine.containers.office.references import Kept, Renames
from mojiscope.engine.messages import containers as say


class BesideCells:
    def __init__(
        self,
        package: Package,
        sheet_names: list[str],
        defined_names: Iterable[str],
        quoted: FormulaTexts,
        comments: Mapping[str, Place],
        others: Mapping[str, Place],
    ) -> None:
        """`comments` is empty where there are none."""
        foreign = [name for name in dict.fromkeys(defined_names) if not name.isascii()]
        self.sheet_names = NameList(say.SHEET_NAMES(), sheet_names)
        self.defined_names = NameList(say.DEFINED_NAMES(), foreign)
        self._quoted = quoted
        self._comments = Prose(package, say.COMMENTS(), comments)
        self._others = Prose(package, say.OTHER_TEXT(), others)
        self.parts: list[Part] = [self.sheet_names.part]
        self.parts += [names.part for names in (self.defined_names, quoted) if names.olds]
        if comments:
            self.parts.append(self._comments.part)
        if self._others.may_matter():
            self.parts.append(self._others.part)
        self.parts += package.property_names()

    def renames(self, copies: Copies, kept: Kept, is_by_text: bool) -> Renames:
        """With the new names of sheets and ranges. The cells have yet to be noted."""
        renames = Renames(kept, is_by_text=is_by_text)
        renames.name_sheets(self.sheet_names.olds, self.sheet_names.news(copies))
        renames.define_names(self.defined_names.olds, self.defined_names.news(copies))
        return renames

    def name_strings(self, renames: Renames, copies: Copies, followed: Callable[[str], str]) -> None:
        """Gives `Renames.name_strings` the repairs of what formulas quote."""
        repairs = dict(zip(self._quoted.olds, self._quoted.news(copies), strict=True))
        renames.name_strings(repairs, self._quoted.fixed, followed)

    def rewrite(self, members: Members, copies: Copies, told: list[str]) -> None:
        self._comments.rewrite(members, copies, told)
        self._others.rewrite(members, copies, told)

    def check_sheet_names(self, package: PackageCopy, copies: Copies, found: Sequence[str]) -> None:
        names = self.sheet_names
        check_names(package, names.part, names.olds, names.news(copies), found)

    def read_back(self, package: PackageCopy, copies: Copies) -> None:
        self._comments.read_back(package, copies)
        self._others.read_back(package, copies)
