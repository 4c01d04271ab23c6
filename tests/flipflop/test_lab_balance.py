import json

from engine.duel import read_rules, write_rules

QUICK = "lab", "balance", "--matches", 5000


def test_one_run_shows_its_builds_and_says_that_it_is_no_proof(run):
    code, out, _err = run(*QUICK)
    assert code == 0
    assert all(words in out for words in ("original", "Weight", "1:[", "Unlock", "a search, not a proof"))


def test_rule_sets_stand_side_by_side_with_the_figures_of_their_json(run, tmp_path):
    (path := tmp_path / "rules.yaml").write_text("banned: [smash]")
    asked = *QUICK, "--preset", "balanced", "--rules", path, "--seed", 4, "--seed", 5
    reports = [json.loads(line) for line in run(*asked, "--json")[1].splitlines()]
    rule_sets = [write_rules(read_rules(each)) for each in ({"preset": "balanced"}, {"banned": ["smash"]})]
    assert [(each["rules"], each["seed"]) for each in reports] == [(r, s) for r in rule_sets for s in (4, 5)]
    smash = next(row.split() for row in run(*asked)[1].splitlines() if "Smash" in row)
    assert smash == ["Smash", *(f"{each['skills'][1]['share']:.1%}" for each in reports)]
    assert smash[3:] == ["0.0%", "0.0%"]


def test_an_unknown_preset_is_refused_before_any_run(run):
    code, out, err = run(*QUICK, "--preset", "original", "--preset", "balnced", "--json")
    assert (code, out) == (2, "")
    assert "Did you mean 'balanced'?" in err
