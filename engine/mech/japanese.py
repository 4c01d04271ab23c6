"""The Japanese that a sheet may use for its keys and keywords: the names that the Japanese pages show.

Sheets must read the same in any language and for ever, so these do not come from the message catalogue.
"""

from engine.mech.modules import MODULES

_OF_MODULES = {typed: word for module in MODULES.values() for typed, word in module.japanese.items()}

SHEET_KEYS = {"名前": "name", "機体": "mechs", "通常部隊": "troops"}
MECH_KEYS = {
    "フレーム": "frame",
    "脚部": "legs",
    "陣営": "faction",
    "右腕武器": "right",
    "左腕武器": "left",
    "装備": "gear",
    "搭乗員": "crew",
    "装甲板": "plates",
    "対象": "target",
    "狙う部位": "aim",
    "行動方針": "doctrine",
}
PREFIXES = {"純正": "marked", "西側": "west", "東側": "east", "第三国": "third"}
"""What may stand before a part's name, with or without a space."""
CONDITIONS = _OF_MODULES | {"常に": "always", "損傷時": "hurt", "射撃後": "fired", "劣勢時": "behind"}
DISTANCES = {"以内": "near", "以上": "far"}
WORDS = PREFIXES | _OF_MODULES | {
    "軽量級": "light", "中量級": "medium", "重量級": "heavy", "超大型": "super",
    "二脚": "biped", "多脚": "multi", "履帯": "tracks", "飛行": "flight",
    "マシンガン": "mg", "ライフル": "rifle", "スナイパーライフル": "sniper", "キャノン": "cannon",
    "パイルバンカー": "pile",
    "近距離fcs": "close", "遠距離fcs": "far", "高精度fcs": "fine",
    "データリンク": "link", "ジャマー": "jammer",
    "最も近い敵": "nearest", "最も弱った敵": "weakest", "最も軽い敵": "lightest", "最も重い敵": "heaviest",
    "射撃": "fire", "狙撃": "snipe", "前進": "advance", "中央へ移動": "centre", "後退": "retreat",
    "回避行動": "dodge", "高所を取る": "climb", "遮蔽を取る": "hide",
    "支援": "support", "妨害": "jam", "妨害解除": "unjam",
}  # fmt: skip
"""Every keyword but the conditions, whose `far` is not the fire control's."""
