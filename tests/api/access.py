"""The tables of docs/security.md."""

from pathlib import Path

from tests.api.world import ROLES

PAGE = (Path(__file__).parents[2] / "docs" / "security.md").read_text(encoding="utf-8")
WHO = {
    "anyone": ROLES,
    "players": ROLES[1:],
    "owner": ["owner"],
    "auditors": ["auditor"],
    "organisers": ["organiser"],
    "admins": ["admin"],
    "key": [],
}


def rows_under(heading):
    lines = PAGE.partition(f"| {heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    return [[cell.strip().replace("`", "") for cell in line.split("|")[1:-1]] for line in lines]


def roles(who):
    return {role for word in who.split(", ") for role in WHO[word]}
