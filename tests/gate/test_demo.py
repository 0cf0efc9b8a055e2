from tests.support import run


def test_the_demo_passes_the_sound_model_and_explains_the_frozen_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("demo", "--out", "here")
    _, sound, frozen = result.output.split("===")
    assert result.exit_code == 0
    assert "PASSED" in sound
    assert "FAILED: 1 thing to mend" in frozen
    assert "span went from 3000" in frozen
    assert "4 of 4 drawing roles" in frozen
    assert run("demo", "--out", "here").exit_code == 2
