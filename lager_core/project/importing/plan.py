"""How a file will be read: the user's choices first, then the project's habits, then guesses."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from annotations.aspects import fold
from lager_core.corpus.intake import columns, dates, stars
from lager_core.corpus.intake.columns import OVERALL
from lager_core.corpus.intake.language import guess_language, language_code
from lager_core.corpus.intake.layout import Layout, RatingColumn
from lager_core.corpus.intake.survey import Survey
from lager_core.corpus.scale import Scale
from lager_core.errors import LagerError
from lager_core.project.project import Project
from lager_core.wording import count

HABITS = "import:columns"  # the setting that holds the last import's columns, by role or aspect id
_TELLING = 10  # ratings, all within a shorter scale, that are a sign of one


@dataclass(frozen=True)
class Choices:
    """What is None is guessed. An empty string for a column says that there is none."""

    aspects: Sequence[str] | None = None
    seed_words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    language: str | None = None
    text: str | None = None
    id: str | None = None
    item: str | None = None
    date: str | None = None
    day_first: bool | None = None
    ratings: Mapping[str, str] = field(default_factory=dict)  # aspect: column
    scales: Mapping[str, Scale | str] = field(default_factory=dict)  # aspect: the scale of its column


@dataclass(frozen=True)
class Plan:
    layout: Layout
    language: str
    aspects: list[str]  # to label with. An aspect that only `layout.ratings` has will be a retired one
    overall: str  # the name that the overall rating has, or would have
    seed_words: Mapping[str, Sequence[str]]
    doubts: list[str]  # what the user must settle first
    notes: list[str] = field(default_factory=list)  # what they should only know
    rare_highs: dict[str, int] = field(default_factory=dict)  # for aspects that may be on two scales: see `stars`

    def checked(self) -> "Plan":
        if self.doubts:
            raise LagerError(self.doubts[0])
        return self

    def lines(self) -> list[str]:
        """How the file is understood, for a terminal."""
        layout = self.layout
        roles = {"Text": layout.text, "Id": layout.id, "Item": layout.item, "Date": layout.date}
        lines = [f"{role}: {column!r}" for role, column in roles.items() if column] + [f"Language: {self.language}"]
        for aspect in dict.fromkeys([*self.aspects, *layout.ratings]):
            rated = f"{column.name!r}, {column.scale}" if (column := layout.ratings.get(aspect)) else "unrated"
            lines.append(f"{'Aspect' if aspect in self.aspects else 'Rating'} {aspect}: {rated}")
        return lines


@dataclass
class _Known:
    """What the project brings, by aspect name."""

    aspects: list[str] = field(default_factory=list)
    active: list[str] = field(default_factory=list)
    overall: str = OVERALL
    scales: dict[str, Scale] = field(default_factory=dict)
    rating_columns: dict[str, str] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    language: str | None = None
    names: dict[str, str] = field(default_factory=dict)  # what each `fold`ed name, present or former, stands for

    def current(self, name: str) -> str:
        return self.names.get(fold(name), name.strip())


def plan_import(project: Project | None, survey: Survey, choices: Choices) -> Plan:
    known, doubts = _known(project), list[str]()
    layout = _roles(survey, choices, known, doubts)
    aspects = _aspects(survey, choices, known, layout)
    overall = _spelled(known.overall, [*known.aspects, *aspects])
    every = _distinct([*known.aspects, *aspects, overall])
    choices = _respelled(choices, known, every)
    language = language_code(choices.language or known.language or guess_language(survey.examples(layout.text)))
    plan = Plan(layout, language, aspects, overall, choices.seed_words, doubts)
    for aspect in every:
        name = _rating_column(survey, aspect, choices, known, plan)
        if name and not all(map(stars.is_blank, survey.values[name])):
            _rate(survey, aspect, name, choices, known.scales.get(aspect), plan)
    return plan


def _known(project: Project | None) -> _Known:
    if project is None:
        return _Known()
    settings, names, habits = project.settings, project.aspects.names(), project.database.setting(HABITS, {})
    known = _Known([aspect.name for aspect in project.aspects.all()], [a.name for a in project.aspects.active()])
    known.names = {name: names[id] for name, id in project.aspects.ids().items()}
    known.overall = names[settings.overall] if settings.overall else OVERALL
    if len(project.corpus):  # an import that was undone must not bind the next
        known.scales = {names[id]: scale for id, scale in settings.scales.items()}
        known.rating_columns = {name: habits[str(id)] for id, name in names.items() if str(id) in habits}
        known.roles, known.language = habits, settings.language
    return known


def _roles(survey: Survey, choices: Choices, known: _Known, doubts: list[str]) -> Layout:
    def column(role: str, guess: Callable[[Survey], str | None]) -> str | None:
        if (chosen := getattr(choices, role)) is not None:
            return columns.required(survey, chosen) if chosen else None
        habit = known.roles.get(role)
        return (habit and columns.named(survey, habit)) or guess(survey)

    if not (text := column("text", columns.text_column)):
        raise LagerError(f"Which column of {survey.name} has the text? Name one of {columns.listed(survey)} (--text).")
    layout = Layout(text, column("id", columns.id_column), column("item", columns.item_column))
    if not (date := column("date", columns.date_column)):
        return layout
    day_first = choices.day_first
    if day_first is None and (day_first := dates.is_day_first(survey.commonest(date))) is None:
        doubts.append(
            f"The dates in {date!r}, such as {survey.examples(date)[0]}, could have the day or the month first. "
            'Say which (--day-first or --month-first), or keep them as plain text (--date "").'
        )
        return layout
    return replace(layout, date=date, day_first=day_first)


def _aspects(survey: Survey, choices: Choices, known: _Known, layout: Layout) -> list[str]:
    if choices.aspects is not None:
        chosen = [name.strip() for name in choices.aspects if name.strip()]
        if len(_distinct(chosen)) < len(chosen):
            raise LagerError(f"An aspect is named twice in {', '.join(chosen)}.")
        return _distinct([*known.active, *map(known.current, chosen)])
    taken = layout.used | {columns.named(survey, column) for column in choices.ratings.values()}
    found = known.active or columns.rated_aspects(survey, taken)
    wanted = [known.current(name) for name in [*found, *choices.ratings, *choices.seed_words]]
    retired = set(known.aspects) - set(known.active)
    return _distinct([name for name in wanted if name not in retired]) or [known.overall]


def _respelled(choices: Choices, known: _Known, aspects: list[str]) -> Choices:
    """The choices, with each aspect under the name that the project gives it."""
    changes = {}
    for option in ("seed_words", "ratings", "scales"):
        changes[option] = {
            _spelled(known.current(name), aspects): value for name, value in getattr(choices, option).items()
        }
        for name in changes[option].keys() - set(aspects):
            raise LagerError(f"{name!r} is not among the aspects: {', '.join(aspects)}.")
    return replace(choices, **changes)  # type: ignore[arg-type]


def _rating_column(survey: Survey, aspect: str, choices: Choices, known: _Known, plan: Plan) -> str | None:
    if aspect in choices.ratings:
        return choices.ratings[aspect] and columns.required(survey, choices.ratings[aspect])
    former = [name for name, current in known.names.items() if current == aspect]
    aliases = [aspect, *former, *[OVERALL] * (aspect == plan.overall)]
    name = columns.named(survey, known.rating_columns[aspect]) if aspect in known.rating_columns else None
    name = name or next(filter(None, (columns.column_for(survey, alias) for alias in aliases)), None)
    claimed = plan.layout.used | {columns.named(survey, column) for column in choices.ratings.values() if column}
    return None if name in claimed else name


def _rate(survey: Survey, aspect: str, name: str, choices: Choices, stored: Scale | None, plan: Plan) -> None:
    """Enter the column and its scale in the plan, or the doubt about it."""
    guessed = stars.guess_scale(survey.values[name])
    if given := choices.scales.get(aspect):
        scale = stars.parse_scale(given) if isinstance(given, str) else stars.checked(given)
        plan.layout.ratings[aspect] = RatingColumn(name, scale, stored or scale)
    elif found := stored or guessed:
        plan.layout.ratings[aspect] = RatingColumn(name, found, found)
        if not stored and found.high == 10 and (highs := stars.rare_highs(survey.values[name])):
            plan.rare_highs[aspect] = highs
            plan.notes.append(
                f"{name!r} was read as {found}, but is above 5 in only {count(highs, 'review')}. If the others are out "
                f"of 5, undo this import, and write them as 4/5 or state the scale (--scale {aspect}=1-5)."
            )
        if guessed and _clashes(survey.values[name], guessed, found):
            plan.doubts.append(
                f"{name!r} in {survey.name} seems to run {guessed}, but the project rates {aspect} {found}. State the "
                f"file's scale (--scale {aspect}=LOW-HIGH), or write ratings as 3/{guessed.high:g}, to convert them."
            )
    else:
        doubt = f"{name!r} holds no ratings on a usual scale. If it has one, state it (--scale {aspect}=LOW-HIGH)."
        (plan.doubts if aspect in choices.ratings else plan.notes).append(doubt)


def _clashes(cells: Counter[str], guessed: Scale, stored: Scale) -> bool:
    """8/10 fits any scale, and a few low ratings are no sign of a shorter one."""
    bare = stars.bare(cells).total()
    return bare > 0 and (guessed.high > stored.high or (guessed.high < stored.high and bare >= _TELLING))


def _spelled(name: str, among: Sequence[str]) -> str:
    return next((other for other in among if fold(other) == fold(name)), name.strip())


def _distinct(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(_spelled(name, names) for name in names))
