from typing import Any

from django.db import migrations

MESSAGES = {
    "record_missing": ("Trail record %(record)s is missing.", "監査ログの記録%(record)sがありません。"),
    "record_altered": (
        "Trail record %(record)s does not match its hash.",
        "監査ログの記録%(record)sがハッシュと一致しません。",
    ),
    "chain_broken": (
        "Trail record %(record)s does not follow from the one before it.",
        "監査ログの記録%(record)sが直前の記録とつながりません。",
    ),
    "head_differs": (
        "The trail's head is not the hash of its last record, %(record)s.",
        "監査ログのヘッドが、最後の記録%(record)sのハッシュと一致しません。",
    ),
    "rules_differ": (
        "The stage's rules or their version are not those that the trail recorded.",
        "ステージのルールまたはそのバージョンが、監査ログの記録と異なります。",
    ),
    "lineup_differs": (
        "Seed %(seed)s is not the entry and receipt that the trail recorded.",
        "シード%(seed)sのエントリーと受領証が、監査ログの記録と異なります。",
    ),
    "place_differs": (
        "The '%(what)s' of entry %(entry)s is not what the trail and the seeds give.",
        "エントリー%(entry)sの「%(what)s」が、監査ログとシードから求めた値と異なります。",
    ),
    "submission_differs": (
        "A submission of entry %(entry)s is not as trail record %(record)s has it.",
        "エントリー%(entry)sの提出が、監査ログの記録%(record)sと異なります。",
    ),
    "ruling_differs": (
        "Ruling %(ruling)s is not as the trail recorded it.",
        "裁定%(ruling)sが監査ログの記録と異なります。",
    ),
    "disqualification_differs": (
        "The disqualification of '%(name)s' from the league is not what the rulings give.",
        "「%(name)s」のリーグ失格の状態が、裁定の内容と一致しません。",
    ),
    "receipt_differs": (
        "The submission of '%(name)s' does not match its receipt.",
        "「%(name)s」の提出が受領証と一致しません。",
    ),
    "receipt_not_last": (
        "'%(name)s' did not play the last submission that the trail holds for it.",
        "「%(name)s」は、監査ログにある最後の提出とは別のシートで出場しています。",
    ),
    "sheet_differs": (
        "The sheet of '%(name)s' in the lineup is not the one that it submitted.",
        "出場リストにある「%(name)s」のシートが、提出されたものと異なります。",
    ),
    "levels_differ": (
        "The automatic levels of '%(name)s' are not those that it had earned.",
        "「%(name)s」の自動で上がったレベルが、解放済みのレベルと異なります。",
    ),
    "breakdowns_differ": (
        "The breakdowns of '%(name)s' are not those that the dice gave.",
        "「%(name)s」の故障が、ダイスの結果と一致しません。",
    ),
    "dice_differ": (
        "The stage's dice do not follow from the commitment and the receipts in the trail.",
        "ステージのダイスが、監査ログのコミットメントと受領証から導かれるものと一致しません。",
    ),
    "standing_differs": (
        "Row %(position)s of the standings is not what the matches give.",
        "順位表の%(position)s行目が、対戦から求めた結果と異なります。",
    ),
    "verdict_differs": (
        "The verdict on match %(match)s is not what the rulings give.",
        "対戦%(match)sの判定が、裁定から求めた結果と異なります。",
    ),
    "summary_differs": (
        "The stage's '%(what)s' is not what its matches and rulings give.",
        "ステージの「%(what)s」が、対戦と裁定から求めた結果と異なります。",
    ),
    "fingerprint_differs": (
        "The stage no longer matches the '%(part)s' part of its fingerprint in the trail.",
        "ステージが、監査ログにあるフィンガープリントの「%(part)s」の部分と一致しなくなっています。",
    ),
    "use_count_differs": (
        "The use count of '%(label)s' for '%(name)s' is not what its matches give.",
        "「%(name)s」の「%(label)s」の使用回数が、対戦から求めた回数と異なります。",
    ),
    "match_missing": ("Match %(match)s is missing.", "対戦%(match)sがありません。"),
    "result_differs": (
        "The referee gives match %(match)s another result.",
        "審判プログラムでは、対戦%(match)sが別の結果になります。",
    ),
    "unreadable": (
        "What is stored is too damaged to check the %(step)s: %(error)s",
        "保存データの破損がひどく、%(step)sを検証できません：%(error)s",
    ),
    "match_unreadable": (
        "Match %(match)s names a sheet or a generation that cannot be read.",
        "対戦%(match)sが、読み取れないシートまたは世代を参照しています。",
    ),
    "match_too_long": (
        "Match %(match)s sets off too many strikes for the referee, so it was not checked.",
        "対戦%(match)sは打撃の数が多すぎて審判プログラムで扱えないため、検証していません。",
    ),
}

STEPS = {
    "trail": ("Trail", "監査ログ"),
    "lineup": ("Lineup", "出場リスト"),
    "standings": ("Standings", "順位表"),
    "use_counts": ("Use Counts", "使用回数"),
    "results": ("Results", "対戦結果"),
}


def word_the_findings(apps: Any, _editor: Any) -> None:
    """A report that is finished keeps its words. One that had not reached the referee begins again."""
    for job in apps.get_model("proof", "Reverification").objects.iterator():
        if job.step != "results" and job.state == "running":
            job.step, job.position, job.differences, job.findings = "trail", 0, 0, []
        for found in job.findings:
            worded = zip(
                MESSAGES[found["code"]], STEPS.get(found["where"].get("step"), ("", "")), strict=True
            )
            english, japanese = (message % (found["where"] | {"step": step}) for message, step in worded)
            found["messages"] = {"en": english, "ja": japanese}
        job.save()


class Migration(migrations.Migration):
    dependencies = [("proof", "0001_initial")]

    operations = [migrations.RunPython(word_the_findings)]
