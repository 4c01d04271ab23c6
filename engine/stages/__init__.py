"""Stages as plain functions: settings, pairings, rulings, tables and who goes on.

Entrants are lineup indexes, from 0 in seed order. The service and the verifier call the same functions.
"""

from engine.formats.names import MatchName, round_title
from engine.stages.conclusion import Conclusion, Form, conclude, forms_of, rate, records_of
from engine.stages.explaining import Explanation, explain
from engine.stages.field import Field
from engine.stages.placing import Finish
from engine.stages.plan import LARGEST_FIELD, Format, Grouping, Plan
from engine.stages.qualifying import CutTie, Qualification, qualify, seed_order
from engine.stages.rows import StageRow
from engine.stages.rulings import MatchKey, Penalty, Rulings, match_key
from engine.stages.running import is_over, next_pairs, play_out
from engine.stages.sequence import check_sequence, field_sizes
from engine.stages.settings import PLAN_KEYS, freeze_plan, load_plan, read_plan, write_plan
from engine.stages.totals import Method, OverallRow, default_method, overall
from engine.stages.traces import Pass, join_results, no_results
from engine.stages.verdicts import Reason, Verdict, Verdicts

__all__ = [
    "LARGEST_FIELD",
    "PLAN_KEYS",
    "Conclusion",
    "CutTie",
    "Explanation",
    "Field",
    "Finish",
    "Form",
    "Format",
    "Grouping",
    "MatchKey",
    "MatchName",
    "Method",
    "OverallRow",
    "Pass",
    "Penalty",
    "Plan",
    "Qualification",
    "Reason",
    "Rulings",
    "StageRow",
    "Verdict",
    "Verdicts",
    "check_sequence",
    "conclude",
    "default_method",
    "explain",
    "field_sizes",
    "forms_of",
    "freeze_plan",
    "is_over",
    "join_results",
    "load_plan",
    "match_key",
    "next_pairs",
    "no_results",
    "overall",
    "play_out",
    "qualify",
    "rate",
    "read_plan",
    "records_of",
    "round_title",
    "seed_order",
    "write_plan",
]
