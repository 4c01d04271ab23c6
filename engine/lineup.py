"""Which sheet an entry plays when a stage locks."""

from collections.abc import Sequence

from engine.game import Appearance, Game, Growth, RulesT, SheetT
from engine.i18n import gettext as _
from engine.remarks import IllegalError, Remark


def sheet_to_play(
    game: Game[RulesT, SheetT],
    submitted: SheetT | None,
    history: Sequence[Appearance[RulesT, SheetT]],
    rules: RulesT,
    growth: Growth,
) -> SheetT:
    """The submitted sheet, else the last one played, with automatic levels applied.

    Raises `IllegalError` if the entry must sit out.
    """
    if submitted is None and not history:
        raise IllegalError([Remark("no_sheet", _("No sheet was submitted for this stage."))])
    return game.admit(history[-1].sheet if submitted is None else submitted, history, rules, growth).sheet
