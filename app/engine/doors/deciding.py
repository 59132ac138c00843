"""To look through the changes, and to have the last word."""

from mojiscope.engine.fields.columns import in_format_of
from mojiscope.engine.model.priors import SURE
from mojiscope.engine.repair.story import AS_IS
from mojiscope.engine.repair.substituted import ByTable, Letter, Substituted
from mojiscope.engine.review.answers import Answers, with_all_accepted, with_answer
from mojiscope.engine.review.chains import Chain
from mojiscope.engine.review.codes import codes_in, legible, with_codes_decoded
from mojiscope.engine.review.groups import Group, Grouping, grouped, own_groups
from mojiscope.engine.review.matches import Match, Matches, matches_of
from mojiscope.engine.review.questions import Doubt, Question, Queue, queue_of, raises_questions
from mojiscope.engine.review.recipe import Recipe
from mojiscope.engine.review.recipe_file import Decisions, RecipeError, RecipeFile
from mojiscope.engine.review.replay import decisions_in, replayed, replayed_on_parts
from mojiscope.engine.review.risks import check_writable, risk_of
from mojiscope.engine.review.second_look import far_fetched, has_known_word
from mojiscope.engine.review.selection import Option, Spot, options_for, with_text
from mojiscope.engine.review.sentences import Sentence, sentence_around
from mojiscope.engine.review.solving import pins_for_word, steps_by_table, with_pins
from mojiscope.engine.review.table_words import examples_of, is_by_table, word_at
from mojiscope.engine.review.tables import sample_of, with_value
from mojiscope.engine.text.choices import BY_HAND, NO_CHOICES, REPLACED, Choices, HandEdit, Replacement

__all__ = [
    "AS_IS", "BY_HAND", "NO_CHOICES", "REPLACED", "SURE", "Answers", "ByTable", "Chain", "Choices",
    "Decisions", "Doubt", "Group", "Grouping", "HandEdit", "Letter", "Match", "Matches", "Option", "Question",
    "Queue", "Recipe", "RecipeError", "RecipeFile", "Replacement", "Sentence", "Spot", "Substituted",
    "check_writable", "codes_in", "decisions_in", "examples_of", "far_fetched", "grouped", "has_known_word",
    "in_format_of", "is_by_table", "legible", "matches_of", "options_for", "own_groups", "pins_for_word",
    "queue_of", "raises_questions", "replayed", "replayed_on_parts", "risk_of", "sample_of",
    "sentence_around", "steps_by_table", "with_all_accepted", "with_answer", "with_codes_decoded",
    "with_pins", "with_text", "with_value", "word_at",
]  # fmt: skip
